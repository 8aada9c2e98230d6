"""A column of numbers, with whichever decimal mark and digit grouping its owner's locale uses."""

import re
from itertools import pairwise

_NUMBER = re.compile(
    r"([-+]?[.,]?\d[\d.,'’\s]{0,30}?(?:[eE][-+]?\d{1,2})?)\s?(ms|s|secs?|seconds?)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{3})+")
_SPACING = re.compile(r"['’\s]")


def as_number(cell: str) -> tuple[str, str | None] | None:
    """A cell's digits and marks, and any unit after them. None if it is no number."""
    if cell.replace(".", "", 1).isdecimal():
        return cell, None
    found = _NUMBER.fullmatch(cell)
    if not found:
        return None
    digits = _SPACING.sub("", found[1])
    # A mark that comes twice must group thousands. A date such as 4.3.2031 does not.
    for mark in ".,":
        if digits.count(mark) > 1 and not _GROUPED.match(digits):
            return None
    if "." in digits and "," in digits and digits.count(digits[max(map(digits.rfind, ".,"))]) > 1:
        return None
    return digits, found[2] and ("ms" if found[2] == "ms" else "s")


def numbers(column: list[str], *, whole: bool = False) -> list[float]:
    """`1,234` is read as keeps the column in order, or else as a decimal unless `whole`.

    >>> numbers(["2,16", "1.234,5"]), numbers(["950", "1,234"]), numbers(["1", "1,234"])
    ([2.16, 1234.5], [950.0, 1234.0], [1.0, 1.234])
    """
    decimal = list(map(_decimal, column))
    doubtful = [cell[-4:-3] in (".", ",") and bool(_GROUPED.fullmatch(cell)) for cell in column]
    grouping = {cell[-4] for cell, doubt in zip(column, doubtful, strict=True) if doubt}
    if not grouping:
        return decimal
    others = (cell for cell, doubt in zip(column, doubtful, strict=True) if not doubt)
    points = {cell[max(map(cell.rfind, ".,"))] for cell in others if not cell.isdecimal()}
    if grouping & points:
        return decimal
    grouped = [
        float(cell.replace(",", "").replace(".", "")) if doubt else value
        for cell, doubt, value in zip(column, doubtful, decimal, strict=True)
    ]
    return min((grouped, decimal) if whole or points else (decimal, grouped), key=_descents)


def _decimal(cell: str) -> float:
    """The last mark is the decimal one, unless it has come before."""
    if "," not in cell and cell.count(".") <= 1:
        return float(cell)
    last = max(cell.rfind("."), cell.rfind(","))
    before = cell[:last].replace(".", "").replace(",", "")
    return float(before + ("" if cell[last] in cell[:last] else ".") + cell[last + 1 :])


def _descents(values: list[float]) -> int:
    return sum(later < earlier for earlier, later in pairwise(values))
