"""One server: start-up, an utterance's round trip, POST, MQTT, fan-out and a stalled subscriber.

With MEETING_RELEASED naming a checkout of an earlier release, that gets the same round trips.
"""

import asyncio
import itertools
import json
import multiprocessing
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterator
from functools import partial
from pathlib import Path

import aiomqtt
import msgspec
from sentence_transformers import SentenceTransformer
from websockets.asyncio.server import broadcast, serve

from assistant.messages import Utterance
from scripts.benchmarks.live import (
    first_seen,
    megabytes,
    recorded,
    released_server,
    round_trip,
    rows_of,
    scratch,
)
from scripts.benchmarks.peer import MODEL
from scripts.benchmarks.table import Row, seconds, show
from tests.streams.brokers import mosquitto
from tests.streams.servers import Address, ServerProcess, free_port, is_listening, wait_until

SUBSCRIBERS = 1000
YES = json.dumps({"speaker": None, "text": "Yes, I think that would work for us."})


def measure() -> Iterator[Row]:
    with scratch() as folder:
        yield from _start_up(folder)
        yield from rows_of(_while_serving(folder))


def _start_up(folder: Path) -> Iterator[Row]:
    server, times = ServerProcess(folder), []
    for _ in range(3):
        times.append(seconds(lambda: server.start().get("/healthz")))
        idle = megabytes(server)
        server.stop()
    load = "from sentence_transformers import SentenceTransformer as Model;"
    load += f"Model('{MODEL}', local_files_only=True)"
    command = partial(subprocess.run, [sys.executable, "-c", load], check=True, capture_output=True)
    yield Row(
        "Start to healthy, caches warm",
        statistics.median(times),
        peer=seconds(command, repeats=2),
        peer_name="importing and loading sentence-transformers",
    )
    yield Row("Memory of an idle server", idle, "MB")


async def _while_serving(folder: Path) -> AsyncIterator[Row]:
    said = first_seen(recorded("icsi/Bed010", "icsi/Bro016", "icsi/Bmr005"))
    peer = SentenceTransformer(MODEL, device="cpu")
    call = statistics.median(seconds(partial(peer.encode, u.text)) for u in said[:500])
    beside_a_call = partial(Row, peer=call, peer_name="one sentence-transformers call alone")

    with ServerProcess(folder) as server:
        for kind in ("new", "repeated"):
            took = await round_trip(server, kind, said[:500])
            yield beside_a_call(f"Utterance sent, stored and received (median), {kind} text", took)
        yield await _by_post(server, said[1000:1600])
        if released := released_server(folder / "released"):
            with released:
                yield Row(
                    "Memory of an idle server of the earlier release", megabytes(released), "MB"
                )
                for kind in ("new", "repeated"):
                    yield await _beside(server, released, kind, said[1600:2100])
        yield await _fan_out(server)
        async for row in _with_a_stalled_subscriber(server, said[:500]):
            yield row
    with (
        mosquitto(folder) as broker,
        ServerProcess(folder, "--mqtt", f"mqtt://127.0.0.1:{broker.port}") as server,
    ):
        took = await _to_mqtt(server, broker.port, said[500:1000])
        yield beside_a_call(
            "Utterance sent, stored and received over MQTT (median), new text", took
        )


async def _beside(
    server: ServerProcess, released: ServerProcess, kind: str, said: list[Utterance]
) -> Row:
    """The two take turns, so that a busy moment on the machine falls on both."""
    turns = [
        [await round_trip(each, f"{kind}-too", said[at : at + 50]) for each in (server, released)]
        for at in range(0, len(said), 50)
    ]
    now, before = map(statistics.median, zip(*turns, strict=True))
    return Row(f"Round trip, {kind} text", now, peer=before, peer_name="the earlier release")


