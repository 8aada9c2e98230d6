"""`analyze` as a whole process, the report, and the dashboard in Chromium."""

import asyncio
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, Page

from assistant.events import WindowEvent
from assistant.meeting import Meeting
from assistant.messages import Message, Utterance
from scripts.benchmarks.peer import MODEL, measure_with_igraph, to_igraph
from scripts.benchmarks.table import Row, corpora, seconds, show
from scripts.stage import chromium, send
from streams.client import Client
from streams.report import html_report
from streams.server.app import running_server
from streams.server.settings import Settings
from streams.transcripts import read_recordings

_EARLY, _LATE = 100, 2000  # acts
_DRAWN = 60  # utterances timed at each of those points: three windows, with their forecasts
_OPENINGS = 5

_SHOWS = """count => new Promise(function check(done) {
    const shown = document.getElementById("scrubber")?.getAttribute("max") === String(count);
    requestAnimationFrame(() => shown ? setTimeout(() => done(performance.now())) : check(done));
})"""


def measure() -> Iterator[Row]:
    yield from _analyzing(corpora() / "ami" / "ES2013d.jsonl")
    [recording] = read_recordings(corpora() / "ami" / "TS3005d.jsonl")
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_measure(recording.messages, Path(folder)))


def _analyzing(path: Path) -> Iterator[Row]:
    def analyze(kind: str) -> None:
        command = [sys.executable, "-m", "streams", "analyze", str(path), "--format", kind]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    analyze("jsonl")  # fills the caches of the model and the compiler
    times = {kind: seconds(partial(analyze, kind), 3) for kind in ("jsonl", "html", "summary")}
    messages = read_recordings(path)[0].messages
    acts, peer = sum(isinstance(each, Utterance) for each in messages), _peer_seconds(messages)
    for kind, product in times.items():
        work = f"`analyze` of {acts} acts to {kind}, whole process"
        yield Row(work, product, "s", peer, "sentence-transformers + igraph, already loaded")


def _peer_seconds(messages: list[Message]) -> float:
    """Only the embeddings, betweenness and communities: building the graphs is not charged."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, device="cpu")
    model.encode(["The first call is slower."])
    total = seconds(partial(model.encode, [m.text for m in messages if isinstance(m, Utterance)]))
    meeting = Meeting(graphs=False)
    for event in meeting.run(messages):
        if isinstance(event, WindowEvent):
            tokens = meeting.graphs.language.tokens()
            total += seconds(partial(measure_with_igraph, to_igraph(tokens), tokens.speakers))
    return total


async def _measure(messages: list[Message], folder: Path) -> list[Row]:
    spoken = [place for place, message in enumerate(messages) if isinstance(message, Utterance)]
    async with running_server(Settings(port=0, data=folder / "data")) as url, chromium() as browser:
        rows, sent = [], 0
        for acts in (_EARLY, _LATE):
            await send(url, "m", messages[sent : spoken[acts]])
            openings = [await _opening(browser, url, acts) for _ in range(_OPENINGS)]
            rows.append(Row(f"Host view: opening {acts:,} acts", statistics.median(openings)))
            sent = spoken[acts + _DRAWN]
            cost = await _drawing(browser, url, acts, messages[spoken[acts] : sent])
            rows.append(Row(f"Host view: drawing an utterance at act {acts:,}", cost))

        await send(url, "m", messages[sent:])
        events = [event async for event in Client(url).events("m")]
        size = f"{len(spoken):,} acts"
        rows.append(Row(f"Report: writing {size}", seconds(lambda: html_report(events), 5)))
        (report := folder / "report.html").write_text(html_report(events), "utf-8")
        page = await _new_page(browser)
        start = time.perf_counter()
        await page.goto(report.as_uri())
        await page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return [*rows, Row(f"Report: opening {size}", time.perf_counter() - start)]


async def _new_page(browser: Browser) -> Page:
    return await browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")


async def _opening(browser: Browser, url: str, acts: int) -> float:
    """From asking for the page, with nothing cached, to the frame that shows its last utterance."""
    async with await _new_page(browser) as page:
        await page.goto(f"{url}/meetings/m", wait_until="commit")
        return float(await page.evaluate(_SHOWS, acts)) / 1000


async def _drawing(browser: Browser, url: str, acts: int, messages: list[Message]) -> float:
    """The page's CPU time for script, style, layout and paint, with one utterance a frame."""
    async with await _new_page(browser) as page, Client(url).publisher("m") as publisher:
        await page.goto(f"{url}/meetings/m")
        await page.evaluate(_SHOWS, acts)
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        for count, message in enumerate(messages, acts + 1):
            await publisher.send(message)
            await publisher.flush()
            await page.evaluate(_SHOWS, count)
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        [busy] = [metric["value"] for metric in metrics if metric["name"] == "TaskDuration"]
        return float(busy) / len(messages)


if __name__ == "__main__":
    show(measure())
