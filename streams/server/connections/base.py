"""Writing to a client without ever waiting on, or buffering for, one that does not read."""

import asyncio
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress

from streams import metrics

# JSON documents as bytes to `write`. Connections that share the function can share the bytes.
Encode = Callable[[Iterable[bytes]], bytes]

_KERNEL_BUFFER_BYTES = 2**18  # or the system holds megabytes for each stalled reader


class Connection(ABC):
    """`writable` is set while the client keeps up, and once it has gone."""

    def __init__(
        self,
        transport: asyncio.Transport,
        writable: asyncio.Event,
        stall_after: float,
        encode: Encode,
    ) -> None:
        self.transport = transport
        self.encode = encode
        self._writable = writable
        self._stall_after = stall_after
        if sock := transport.get_extra_info("socket"):
            with suppress(OSError):  # the client has gone already
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER_BYTES)

    @property
    @abstractmethod
    def open(self) -> bool: ...

    @abstractmethod
    def write(self, encoded: bytes) -> None: ...

    @abstractmethod
    async def close(self, code: int = 1000, reason: str = "") -> None:
        """Say why, with a WebSocket close code, and wait a while for the client to go."""

    @abstractmethod
    async def wait_closed(self) -> None:
        """Wait until the client has gone, ignoring whatever it sends."""

    @property
    def ready(self) -> bool:
        """Whether the client is keeping up."""
        return self._writable.is_set() and self.open

    async def drain(self) -> None:
        """Wait until the client catches up. Drop it once it has read nothing for too long."""
        while not self._writable.is_set() and self.open:
            waiting = self.transport.get_write_buffer_size()
            try:
                async with asyncio.timeout(self._stall_after):
                    await self._writable.wait()
            except TimeoutError:
                if self.transport.get_write_buffer_size() >= waiting:
                    metrics.stalled.inc()
                    self.transport.abort()

    async def _abort_unless(self, gone: asyncio.Event) -> None:
        try:
            async with asyncio.timeout(self._stall_after):
                await gone.wait()
        except TimeoutError:
            self.transport.abort()
