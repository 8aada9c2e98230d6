import asyncio
import json
import socket
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from assistant import End, Utterance
from tests.streams.servers import serving

# Megabytes of events that cost little to make: the text repeats, and nobody is known to say it.
BULK = [*[Utterance(None, "word " * 4000)] * 200, End()]


def narrow_socket(server):
    """A connection whose own buffer cannot hide that nobody is reading."""
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
    return narrow


async def test_a_stalled_subscriber_is_dropped_and_can_resume(tmp_path):
    async with serving(tmp_path, stall_after=0.3) as server:
        before = await server.metric("stalled_connections_total")
        stalled = await server.socket(
            "/v1/meetings/m/events", sock=narrow_socket(server), max_queue=1
        )
        healthy, _ = await asyncio.gather(server.events("m"), server.publish("m", BULK))
        assert len(healthy) == len(BULK)
        await server.until("stalled_connections_total", lambda count: count > before)

        seqs = []
        with suppress(ConnectionClosed):
            async for frame in stalled:
                seqs.append(json.loads(frame)["seq"])  # noqa: PERF401
        assert len(seqs) < len(BULK) / 4
        seqs += [event.seq for event in await server.events("m", after=seqs[-1])]
        assert seqs == [event.seq for event in healthy]


async def test_a_subscriber_to_all_meetings_that_pauses_misses_nothing(server):
    async with server.socket("/v1/events", sock=narrow_socket(server), max_queue=1) as slow:
        await asyncio.gather(server.publish("a", BULK[-60:]), server.publish("b", BULK[-60:]))
        events = [json.loads(await slow.recv()) for _ in range(120)]
    for meeting in "ab":
        assert [event["seq"] for event in events if event["meeting"] == meeting] == [*range(1, 61)]


async def test_a_stalled_event_stream_is_dropped_too(tmp_path):
    async with serving(tmp_path, stall_after=0.3) as server:
        before = await server.metric("stalled_connections_total")
        with narrow_socket(server) as stalled:
            head = "GET /v1/meetings/m/events HTTP/1.1\r\nHost: localhost\r\n"
            stalled.sendall(f"{head}Accept: text/event-stream\r\n\r\n".encode())
            await server.until("connections")
            await server.publish("m", BULK[-80:])
            await server.until("stalled_connections_total", lambda count: count > before)
            await server.until("connections", lambda count: count == 0)