async def _by_post(server: ServerProcess, said: list[Utterance]) -> Row:
    """New text until its acknowledgement, by each way in turn, on connections that stay open."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    head = (
        b"POST /v1/meetings/posted/ingest HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    )

    async def post(body: bytes) -> None:
        writer.write(head % len(body) + body)
        assert (await reader.readuntil(b"]}")).startswith(b"HTTP/1.1 200")

    async def send(body: bytes) -> None:
        await socket.send(body, text=True)
        await socket.recv()

    times = {post: [], send: []}
    async with server.socket("/v1/meetings/posted/ingest") as socket:
        for way, utterance in zip(itertools.cycle(times), said):
            began = time.perf_counter()
            await way(msgspec.json.encode(utterance))
            times[way].append(time.perf_counter() - began)
    writer.close()
    posted, sent = map(statistics.median, times.values())
    return Row("One utterance by POST", posted, peer=sent, peer_name="the same by WebSocket")


async def _to_mqtt(server: ServerProcess, port: int, utterances: list[Utterance]) -> float:
    await server.until("mqtt_connected")
    times = []
    async with aiomqtt.Client("127.0.0.1", port) as broker, server.client().publisher("q") as out:
        await broker.subscribe("meeting-assistant/meetings/q/flow")
        for said in utterances:
            began = time.perf_counter()
            await out.send(said)
            await anext(broker.messages)
            times.append(time.perf_counter() - began)
    return statistics.median(times)


async def _with_a_stalled_subscriber(
    server: ServerProcess, said: list[Utterance]
) -> AsyncIterator[Row]:
    bulk = [Utterance(None, "word " * 4000)] * 1000
    await server.publish("warm", bulk)
    alone = await round_trip(server, "alone", said)
    async with server.socket("/v1/events", max_queue=1, ping_interval=None):
        before = megabytes(server)
        await server.publish("bulk", bulk)
        grown = megabytes(server) - before
        beside = await round_trip(server, "beside", said)
    yield Row("Memory gained while a subscriber leaves 20 MB of events unread", grown, "MB")
    yield Row("Round trip beside that subscriber", beside, peer=alone, peer_name="without it")


async def _fan_out(server: ServerProcess) -> Row:
    """The product also embeds and stores each message; the peer only passes the bytes on."""
    async with server.socket("/v1/meetings/sample/events") as subscriber:
        await server.publish("sample", [Utterance(**json.loads(YES))])
        event = await subscriber.recv()
    port = free_port()
    bare = multiprocessing.get_context("spawn").Process(target=_bare_server, args=(port, event))
    bare.start()
    try:
        wait_until(lambda: is_listening(port), 120)
        peer = await _time_fan_out(Address(f"http://127.0.0.1:{port}"))
    finally:
        bare.kill()
    return Row(
        f"One event to {SUBSCRIBERS:,} subscribers",
        await _time_fan_out(server),
        peer=peer,
        peer_name="a bare `websockets.broadcast`",
    )


async def _time_fan_out(server: Address) -> float:
    waiting, all_heard = 0, asyncio.Event()

    class Counter(asyncio.Protocol):  # lighter than a client, which would be all that is measured
        def data_received(self, data: bytes) -> None:
            nonlocal waiting
            if data[0] == 0x81 and not (waiting := waiting - 1):
                all_heard.set()

    listeners = [
        await server.socket("/v1/meetings/fan/events", ping_interval=None)
        for _ in range(SUBSCRIBERS)
    ]
    for listener in listeners:
        listener.transport.set_protocol(Counter())
    times = []
    async with server.socket("/v1/meetings/fan/ingest", max_queue=None) as publisher:
        for _ in range(200):
            waiting = SUBSCRIBERS
            all_heard.clear()
            began = time.perf_counter()
            await publisher.send(YES)
            await all_heard.wait()
            times.append(time.perf_counter() - began)
    for listener in listeners:
        listener.transport.abort()
    return statistics.median(times)


def _bare_server(port: int, event: str) -> None:
    subscribers = set()

    async def handle(connection) -> None:
        if connection.request.path.endswith("/events"):
            subscribers.add(connection)
        async for _ in connection:
            broadcast(subscribers, event)

    async def main() -> None:
        async with serve(handle, "127.0.0.1", port, compression=None, ping_interval=None):
            await asyncio.Future()

    sys.stderr = None  # subscribers hang up rudely, and each would be logged
    asyncio.run(main())


if __name__ == "__main__":
    show(measure())
