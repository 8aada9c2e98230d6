"""Chances of each number of acts, and the events that sum them up."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.attendance import Attendance
from assistant.events import ForecastEvent, Outlook, WindowEvent
from assistant.forecast.features import Rows
from assistant.forecast.history import Floats
from assistant.limits import LAGS, WINDOW_ACTS

COVERAGE = 0.8
TAIL = 0.1  # of the chance, on either side
_DECIMALS = 5  # more would only make events longer
_T = TypeVar("_T")


def beta_binomial(shares: Rows, concentration: float | Rows, acts: int = WINDOW_ACTS) -> Rows:
    """Log chances of 0 to `acts` acts, up to a constant, along a new first axis.

    A low concentration means that acts come in bursts, as they do.
    """
    own = concentration * shares + 1e-6
    others = concentration * np.maximum(1 - shares, 0) + 1e-6
    count = np.arange(acts, dtype=np.float32).reshape(-1, *[1] * shares.ndim)
    steps = np.log((count + own) / (acts - 1 - count + others) * ((acts - count) / (count + 1)))
    logs = np.zeros((acts + 1, *shares.shape), np.float32)
    logs[1:] = (np.tri(acts, dtype=np.float32) @ steps.reshape(acts, -1)).reshape(steps.shape)
    return logs


def normalised(logs: Rows) -> Rows:
    """Chances that sum to 1 along the first axis."""
    weights: Rows = np.exp(logs - logs.max(axis=0))
    weights /= weights.sum(axis=0)
    return weights


def central_interval(
    chances: Floats, tail: float = TAIL
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The counts that leave at most `tail` of the chance on either side."""
    below = chances.cumsum(axis=0)[:-1]
    return (below < tail).sum(axis=0), (below < 1 - tail).sum(axis=0)


class Prediction(NamedTuple):
    """A row a person; all but `p_quiet` have a column a lag."""

    acts: Rows
    low: NDArray[np.integer]
    high: NDArray[np.integer]
    p_silent: Rows
    p_quiet: Rows

    @classmethod
    def of(cls, shares: Rows, chances: Rows, p_quiet: Rows, tail: float = TAIL) -> "Prediction":
        """From each share of the window, and the chances of each count along a first axis."""
        acts = WINDOW_ACTS * shares
        low, high = central_interval(chances, tail)
        # A rare long turn can pull the mean out of the interval, which would look like an error.
        nearest = np.rint(acts).astype(int)
        return cls(acts, np.minimum(low, nearest), np.maximum(high, nearest), chances[0], p_quiet)

    @classmethod
    def join(cls, parts: Sequence["Prediction"]) -> "Prediction":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def event(
        self, window: int, roster: list[str], rows: Mapping[str, int], reasons: list[list[str]]
    ) -> ForecastEvent:
        """Those of the roster who are not in `rows` share the last row, and its lists."""
        last = len(self.acts) - 1
        row_of = [rows.get(name, last) for name in roster]
        copies = np.bincount(row_of)[:, None]
        acts, p_silent, p_quiet = (
            column.astype(float).round(_DECIMALS)
            for column in (self.acts, self.p_silent, self.p_quiet)
        )
        # The largest forecast takes up what rounding lost, so that a window sums to 20.
        largest = (acts * (copies == 1)).argmax(axis=0)
        lost = WINDOW_ACTS - (acts * copies).sum(axis=0)
        acts[largest, range(len(LAGS))] += lost / copies[largest, 0]
        columns = (acts.round(_DECIMALS), self.low, self.high, p_silent)
        people = zip(*(column.tolist() for column in columns), strict=True)
        outlooks = [list(map(Outlook, LAGS, *person)) for person in people]

        def by_name(values: list[_T]) -> dict[str, _T]:
            return dict(zip(roster, map(values.__getitem__, row_of), strict=True))

        return ForecastEvent(
            window=window,
            speakers=by_name(outlooks),
            p_quiet=by_name(p_quiet.tolist()),
            reasons=by_name(reasons),
        )


def staying(window: WindowEvent, attendance: Attendance) -> list[str]:
    """Who gets a forecast: the window's roster, without those who have left."""
    leaving = set(attendance.leaving)
    return [name for name in window.counts if name not in leaving]


def for_nobody(window: WindowEvent) -> ForecastEvent:
    return ForecastEvent(window=window.window, speakers={}, p_quiet={}, reasons={})
