"""The default forecaster: a few networks, averaged."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from assistant.events import ForecastEvent, WindowEvent
from assistant.forecast.distribution import Prediction
from assistant.forecast.examples import Examples
from assistant.forecast.features import columns, feature_names, features_of
from assistant.forecast.history import History
from assistant.forecast.network import (
    Batch,
    Pass,
    Scaling,
    Weights,
    forward,
    guess_effects,
    layer_shapes,
    sensitivity,
)
from assistant.forecast.outputs import OUTPUTS, beliefs_of
from assistant.forecast.reasons import reasons_for
from assistant.forecast.storage import Arrays, check_features, numbers, write_model

METHOD = "networks"

_EXPLAINED = np.zeros(OUTPUTS, np.float32)  # reasons are for the near future, the next window most
_EXPLAINED[:3] = 0.6, 0.25, 0.15


class Ensemble:
    """Immutable, so all meetings and threads share one."""

    def __init__(self, scaling: Scaling, networks: Sequence[Weights]) -> None:
        self.scaling = scaling
        self.networks = networks
        self._stacked = Weights(*map(np.stack, zip(*networks, strict=True)))

    def track(self, attendance: object = None) -> "_Tracker":
        return _Tracker(self)

    def predict(self, examples: Examples) -> Prediction:
        """What `forecast` would have said at each moment."""
        batches = (Batch.of(part.features, part.sizes, self.scaling) for part in examples.parts())
        return Prediction.join([self._run(batch)[0] for batch in batches])

    def forecast(self, history: History, window: WindowEvent) -> ForecastEvent:
        roster = list(window.counts)
        view = history.view(roster)
        features = features_of(view)
        batch = Batch.of(features, np.array([len(roster)]), self.scaling)
        prediction, seen = self._run(batch)
        # A share is won from the others, so what counts is how someone differs from them.
        differences = batch.inputs - batch.inputs.mean(axis=0)
        effects = sensitivity(self._stacked, seen, _EXPLAINED) * differences
        effects[:, columns("shares.floor.*")] += guess_effects(features)
        return prediction.event(window.window, roster, reasons_for(view, effects))

    def save(self, path: Path) -> None:
        arrays = {**self.scaling._asdict(), **self._stacked._asdict()}
        write_model(path, METHOD, feature_names(), arrays)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        check_features(arrays, feature_names())
        inputs = len(feature_names())
        members, hidden, mixed = numbers(arrays, "second", None, None, None).shape
        layers = (
            numbers(arrays, name, members, *shape).astype(np.float32)
            for name, shape in layer_shapes(inputs, hidden, mixed, OUTPUTS).items()
        )
        scaling = Scaling(*(numbers(arrays, n, inputs).astype(np.float32) for n in Scaling._fields))
        return cls(scaling, [Weights(*network) for network in zip(*layers, strict=True)])

    def _run(self, batch: Batch) -> tuple[Prediction, Pass]:
        seen = forward(self._stacked, batch)
        shares, chances, p_quiet = beliefs_of(seen.outputs.mean(axis=0), batch)
        return Prediction.of(shares, chances.mT, p_quiet), seen


class _Tracker(History):
    def __init__(self, ensemble: Ensemble) -> None:
        super().__init__()
        self._ensemble = ensemble

    def close(self, window: WindowEvent) -> None:
        """The history pays no heed to boundaries."""

    def forecast(self, window: WindowEvent) -> ForecastEvent:
        return self._ensemble.forecast(self, window)

    def reasons(self, forecast: ForecastEvent) -> dict[str, list[str]]:
        return forecast.reasons
