"""Which meeting a call in a recurring room is: `standup-2031-03-04`, then `standup-2031-03-04-2`.

Each id is claimed with a note in the journal, so every server gives the same answer, and a room
never writes into a meeting that it did not begin.
"""

import itertools
from collections.abc import Iterator
from datetime import date, timedelta

from streams.journal import Journal
from streams.sources.stamp import digest
from streams.transcripts.recording import meeting_id

_STEM_CHARS = 100  # leaves room for a date and a count
BREAK_SECONDS = 1800  # a longer silence parts two calls that nothing else tells apart
_DAYS_BACK = 2
_TAKEN = b"-"  # by a meeting that no room began


async def meeting_for(journal: Journal, room: str, session: str, call: str, now: float) -> str:
    """The meeting that is going on in the room, or else a new one.

    Args:
        session: Part of the id, where one address serves many conferences, or empty.
        call: The service's own id for the call, or empty.
    """
    owner = digest(room, session, call).encode()
    stem = meeting_id(f"{room}-{session}" if session else room)
    if len(stem) > _STEM_CHARS:
        stem = f"{stem[: _STEM_CHARS - 9]}-{digest(stem)[:8]}"
    today = date.fromtimestamp(now)

    for day in (today - timedelta(days) for days in range(_DAYS_BACK + 1)):
        if latest := await _latest_claim(journal, _ids(stem, day), owner):
            summary = await journal.summary(latest)
            if summary is None:  # nothing was said in it, or it was deleted
                goes_on = day == today
            else:
                recent = now - summary.updated_at / 1000 < BREAK_SECONDS
                goes_on = not summary.ended and bool(session or call or recent)
            if goes_on:
                return latest
            break

    for meeting in _ids(stem, today):
        if await journal.note(_claim(meeting)) is None:
            claimant = _TAKEN if await journal.summary(meeting) else owner
            if await journal.note(_claim(meeting), claimant) == owner:
                break
    return meeting


async def _latest_claim(journal: Journal, meetings: Iterator[str], owner: bytes) -> str | None:
    latest = None
    for meeting in meetings:
        claimant = await journal.note(_claim(meeting))
        if claimant is None:
            break
        latest = meeting if claimant == owner else latest
    return latest


def _ids(stem: str, day: date) -> Iterator[str]:
    yield f"{stem}-{day}"
    yield from (f"{stem}-{day}-{number}" for number in itertools.count(2))


def _claim(meeting: str) -> str:
    """A digest, because the note outlives a meeting that is deleted."""
    return f"call/{digest(meeting)}"
