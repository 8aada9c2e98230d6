"""The meetings that this server has in memory."""

import asyncio
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from assistant.errors import InputError
from streams import metrics
from streams.hosting.batch import Answers, Batch
from streams.hosting.meeting import HostedMeeting, MessageFaultError
from streams.hosting.shared_models import SharedModels
from streams.journal import FencedError, Journal, Update
from streams.journal.records import Refusal

log = logging.getLogger(__name__)

FAULT = Refusal("internal_error", "the server failed on this message, which was not stored")
_LINGER_SECONDS = 2  # an ended meeting stays this long, for a publisher that is still resending


@dataclass
class _Place:
    room: HostedMeeting | None = None
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    visitors: int = 0
    last_used: float = 0.0

    @property
    def live(self) -> bool:
        return self.room.live if self.room else self.visitors > 0


class HostedMeetings:
    """Opens meetings on demand, gives each its batches one at a time, and lets idle ones go."""

    def __init__(self, journal: Journal, models: SharedModels, *, most: int, idle: float) -> None:
        self._journal = journal
        self._models = models
        self._most = most
        self._idle = idle
        self._places: dict[str, _Place] = {}
        self.on_stored: list[Callable[[Update], None]] = []
        self.on_vacated: list[Callable[[str], None]] = []
        journal.on_deleted.append(self._forget)
        metrics.meetings.set_function(lambda: len(self._places))

    async def deliver(self, batch: Batch) -> Answers:
        try:
            return await self.take(batch)
        except FencedError:  # on a single server, only deletion fences: the meeting begins anew
            return await self.take(batch)

    async def looks_after(self, meeting: str) -> bool:
        return True

    async def take(self, batch: Batch) -> Answers:
        """Like `deliver`, but a FencedError is left to the caller."""
        place = self._places.get(batch.meeting) or self._new_place(batch.meeting)
        place.visitors += 1
        try:
            async with place.turn:
                return await self._take(place, batch)
        finally:
            place.visitors -= 1
            place.last_used = time.monotonic()

    async def vacate_idle(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await asyncio.sleep(min(1.0, self._idle))
            now = time.monotonic()
            for meeting, place in list(self._places.items()):
                patience = self._idle if place.live else _LINGER_SECONDS
                if not place.visitors and now - place.last_used > patience:
                    del self._places[meeting]
                    for listener in self.on_vacated:
                        listener(meeting)

    def _new_place(self, meeting: str) -> _Place:
        places = self._places.values()
        if len(places) >= self._most and sum(place.live for place in places) >= self._most:
            raise InputError(
                "too_many_meetings", f"this server holds its limit of {self._most} active meetings"
            )
        return self._places.setdefault(meeting, _Place())

    async def _take(self, place: _Place, batch: Batch) -> Answers:
        refused: dict[int, Refusal] = {}
        while True:
            # The room is put back only on success, so no failure leaves it ahead of the journal.
            room, place.room = place.room, None
            room = room or await HostedMeeting.open(batch.meeting, self._journal, self._models)
            try:
                answers, page = await room.take(batch, refused)
            except MessageFaultError as fault:
                log.exception("meeting %s failed on a message", batch.meeting)
                refused[fault.index] = FAULT
                continue
            place.room = room
            if page:
                news = Update.of(page)
                metrics.events.inc(page.summary.seq - news.after)
                for listener in self.on_stored:
                    listener(news)
            return answers

    def _forget(self, meeting: str) -> None:
        if place := self._places.get(meeting):
            place.room = None
