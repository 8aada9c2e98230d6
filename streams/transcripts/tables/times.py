"""Start and end columns as seconds: from numbers, clock times or dates."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import pairwise
from statistics import median
from typing import Any

from streams.transcripts.clock import (
    CLOCK,
    DAY,
    STAMP,
    TIMECODE,
    UNTIL,
    from_earliest,
    is_time_of_day,
    past_midnight,
    seconds,
    without_frames,
)
from streams.transcripts.dates import date_in
from streams.transcripts.errors import Guess, at, quoted, unreadable
from streams.transcripts.options import CHOICES
from streams.transcripts.parsed import Cue, untimed_note
from streams.transcripts.tables.cells import text_of
from streams.transcripts.tables.instants import day_first_choices, instants, is_one_sitting
from streams.transcripts.tables.numbers import as_number, numbers

Times = list[float | None]

_MISSING = frozenset(
    {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"}
)
_CLOCK = re.compile(CLOCK)
_RANGE = re.compile(rf"({CLOCK}){UNTIL}({STAMP})")
_TIMECODE = re.compile(TIMECODE)
_ISO_DURATION = re.compile(r"PT(?:(\d{1,4})H)?(?:(\d{1,4})M)?(?:(\d{1,9}(?:\.\d{1,9})?)S)?")
_SECONDS_IN = {"s": 1.0, "ms": 0.001, "min": 60.0}
_UNIX_SECONDS = 1e8  # 1973: no meeting runs for three years
_FASTEST_SPEECH = 0.1  # seconds a word
_SLOWEST_SPEECH = 100.0


@dataclass(slots=True)
class Timing:
    """Reads the times of one table, so that all its conversations follow one convention."""

    unit: str | None  # of bare numbers, if a heading or the user says
    date_order: str | None
    place: str  # what an error calls a row
    notes: list[str] = field(default_factory=list)

    def apply(
        self, cues: list[Cue], cells: Sequence[Any], groups: list[list[int]], days: Sequence[Any]
    ) -> list[str | None]:
        """Time the cues, and return each conversation's date.

        `cells` has each cue's start and end, `groups` each conversation's cues, and `days` is any
        column of dates.
        """
        written = {i: text for i, cell in enumerate(cells) if (text := _text(cell))}
        for i in range(0, len(cells), 2):
            if ":" in written.get(i, "") and (both := _RANGE.fullmatch(written[i])):
                written[i], written[i + 1] = both.groups()
        kinds = {i: _kind(text) for i, text in written.items()}
        counts = Counter(kinds.values())
        # Among clock times a bare number is seconds. A time alone among dates has no day.
        dated = counts["date"] > counts["number"] + counts["clock"]
        usable = ("date",) if dated else ("number", "clock")
        texts = {i: text for i, text in written.items() if kinds[i] in usable}
        values: dict[int, float] = {}
        calendar = dated
        if dated:
            values = self._dates(cues, texts, _parts(groups, texts))
        elif counts["clock"]:
            values = self._clocks(cues, texts, _parts(groups, texts))
        elif texts:
            values, calendar = self._numbers(cues, texts, _parts(groups, texts))
        lost = (cues[i // 2].place for i in written if i not in values)
        self.notes += untimed_note(lost, self.place)

        dates = []
        for rows, part in zip(groups, _parts(groups, values), strict=True):
            times: Times = [values[i] for i in part]
            for i, time in zip(part, from_earliest(times) if calendar else times, strict=True):
                setattr(cues[i // 2], "end" if i % 2 else "start", time)
            first = min(part, key=values.__getitem__, default=None)
            day = text_of(days[rows[0]]) or ("" if first is None else texts[first])
            counted = first is not None and calendar and not dated
            if counted and _UNIX_SECONDS < (unix := min(map(values.__getitem__, part))) < 1e10:
                day = datetime.fromtimestamp(unix, UTC).isoformat()
            dates.append(None if as_number(day) else date_in(day, self.date_order))
        return dates

    def _numbers(
        self, cues: list[Cue], texts: dict[int, str], parts: list[list[int]]
    ) -> tuple[dict[int, float], bool]:
        """The seconds, and whether they are read off a calendar."""
        found = [number for text in texts.values() if (number := as_number(text))]
        unit = self.unit or next((unit for _, unit in found if unit), None)
        digits = [digits for digits, _ in found]
        values = dict(zip(texts, numbers(digits, whole=unit == "ms"), strict=True))
        if (usual := median(values.values())) >= _UNIX_SECONDS:
            # Unix time in seconds, or a thousandth of that, and so on. Zero stands for none.
            scale = next((1e3**-n for n in range(3) if usual < 1e11 * 1e3**n), 1e-9)
            return {i: value * scale for i, value in values.items() if value >= _UNIX_SECONDS}, True
        values = {i: value for i, value in values.items() if 0 <= value < _UNIX_SECONDS}
        parts = [[i for i in part if i in values] for part in parts]
        scale = _SECONDS_IN[unit] if unit else self._scale(cues, values, parts)
        calendar = scale == DAY and min(values.values(), default=0) * DAY >= 3600
        places = 3 if scale == DAY else 6
        return {i: round(value * scale, places) for i, value in values.items()}, calendar

    def _scale(self, cues: list[Cue], values: dict[int, float], parts: list[list[int]]) -> float:
        """Seconds, unless nobody could speak at the pace that this would mean."""
        pace = _pace(cues, values, parts)
        if pace is None:
            return 1.0
        whole = all(value.is_integer() for value in values.values())
        # Starts on the minute may well be far apart, but nothing lasts that long a word.
        coarse = not any(i % 2 or value % 60 for i, value in values.items())
        if pace > _SLOWEST_SPEECH and whole and not coarse:
            self.notes.append(Guess("times were read as milliseconds", "time_unit"))
            return _SECONDS_IN["ms"]
        if pace * DAY < _SLOWEST_SPEECH:
            self.notes.append(Guess("times were read as a spreadsheet's days", "time_unit"))
            return DAY
        return 1.0

    def _clocks(
        self, cues: list[Cue], texts: dict[int, str], parts: list[list[int]]
    ) -> dict[int, float]:
        def read(i: int, hours_first: bool) -> float:
            if _CLOCK.fullmatch(texts[i]):
                return seconds(texts[i], hours_first=hours_first)
            number = as_number(texts[i])
            return numbers([number[0]])[0] if number else 0.0

        hours_first = self.unit == "min"
        values = {i: read(i, hours_first) for i in texts}
        if self.unit is None and _are_hours_and_minutes(cues, texts, values, parts):
            self.notes.append(Guess("times were read as hours and minutes", "time_unit"))
            values, hours_first = {i: read(i, True) for i in texts}, True
        for part in filter(None, parts):
            earliest = texts[min(part, key=values.__getitem__)]
            first = texts[part[0]]
            # Rows may be in any order, so a late first row shows a wall clock only near midnight.
            clocks = [earliest, first] if values[part[0]] > DAY * 0.75 else [earliest]
            if hours_first or any(_CLOCK.fullmatch(t) and is_time_of_day(t) for t in clocks):
                times = from_earliest(past_midnight([values[i] for i in part]))
                values |= {i: time or 0.0 for i, time in zip(part, times, strict=True)}
        return values

    def _dates(
        self, cues: list[Cue], texts: dict[int, str], parts: list[list[int]]
    ) -> dict[int, float]:
        cells = list(texts.values())

        def read(day_first: bool) -> dict[int, float]:
            pairs = zip(texts, instants(cells, day_first=day_first), strict=True)
            return {i: value for i, value in pairs if value is not None}

        readings = list(map(read, day_first_choices(cells, self.date_order)))
        if len(readings) == 1:
            return readings[0]
        # Either order will do if it alone keeps each conversation within a day, or both do.
        for values in readings:
            if all(is_one_sitting([values[i] for i in part if i in values]) for part in parts):
                return values
        i = next((i for i in texts if readings[0].get(i) != readings[1].get(i)), None)
        if i is None:
            return readings[0]
        cause = f"{quoted(texts[i])} may have the day or the month first: say which"
        error = unreadable(cause, "date_order", CHOICES["date_order"])
        raise at(cues[i // 2].place, error, self.place)


def _parts(groups: list[list[int]], timed: Container[int]) -> list[list[int]]:
    """The positions of each conversation's times: starts are even, and ends odd."""
    return [[i for row in rows for i in (2 * row, 2 * row + 1) if i in timed] for rows in groups]


