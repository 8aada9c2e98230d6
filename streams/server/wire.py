"""Writing to a WebSocket without ever waiting on, or buffering for, one that does not read."""

import asyncio
import socket
from collections.abc import Iterable

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import State

from streams import metrics

_KERNEL_BUFFER_BYTES = 2**18  # or the system holds megabytes for each stalled reader


def framed(payloads: Iterable[bytes]) -> bytes:
    """Text frames, ready for any number of connections: a server masks and compresses nothing."""
    return b"".join(Frame(Opcode.TEXT, payload).serialize(mask=False) for payload in payloads)


class Wire:
    def __init__(self, connection: ServerConnection, stall_after: float) -> None:
        self.connection = connection
        self._transport = connection.transport
        self._stall_after = stall_after
        sock = self._transport.get_extra_info("socket")
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)

    @property
    def open(self) -> bool:
        return self.connection.protocol.state is State.OPEN and not self._transport.is_closing()

    @property
    def ready(self) -> bool:
        """Whether the other end is keeping up."""
        return self.open and not self.connection.paused

    def write(self, frames: bytes) -> None:
        if self.open:
            self._transport.write(frames)

    async def drain(self) -> None:
        """Wait until the other end catches up. Drop it once it has read nothing for too long."""
        while self.open and self.connection.paused:
            waiting = self._transport.get_write_buffer_size()
            try:
                async with asyncio.timeout(self._stall_after):
                    await self.connection.drain()
            except TimeoutError:
                if self._transport.get_write_buffer_size() >= waiting:
                    metrics.stalled.inc()
                    self._transport.abort()
            except OSError:
                return
