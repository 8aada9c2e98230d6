"""Keeping one destination up to date: a task for each meeting that has something for it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Protocol

from assistant.events import type_of
from streams.delivery.cursor import Cursor
from streams.delivery.pending import Pending
from streams.hosting.service import Hosting
from streams.journal import DamagedError, Journal, StorageError, Update

log = logging.getLogger(__name__)

_MOST_UPDATES = 256  # held for one meeting; beyond that, the journal is read instead
_RETRY_SECONDS = 5.0
_DRAIN_SECONDS = 3.0

Resume = Callable[[], Awaitable[None]]


class Destination(Protocol):
    key: str  # begins the keys of its cursors
    name: str  # for the log, so nothing secret

    @property
    def healthy(self) -> bool:
        """Whether it is worth waiting for when the server stops."""

    def running(self, resume: Resume) -> AbstractAsyncContextManager[None]:
        """`resume` takes up every meeting that has a cursor. Call it when there is a way out."""

    async def deliver(self, pending: Pending) -> bool:
        """Send what is owed, waiting out any outage. False asks to be called again before long."""


@dataclass(eq=False)
class _Followed:
    updates: list[Update] = field(default_factory=list)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    needs_cursor: bool = False  # whether to store one if there is none
    pending: Pending | None = None
    task: asyncio.Task[None] | None = None

    def patience(self) -> float:
        """Seconds until the destination is called again, if nothing happens sooner."""
        return self.pending.rest if self.pending and self.pending.rest_until else _RETRY_SECONDS


class Dispatcher:
    def __init__(self, destination: Destination, journal: Journal, hosting: Hosting) -> None:
        self._destination = destination
        self._journal = journal
        self._hosting = hosting
        self._meetings: dict[str, _Followed] = {}
        self._stopped = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._hosting.hosted.on_stored.append(self._stored)
        self._hosting.hosted.on_vacated.append(self._vacated)
        self._journal.on_deleted.append(self._deleted)
        async with self._destination.running(self._resume):
            try:
                yield
            finally:
                await self._stop()

    def _stored(self, update: Update) -> None:
        meeting = update.summary.id
        if update.summary.ended and all(type_of(one) != "ended" for one in update.events or []):
            return  # a correction after the end, which must not start the meeting over
        followed = self._wake(meeting)
        followed.needs_cursor = True
        if len(followed.updates) >= _MOST_UPDATES:
            followed.updates.clear()
        followed.updates.append(update)

    def _vacated(self, meeting: str) -> None:
        if (followed := self._meetings.get(meeting)) and followed.task is None:
            del self._meetings[meeting]

    def _deleted(self, meeting: str) -> None:
        """Nothing more of it may be sent, and what a broker holds of it must go."""
        if (followed := self._meetings.pop(meeting, None)) and followed.task:
            followed.task.cancel()
        self._wake(meeting)

    async def _resume(self) -> None:
        prefix = self._destination.key
        for key in await self._journal.note_keys(prefix):
            meeting = key.removeprefix(prefix)
            if await self._hosting.router.looks_after(meeting):
                self._wake(meeting)

    def _wake(self, meeting: str) -> _Followed:
        followed = self._meetings.setdefault(meeting, _Followed())
        followed.changed.set()
        if followed.task is None and not self._stopped:
            followed.task = asyncio.create_task(self._follow(meeting, followed))
        return followed

    async def _follow(self, meeting: str, followed: _Followed) -> None:
        done = False
        while followed.changed.is_set() or not done:
            with suppress(TimeoutError):
                async with asyncio.timeout(followed.patience()):
                    await followed.changed.wait()
            followed.changed.clear()
            try:
                done = await self._deliver(meeting, followed)
            except Exception as error:
                followed.pending = None
                done = isinstance(error, DamagedError) or not isinstance(error, StorageError)
                if done:
                    log.exception("meeting %s was not sent to %s", meeting, self._destination.name)
        followed.task = None
        if followed.pending is None:
            del self._meetings[meeting]

    async def _deliver(self, meeting: str, followed: _Followed) -> bool:
        updates, followed.updates = followed.updates, []
        summary = updates[-1].summary if updates else await self._journal.summary(meeting)
        started_at = summary.started_at if summary else 0
        pending = followed.pending
        if pending and self._journal.shared and not pending.continues_with(summary, updates):
            pending = None  # another server may have had the meeting, and moved the cursor
        if pending is None or pending.cursor.started_at != started_at:
            cursor = await self._cursor(meeting, started_at, create=followed.needs_cursor)
            if cursor is None:
                followed.pending = None
                return True
            pending = Pending(meeting, cursor, self._journal, self._hosting.views)
            followed.pending = pending
        await pending.catch_up(summary, updates)
        if not await self._destination.deliver(pending):
            return False
        if not pending.live:
            await pending.cursor.remove()
            followed.pending = None
            followed.needs_cursor = bool(followed.updates) and summary is None
        return True

    async def _cursor(self, meeting: str, started_at: int, *, create: bool) -> Cursor | None:
        key = self._destination.key + meeting
        return await Cursor.open(self._journal, key, started_at, create=create)

    async def _stop(self) -> None:
        self._stopped = True
        for followed in self._meetings.values():
            if followed.pending:
                followed.pending.rest_until = 0.0
                followed.changed.set()
        tasks = [followed.task for followed in self._meetings.values() if followed.task]
        if tasks and self._destination.healthy:
            await asyncio.wait(tasks, timeout=_DRAIN_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with suppress(StorageError):  # leave word of meetings that have no cursor yet
            for meeting, followed in list(self._meetings.items()):
                lacks_one = followed.needs_cursor and followed.pending is None
                if lacks_one and (summary := await self._journal.summary(meeting)):
                    await self._cursor(meeting, summary.started_at, create=True)
