"""Which meeting a service's speech goes to.

A call in a recurring room is `standup-2031-03-04`, and the next `standup-2031-03-04-2`. Each id is
claimed with a note in the journal, so every server gives the same answer, and a room never writes
into a meeting that it did not begin.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta

from assistant.messages import Describe
from streams.journal import Journal
from streams.sources.translators import Translator
from streams.sources.translators.origin import digest
from streams.transcripts.naming import meeting_id

BREAK_SECONDS = 1800  # a longer silence parts two calls that nothing else tells apart
_REDIAL_SECONDS = 120  # longer than any service waits between two tries
_STEM_CHARS = 100  # leaves space for a date and a count
_DAYS_BACK = 2
_TAKEN = b"-"  # by a meeting that no room began
_TURNED_AWAY = "source/turned-away"  # a meeting's note: when a service last tried, in Unix seconds


@dataclass(frozen=True)
class Target:
    """A meeting, or whichever call is going on in a room."""

    source: type[Translator]
    name: str
    is_room: bool
    session: str = ""  # part of the id, where one address serves many conferences
    call: str = ""  # the service's own id for the call
    language: str | None = field(default=None, compare=False)
    is_new: bool = field(default=False, compare=False)  # the sender is not reconnecting

    @property
    def descriptions(self) -> list[Describe]:
        """With ids, so that a reconnection does not undo what the host has changed since."""
        # A room that is named after its source takes all sorts of calls, so they are no series.
        is_series = self.is_room and self.name != self.source.name
        series = [Describe(series=self.name, id="source-series")] if is_series else []
        language = Describe(language=self.language, id=f"source-language-{self.language}")
        return [*series, language] if self.language else series

    async def meeting(self, journal: Journal, now: float) -> str:
        """The meeting that is going on, or else a new one."""
        return await self.going_on(journal, now) or await self._claim(journal, now)

    async def going_on(self, journal: Journal, now: float) -> str | None:
        if not self.is_room:
            return self.name
        if (latest := await self.latest(journal, now)) is None:
            return None
        summary = await journal.summary(latest)
        if summary is None:  # nothing was said in it, or it was deleted
            is_todays = latest.startswith(f"{self._stem}-{date.fromtimestamp(now)}")
            goes_on = is_todays or await self.is_shut_out(journal, latest, now)
        else:
            recent = now - summary.updated_at / 1000 < BREAK_SECONDS
            goes_on = not summary.ended and (self._names_call or recent)
        return latest if goes_on else None

    async def latest(self, journal: Journal, now: float) -> str | None:
        """The room's latest meeting for this call, whether or not it is going on."""
        today = date.fromtimestamp(now)
        for day in (today - timedelta(days) for days in range(_DAYS_BACK + 1)):
            latest = None
            for meeting in _ids(self._stem, day):
                if (claimant := await journal.note(_claim_key(meeting))) is None:
                    break
                latest = meeting if claimant == self._owner else latest
            if latest:
                return latest
        return None

    async def is_shut_out(self, journal: Journal, meeting: str, now: float) -> bool:
        """Whether the meeting was deleted under a service that is still trying to feed it."""
        if self.is_new:
            return False
        status = await journal.status(meeting)
        if status.summary or not status.deleted:
            return False
        tried = float(await journal.meeting_note(meeting, _TURNED_AWAY) or 0)
        since = max(tried, status.deleted.at / 1000 if status.deleted.live else 0)
        return now - since < (BREAK_SECONDS if self._names_call else _REDIAL_SECONDS)

    async def keep_out(self, journal: Journal, meeting: str, now: float) -> None:
        await journal.set_meeting_note(meeting, _TURNED_AWAY, str(now).encode())

    async def _claim(self, journal: Journal, now: float) -> str:
        for meeting in _ids(self._stem, date.fromtimestamp(now)):
            claimant = await journal.note(_claim_key(meeting))
            if claimant is None:
                # Another connection of this call may have claimed an earlier id meanwhile.
                if claimed := await self.going_on(journal, now):
                    return claimed
                claimant = _TAKEN if await journal.summary(meeting) else self._owner
                if await journal.note(_claim_key(meeting), claimant) == self._owner:
                    break
        return meeting

    @property
    def _names_call(self) -> bool:
        return self.is_room and bool(self.session or self.call)

    @property
    def _owner(self) -> bytes:
        return digest(self.name, self.session, self.call).encode()

    @property
    def _stem(self) -> str:
        stem = meeting_id(f"{self.name}-{self.session}" if self.session else self.name)
        return stem if len(stem) <= _STEM_CHARS else f"{stem[: _STEM_CHARS - 9]}-{digest(stem)[:8]}"


def _ids(stem: str, day: date) -> Iterator[str]:
    yield f"{stem}-{day}"
    yield from (f"{stem}-{day}-{number}" for number in itertools.count(2))


def _claim_key(meeting: str) -> str:
    """A digest, because the note outlives a meeting that is deleted."""
    return f"call/{digest(meeting)}"
