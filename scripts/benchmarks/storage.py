"""Long and many meetings on one server: levelling off, resuming and recovering."""

import time
from collections.abc import AsyncIterator, Awaitable, Iterator

from assistant.messages import End, Join
from scripts.benchmarks.histories import History, store_histories
from scripts.benchmarks.live import megabytes, recorded, rows_of, scratch
from scripts.benchmarks.table import Row, corpora, seconds, show
from tests.streams.servers import ServerProcess


def measure() -> Iterator[Row]:
    yield from rows_of(_all_day())
    yield from rows_of(_many())


async def _timed(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def _all_day() -> AsyncIterator[Row]:
    """ICSI's robustness meetings, one after another."""
    said = recorded(*(f"icsi/{path.stem}" for path in sorted(corpora().glob("icsi/Bro*"))))
    said += recorded("icsi/Bmr001", "icsi/Bmr002")
    with scratch() as folder, ServerProcess(folder) as server:
        spent = 0.0
        for start in range(0, 20_000, 4000):
            await server.publish("day", said[start : start + 4000])
            before, spent = spent, await server.metric("window_seconds_sum")
            label = f"acts {start:,} to {start + 4000:,} of one meeting"
            yield Row(f"Mean window, {label}", (spent - before) / 200)
            yield Row(f"Server's memory after {label}", megabytes(server), "MB")
        server.kill()
        server.start()
        yield Row("First message to it after a kill", await _timed(server.publish("day", [End()])))
        yield Row("A subscriber's resuming it from the start", await _timed(server.events("day")))


async def _many() -> AsyncIterator[Row]:
    history = History.of(recorded("ami/TS3005d")[:1000])
    with scratch() as folder:
        server = ServerProcess(folder)
        await store_histories(server.data, {f"m{n}": (history, 1000) for n in range(500)})
        try:
            yield Row(
                "Start to healthy with 500 stored meetings of 1,000 acts", seconds(server.start)
            )
            yield Row("Listing them", await _timed(server.fetch("/v1/meetings")))
            before = megabytes(server)
            times = [await _timed(server.publish(f"m{n}", [Join("A")])) for n in range(500)]
            yield Row("Bringing one of them back (mean)", sum(times) / 500)
            yield Row("Memory for each", (megabytes(server) - before) / 500, "MB")
            yield Row(
                "Deleting one", await _timed(server.fetch("/v1/meetings/m0", method="DELETE"))
            )
        finally:
            server.kill()


if __name__ == "__main__":
    show(measure())
