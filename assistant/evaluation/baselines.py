"""Forecasts that rest on past counts alone."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.distribution import central_interval
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.history import Floats
from assistant.limits import WINDOW_ACTS

DECAYS = (0.3, 0.45, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97)  # what a window keeps of its weight
SAME_AS_NOW, SHARE_SO_FAR = 0, 1  # columns of `Examples.past`; one for each decay follows

_RIDGE = 10
_Fit = Callable[[Floats, NDArray[np.int8]], Floats]  # from columns and outcomes to weights


def past_of(
    so_far: NDArray[np.int32], acts: NDArray[np.int32], person: NDArray[np.int32]
) -> NDArray[np.float32]:
    """Every baseline's forecast for each person at each moment, from running counts of acts."""
    position = np.arange(len(so_far))
    window = so_far - so_far[np.maximum(position - WINDOW_ACTS, 0)]
    decayed = np.repeat(window[:, :, None], len(DECAYS), axis=2).astype(np.float32)
    for start in range(WINDOW_ACTS, len(so_far), WINDOW_ACTS):
        block = decayed[start : start + WINDOW_ACTS]
        block += np.array(DECAYS, np.float32) * decayed[start - WINDOW_ACTS : start][: len(block)]
    averages = WINDOW_ACTS * decayed[acts, person] / decayed.sum(axis=1)[acts]
    share = WINDOW_ACTS * so_far[acts, person] / acts
    return np.column_stack([window[acts, person], share, averages]).astype(np.float32)


class Baseline(NamedTuple):
    """Forecasts and 80% intervals, by example and lag."""

    acts: Floats
    low: NDArray[np.intp]
    high: NDArray[np.intp]


def baselines_for(examples: Examples, folds: NDArray[np.intp]) -> dict[str, Baseline]:
    """Each fold's decay, weights and intervals are learnt from the others, or itself if alone."""
    even, past = WINDOW_ACTS / examples.people[:, None], examples.past
    choices: dict[str, tuple[_Fit, Floats]] = {
        "equal share": (_best_column, even),
        "same as now": (_best_column, past[:, [SAME_AS_NOW]]),
        "same share as so far": (_best_column, past[:, [SHARE_SO_FAR]]),
        "decayed average": (_best_column, past[:, SHARE_SO_FAR + 1 :]),
        "linear fit": (_least_squares, np.hstack([even, past])),
    }
    return {name: _baseline(*choice, examples.future, folds) for name, choice in choices.items()}


def _best_column(columns: Floats, outcomes: NDArray[np.int8]) -> Floats:
    errors = ((columns - outcomes[:, None]) ** 2).sum(axis=0)
    weights: Floats = np.eye(len(errors))[errors.argmin()]
    return weights


def _least_squares(columns: Floats, outcomes: NDArray[np.int8]) -> Floats:
    """With a slight ridge, because the decayed averages are nearly alike."""
    squares = columns.T @ columns + _RIDGE * np.eye(columns.shape[1])
    return np.linalg.solve(squares, columns.T @ outcomes)


def _baseline(
    fit: _Fit, columns: Floats, future: NDArray[np.int8], folds: NDArray[np.intp]
) -> Baseline:
    acts = np.empty(future.shape)
    low, high = np.empty((2, *future.shape), np.intp)
    for fold, lag in product(np.unique(folds), range(future.shape[1])):
        tested = folds == fold
        taught = (tested if tested.all() else ~tested) & (future[:, lag] != UNKNOWN)
        outcomes = future[taught, lag]
        fitted = (columns @ fit(columns[taught], outcomes)).clip(0, WINDOW_ACTS)
        acts[tested, lag] = fitted[tested]
        # What followed in training, when the baseline gave the same whole number.
        said = np.rint(fitted).astype(np.intp)
        followed = np.zeros((WINDOW_ACTS + 1, WINDOW_ACTS + 1))
        np.add.at(followed, (outcomes, said[taught]), 1)
        followed += 1e-3  # so that a number never given has an interval too
        ends = central_interval(followed / followed.sum(axis=0))
        low[tested, lag], high[tested, lag] = (end[said[tested]] for end in ends)
    return Baseline(acts, low, high)
