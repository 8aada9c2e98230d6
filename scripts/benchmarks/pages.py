"""`analyze` as a whole process, and the pages in Chromium."""

import asyncio
import statistics
import subprocess
import sys
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.async_api import Browser, Page

from assistant.events import WindowEvent
from assistant.meeting import Meeting
from assistant.messages import Describe, End, Message, Utterance
from scripts.benchmarks.peer import MODEL, measure_with_igraph, to_igraph
from scripts.benchmarks.table import Row, corpora, seconds, show
from scripts.stage import NAMES, chromium, send
from streams.client import Client
from streams.server.app import running_server, running_services
from streams.server.settings import Settings
from streams.transcripts import read_recordings

_EARLY, _LATE = 100, 2000  # acts
_DRAWN = 40  # utterances timed at each of those points: two windows, with their forecasts
_OPENINGS = 5
_STORED, _IN_SERIES = 5000, 200  # meetings

# A report is in a frame.
_SHOWS = """selector => new Promise(function check(done) {
    const page = document.querySelector("iframe")?.contentDocument ?? document;
    const shown = page.querySelector(selector);
    requestAnimationFrame(() => shown ? setTimeout(() => done(performance.now())) : check(done));
})"""


class _Stored(NamedTuple):
    id: str
    messages: list[Message]


def measure() -> Iterator[Row]:
    yield from _analyzing(corpora() / "ami" / "ES2013d.jsonl")
    [recording] = read_recordings(corpora() / "ami" / "TS3005d.jsonl")
    with TemporaryDirectory() as folder:
        yield from asyncio.run(_one_meeting(recording.messages, Path(folder) / "one"))
        yield from asyncio.run(_many_meetings(Path(folder) / "many"))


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


async def _one_meeting(messages: list[Message], folder: Path) -> list[Row]:
    spoken = [place for place, message in enumerate(messages) if isinstance(message, Utterance)]
    async with running_server(Settings(port=0, data=folder)) as url, chromium() as browser:
        rows, sent = [], 0
        for acts in (_EARLY, _LATE):
            await send(url, "m", messages[sent : spoken[acts]])
            opening = await _opening(browser, f"{url}/meetings/m", _scrubber_at(acts))
            rows.append(Row(f"Host view: opening {acts:,} acts", opening))
            sent = spoken[acts + _DRAWN]
            cost = await _drawing(browser, url, acts, messages[spoken[acts] : sent])
            rows.append(Row(f"Host view: drawing an utterance at act {acts:,}", cost))

        await send(url, "m", messages[sent:])
        opening = await _opening(browser, f"{url}/meetings/m/report", "main h1")
        return [*rows, Row(f"Report: opening {len(spoken):,} acts", opening)]


async def _many_meetings(folder: Path) -> list[Row]:
    async with running_services(Settings(port=0, data=folder)) as services, chromium() as browser:
        await services.hosting.importer.store([_stored(number) for number in range(_STORED)])
        url = services.site.url
        home = await _opening(browser, url, ".listings li")
        series = await _opening(browser, f"{url}/series/Series 0", "a[href$='/report']")
        return [
            Row(f"Home: opening, with {_STORED:,} meetings", home),
            Row(f"A series of {_IN_SERIES} meetings: opening", series),
        ]


def _stored(number: int) -> _Stored:
    """A short meeting of six. What is timed reads meetings' totals, and none of their speech."""
    day = date(2012, 1, 1) + timedelta(number)
    facts = Describe(f"Call {number}", day.isoformat(), f"Series {number // _IN_SERIES}")
    said = [Utterance(NAMES[(number + seat * seat) % 30], "Good morning.") for seat in range(6)]
    return _Stored(f"m{number}", [facts, *said, End()])


def _scrubber_at(utterances: int) -> str:
    return f"#scrubber[max='{utterances}']"


async def _new_page(browser: Browser) -> Page:
    return await browser.new_page(viewport={"width": 1440, "height": 900}, reduced_motion="reduce")


async def _opening(browser: Browser, address: str, selector: str) -> float:
    """From asking for a page, with nothing in the browser's cache, to the frame that shows it."""
    times = []
    for _ in range(_OPENINGS):
        async with await _new_page(browser) as page:
            await page.goto(address, wait_until="commit")
            times.append(float(await page.evaluate(_SHOWS, selector)) / 1000)
    return statistics.median(times)


async def _drawing(browser: Browser, url: str, acts: int, messages: list[Message]) -> float:
    """The page's CPU time for script, style, layout and paint, with one utterance at a time."""
    async with await _new_page(browser) as page, Client(url).publisher("m") as publisher:
        await page.goto(f"{url}/meetings/m")
        await page.evaluate(_SHOWS, _scrubber_at(acts))
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        for count, message in enumerate(messages, acts + 1):
            await publisher.send(message)
            await publisher.flush()
            await page.evaluate(_SHOWS, _scrubber_at(count))
        metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
        [busy] = [metric["value"] for metric in metrics if metric["name"] == "TaskDuration"]
        return float(busy) / len(messages)


if __name__ == "__main__":
    show(measure())
