"""Everyone who is subscribed on this server."""

import asyncio
from contextlib import suppress

from streams.journal import Journal, StorageError, Update
from streams.server.ingest import frames_of
from streams.server.subscription import Subscription
from streams.tasks import Tasks


class Audience:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._subscriptions: dict[str | None, set[Subscription]] = {}
        self._farewells = Tasks()
        journal.on_update.append(self._tell)
        journal.on_deleted.append(self._tell_deleted)

    async def join(self, subscription: Subscription) -> None:
        """Call before the handshake ends, so that nothing stored after it is missed."""
        self._subscriptions.setdefault(subscription.meeting, set()).add(subscription)
        self._farewells.start(self._leave_when_closed(subscription))
        await self._journal.watch(subscription.meeting)

    async def attend(self, subscription: Subscription) -> None:
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(subscription.run(self._journal))
            async for _ in frames_of(subscription.wire.connection):
                pass  # left unread, what a subscriber says would block its closing frame
            sending.cancel()

    async def _leave_when_closed(self, subscription: Subscription) -> None:
        await subscription.wire.connection.wait_closed()
        others = self._subscriptions[subscription.meeting]
        others.discard(subscription)
        if not others:
            del self._subscriptions[subscription.meeting]
            with suppress(StorageError):
                await self._journal.unwatch(subscription.meeting)

    def _concerned(self, meeting: str) -> list[Subscription]:
        found = (*self._subscriptions.get(meeting, ()), *self._subscriptions.get(None, ()))
        return [subscription for subscription in found if not subscription.closed]

    def _tell(self, news: Update) -> None:
        for subscription in self._concerned(news.summary.id):
            subscription.offer(news)

    def _tell_deleted(self, meeting: str) -> None:
        for subscription in self._concerned(meeting):
            subscription.deleted(meeting)
