"""How good forecasts are. Each score is by lag, over the outcomes that are known."""

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.distribution import COVERAGE
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.history import Floats

Counts = NDArray[np.integer]

_RESAMPLES = 2000


def known_mean(values: Floats | Counts | NDArray[np.bool_], future: Counts) -> Floats:
    """NaN at a lag with no known outcome."""
    known = future != UNKNOWN
    return _ratio((values * known).sum(axis=0, dtype=float), known.sum(axis=0))


def mse(acts: Floats, future: Counts) -> Floats:
    return known_mean((acts - future.astype(float)) ** 2, future)


def r2(acts: Floats, future: Counts) -> Floats:
    """The share of the outcomes' variance that the forecasts explain.

    >>> r2(np.array([[1.0], [2.0], [9.0]]), np.array([[0], [4], [UNKNOWN]]))
    array([0.375])
    """
    return 1 - _ratio(mse(acts, future), mse(known_mean(future, future), future))


def resampled_r2(acts: Floats, future: Counts, groups: NDArray[np.str_]) -> Floats:
    """R² by resample and lag, drawing whole groups. Equal groups give equal draws."""
    names, group = np.unique(groups, return_inverse=True)
    known, outcome = future != UNKNOWN, future.astype(float)
    terms = known * np.array([known, outcome, outcome**2, (acts - outcome) ** 2])
    by_group = np.stack([terms[:, group == each].sum(axis=1) for each in range(len(names))], axis=1)
    even = np.full(len(names), 1 / len(names))
    draws = np.random.default_rng(0).multinomial(len(names), even, _RESAMPLES)
    count, total, squares, errors = draws @ by_group
    return 1 - _ratio(errors, squares - _ratio(total**2, count))


def coverage(low: Counts, high: Counts, future: Counts) -> Floats:
    return known_mean((low <= future) & (future <= high), future)


def interval_score(low: Counts, high: Counts, future: Counts) -> Floats:
    """Width, plus ten times any miss (Gneiting and Raftery's score). Lower is better."""
    miss = np.maximum(low - future, 0) + np.maximum(future - high, 0)
    return known_mean(high - low + 2 / (1 - COVERAGE) * miss, future)


def worst_tenth(chances: Floats, happened: NDArray[np.bool_]) -> float:
    """The largest gap between chance and observed rate, over ten equal parts ranked by chance."""
    tenths = np.array_split(np.argsort(chances, kind="stable"), 10)
    gaps = (abs(chances[part].mean() - happened[part].mean()) for part in tenths if len(part))
    return float(max(gaps, default=np.nan))


def _ratio(part: Floats, whole: Floats | Counts) -> Floats:
    ratio: Floats = np.divide(part, whole, np.full(part.shape, np.nan), where=whole > 0)
    return ratio
