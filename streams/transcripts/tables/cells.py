"""A table's cells as text, whichever program or library made them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

Row = tuple[int, Sequence[Any]]  # its place in the file, and its cells


def column_of(rows: Sequence[Row], index: int | None) -> list[Any]:
    if index is None:
        return [None] * len(rows)
    return [cells[index] if index < len(cells) else None for _, cells in rows]


def text_of(cell: Any) -> str:
    """A cell as a spreadsheet would show it. A data frame's missing values are empty.

    >>> text_of(7.0), text_of(float("nan")), text_of(timedelta(seconds=62.5))
    ('7', '', '0:01:02.500')
    """
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, timedelta):
        minutes, rest = divmod(round(cell.total_seconds(), 3), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:06.3f}"
    text = str(cell)
    return "" if text in ("None", "nan", "NaT", "<NA>") else text


def filled_down(cells: list[Any]) -> list[str]:
    """People often write a date or a conversation's name only on its first row."""
    last = ""
    return [last := text_of(cell) or last for cell in cells]
