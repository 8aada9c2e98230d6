"""The meetings that this server has in memory and writes."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from assistant.errors import InputError
from streams import metrics
from streams.hosting.batch import FAULT, Answers, Batch
from streams.hosting.meeting import Defaults, HostedMeeting, MessageFaultError
from streams.hosting.shared_models import SharedModels
from streams.journal import FencedError, Journal, Update
from streams.journal.base import tell
from streams.journal.records import Refusal

log = logging.getLogger(__name__)

# How long an ended meeting stays: for a publisher that is still resending, and for a host who has
# begun to correct it.
_ENDED_SECONDS = 2
_CORRECTED_SECONDS = 120


@dataclass
class _Slot:
    """A meeting's place in memory, which is empty while it is being loaded or written."""

    meeting: HostedMeeting | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    users: int = 0  # that hold the lock or wait for it
    last_used: float = 0.0
    stays: float = _ENDED_SECONDS  # once ended

    @property
    def live(self) -> bool:
        return self.meeting.live if self.meeting else self.users > 0

    @asynccontextmanager
    async def in_use(self) -> AsyncIterator[None]:
        self.users += 1
        try:
            async with self.lock:
                yield
        finally:
            self.users -= 1


class HostedMeetings:
    """Loads meetings on demand, gives each its batches one at a time, and lets idle ones go."""

    def __init__(self, journal: Journal, models: SharedModels, *, most: int, idle: float) -> None:
        self.defaults = Defaults()
        self.on_stored: list[Callable[[Update], None]] = []
        self.on_vacated: list[Callable[[str], None]] = []
        self._journal = journal
        self._models = models
        self._most = most
        self._idle = idle
        self._slots: dict[str, _Slot] = {}
        journal.on_deleted.append(self._forget)
        metrics.meetings.set_function(lambda: len(self._slots))

    async def deliver(self, batch: Batch) -> Answers:
        try:
            return await self.take(batch)
        except FencedError:  # on a single server, by a deletion or an import
            return await self.take(batch)

    async def looks_after(self, meeting: str) -> bool:
        return True

    async def take(self, batch: Batch) -> Answers:
        """Like `deliver`, but a FencedError is left to the caller."""
        slot = self._slots.get(batch.meeting) or self._new_slot(batch.meeting)
        try:
            async with slot.in_use():
                return await self._take(slot, batch)
        finally:
            slot.last_used = time.monotonic()

    @asynccontextmanager
    async def borrow(self, meeting: str) -> AsyncIterator[HostedMeeting | None]:
        """The meeting if it is in memory. Its messages wait until the block ends."""
        slot = self._slots.get(meeting) or _Slot()
        async with slot.in_use():
            yield slot.meeting

    async def vacate_idle(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(min(1.0, self._idle))
            now = time.monotonic()
            for meeting, slot in list(self._slots.items()):
                patience = self._idle if slot.live else min(slot.stays, self._idle)
                if not slot.users and now - slot.last_used > patience:
                    del self._slots[meeting]
                    tell(self.on_vacated, meeting)

    def _new_slot(self, meeting: str) -> _Slot:
        slots = self._slots.values()
        if len(slots) >= self._most and sum(slot.live for slot in slots) >= self._most:
            raise InputError(
                "too_many_meetings", f"this server holds its limit of {self._most} active meetings"
            )
        return self._slots.setdefault(meeting, _Slot())

    async def _take(self, slot: _Slot, batch: Batch) -> Answers:
        refused: dict[int, Refusal] = {}
        while True:
            # It is put back only on success, so no failure leaves it ahead of the journal.
            meeting, slot.meeting = slot.meeting, None
            meeting = meeting or await self._load(batch.meeting)
            before = meeting.summary
            try:
                answers, page = await meeting.take(batch, refused)
            except MessageFaultError as fault:
                log.exception("meeting %s failed on a message", batch.meeting)
                refused[fault.index] = FAULT
                continue
            slot.meeting = meeting
            if page:
                slot.stays = _CORRECTED_SECONDS if before and before.ended else _ENDED_SECONDS
                update = Update.of(page)
                metrics.events.inc(page.summary.seq - update.after)
                tell(self.on_stored, update)
            return answers

    async def _load(self, meeting: str) -> HostedMeeting:
        claim = await self._journal.claim(meeting)
        hosted = HostedMeeting(claim, self._journal, self._models, self.defaults)
        await hosted.catch_up()
        return hosted

    def _forget(self, meeting: str) -> None:
        if slot := self._slots.get(meeting):
            slot.meeting = None
