"""A column of dates with times of day, as Unix seconds."""

import re
from datetime import UTC, datetime
from functools import cache

from streams.transcripts.clock import CLOCK, DAY, seconds

_TIME_OF_DAY = re.compile(rf"(?<![\d:+])(?<!\d\d:\d\d-){CLOCK}")
_DAY_AND_MONTH = re.compile(r"(?<![\d/.-])(\d\d?)[/.-] ?(\d\d?)[/.-] ?\d\d")
_DEFAULT = datetime(2000, 1, 1)


def instants(cells: list[str], *, day_first: bool) -> list[float | None]:
    """None for a cell that is no date. Times without a zone are taken as UTC."""

    @cache  # a column has many times, but few days
    def midnight(date: str) -> float | None:
        from dateutil import parser

        swap = day_first and bool(_DAY_AND_MONTH.search(date))
        try:
            return _unix(parser.parse(date, default=_DEFAULT, dayfirst=swap, tzinfos=_zone))
        except (ValueError, ArithmeticError):
            return None

    def instant(cell: str) -> float | None:
        try:
            return _unix(datetime.fromisoformat(cell))
        except (ValueError, OverflowError):
            pass
        if len(cell) > 80 or not any(map(str.isdigit, cell)):
            return None
        clock = _TIME_OF_DAY.search(cell)
        if clock is None:
            return midnight(cell)
        day = midnight(f"{cell[: clock.start()]}00:00{cell[clock.end() :]}")
        return None if day is None else day + seconds(clock[0], hours_first=True)

    return list(map(instant, cells))


def day_first_choices(cells: list[str], date_order: str | None) -> list[bool]:
    """How 03/04/2031 may be read in a column: both ways, if that matters and nothing shows which.

    >>> day_first_choices(["03/04/31", "13/04/31"], None)
    [True]
    >>> day_first_choices(["03/04/31", "04/04/31"], None)
    [False, True]
    """
    if date_order:
        return [date_order == "day-first"]
    pairs = {found.groups() for cell in cells if (found := _DAY_AND_MONTH.search(cell[:80]))}
    if any(int(first) > 12 for first, _ in pairs):
        return [True]
    if len(pairs) <= 1 or any(int(second) > 12 for _, second in pairs):
        return [False]
    return [False, True]


def is_one_sitting(times: list[float]) -> bool:
    return max(times, default=0) - min(times, default=0) < DAY


def _unix(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _zone(_name: str | None, offset: int | None) -> int:
    """Only differences matter, so a zone that is known only by name may as well be UTC."""
    return offset or 0
