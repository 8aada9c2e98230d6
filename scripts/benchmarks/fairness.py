"""What one meeting's heavy use costs a small meeting beside it.

The small meeting is timed from this process. The load comes from another, so that making it does
not count as the server's delay.
"""

import asyncio
import itertools
import json
import multiprocessing
import random
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from concurrent.futures import ProcessPoolExecutor

import msgspec
import numpy as np
from msgspec.structs import replace

from assistant.messages import Correct, Join, Utterance
from scripts.benchmarks.live import first_seen, recorded, rows_of, scratch
from scripts.benchmarks.table import Row, show
from tests.streams.servers import Address, ServerProcess, make_token, pushed

PARTICIPANTS = 300
REPLAYS = 4
LOAD_SECONDS = 10


def measure() -> Iterator[Row]:
    yield from rows_of(_measure())


async def _measure() -> AsyncIterator[Row]:
    small = itertools.cycle(first_seen(recorded("icsi/Bed010", "icsi/Bro016", "icsi/Bed002")))
    loop, spawn = asyncio.get_running_loop(), multiprocessing.get_context("spawn")
    with (
        scratch() as folder,
        ServerProcess(folder) as server,
        ProcessPoolExecutor(1, spawn) as load,
    ):
        speech, names = recorded("icsi/Bmr005", "icsi/Bmr006"), _names(PARTICIPANTS)
        await server.publish("large", [*map(Join, names), *_spoken_by(speech[:1400], 20)])
        long = [replace(said, split=False, id=str(n)) for n, said in enumerate(speech[:2000])]
        await server.publish("long", long)
        tokens = [await make_token(server.data, "participant", "large", name) for name in names]

        alone = await _p99_during(asyncio.sleep(4), server, small)
        yield Row("A small meeting's p99 from utterance to event, alone", alone)
        for name, path in (("links", "state"), ("events from the start", "events?after=0")):
            crowding = loop.run_in_executor(load, _crowd, server.http, tokens, path)
            p99 = await _p99_during(crowding, server, small)
            crowd = f"{PARTICIPANTS} participants open their {name} on 1,400 utterances"
            yield Row(f"The same while {crowd}, beside {REPLAYS} replays of 100 speakers", p99)
            yield Row("Until the last of them has the latest", crowding.result())

        correcting = asyncio.create_task(_corrections(server))
        p99 = await _p99_during(correcting, server, small)
        yield Row("A correction in a 2,000-act meeting, until its page has it", correcting.result())
        yield Row("The small meeting's p99 meanwhile", p99)


def _names(people: int) -> list[str]:
    return [f"Person {number}" for number in range(people)]


def _spoken_by(speech: list[Utterance], people: int) -> list[Utterance]:
    rng, names = random.Random(people), _names(people)
    return [Utterance(rng.choice(names), said.text) for said in speech]


async def _p99_during(work: Awaitable[object], server: Address, said: Iterator[Utterance]) -> float:
    work, times = asyncio.ensure_future(work), []
    path = f"/v1/meetings/small-{time.monotonic_ns()}"
    async with (
        server.socket(f"{path}/events?types=utterance") as subscriber,
        server.socket(f"{path}/ingest", max_queue=None) as publisher,
    ):
        while not work.done():
            frame = msgspec.json.encode(Utterance("ABCD"[len(times) % 4], next(said).text))
            began = time.perf_counter()
            await publisher.send(frame, text=True)
            await subscriber.recv()
            times.append(time.perf_counter() - began)
            await asyncio.sleep(0.04)
    await work
    return float(np.percentile(times, 99))


def _crowd(http: str, tokens: list[str], path: str) -> float:
    """Replay at full speed, and open every link at once. Returns how long the links took."""
    server = Address(http)
    replayed = _spoken_by(recorded("icsi/Bmr001", "icsi/Bmr002", "icsi/Bmr008"), 100)

    async def replay(number: int) -> None:
        for again in itertools.count():
            await server.publish(f"replay-{path[:5]}-{number}-{again}", replayed)

    async def visit(token: str) -> None:
        async with server.socket(f"/v1/meetings/large/{path}", token, open_timeout=None) as page:
            while json.loads(await page.recv()).get("seq", latest) < latest:
                pass

    async def crowd() -> float:
        nonlocal latest
        forecasts = (await server.fetch("/v1/meetings/large/events?types=forecast"))[2]
        latest = json.loads(forecasts.splitlines()[-1])["seq"]
        replays = [asyncio.create_task(replay(number)) for number in range(REPLAYS)]
        await asyncio.sleep(2)
        began = time.perf_counter()
        await asyncio.gather(*map(visit, tokens))
        took = time.perf_counter() - began
        await asyncio.sleep(LOAD_SECONDS - took)
        for task in replays:
            task.cancel()
        return took

    latest = 0
    return asyncio.run(crowd())


async def _corrections(server: Address) -> float:
    """The longest of five."""
    times = []
    async with server.socket("/v1/meetings/long/state") as page:
        state = await pushed(page, bool)
        for number in range(1, 6):
            began, seen = time.perf_counter(), state["revision"]
            await server.ask("POST", "/v1/meetings/long/ingest", Correct(str(number), speaker="Z"))
            state = await pushed(page, lambda state, seen=seen: state["revision"] > seen)
            times.append(time.perf_counter() - began)
            await asyncio.sleep(1)
    return max(times)


if __name__ == "__main__":
    show(measure())
