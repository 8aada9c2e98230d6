"""An open WebSocket."""

from collections.abc import AsyncIterator, Iterable

import msgspec
from websockets.frames import CloseCode, Frame, Opcode
from websockets.protocol import State

from streams.server.connections.base import Connection
from streams.server.connections.protocols import WebSocketProtocol


def framed(payloads: Iterable[bytes]) -> bytes:
    """Text frames, ready for any number of connections: a server masks and compresses nothing."""
    return b"".join(Frame(Opcode.TEXT, payload).serialize(mask=False) for payload in payloads)


class Socket(Connection):
    def __init__(self, protocol: WebSocketProtocol, stall_after: float) -> None:
        super().__init__(protocol.transport, protocol.writable, stall_after, framed)
        self._protocol = protocol
        self._conn = protocol.conn
        self._exhausted = False

    @property
    def open(self) -> bool:
        return self._conn.state is State.OPEN and not self.transport.is_closing()

    @property
    def close_code(self) -> int:
        """The client's, once it has gone."""
        frame = self._conn.close_rcvd
        return frame.code if frame else CloseCode.ABNORMAL_CLOSURE

    @property
    def close_reason(self) -> str:
        return self._conn.close_rcvd.reason if self._conn.close_rcvd else ""

    async def frames(self) -> AsyncIterator[str | bytes]:
        """Everything received, however the connection ends."""
        while not self._exhausted:
            message = await self._protocol.receive()
            if message["type"] != "websocket.receive":
                self._exhausted = True
            else:
                text = message.get("text")
                yield message.get("bytes") or b"" if text is None else text

    def write(self, encoded: bytes) -> None:
        if self.open:
            self.transport.write(encoded)

    async def send(self, value: object) -> None:
        """Send a value as JSON, and wait until the client keeps up."""
        self.write(framed([msgspec.json.encode(value)]))
        await self.drain()

    async def close(self, code: int = CloseCode.NORMAL_CLOSURE, reason: str = "") -> None:
        if self.open:
            self._protocol.start_close(code, reason)
        await self._abort_unless(self._protocol.gone)

    async def wait_closed(self) -> None:
        async for _ in self.frames():
            pass  # left unread, what a client says would block its closing frame

    async def finish(self, code: int, reason: str) -> None:
        """Close once the endpoint has stopped reading."""
        if self.open:
            self._protocol.start_close(code, reason)
        self._protocol.discard_messages()
        await self._abort_unless(self._protocol.gone)
