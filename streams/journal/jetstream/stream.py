"""The few things that are done with a JetStream stream. Every read asks its leader."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from nats.js.api import Header
from nats.js.errors import APIError, NotFoundError

from streams.journal.jetstream.connection import WRONG_LAST_SEQUENCE, NatsConnection

_A = TypeVar("_A")
_T = TypeVar("_T")

_AT_ONCE = 32  # requests in flight


class Stored(NamedTuple):
    position: int
    data: bytes


class Stream:
    def __init__(self, connection: NatsConnection, name: str) -> None:
        self._js = connection.js
        self._patiently = connection.patiently
        self._name = name

    async def append(self, subject: str, data: bytes, after: int | None = None) -> int | None:
        """The new position, or None if the subject's last message is no longer at `after`."""
        condition = Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value
        headers = None if after is None else {condition: str(after)}
        try:
            stored = await self._patiently(lambda: self._js.publish(subject, data, headers=headers))
        except APIError as error:
            if error.err_code != WRONG_LAST_SEQUENCE:
                raise
            return None
        return stored.seq

    async def get(self, subject: str, start: int | None = None) -> Stored | None:
        """The subject's first message from position `start` on, or without one its last."""
        try:
            found = await self._patiently(
                lambda: self._js.get_msg(self._name, start, subject, next=start is not None)
            )
        except NotFoundError:
            return None
        return Stored(found.seq or 0, found.data or b"")

    async def counts(self, pattern: str) -> dict[str, int]:
        """How many messages each matching subject has."""
        info = await self._patiently(
            lambda: self._js.stream_info(self._name, subjects_filter=pattern)
        )
        return info.state.subjects or {}

    async def erase(self, subject: str, end: int | None = None) -> None:
        """Overwrite a subject's messages up to position `end`. A purge would leave them on disk."""
        found = await self.get(subject, 1)
        while found and (end is None or found.position <= end):
            await self._erase(found.position)
            found = await self.get(subject, found.position + 1)

    async def _erase(self, position: int) -> None:
        try:
            await self._patiently(lambda: self._js.delete_msg(self._name, position))
        except APIError:
            with suppress(NotFoundError):  # gone after all, by a try whose answer was lost
                await self._patiently(lambda: self._js.get_msg(self._name, position))
                raise


async def for_each(ask: Callable[[_A], Awaitable[_T]], items: Sequence[_A]) -> list[_T]:
    answers: list[_T] = []
    for start in range(0, len(items), _AT_ONCE):
        answers += await asyncio.gather(*map(ask, items[start : start + _AT_ONCE]))
    return answers
