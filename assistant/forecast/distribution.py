"""Chances of each number of acts, and the events that sum them up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.events import ForecastEvent, Outlook
from assistant.forecast.features import Rows
from assistant.forecast.history import Floats
from assistant.limits import LAGS, WINDOW_ACTS

COVERAGE = 0.8
_DECIMALS = 5  # more would only make events longer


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


def central_interval(chances: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The counts that leave at most a tenth of the chance on either side."""
    below = chances.cumsum(axis=0)[:-1]
    tail = (1 - COVERAGE) / 2
    return (below < tail).sum(axis=0), (below < 1 - tail).sum(axis=0)


class Prediction(NamedTuple):
    """A row a person; all but `p_quiet` have a column a lag."""

    acts: Rows
    low: NDArray[np.integer]
    high: NDArray[np.integer]
    p_silent: Rows
    p_quiet: Rows

    @classmethod
    def of(cls, shares: Rows, chances: Rows, p_quiet: Rows) -> "Prediction":
        """From each share of the window, and the chances of each count along a first axis."""
        acts = WINDOW_ACTS * shares
        low, high = central_interval(chances)
        # A rare long turn can pull the mean out of the interval, which would look like an error.
        nearest = np.rint(acts).astype(int)
        return cls(acts, np.minimum(low, nearest), np.maximum(high, nearest), chances[0], p_quiet)

    @classmethod
    def join(cls, parts: Sequence["Prediction"]) -> "Prediction":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def event(self, window: int, roster: list[str], reasons: list[list[str]]) -> ForecastEvent:
        acts, p_silent, p_quiet = (
            column.astype(float).round(_DECIMALS)
            for column in (self.acts, self.p_silent, self.p_quiet)
        )
        # The largest forecast takes up what rounding lost, so that a window sums to 20.
        acts[acts.argmax(axis=0), range(len(LAGS))] += WINDOW_ACTS - acts.sum(axis=0)
        columns = (acts.round(_DECIMALS), self.low, self.high, p_silent)
        people = zip(roster, *(column.tolist() for column in columns), strict=True)
        return ForecastEvent(
            window=window,
            speakers={name: list(map(Outlook, LAGS, *outlooks)) for name, *outlooks in people},
            p_quiet=dict(zip(roster, p_quiet.tolist(), strict=True)),
            reasons=dict(zip(roster, reasons, strict=True)),
        )
