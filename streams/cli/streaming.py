"""What `replay` and `follow` share."""

import signal
from collections.abc import AsyncIterator, Iterator
from typing import TypeVar

from streams.terminal import tell

_T = TypeVar("_T")


async def without_blocking(reader: Iterator[_T]) -> AsyncIterator[_T]:
    """The items of a reader that blocks, such as one of standard input."""
    import asyncio

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a waiting read cannot be cancelled
    while (item := await asyncio.to_thread(next, reader, None)) is not None:
        yield item


def announce(meeting: str) -> None:
    tell(f"Streaming into meeting {meeting}.")
