"""Everyone who follows a meeting on this server, and telling them what the journal stores."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Protocol

from streams.journal import Journal, StorageError, Update


class Subscriber(Protocol):
    meeting: str | None  # None for all meetings
    closing: tuple[int, str] | None

    def offer(self, update: Update) -> None: ...

    def deleted(self, meeting: str) -> None: ...


class Subscribers:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._by_meeting: dict[str | None, set[Subscriber]] = {}
        journal.on_update.append(self._offer)
        journal.on_deleted.append(self._tell_deleted)

    @asynccontextmanager
    async def joined(self, subscriber: Subscriber) -> AsyncIterator[None]:
        """Enter before the handshake ends, so that nothing stored after it is missed."""
        others = self._by_meeting.setdefault(subscriber.meeting, set())
        others.add(subscriber)
        try:
            await self._journal.watch(subscriber.meeting)
            yield
        finally:
            others.discard(subscriber)
            if not others:
                del self._by_meeting[subscriber.meeting]
                with suppress(StorageError):
                    await self._journal.unwatch(subscriber.meeting)

    def _concerned(self, meeting: str) -> list[Subscriber]:
        found = (*self._by_meeting.get(meeting, ()), *self._by_meeting.get(None, ()))
        return [subscriber for subscriber in found if not subscriber.closing]

    def _offer(self, update: Update) -> None:
        for subscriber in self._concerned(update.summary.id):
            subscriber.offer(update)

    def _tell_deleted(self, meeting: str) -> None:
        for subscriber in self._concerned(meeting):
            subscriber.deleted(meeting)
