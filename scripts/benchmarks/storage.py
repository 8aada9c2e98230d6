"""Long and large meetings on one server: correcting, recovering, and sharing it fairly."""

import asyncio
import itertools
import statistics
import time
from collections.abc import AsyncIterator, Iterator

import msgspec

from assistant.messages import Correct, Join, Utterance
from scripts.benchmarks.live import recorded, rows_of, scratch
from scripts.benchmarks.table import Row, show
from tests.streams.servers import ServerProcess


def measure() -> Iterator[Row]:
    yield from rows_of(_measure())


async def _measure() -> AsyncIterator[Row]:
    said = recorded("icsi/Btr002")
    with scratch() as folder, ServerProcess(folder) as server:
        for part in (_corrections, _recovery, _crowds):
            async for row in part(server, said):
                yield row


async def _small_meeting(
    server: ServerProcess, meeting: str, said: list[Utterance], busy: asyncio.Future[object]
) -> tuple[list[float], list[float]]:
    """For as long as `busy` lasts: seconds to each acknowledgement, and to those with a window."""
    times = []
    async with server.socket(f"/v1/meetings/{meeting}/ingest") as socket:
        for number, each in enumerate(itertools.cycle(said)):
            if busy.done() and number >= 40:
                break
            frame = msgspec.json.encode(Utterance("ABCD"[number % 4], each.text, split=False))
            began = time.perf_counter()
            await socket.send(frame, text=True)
            await socket.recv()
            times.append(time.perf_counter() - began)
            await asyncio.sleep(0.02)
    await busy
    return times, times[19::20]


async def _corrections(server: ServerProcess, said: list[Utterance]) -> AsyncIterator[Row]:
    acts = [
        Utterance(s.speaker, s.text, s.start, s.end, False, id=str(n)) for n, s in enumerate(said)
    ]
    await server.publish("long", acts[:2000])
    client, shown = server.client(), []

    async def correct(first: int, count: int) -> float:
        began = time.perf_counter()
        numbers = range(first, first + count)
        await server.publish("long", [Correct(str(n), speaker="Someone else") for n in numbers])
        state = await client.state("long")
        assert state
        assert any(p.name == "Someone else" and p.acts == first + count for p in state.people)
        return time.perf_counter() - began

    async def one_by_one() -> None:
        shown.extend([await correct(number, 1) for number in range(10)])

    quiet, _ = await _small_meeting(server, "quiet", said, asyncio.create_task(asyncio.sleep(3)))
    beside, _ = await _small_meeting(server, "beside", said, asyncio.create_task(one_by_one()))
    yield Row("A correction in a meeting of 2,000 acts, until its state shows it", max(shown))
    yield Row("100 corrections in a row, until the state shows them", await correct(10, 100))
    for name, pick in (("median", statistics.median), ("slowest", max)):
        yield Row(
            f"Another meeting's acknowledgement during corrections ({name})",
            pick(beside),
            peer=pick(quiet),
            peer_name="on an idle server",
        )


async def _recovery(server: ServerProcess, said: list[Utterance]) -> AsyncIterator[Row]:
    server.kill()
    server.start()
    for work, doing in (
        ("First message to it after a kill", server.publish("long", [Join("Late")])),
        ("Reading all its events", server.fetch("/v1/meetings/long/events?after=0")),
        ("Deleting it", server.ask("DELETE", "/v1/meetings/long")),
    ):
        began = time.perf_counter()
        await doing
        yield Row(work, time.perf_counter() - began)


async def _crowds(server: ServerProcess, said: list[Utterance]) -> AsyncIterator[Row]:
    crowd = [Utterance(f"Person {n * 7 % 300}", s.text, split=False) for n, s in enumerate(said)]
    replays = asyncio.gather(*(server.publish(f"crowd{n}", crowd[n:][:600]) for n in range(2)))
    _, windows = await _small_meeting(server, "four", said, replays)
    yield Row("Slowest window of four people, beside two replays of 300 speakers", max(windows))


if __name__ == "__main__":
    show(measure())
