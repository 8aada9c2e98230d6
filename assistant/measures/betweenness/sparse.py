"""Sparse matrices of counts, and their products with tables of lanes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.measures.betweenness.lanes import Lanes, fill, put, row
from assistant.measures.compiled import helper, inline
from assistant.measures.language import Floats, Integers

Indices = NDArray[np.uint32]  # unsigned, so that numba need not allow for negative indices


class Sparse(NamedTuple):
    """Compressed rows: the cells of row r are at `start[r]` and up to `start[r + 1]`."""

    start: Indices
    column: Indices
    times: Floats


def tally(rows: Integers, columns: Integers) -> Sparse:
    """How often each (row, column) occurs. Every row occurs."""
    cells, times = np.unique(rows << 32 | columns, return_counts=True)
    return Sparse(starts(cells >> 32), cells.astype(np.uint32), times.astype(np.float64))


def starts(groups: Integers) -> Indices:
    """Where each group begins once the items are sorted by group, and where the last ends."""
    return np.cumsum(np.bincount(groups + 1), dtype=np.uint32)


@inline
def cells(matrix: Sparse, index: int) -> Iterable[tuple[int, float]]:
    """The columns and counts of one row."""
    first, stop = matrix.start[index], matrix.start[index + 1]
    return zip(matrix.column[first:stop], matrix.times[first:stop])  # noqa: B905


@helper
def combine(matrix: Sparse, index: int, source: Floats) -> Lanes:
    """`matrix[index] @ source`."""
    total = fill(0)
    for column, times in cells(matrix, index):
        total += times * row(source, column)
    return total


@helper
def deal(matrix: Sparse, index: int, lanes: Lanes, target: Floats) -> None:
    """`target += outer(matrix[index], lanes)`."""
    for column, times in cells(matrix, index):
        add(target, column, times * lanes)


@helper
def spread(matrix: Sparse, index: int, target: Floats, lane: int) -> None:
    """`target[:, lane] = matrix[index]`, in a cleared table."""
    for column, times in cells(matrix, index):
        target[column, lane] = times


@helper
def add(target: Floats, index: int, lanes: Lanes) -> None:
    put(target, index, row(target, index) + lanes)


@helper
def clear(target: Floats) -> None:
    for index in range(len(target)):
        put(target, index, fill(0))
