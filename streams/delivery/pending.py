"""What one destination is still owed of one meeting."""

import time
from collections import deque

from assistant.errors import InputError
from assistant.events import AlertEvent, EndedEvent, UtteranceEvent, decode_event, type_of
from assistant.state.types import State
from streams.delivery.cursor import Cursor
from streams.hosting.views import Views
from streams.journal import Journal, Update
from streams.journal.records import Summary

GIVE_UP_SECONDS = 3 * 24 * 3600  # as long as Standard Webhooks suggests retrying

Owed = AlertEvent | EndedEvent


class Pending:
    """A meeting's alerts and its ending, from the cursor on, in order."""

    def __init__(self, meeting: str, cursor: Cursor, journal: Journal, views: Views) -> None:
        self.meeting = meeting
        self.cursor = cursor
        self.summary: Summary | None = None  # None for a meeting that was deleted
        self.owed: deque[Owed] = deque()
        self.retained: dict[str, object] = {}  # what a broker was last given, by topic
        self.rest_until = 0.0  # on the monotonic clock: figures that change before then wait
        self._journal = journal
        self._views = views
        self._fresh: list[bytes] = []
        self._read = cursor.sent  # the seq up to which events have been looked at

    @property
    def live(self) -> bool:
        return self.summary is not None and not self.summary.ended

    @property
    def rest(self) -> float:
        """Seconds until changed figures may be published again."""
        return max(0.0, self.rest_until - time.monotonic())

    def continues_with(self, summary: Summary | None, updates: list[Update]) -> bool:
        """Whether no other server can have delivered anything meanwhile."""
        if updates:
            return updates[0].after <= self._read
        return summary == self.summary and not self.owed

    async def catch_up(self, summary: Summary | None, updates: list[Update]) -> None:
        """Take in what was just stored, and from the journal whatever that leaves out."""
        self.summary, self._fresh = summary, []
        for update in updates:
            if update.after > self._read:
                await self._read_journal(until=update.after)
            self._take(update, until=update.summary.seq)
            self._fresh += update.events or []
        if summary and summary.seq > self._read:
            await self._read_journal(until=summary.seq)

    def just_said(self) -> list[UtteranceEvent]:
        """The utterances of the latest updates. Those that a destination misses are not kept."""
        events = (decode_event(event) for event in self._fresh if type_of(event) == "utterance")
        return [event for event in events if isinstance(event, UtteranceEvent)]

    async def state(self) -> State | None:
        try:
            return await self._views.state(self.meeting)
        except InputError as error:
            if error.code in ("not_found", "meeting_deleted"):
                return None
            raise

    async def settle(self) -> None:
        """The first event that is owed has been delivered, or never will be."""
        await self.cursor.advance(self.owed[0].seq)
        self.owed.popleft()

    async def _read_journal(self, until: int) -> None:
        async for page in self._journal.read(self.meeting, after=self._read):
            self._take(Update.of(page), until)

    def _take(self, update: Update, until: int) -> None:
        for seq, encoded in enumerate(update.events or [], update.after + 1):
            if self._read < seq <= until:
                self._read = seq
                if type_of(encoded) in ("alert", "ended"):
                    event = decode_event(encoded)
                    assert isinstance(event, Owed)
                    self.owed.append(event)


def age_of(event: Owed) -> float:
    """Seconds since the message that gave rise to the event arrived."""
    return time.time() - event.at / 1000 if event.at else 0.0
