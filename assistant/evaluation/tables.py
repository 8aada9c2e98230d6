"""Results as tables that read well in a terminal and as Markdown."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, SupportsFloat

from assistant.limits import LAGS

BY_LAG = tuple(f"Lag {lag}" for lag in LAGS)


class Table(NamedTuple):
    """
    >>> print(Table("R²", ["Method", "Lag 1"], [["mean", *cells([0.25])]]))
    ### R²
    <BLANKLINE>
    | Method | Lag 1 |
    | ------ | ----- |
    | mean   | 0.250 |
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = (
            f"| {' | '.join(map(str.ljust, row, widths))} |"
            for row in (self.header, ["-" * width for width in widths], *self.rows)
        )
        return "\n".join((f"### {self.title}\n", *lines))


def cells(values: Iterable[SupportsFloat | None], style: str = ".3f") -> list[str]:
    """Numbers as text, with a dash for those that are not defined."""
    return ["-" if value is None or math.isnan(value) else format(value, style) for value in values]
