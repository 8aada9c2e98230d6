"""Listing and searching 5,000 meetings, each with the words of a real one of about an hour."""

import asyncio
import datetime
import statistics
import time
import zlib
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from urllib.parse import quote

from assistant import Meeting
from scripts.benchmarks.live import megabytes, recorded, rows_of, scratch
from scripts.benchmarks.table import Row, corpora, show
from streams.hosting.catalogue.cards import EDITION, NOTE, Card, contents_of
from streams.hosting.catalogue.terms import terms_of
from streams.journal import open_journal
from streams.journal.records import Page, Receipt, Summary, now_ms, pack
from tests.streams.servers import ServerProcess

MEETINGS = 5000
SEARCHES = ("the", "microphone", "weekly sync", "person 12", "rec", "digits error rate", "zzzz")


def measure() -> Iterator[Row]:
    yield from rows_of(_measure())


async def _fill(data: Path) -> None:
    """Only what the catalogue reads is stored: each meeting's summary and its card."""
    files = sorted(corpora().glob("icsi/*.jsonl"))[:40]
    speech = [" ".join(said.text for said in recorded(f"icsi/{file.stem}")) for file in files]
    terms = [zlib.compress(" ".join(sorted(terms_of(text))).encode(), 1) for text in speech]
    example = Meeting(graphs=False)
    list(example.run(recorded(f"icsi/{files[0].stem}")[:200]))
    totals, _ = contents_of(example)

    async def store(number: int) -> None:
        people = [f"Person {(number + 31 * n) % 400}" for n in range(8)]
        summary = Summary(f"m{number}", True, now_ms(), now_ms(), 0, 1400, people, messages=1)
        summary.title, summary.series = f"Weekly Sync {number}", f"team {number % 25}"
        summary.date = str(datetime.date(2020, 1, 1) + datetime.timedelta(number // 3))
        page = Page(summary, "", [], Receipt("", 0, []))
        await journal.append(await journal.claim(summary.id), page)
        card = Card(EDITION, summary.version, totals, terms[number % len(terms)])
        await journal.set_meeting_note(summary.id, NOTE, pack(card))

    async with open_journal(data) as journal:
        await asyncio.gather(*map(store, range(MEETINGS)))


async def _measure() -> AsyncIterator[Row]:
    async def took(query: str, repeats: int = 5) -> float:
        times = []
        for _ in range(repeats):
            began = time.perf_counter()
            status, _, _ = await server.fetch(f"/v1/meetings?{query}")
            times.append(time.perf_counter() - began)
            assert status == 200
        return statistics.median(times)

    with scratch() as folder:
        server = ServerProcess(folder)
        await _fill(server.data)
        with server:
            yield Row("The first list of 50 after a start", await took("limit=50", 1))
            yield Row("The first search after that", await took("q=the&limit=50", 1))
            searches = [await took(f"q={quote(words)}&limit=50") for words in SEARCHES]
            yield Row(f"Searching {MEETINGS:,} meetings (the slowest of 7 searches)", max(searches))
            yield Row("A list of 50", await took("limit=50"))
            yield Row("A series of 200, with its totals", await took("series=team+7"))
            yield Row("All of them at once", await took(""))
            yield Row("The server's memory", megabytes(server), "MB")


if __name__ == "__main__":
    show(measure())
