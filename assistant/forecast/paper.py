"""The method of Murray (2019) as a forecaster: gradient boosting on his 25 features.

The paper forecasts a number alone. To be served, its numbers are scaled to fill the window, and
a beta-binomial around each gives the interval and the chances.
"""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.attendance import Attendance
from assistant.errors import InputError
from assistant.events import ForecastEvent, WindowEvent
from assistant.forecast.distribution import (
    Prediction,
    beta_binomial,
    for_nobody,
    normalised,
    staying,
)
from assistant.forecast.examples import UNKNOWN, Examples, quiet_below
from assistant.forecast.features import Rows
from assistant.forecast.history import Floats
from assistant.forecast.storage import Arrays, check_features, numbers, write_model
from assistant.limits import LAGS, QUIET_WINDOWS, WINDOW_ACTS
from assistant.measures.features import FEATURES
from assistant.speech.fragment import Fragment

METHOD = "paper"
ESTIMATORS = 30

_DEPTH = 3  # scikit-learn's default, which the paper keeps
_FORKS = 2**_DEPTH - 1
_NODES = 2 * _FORKS + 1
_QUIET_ACTS = QUIET_WINDOWS * WINDOW_ACTS
_TOPICS = {
    "Their part in the latest window": ("freq",),
    "Their place in the turn-taking": ("bet", "deg", "close"),
    "Their words so far": ("lingcent",),
    "The course of the meeting": ("num", "density", "loc"),
}
_TOPIC_OF_FEATURE = np.array(
    [[name.startswith(starts) for starts in _TOPICS.values()] for name in FEATURES], float
)


def paper_rows(window: WindowEvent, roster: Collection[str]) -> Rows:
    if not all(window.features.get(name) for name in roster):
        raise InputError("needs_graphs", "the paper's method needs the graphs' features")
    rows = [[window.features[name][feature] for feature in FEATURES] for name in roster]
    return np.array(rows, np.float32)


def boosting() -> Any:
    """The paper's best model, unfitted."""
    from sklearn.ensemble import GradientBoostingRegressor

    return GradientBoostingRegressor(n_estimators=ESTIMATORS, random_state=0)


