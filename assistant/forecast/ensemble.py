"""The default forecaster: a few networks, averaged."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from assistant.analysis.attendance import Attendance
from assistant.events import ForecastEvent, WindowEvent
from assistant.forecast.distribution import Prediction, for_nobody, staying
from assistant.forecast.examples import Examples
from assistant.forecast.features import columns, feature_names, features_of
from assistant.forecast.history import History, View
from assistant.forecast.migration import from_format_1
from assistant.forecast.network import (
    Batch,
    Pass,
    Scaling,
    Weights,
    forward,
    guide_effects,
    layer_shapes,
    sensitivity,
)
from assistant.forecast.outputs import OUTPUTS, SHARES, Beliefs, beliefs_of
from assistant.forecast.reasons import reasons_for, true_reasons
from assistant.forecast.storage import Arrays, check_features, numbers, write_model

METHOD = "networks"

_EXPLAINED = np.array([0.6, 0.25, 0.15, 0, 0], np.float32)  # reasons are for the near lags


class Finish(NamedTuple):
    """How the networks' beliefs become a forecast."""

    # Of the chance, on either side of the interval. Counts are whole and both ends are included,
    # so a tenth would cover far more than 80%.
    tail: float = 0.125
    # The part of each share that the meeting's own regression gives. It costs a little on familiar
    # kinds of meeting, and gains more on others.
    hedge: float = 0.15


class Ensemble:
    """Immutable, so all meetings and threads share one."""

    def __init__(
        self, scaling: Scaling, networks: Sequence[Weights], finish: Finish | None = None
    ) -> None:
        self.scaling = scaling
        self.networks = networks
        self._finish = finish or Finish()
        self._stacked = Weights(*map(np.stack, zip(*networks, strict=True)))

    def track(self, attendance: Attendance) -> "_Tracker":
        return _Tracker(self, attendance)

    def predict(self, examples: Examples) -> Prediction:
        """What `forecast` would have said at each moment."""
        batches = (Batch.of(p.features, p.copies, p.sizes, self.scaling) for p in examples.parts())
        return Prediction.join([self._run(batch)[0] for batch in batches])

    def forecast(self, view: View) -> tuple[Prediction, list[list[str]]]:
        """A prediction and reasons for each of the view's rows."""
        features, people = features_of(view), int(view.copies.sum())
        batch = Batch.of(features, view.copies, np.array([len(features)]), self.scaling)
        prediction, seen, beliefs = self._run(batch)
        mix = np.zeros((len(features), OUTPUTS), np.float32)
        mix[:, SHARES] = (beliefs.parts * _EXPLAINED).reshape(len(mix), -1)
        # A share is won from the others, so what counts is how someone differs from them.
        differences = batch.inputs - batch.copies.T @ batch.inputs / people
        effects = sensitivity(self._stacked, seen, mix) * differences
        effects[:, columns("shares.floor.*")] += guide_effects(features, people)
        return prediction, reasons_for(view, effects, used=self.scaling.scale != 0)

    def save(self, path: Path) -> None:
        arrays = {
            **self.scaling._asdict(),
            **self._stacked._asdict(),
            "finish": np.array(self._finish),
        }
        write_model(path, METHOD, feature_names(), arrays)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        if arrays["format"] == 1:
            arrays = from_format_1(arrays)
        check_features(arrays, feature_names())
        inputs = len(feature_names())
        members, hidden, mixed = numbers(arrays, "second", None, None, None).shape
        layers = (
            numbers(arrays, name, members, *shape).astype(np.float32)
            for name, shape in layer_shapes(inputs, hidden, mixed, OUTPUTS).items()
        )
        scaling = Scaling(*(numbers(arrays, n, inputs).astype(np.float32) for n in Scaling._fields))
        networks = [Weights(*network) for network in zip(*layers, strict=True)]
        return cls(scaling, networks, Finish(*numbers(arrays, "finish", 2).clip(0, 1).tolist()))

    def _run(self, batch: Batch) -> tuple[Prediction, Pass, Beliefs]:
        seen = forward(self._stacked, batch)
        beliefs = beliefs_of(seen.outputs.mean(axis=0), batch)
        tail, hedge = self._finish
        shares = (1 - hedge) * beliefs.shares + hedge * batch.fitted
        return Prediction.of(shares, beliefs.chances.mT, beliefs.p_quiet, tail), seen, beliefs


class _Tracker(History):
    def __init__(self, ensemble: Ensemble, attendance: Attendance) -> None:
        super().__init__(attendance)
        self._ensemble = ensemble

    def forecast(self, window: WindowEvent) -> ForecastEvent:
        if not (roster := staying(window, self._attendance)):
            return for_nobody(window)
        view = self.view(roster)
        prediction, reasons = self._ensemble.forecast(view)
        return prediction.event(window.window, roster, view.rows, reasons)

    def reasons(self, forecast: ForecastEvent) -> dict[str, list[str]]:
        here = list(filter(self._attendance.is_here, self._attendance.present))
        if not here:
            return {}
        view = self.view(here)
        true = true_reasons(view)

        @cache  # listeners are all alike
        def holding(row: int, *reasons: str) -> list[str]:
            return [text for text in reasons if text in true[row]]

        given = forecast.reasons
        return {n: holding(view.rows.get(n, -1), *given[n]) for n in here if n in given}
