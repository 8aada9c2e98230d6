"""Times written with colons, whether they count from the meeting's start or from midnight."""

import re
from collections.abc import Sequence

DAY = 86_400
HOUR = 3_600

# `M:SS` or `H:MM:SS`, perhaps with a fraction. It has no groups, so that patterns can embed it.
STAMP = r"\d{1,4}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,9})?"
# The same, perhaps as a time of day.
CLOCK = rf"{STAMP}(?:\s?[AaPp](?:\.\s?)?[Mm]\b\.?)?"
_HALF_DAY = re.compile(r"\D+$")
# What stands between a start and an end.
UNTIL = r"\s{0,3}(?:-{1,2}>|[-–—→])\s{0,3}"
# A video editor's, which ends in frames.
TIMECODE = r"\d\d[:;]\d\d[:;]\d\d[:;]\d\d(?!\d)"
# A date beside a time of day.
DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"


def seconds(clock: str, *, hours_first: bool = False) -> float:
    """Read what CLOCK matches. Two fields are minutes and seconds, unless `hours_first`.

    >>> seconds("1:02"), seconds("01:00:02,5"), seconds("1:02 pm"), seconds("12:00:30 AM")
    (62.0, 3602.5, 46920.0, 30.0)
    """
    stamp = clock if clock[-1].isdigit() else _HALF_DAY.sub("", clock)
    fields = stamp.replace(",", ".").split(":")
    if len(fields) == 2:
        fields = [*fields, "0"] if hours_first or stamp != clock else ["0", *fields]
    hours = int(fields[0])
    if stamp != clock and hours <= 12:
        hours = hours % 12 + (12 if "p" in clock.lower() else 0)
    return round(hours * HOUR + float(fields[1]) * 60 + float(fields[2]), 6)


def without_frames(timecode: str) -> str:
    """Frames are taken to be thirty a second, which is never far out.

    >>> without_frames("00;01;02;15")
    '00:01:02.500'
    """
    milliseconds = min(round(int(timecode[-2:]) / 0.03), 990)
    return f"{timecode[:-3].replace(';', ':')}.{milliseconds:03}"


def is_time_of_day(first: str) -> bool:
    """Whether a file's first time is read off a wall clock: no recording waits an hour to begin."""
    return not first[-1].isdigit() or (first.count(":") == 2 and seconds(first) >= HOUR)


def past_midnight(times: Sequence[float | None]) -> list[float | None]:
    """Times of day with days added. A step back of more than twelve hours is midnight.

    >>> past_midnight([86390, None, 5, 86399, 10])
    [86390, None, 86405, 86399, 86410]
    """
    unwound: list[float | None] = []
    last, days = None, 0
    for time in times:
        if time is not None:
            step = 0 if last is None else time - last
            # Crosstalk can step back over midnight again.
            days += (step < -DAY / 2) - (step > DAY - HOUR)
            last = time
        unwound.append(None if time is None else time + DAY * days)
    return unwound


def from_earliest(times: Sequence[float | None]) -> list[float | None]:
    origin = min((time for time in times if time is not None), default=0.0)
    return [None if time is None else round(time - origin, 6) for time in times]