class PaperForecaster(NamedTuple):
    """Full binary trees by lag, tree and node. Node n leads to 2n + 1 or, if above, to 2n + 2."""

    forks: NDArray[np.intp]  # the feature that each fork tests
    thresholds: Floats
    values: Floats  # what a tree would add if it stopped at the node
    concentrations: Floats  # for each lag, then for the windows that decide going quiet

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        lags = []
        for future in examples.future.T:
            known = future != UNKNOWN
            model = boosting().fit(examples.features[known], future[known])
            lags.append([_full_tree(model, tree.tree_) for tree in model.estimators_[:, 0]])
        forks, thresholds, values = np.moveaxis(np.array(lags), 2, 0)
        trees = cls(
            forks[..., :_FORKS].astype(np.intp), thresholds[..., :_FORKS], values, np.ones(0)
        )

        shares = np.concatenate([trees._shares(part.features)[0] for part in examples.parts(1)])
        known = examples.future[:, -1] != UNKNOWN
        shares, future = shares[known], examples.future[known]
        concentrations = [
            *(_concentration(*pair, WINDOW_ACTS) for pair in zip(shares.T, future.T, strict=True)),
            _concentration(_soon(shares), future[:, :QUIET_WINDOWS].sum(axis=1), _QUIET_ACTS),
        ]
        return trees._replace(concentrations=np.array(concentrations))

    def track(self, attendance: Attendance) -> "_Tracker":
        return _Tracker(self, attendance)

    def forecast(self, window: WindowEvent, roster: list[str]) -> ForecastEvent:
        prediction, effects = self._run(paper_rows(window, roster))
        reasons = [_reasons(row) for row in effects @ _TOPIC_OF_FEATURE]
        rows = {name: row for row, name in enumerate(roster)}
        return prediction.event(window.window, roster, rows, reasons)

    def predict(self, examples: Examples) -> Prediction:
        """What `forecast` would have said at each moment."""
        return Prediction.join([self._run(part.features)[0] for part in examples.parts(1)])

    def raw(self, rows: Floats) -> tuple[Floats, Floats]:
        """The paper's own forecasts by person and lag, and what each feature adds at lag 1."""
        person, lag, tree = np.indices((len(rows), *self.forks.shape[:2]), sparse=True)
        node = np.zeros((len(rows), *self.forks.shape[:2]), np.intp)
        effects = np.zeros(rows.shape)
        for _ in range(_DEPTH):
            feature, before = self.forks[lag, tree, node], self.values[lag, tree, node]
            node = 2 * node + 1 + (rows[person, feature] > self.thresholds[lag, tree, node])
            after = self.values[lag, tree, node]
            np.add.at(effects, (person[:, 0], feature[:, 0]), (after - before)[:, 0])
        return after.sum(axis=2), effects

    def save(self, path: Path) -> None:
        write_model(path, METHOD, FEATURES, self._asdict())

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        check_features(arrays, FEATURES)
        trees = (len(LAGS), ESTIMATORS)
        model = cls(
            numbers(arrays, "forks", *trees, _FORKS).astype(np.intp),
            numbers(arrays, "thresholds", *trees, _FORKS),
            numbers(arrays, "values", *trees, _NODES),
            numbers(arrays, "concentrations", len(LAGS) + 1),
        )
        if not np.isin(model.forks, range(len(FEATURES))).all() or model.concentrations.min() <= 0:
            raise ValueError("its trees are damaged")
        return model

    def _run(self, rows: Floats) -> tuple[Prediction, Floats]:
        shares, effects = self._shares(rows)
        chances = normalised(beta_binomial(shares, self.concentrations[:-1].astype(np.float32)))
        soon = normalised(beta_binomial(_soon(shares), self.concentrations[-1], _QUIET_ACTS))
        is_quiet = np.arange(len(soon)) < quiet_below(len(shares))
        return Prediction.of(shares, chances, soon[is_quiet].sum(axis=0)), effects

    def _shares(self, rows: Floats) -> tuple[Rows, Floats]:
        acts, effects = self.raw(rows)
        acts = np.maximum(acts, 0.01)
        return (acts / acts.sum(axis=0)).astype(np.float32), effects


class _Tracker(NamedTuple):
    """The window's event holds all that the trees need, so nothing is remembered."""

    model: PaperForecaster
    attendance: Attendance

    def update(self, fragment: Fragment) -> None: ...

    def forecast(self, window: WindowEvent) -> ForecastEvent:
        roster = staying(window, self.attendance)
        return self.model.forecast(window, roster) if roster else for_nobody(window)

    def reasons(self, forecast: ForecastEvent) -> dict[str, list[str]]:
        """They tell of the trees, and not of people, so they stay true."""
        return {
            name: own for name, own in forecast.reasons.items() if self.attendance.is_here(name)
        }


def _full_tree(model: Any, tree: Any) -> Floats:
    """A fitted tree's features, thresholds and values. An early leaf repeats down to the bottom."""
    source = [0]
    for fork in range(_FORKS):
        node = source[fork]
        is_leaf = tree.children_left[node] < 0
        source += [node, node] if is_leaf else [tree.children_left[node], tree.children_right[node]]
    mean = model.init_.constant_.item()
    values = mean / ESTIMATORS + model.learning_rate * tree.value[source, 0, 0]
    return np.array([np.maximum(tree.feature[source], 0), tree.threshold[source], values])


def _soon(shares: Rows) -> Rows:
    return np.asarray(shares[:, :QUIET_WINDOWS].mean(axis=1))


def _concentration(shares: Rows, counts: NDArray[np.integer], acts: int) -> float:
    """The likeliest one for these outcomes."""

    def likelihood(concentration: float) -> float:
        chances = normalised(beta_binomial(shares, concentration, acts))
        return float(np.log(chances[counts, np.arange(len(counts))] + 1e-9).sum())

    return float(max(np.geomspace(1, 100, 25).tolist(), key=likelihood))


def _reasons(effects: Floats) -> list[str]:
    ranked = sorted(zip(_TOPICS, effects, strict=True), key=lambda pair: -abs(pair[1]))
    return [f"{topic}: points to {'more' if by > 0 else 'less'}" for topic, by in ranked[:2]]
