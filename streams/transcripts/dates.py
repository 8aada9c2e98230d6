"""Finding the date in a file's name, a document's heading or a cell."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

# How each month's name begins in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = (
    "jan|ene|genn|jän", "feb|f[eé]v", "mar|mär|maart", "apr|avr|abr", "ma[iy]|magg|mei",
    "jun|juin|giu", "jul|juil|lug", "aug|ao[uû]t|ago", "sep|set", "o[ckt]t|out", "nov",
    "d[eéi][cz]",
)  # fmt: skip
_ENDINGS = (
    "uary|uari?|vier|ero|eiro|ro|aio|ner|ruary|ruari?|rier|rero|ereiro|braio|ch|z|zo|s|ço|il|ile|o"
    "|io|e|i|ho|gno|y|let|lio|ust|ustus|sto|t|tember|tembre|tiembre|embro|ober|obre|ubre|ubro"
    "|ember|embre|iembre|r"
)
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})(?:{_ENDINGS})?\.?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?:[-_./ ]|年 ?|년 ?)(?P<month>\d\d?)(?:[-_./ ]|月 ?|월 ?)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"{_DAY}[-_ ]?(?:of |de )?{_MONTH},?[-_ ]?(?:de )?{_YEAR}",
        rf"(?<![^\W\d_]){_MONTH}[-_ ]?{_DAY},?[-_ ]{_YEAR}",
    )
]
_NUMERIC = re.compile(
    r"(?<!\d)(\d\d?)([-_./])(\d\d?)\2(?P<year>(?:19|20)\d\d|\d\d(?=,? \d\d?:))(?!\d)"
)


def date_in(text: str, order: str | None = None) -> str | None:
    """The date in a text as YYYY-MM-DD. One such as 03/04/2031 counts only if `order` is given.

    >>> date_in("GMT20310304-100000_Recording"), date_in("4 de marzo de 2031, 9:00")
    ('2031-03-04', '2031-03-04')
    >>> date_in("sync 03-04-2031"), date_in("sync 13-04-2031"), date_in("Market 4 2031")
    (None, '2031-04-13', None)
    """
    for year, month, day in _readings(text[:300], order):
        with suppress(ValueError):
            return date(year, month, day).isoformat()
    return None


def _readings(text: str, order: str | None) -> Iterator[tuple[int, int, int]]:
    for form in _FORMS:
        for found in form.finditer(text):
            yield int(found["year"]), _month(found["month"]), int(found["day"])
    for found in _NUMERIC.finditer(text):
        first, second, year = int(found[1]), int(found[3]), int(found["year"])
        year += 2000 * (year < 100)
        if first > 12 or first == second or order == "day-first" or (found[2] == "." and not order):
            yield year, second, first
        if second > 12 or order == "month-first":
            yield year, first, second


def _month(name: str) -> int:
    if name.isdecimal():
        return int(name)
    return next(n for n, each in enumerate(_MONTHS, 1) if re.fullmatch(each, name, re.IGNORECASE))
