"""How many meetings one server holds at real pace, with the load made on the same machine.

Each meeting has a stored past, cut from an AMI meeting at a random point of its length, and goes on
with a stretch of AMI speech at that speech's own pace.
"""

import asyncio
import gc
import random
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack

import msgspec
import numpy as np

from assistant.evaluation.ami import AmiArchive
from assistant.messages import Join, Utterance
from scripts.benchmarks.histories import History, store_histories
from scripts.benchmarks.live import rows_of, scratch
from scripts.benchmarks.table import Row, corpora, show
from streams.server.process import allow_many_sockets
from tests.streams.servers import ServerProcess

LIMIT_SECONDS = 0.25
HOPELESS_SECONDS = 1.5  # short of this, a step may have failed by bad luck, so the next is tried
STEPS = (500, 1000, 1500, 2000, 2500)
PEER_STEPS = (2, 4, 8, 16)

Stretch = list[tuple[float, Utterance]]  # with the second at which each is due


def measure() -> Iterator[Row]:
    allow_many_sockets()
    yield from rows_of(_measure())


async def _measure() -> AsyncIterator[Row]:
    rng = random.Random(0)
    meetings = [meeting.acts for meeting in AmiArchive(corpora() / "ami_public_manual_1.6.2.zip")]
    rng.shuffle(meetings)
    histories = [History.of(acts) for acts in meetings[:12]]
    pasts = {}
    for number in range(STEPS[-1]):
        [history] = rng.choices(histories, [len(each.entries) for each in histories])
        pasts[f"m{number}"] = history, rng.randint(1, len(history.entries))

    held = {}
    peer = [sys.executable, "-m", "scripts.benchmarks.peer"]
    with scratch() as folder:
        for name, server, steps, duration in (
            ("product", ServerProcess(folder / "product"), STEPS, 15),
            ("peer", ServerProcess(folder / "peer", program=peer), PEER_STEPS, 45),
        ):
            await store_histories(server.data, dict(list(pasts.items())[: steps[-1]]))
            stretches = _stretches(meetings[12:], duration, rng)
            held[name] = 0
            with server:
                for count in steps:
                    delays = await _hold(server, [next(stretches) for _ in range(count)])
                    p99 = float(np.percentile(delays, 99))
                    rate = len(delays) / duration
                    yield Row(f"p99, {name}, {count:,} meetings ({rate:.0f} utterances/s)", p99)
                    if p99 <= LIMIT_SECONDS:
                        held[name] = count
                    elif p99 > HOPELESS_SECONDS:
                        break
    yield Row(
        "Meetings held at real pace with p99 under 250 ms",
        held["product"],
        "meetings",
        held["peer"] or PEER_STEPS[0],  # a peer that fails every step is given the first
        "the same server around sentence-transformers + igraph",
        more_is_better=True,
    )


def _stretches(
    meetings: list[list[Utterance]], duration: float, rng: random.Random
) -> Iterator[Stretch]:
    """Stretches of speech in random order. None is used twice, so repeats are natural ones."""
    stretches = []
    for acts in meetings:
        pieces: list[Stretch] = [[] for _ in range(int(acts[-1].start / duration) + 1)]
        for said in acts:
            pieces[int(said.start / duration)].append((said.start % duration, said))
        stretches += pieces
    rng.shuffle(stretches)
    return iter(stretches)


async def _hold(server: ServerProcess, stretches: list[Stretch]) -> list[float]:
    """Each utterance's delay, from when it was due to when a subscriber had its event."""
    delays: list[float] = []

    async def speak(publisher, stretch: Stretch) -> None:
        for due, said in stretch:
            await asyncio.sleep(began + due - time.monotonic())
            await publisher.send(msgspec.json.encode(said), text=True)

    async def listen(subscriber, stretch: Stretch) -> None:
        for due, _ in stretch:
            while not (await subscriber.recv(decode=False)).startswith(b'{"type":"utterance"'):
                pass
            delays.append(time.monotonic() - began - due)

    async with AsyncExitStack() as stack:
        work = []
        for number, stretch in enumerate(stretches):
            publisher, subscriber = [
                await stack.enter_async_context(
                    server.socket(
                        f"/v1/meetings/m{number}/{end}", max_queue=None, ping_interval=None
                    )
                )
                for end in ("ingest", "events")
            ]
            await publisher.send(msgspec.json.encode(Join("A")), text=True)  # brings it into memory
            await publisher.recv()
            work += [speak(publisher, stretch), listen(subscriber, stretch)]
        gc.freeze()  # or this process's own pauses, over a whole corpus, would count as delays
        began = time.monotonic() + 1
        await asyncio.gather(*work)
    return delays


if __name__ == "__main__":
    show(measure())
