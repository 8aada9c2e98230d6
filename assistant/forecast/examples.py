"""What a forecaster learns from: moments of meetings, each with what followed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.limits import QUIET_SHARE, QUIET_WINDOWS, WINDOW_ACTS

UNKNOWN = -1  # in `future`, where the meeting ended first


class Examples(NamedTuple):
    """A row for each person at each moment. One moment's rows are adjacent.

    Listeners who are all alike, and who never speak, may share a row.
    """

    features: NDArray[np.floating]
    future: NDArray[np.int8]  # acts at each lag
    past: NDArray[np.float32]  # the baselines' forecasts
    people: NDArray[np.int16]  # on the roster
    copies: NDArray[np.int16]  # how many of them the row stands for
    seat: NDArray[np.int16]  # the row's place in its moment, from 0
    acts: NDArray[np.int32]  # in the meeting so far

    @classmethod
    def join(cls, parts: Sequence["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, rows: NDArray[np.bool_] | NDArray[np.intp] | slice) -> "Examples":
        return Examples._make(column[rows] for column in self)

    @property
    def is_scored(self) -> NDArray[np.bool_]:
        """The paper's examples: every window's end but the first's."""
        return np.asarray((self.acts % WINDOW_ACTS == 0) & (self.acts > WINDOW_ACTS))

    def parts(self, moments: int = 64) -> Iterator["Examples"]:
        """The same rows, a few whole moments at a time."""
        edges = [*np.flatnonzero(self.seat == 0)[::moments], len(self.seat)]
        return (self.where(slice(*span)) for span in pairwise(edges))

    @property
    def sizes(self) -> NDArray[np.intp]:
        """The number of rows of each moment."""
        return np.diff(np.flatnonzero(self.seat == 0), append=len(self.seat))

    @property
    def quiet(self) -> NDArray[np.int8]:
        """1 where someone went on to under a quarter of an equal share; else 0, or UNKNOWN."""
        ahead = self.future[:, :QUIET_WINDOWS]
        is_quiet = ahead.sum(axis=1) < quiet_below(self.people)
        return np.where(ahead[:, -1] == UNKNOWN, UNKNOWN, is_quiet).astype(np.int8)


def quiet_below(people: int | NDArray[np.integer]) -> float | NDArray[np.floating]:
    """The number of acts, over the next three windows, under which someone counts as quiet."""
    return QUIET_SHARE * QUIET_WINDOWS * WINDOW_ACTS / people
