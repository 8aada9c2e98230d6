"""Hearing of what other servers store."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from streams.journal.base import Update
from streams.journal.errors import StorageError
from streams.journal.jetstream.connection import NAME, subject_token
from streams.journal.jetstream.records import join, unpack_record
from streams.journal.records import Summary

UPDATE_SUBJECTS = f"{NAME}.news"  # existing streams republish under this name

_QUIET_SECONDS = 4
_FORGET_SECONDS = 60


class UpdateRelay:
    """JetStream republishes each record as it stores it, but promises no delivery.

    A loss shows as a gap at the next record. In case none follows, quiet meetings are looked up.
    """

    def __init__(
        self,
        client: Client,
        look_up: Callable[[str], Awaitable[Summary | None]],
        announce: Callable[[Update], None],
    ) -> None:
        self._client = client
        self._look_up = look_up
        self._announce = announce
        self._subscriptions: dict[str | None, Subscription] = {}
        self._changing = asyncio.Lock()
        self._heard: dict[str, float] = {}
        self._checker = asyncio.create_task(self._check_quiet())

    async def watch(self, meeting: str | None) -> None:
        async with self._changing:
            if meeting not in self._subscriptions:
                subject = f"{UPDATE_SUBJECTS}.{subject_token(meeting or '*')}"
                self._subscriptions[meeting] = await self._client.subscribe(subject, cb=self._hear)

    async def unwatch(self, meeting: str | None) -> None:
        async with self._changing:
            if subscription := self._subscriptions.pop(meeting, None):
                await subscription.unsubscribe()

    def close(self) -> None:
        self._checker.cancel()
        self._subscriptions.clear()

    async def _hear(self, message: Msg) -> None:
        record = unpack_record(message.data)
        if record.summary is None:
            return
        self._heard[record.summary.id] = time.monotonic()
        if record.parts == 1 and (page := join([record.data])):
            self._announce(Update.of(page))
        else:
            self._announce(Update(record.summary, record.summary.seq, None))

    async def _check_quiet(self) -> None:
        while True:
            await asyncio.sleep(_QUIET_SECONDS)
            now = time.monotonic()
            self._heard = {m: at for m, at in self._heard.items() if now - at < _FORGET_SECONDS}
            for meeting in {*self._heard, *filter(None, self._subscriptions)}:
                if now - self._heard.get(meeting, 0) > _QUIET_SECONDS:
                    with suppress(StorageError):
                        if summary := await self._look_up(meeting):
                            self._announce(Update(summary, summary.seq, None))
