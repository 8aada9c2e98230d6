"""A document's turns while their lines are being gathered, and their times as seconds."""

import re
from dataclasses import dataclass
from itertools import pairwise

from streams.transcripts.clock import (
    DAY,
    STAMP,
    UNTIL,
    from_earliest,
    is_time_of_day,
    past_midnight,
    seconds,
)
from streams.transcripts.parsed import Cue
from streams.transcripts.tables.instants import day_first_choices, instants

_LAST_TIME = re.compile(rf"[(\[]({STAMP})(?:{UNTIL}({STAMP}))?[)\]]$")
# Transcribers' marks inside speech: `[00:01:02]`, `[inaudible 00:01:02]` and f4's `#00:01:02-3#`.
_INNER_TIME = re.compile(
    r" ?(?:[(\[](?:[a-z]{1,15} )?\d\d?:\d\d:\d\d(?:[.,]\d{1,3})?[)\]]|#(\d\d:\d\d:\d\d)[-.]\d#)"
)
# What Fathom and TurboScribe write into the middle of speech.
_INSERTION = re.compile(
    r"(?:\b[A-Z]{3,20}(?: [A-Z]{1,20}){0,2}: .{0,500}? [-–—] WATCH\b(?:: https?://\S+)?"
    r"|\(Transcribed by [^()]{1,200}\))\s*"
)


@dataclass(slots=True)
class Turn:
    place: int
    speaker: str | None
    lines: list[str]
    start: str | None = None  # as written
    end: str | None = None
    date: str | None = None
    wall_clock: bool = False  # known to be a time of day, whatever it looks like


def cues_of(turns: list[Turn], date_order: str | None) -> tuple[list[Cue], float | None]:
    """The cues, and the time of day that their times count from, where they had such times."""
    turns = [turn for turn in turns if any(turn.lines)]
    _take_times_from_speech(turns)
    stamps = [stamp for turn in turns for stamp in (turn.start, turn.end)]
    first = next(filter(None, stamps), None)
    dated = any(turn.wall_clock or turn.date for turn in turns)
    times = [seconds(stamp, hours_first=dated) if stamp else None for stamp in stamps]
    origin = None
    if first and (dated or is_time_of_day(first)):
        times = _on_their_days(turns, times, date_order) or past_midnight(times)
        origin = min(time for time in times if time is not None) % DAY
        times = from_earliest(times)
    cues = [
        Cue(turn.place, turn.speaker, " ".join(filter(None, turn.lines)), start, end)
        for turn, start, end in zip(turns, times[::2], times[1::2], strict=True)
    ]
    return cues, origin


def without_insertions(text: str) -> str:
    return _INSERTION.sub("", text).strip() if " WATCH" in text or "(Transcr" in text else text


def without_drafts(cues: list[Cue]) -> list[Cue]:
    """Where a caption was saved each time it grew, keep only its last form."""
    grows = [
        a.speaker == b.speaker
        and len(b.text) > len(a.text) > 0
        and b.text.lower().startswith(a.text.lower().rstrip(".,?!"))
        for a, b in pairwise(cues)
    ]
    if sum(grows) < max(3, len(cues) / 3):
        return cues
    for (draft, cue), grown in zip(pairwise(cues), grows, strict=True):
        if grown:
            cue.start, draft.text = draft.start, ""
    return [cue for cue in cues if cue.text]


def _take_times_from_speech(turns: list[Turn]) -> None:
    tails = (turn.lines[-1][-60:] for turn in turns)
    lasts = [_LAST_TIME.search(tail) if ":" in tail else None for tail in tails]
    usual = sum(map(bool, lasts)) > len(turns) / 2
    ended = None
    for turn, last in zip(turns, lasts, strict=True):
        if last and usual:
            turn.lines[-1] = turn.lines[-1].removesuffix(last[0]).rstrip()
            turn.start, turn.end = (turn.start, turn.end) if turn.start else last.groups()
        text = " ".join(turn.lines)
        if ":" in text and (marks := _INNER_TIME.findall(text)):
            turn.lines = [_INNER_TIME.sub("", line) for line in turn.lines]
            if marks[-1] and not turn.start:  # f4 marks where each turn ends
                turn.start, turn.end = ended, marks[-1]
        ended = turn.end


def _on_their_days(
    turns: list[Turn], times: list[float | None], date_order: str | None
) -> list[float | None] | None:
    """The times with their dates, in whichever order of day and month spans less."""
    if not all(turn.date for turn in turns if turn.start):
        return None
    dates = [turn.date or "" for turn in turns]
    readings = []
    for day_first in day_first_choices(dates, date_order):
        days = [day for day in instants(dates, day_first=day_first) for _ in ("start", "end")]
        pairs = list(zip(days, times, strict=True))
        if all(day is not None for day, time in pairs if time is not None):
            readings.append([None if time is None else (day or 0) + time for day, time in pairs])
    return min(
        readings, key=lambda each: max(filter(None, from_earliest(each)), default=0), default=None
    )
