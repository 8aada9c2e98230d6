"""Forecasts that need no model."""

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


def past_of(
    so_far: NDArray[np.int32], acts: NDArray[np.int32], person: NDArray[np.intp]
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
    """Each fold's decay and intervals are learnt from the others, or itself if it is alone."""
    choices = {
        "same as now": [SAME_AS_NOW],
        "same share as so far": [SHARE_SO_FAR],
        "decayed average": list(range(SHARE_SO_FAR + 1, examples.past.shape[1])),
    }
    return {
        name: _baseline(examples.past[:, columns], examples.future, folds)
        for name, columns in choices.items()
    }


def _baseline(candidates: Floats, future: NDArray[np.int8], folds: NDArray[np.intp]) -> Baseline:
    acts = np.empty(future.shape)
    low, high = np.empty((2, *future.shape), np.intp)
    for fold, lag in product(np.unique(folds), range(future.shape[1])):
        tested = folds == fold
        taught = (tested if tested.all() else ~tested) & (future[:, lag] != UNKNOWN)
        outcomes = future[taught, lag]
        best = candidates[:, ((candidates[taught] - outcomes[:, None]) ** 2).sum(axis=0).argmin()]
        acts[tested, lag] = best[tested]
        # What followed in training, when the baseline gave the same whole number.
        said = np.rint(best).astype(np.intp)
        followed = np.zeros((WINDOW_ACTS + 1, WINDOW_ACTS + 1))
        np.add.at(followed, (outcomes, said[taught]), 1)
        followed += 1e-3  # so that a number never given has an interval too
        ends = central_interval(followed / followed.sum(axis=0))
        low[tested, lag], high[tested, lag] = (end[said[tested]] for end in ends)
    return Baseline(acts, low, high)
