"""An open response of server-sent events."""

import asyncio
from functools import cache

import msgspec
from starlette.types import Receive, Send

from streams.server.connections.base import Connection, Encode

_MOST_PENDING_BYTES = 2**16
_KEEP_ALIVE_SECONDS = 15  # proxies close a response that is silent for a minute


class _Numbered(msgspec.Struct):
    seq: int


_numbered = msgspec.json.Decoder(_Numbered).decode


@cache
def _encoder(incarnation: int) -> Encode:
    """Where a meeting's id was used before, an event's id also says which meeting it is of."""
    start = b"id: %d:" % incarnation if incarnation else b"id: "
    return lambda events: b"".join(
        b"%s%d\ndata: %s\n\n" % (start, _numbered(event).seq, event) for event in events
    )


class EventStream(Connection):
    def __init__(
        self,
        transport: asyncio.Transport,
        receive: Receive,
        send: Send,
        stall_after: float,
        incarnation: int,
    ) -> None:
        super().__init__(transport, asyncio.Event(), stall_after, _encoder(incarnation))
        self._writable.set()
        self._receive = receive
        self._send = send
        self._pending = bytearray()
        self._more = asyncio.Event()
        self._closing = False
        self._gone = asyncio.Event()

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
