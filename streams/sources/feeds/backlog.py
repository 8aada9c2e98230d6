"""Frames that have arrived and wait their turn."""

import asyncio
import sys
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress

_MOST_BYTES = 2**23  # over an hour of speech; beyond it the sender is not read from

Arrived = tuple[str | bytes, float]  # a frame, and the Unix time of its arrival


class Backlog:
    """Reads on while storage is away. A service whose pings went unanswered would hang up."""

    def __init__(self) -> None:
        self.closed = False
        self._interrupted = False
        self._frames: deque[Arrived] = deque()
        self._bytes = 0
        self._more = asyncio.Event()
        self._space = asyncio.Event()

    def __len__(self) -> int:
        return len(self._frames)

    async def fill(self, frames: AsyncIterator[str | bytes]) -> None:
        async for frame in frames:
            self._frames.append((frame, time.time()))
            self._bytes += sys.getsizeof(frame)
            self._more.set()
            while self._bytes > _MOST_BYTES:
                self._space.clear()
                await self._space.wait()
        self.closed = True
        self._more.set()

    async def wait(self, until: float | None) -> None:
        """Wait for a frame or the close, but not beyond a Unix time."""
        if not (self._frames or self.closed or self._interrupted):
            self._more.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(None if until is None else until - time.time()):
                    await self._more.wait()

    def interrupt(self) -> None:
        """Make `wait` return at once from now on."""
        self._interrupted = True
        self._more.set()

    def take(self) -> Arrived:
        frame, at = self._frames.popleft()
        self._bytes -= sys.getsizeof(frame)
        self._space.set()
        return frame, at
