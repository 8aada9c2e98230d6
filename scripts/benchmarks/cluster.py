"""What NATS adds, and how meetings spread: three servers and three nodes on this one machine."""

import random
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack
from functools import partial

import psutil

from assistant.messages import Join
from scripts.benchmarks.live import first_seen, recorded, round_trip, rows_of, scratch
from scripts.benchmarks.table import Row, show
from tests.streams.brokers import nats_nodes
from tests.streams.servers import ServerProcess

MEETINGS = 300


def measure() -> Iterator[Row]:
    yield from rows_of(_measure())


def _cpu_seconds(*running) -> float:
    return sum(sum(psutil.Process(each.process.pid).cpu_times()[:2]) for each in running)


async def _measure() -> AsyncIterator[Row]:
    said = first_seen(recorded("ami/TS3005d"))[:800]
    with scratch() as folder, ExitStack() as running:
        with ServerProcess(folder) as single:
            before = _cpu_seconds(single)
            alone = await round_trip(single, "m", said)
            alone_cpu = (_cpu_seconds(single) - before) / len(said)
        beside_sqlite = partial(Row, peer_name="one server on SQLite")

        nodes, url = running.enter_context(nats_nodes(folder, 3))
        servers = [
            running.enter_context(ServerProcess(folder / str(n), "--nats", url)) for n in range(3)
        ]
        first, second, third = servers
        before, nats_before = _cpu_seconds(first), _cpu_seconds(*nodes)
        took = await round_trip(first, "direct", said)
        cpu, nats_cpu = _cpu_seconds(first) - before, _cpu_seconds(*nodes) - nats_before
        stored = sum(
            path.stat().st_size for path in (folder / "nats-0").glob("**/streams/**/*.blk")
        )
        yield beside_sqlite("Round trip through the meeting's owner", took, peer=alone)
        yield beside_sqlite("Owner's CPU time per utterance", cpu / len(said), peer=alone_cpu)
        yield Row("CPU time per utterance, the three NATS nodes together", nats_cpu / len(said))
        yield Row("Stored per utterance, on each node", stored / len(said) / 1000, "kB")

        await second.publish("far", [Join("A")])
        took = await round_trip(first, "far", said, receiver=third)
        yield beside_sqlite(
            "Round trip with publisher, owner and subscriber apart", took, peer=alone
        )

        first.stop()
        began = time.perf_counter()
        await second.publish("direct", [Join("E")])
        yield Row("Taking over a meeting of 800 acts", time.perf_counter() - began)
        second.stop()
        first.start()
        second.start()

        balancer = random.Random(0)
        for number in range(MEETINGS):
            await balancer.choice(servers).publish(f"m{number}", [Join("A")])
        for number, server in enumerate(servers, 1):
            held = await server.metric("meetings")
            yield Row(
                f"Of {MEETINGS} meetings begun at random servers, on server {number}", held, ""
            )


if __name__ == "__main__":
    show(measure())