def _kind(text: str) -> str | None:
    if as_number(text):
        return "number"
    if _CLOCK.fullmatch(text):
        return "clock"
    return "date" if sum(map(str.isdigit, text[:80])) > 3 else None


def _text(cell: Any) -> str:
    text = text_of(cell).strip("[]()'")
    if len(text) == 11 and _TIMECODE.fullmatch(text):
        return without_frames(text)
    if text.startswith("PT") and (found := _ISO_DURATION.fullmatch(text)):
        hours, minutes, rest = (float(part or 0) for part in found.groups())
        return f"{hours * 3600 + minutes * 60 + rest}s"
    if not text.isascii():  # full-width digits, and narrow spaces before AM
        text = unicodedata.normalize("NFKC", text)
    return "" if len(text) < 5 and text.lower() in _MISSING else text


def _pace(cues: list[Cue], values: dict[int, float], parts: list[list[int]]) -> float | None:
    """The typical number of the column's units that a word takes."""
    paces = []
    for part in parts:
        # From a start to its end where there is one, or else to the next start.
        for i, following in pairwise(part[:400]):
            if i % 2 == 0 and (span := abs(values[following] - values[i])):
                paces.append(span / (1 + len(cues[i // 2].text) / 6))
    return median(paces) if paces else None


def _are_hours_and_minutes(
    cues: list[Cue], texts: dict[int, str], values: dict[int, float], parts: list[list[int]]
) -> bool:
    """Whether `10:01` to `10:03` holds more speech than two seconds could."""
    if not all(len(text) <= 5 and text.count(":") == 1 for text in texts.values()):
        return False
    if min(values.values()) < 60 or max(values.values()) >= 24 * 60:
        return False
    span = sum(max(times) - min(times) for p in parts if (times := [values[i] for i in p]))
    return span < _FASTEST_SPEECH * sum(len(cue.text) / 6 for cue in cues[:-1])
