"""Start and end columns as seconds: from numbers, clock times or dates."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any

from streams.transcripts.clock import (
    CLOCK,
    DAY,
    STAMP,
    from_earliest,
    is_time_of_day,
    past_midnight,
    seconds,
)
from streams.transcripts.tables.dates import day_comes_first, instants, is_one_sitting
from streams.transcripts.tables.numbers import as_number, numbers
from streams.transcripts.transcript import Cue, at, quoted

Times = list[float | None]

MISSING = frozenset(
    {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"}
)
_CLOCK = re.compile(CLOCK)
_RANGE = re.compile(rf"({CLOCK}) ?(?:-->|[-–]) ?({STAMP})")
_TIMECODE = re.compile(r"(\d\d:\d\d:\d\d)[:;](\d\d)")  # a video editor's, ending in frames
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

    def apply(self, cues: list[Cue], cells: Sequence[Any], groups: list[list[int]]) -> None:
        """Time the cues. `cells` has each one's start and end; `groups` are the conversations."""
        texts = {i: text for i, cell in enumerate(cells) if (text := _text(cell))}
        for i in range(0, len(cells), 2):
            if both := _RANGE.fullmatch(texts.get(i, "")):
                texts[i], texts[i + 1] = both.groups()
        # Positions of each conversation's times: starts are even, and ends odd.
        parts = [
            [i for row in rows for i in (2 * row, 2 * row + 1) if i in texts] for rows in groups
        ]
        if not texts:
            return
        first = next(iter(texts.values()))
        if as_number(first):
            values, clock = self._numbers(cues, texts, parts)
        elif _CLOCK.fullmatch(first) or _TIMECODE.fullmatch(first):
            values, clock = self._clocks(cues, texts, parts), False
        else:
            values, clock = self._dates(cues, texts, parts), True
        for part in parts:
            times: Times = [values[i] for i in part]
            for i, time in zip(part, from_earliest(times) if clock else times, strict=True):
                setattr(cues[i // 2], "end" if i % 2 else "start", time)

    def _numbers(
        self, cues: list[Cue], texts: dict[int, str], parts: list[list[int]]
    ) -> tuple[dict[int, float], bool]:
        """The seconds, and whether they are read off a calendar."""
        digits, unit = [], self.unit
        for i, text in texts.items():
            found = as_number(text)
            if found is None and _CLOCK.fullmatch(text):
                return self._clocks(cues, texts, parts), False
            if found is None:
                raise self._not_a_time(cues[i // 2], text)
            digits.append(found[0])
            unit = unit or found[1]
        values = dict(zip(texts, numbers(digits, whole=unit == "ms"), strict=True))
        least = min(values.values())
        if least >= _UNIX_SECONDS:
            # Unix time in seconds, or a thousandth of that, and so on.
            scale = next((1e3**-n for n in range(3) if least < 1e11 * 1e3**n), 1e-9)
            return {i: value * scale for i, value in values.items()}, True
        scale = _SECONDS_IN[unit] if unit else self._scale(cues, values, parts)
        return {i: round(value * scale, 3 if scale == DAY else 6) for i, value in values.items()}, (
            scale == DAY and least * DAY >= 3600
        )

    def _scale(self, cues: list[Cue], values: dict[int, float], parts: list[list[int]]) -> float:
        """Seconds, unless nobody could speak at the pace that this would mean."""
        pace = _pace(cues, values, parts)
        if pace is None:
            return 1.0
        whole = all(value.is_integer() for value in values.values())
        # Starts on the minute may well be far apart, but nothing lasts that long a word.
        coarse = not any(i % 2 or value % 60 for i, value in values.items())
        if pace > _SLOWEST_SPEECH and whole and not coarse:
            self.notes.append("times were read as milliseconds; --time-unit s overrules that")
            return _SECONDS_IN["ms"]
        if pace * DAY < _SLOWEST_SPEECH:
            self.notes.append("times were read as a spreadsheet's days; --time-unit overrules that")
            return DAY
        return 1.0

    def _clocks(
        self, cues: list[Cue], texts: dict[int, str], parts: list[list[int]]
    ) -> dict[int, float]:
        def read(i: int, hours_first: bool) -> float:
            if _CLOCK.fullmatch(texts[i]):
                return seconds(texts[i], hours_first=hours_first)
            if timecode := _TIMECODE.fullmatch(texts[i]):
                return seconds(timecode[1]) + min(int(timecode[2]) / 30, 0.99)
            if number := as_number(texts[i]):
                return numbers([number[0]])[0]
            raise self._not_a_time(cues[i // 2], texts[i])

        values = {i: read(i, self.unit == "min") for i in texts}
        hours_first = self.unit == "min"
        if self.unit is None and _are_hours_and_minutes(cues, texts, values, parts):
            self.notes.append("times were read as hours and minutes; --time-unit s overrules that")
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
            values = {}
            for i, value in zip(texts, instants(cells, day_first=day_first), strict=True):
                # A time alone among dates would land on a day of its own.
                if value is None or _CLOCK.fullmatch(texts[i]) or as_number(texts[i]):
                    raise self._not_a_time(cues[i // 2], texts[i])
                values[i] = value
            return values

        day_first = self.date_order == "day-first" if self.date_order else day_comes_first(cells)
        if day_first is not None:
            return read(day_first)
        # Either order will do if it alone keeps each conversation within a day, or both do.
        readings = [read(False), read(True)]
        for values in readings:
            if all(is_one_sitting([values[i] for i in part]) for part in parts):
                return values
        i = next((i for i in texts if readings[0][i] != readings[1][i]), None)
        if i is None:
            return readings[0]
        cause = (
            f"{quoted(texts[i])} may have the day or the month first: say which with --date-order"
        )
        raise at(cues[i // 2].place, cause, self.place)

    def _not_a_time(self, cue: Cue, text: str) -> Exception:
        cause = f"{quoted(text)} is not a time like the others (seconds, a clock time or a date)"
        return at(cue.place, cause, self.place)


def _text(cell: Any) -> str:
    text = "" if cell is None else str(cell).strip().strip("[]()'")
    if not text.isascii():  # full-width digits, and narrow spaces before AM
        text = unicodedata.normalize("NFKC", text)
    return "" if len(text) < 5 and text.lower() in MISSING else text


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
