"""How many meetings one server holds at real pace, with the load made on the same machine.

Each meeting has a stored past, cut from an AMI meeting at a random point of its length, and goes on
with a stretch of AMI speech at that speech's own pace. The peer is the checkout that
MEETING_RELEASED names, or else the stack that a user could assemble. Arguments replace the numbers
of meetings that are tried.
"""

import asyncio
import gc
import random
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack

import msgspec
import numpy as np
import psutil

from assistant.evaluation.ami import AmiArchive
from assistant.messages import Join, Utterance
from scripts.benchmarks.live import released_python, released_server, rows_of, scratch
from scripts.benchmarks.table import Row, corpora, show
from streams.server.process import allow_many_sockets
from tests.streams.servers import ServerProcess

LIMIT_SECONDS = 0.25
HOPELESS_SECONDS = 1.5  # short of this, a step may have failed by bad luck, so the next is tried
STEPS = (1000, 1500, 2000, 3000)
PEER_STEPS = (2, 4, 8, 16)

Stretch = list[tuple[float, Utterance]]  # with the second at which each is due


# Each release stores the pasts in its own format, with its own code.
_STORE = """
import asyncio, json, pathlib, msgspec
from assistant import Utterance
from scripts.benchmarks.histories import History, store_histories
speech, pasts = json.load(sys.stdin)
histories = [History.of(msgspec.convert(each, list[Utterance])) for each in speech]
pasts = {meeting: (histories[which], length) for meeting, (which, length) in pasts.items()}
asyncio.run(store_histories(pathlib.Path(sys.argv[1]), pasts))
""".strip().replace("\n", "; ")


def measure(steps: Sequence[int] = STEPS) -> Iterator[Row]:
    allow_many_sockets()
    yield from rows_of(_measure(steps))


async def _measure(steps: Sequence[int]) -> AsyncIterator[Row]:
    rng = random.Random(0)
    meetings = [meeting.acts for meeting in AmiArchive(corpora() / "ami_public_manual_1.6.2.zip")]
    rng.shuffle(meetings)
    speech, lengths = meetings[:12], [len(acts) for acts in meetings[:12]]
    chosen = rng.choices(range(len(speech)), lengths, k=steps[-1])
    pasts = [(f"m{n}", (which, rng.randint(1, lengths[which]))) for n, which in enumerate(chosen)]

    async def hold(
        name: str, server: ServerProcess, store: list[str], steps: Sequence[int], duration: float
    ) -> AsyncIterator[Row]:
        given = msgspec.json.encode([speech, dict(pasts[: steps[-1]])])
        await asyncio.to_thread(subprocess.run, [*store, server.data], input=given, check=True)
        stretches = _stretches(meetings[12:], duration, random.Random(1))
        with server:
            for count in steps:
                delays, busy = await _hold(server, [next(stretches) for _ in range(count)])
                p99, rate = float(np.percentile(delays, 99)), len(delays) / duration
                load = f"{rate:.0f} utterances/s, {1000 * busy / len(delays):.1f} ms of CPU each"
                yield Row(f"p99, {name}, {count:,} meetings ({load})", p99)
                if p99 <= LIMIT_SECONDS:
                    held[name] = count
                elif p99 > HOPELESS_SECONDS:
                    break

    held: dict[str, int] = {}
    own_store = [sys.executable, "-c", f"import sys; {_STORE}"]
    with scratch() as folder:
        if released := released_server(folder / "released"):
            peer = "the earlier release", released, released_python(_STORE), steps, 15
        else:
            program = [sys.executable, "-m", "scripts.benchmarks.peer"]
            stack = "the same server around sentence-transformers + igraph"
            peer = stack, ServerProcess(folder / "peer", program=program), own_store, PEER_STEPS, 45
        for run in ("product", ServerProcess(folder / "product"), own_store, steps, 15), peer:
            async for row in hold(*run):
                yield row
    yield Row(
        "Meetings held at real pace with p99 under 250 ms",
        held.get("product", 0),
        "meetings",
        held.get(peer[0], peer[3][0]),  # a peer that fails every step is given the first
        peer[0],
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


async def _hold(server: ServerProcess, stretches: list[Stretch]) -> tuple[list[float], float]:
    """Each utterance's delay until a subscriber had its event, and the server's CPU seconds."""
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
        process = psutil.Process(server.process.pid)
        before = sum(process.cpu_times()[:2])
        await asyncio.gather(*work)
        return delays, sum(process.cpu_times()[:2]) - before


if __name__ == "__main__":
    show(measure([int(count) for count in sys.argv[1:]] or STEPS))
