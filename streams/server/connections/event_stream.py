"""An open response of server-sent events."""

import asyncio
from collections.abc import Iterable

import msgspec
from starlette.types import Receive, Send

from streams.server.connections.base import Connection

_MOST_PENDING_BYTES = 2**16
_KEEP_ALIVE_SECONDS = 15  # proxies close a response that is silent for a minute


class _Position(msgspec.Struct):
    seq: int
    at: int = 0


_position_of = msgspec.json.Decoder(_Position).decode


class EventStream(Connection):
    def __init__(
        self, transport: asyncio.Transport, receive: Receive, send: Send, stall_after: float
    ) -> None:
        super().__init__(transport, asyncio.Event(), stall_after)
        self._writable.set()
        self._receive = receive
        self._send = send
        self._pending = bytearray()
        self._more = asyncio.Event()
        self._closing = False
        self._gone = asyncio.Event()

    @staticmethod
    def encode(payloads: Iterable[bytes]) -> bytes:
        return b"".join(b"id: %d\ndata: %s\n\n" % (_position_of(e).seq, e) for e in payloads)

    @staticmethod
    def encode_with_times(payloads: Iterable[bytes]) -> bytes:
        """For a meeting whose id was used before, where a seq alone does not say which it is of."""
        positions = ((_position_of(event), event) for event in payloads)
        return b"".join(b"id: %d@%d\ndata: %s\n\n" % (p.seq, p.at, e) for p, e in positions)

    @property
    def open(self) -> bool:
        return not self._closing and not self.transport.is_closing()

    def write(self, encoded: bytes) -> None:
        if self.open and encoded:
            self._pending += encoded
            self._more.set()
            if len(self._pending) > _MOST_PENDING_BYTES:
                self._writable.clear()

    async def close(self, code: int = 1000, reason: str = "") -> None:
        if code != 1000:
            why = msgspec.json.encode({"code": code, "reason": reason})
            self.write(b"event: closed\ndata: %s\n\n" % why)
        self._closing = True
        self._more.set()
        await self._abort_unless(self._gone)

    async def wait_closed(self) -> None:
        """The response's body is sent for as long as this is awaited."""
        sending = asyncio.create_task(self._send_pending())
        try:
            while (await self._receive())["type"] != "http.disconnect":
                pass
        finally:
            sending.cancel()
            self._closing = True
            self._gone.set()
            self._writable.set()

    async def _send_pending(self) -> None:
        more_body = True
        while more_body:
            try:
                async with asyncio.timeout(_KEEP_ALIVE_SECONDS):
                    await self._more.wait()
            except TimeoutError:
                self._pending += b":\n\n"
            body, more_body = bytes(self._pending), not self._closing
            self._pending.clear()
            self._more.clear()
            await self._send({"type": "http.response.body", "body": body, "more_body": more_body})
            if len(self._pending) <= _MOST_PENDING_BYTES:
                self._writable.set()
