"""Fitting the network: AdamW on batches of moments, in numpy alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.examples import Examples
from assistant.forecast.features import Rows, columns
from assistant.forecast.history import Floats
from assistant.forecast.network import Batch, Scaling, Weights, backward, forward, layer_shapes
from assistant.forecast.outputs import OUTPUTS, beliefs_of, loss_slope

_MASKS = 2048  # rows of dropout masks, drawn once: drawing them afresh costs as much as learning


class Recipe(NamedTuple):
    steps: int = 5000
    moments: int = 64  # in a batch
    rate: float = 1.5e-3  # at its height; it falls to 0
    decay: float = 0.3  # towards 0, or towards the weights that learning began from
    dropout: float = 0.3
    input_dropout: float = 0.25
    hidden: int = 96
    mixed: int = 64


def scaling_for(features: Floats, without: tuple[str, ...] = ()) -> Scaling:
    """Standardise like these rows, leaving out the features that match a pattern."""
    sample = features.astype(np.float32)
    scale: Rows = 1 / (sample.std(axis=0) + 0.01)
    scale[columns(*without)] = 0
    return Scaling(sample.mean(axis=0), scale)


def fit_network(
    examples: Examples,
    emphasis: Floats,
    scaling: Scaling,
    recipe: Recipe,
    seed: int,
    start: Weights | None = None,
) -> Weights:
    """One network. `emphasis` says how often each moment is drawn, and is 0 for those held out."""
    rng = np.random.default_rng(seed)
    first_rows = np.flatnonzero(examples.seat == 0)
    all_sizes = examples.sizes
    draws = rng.choice(len(first_rows), (recipe.steps, recipe.moments), p=emphasis / emphasis.sum())
    inputs = len(scaling.mean)
    optimiser = _AdamW(start or _random_weights(inputs, recipe, rng), anchored=start is not None)
    weights = optimiser.weights
    input_masks = _masks(inputs, recipe.input_dropout, rng)
    input_masks[:, columns("*.setting.*")] = 1  # blurring these spoils the calibration
    hidden_masks = _masks(weights.first.shape[1], recipe.dropout, rng)

    for step, moments in enumerate(draws):
        sizes = all_sizes[moments]
        truth = examples.where(_ranges(first_rows[moments], sizes))
        batch = Batch.of(truth.features, truth.copies, sizes, scaling)
        masks = rng.integers(_MASKS, size=len(batch.inputs))
        batch.inputs[:] *= input_masks[masks]
        dropout = hidden_masks[masks]
        seen = forward(weights, batch, dropout)
        slope = loss_slope(beliefs_of(seen.outputs, batch), batch, truth)
        rate = recipe.rate * min(1, (step + 1) / 100) * (1 - step / recipe.steps)
        optimiser.step(backward(weights, batch, seen, slope, dropout), rate, recipe.decay)
    return weights


class _AdamW:
    def __init__(self, start: Weights, *, anchored: bool) -> None:
        self._values = _flat(start)
        self._anchor = self._values * anchored
        self._mean, self._square = np.zeros((2, len(self._values)), np.float32)
        parts = np.split(self._values, np.cumsum([layer.size for layer in start])[:-1])
        self.weights = Weights(*map(np.reshape, parts, (layer.shape for layer in start)))

    def step(self, gradient: Weights, rate: float, decay: float) -> None:
        slopes = _flat(gradient)
        self._mean += 0.1 * (slopes - self._mean)
        self._square += 0.01 * (slopes * slopes - self._square)
        pull = decay * (self._values - self._anchor)
        self._values -= rate * (self._mean / (np.sqrt(self._square) + 1e-7) + pull)


def _random_weights(inputs: int, recipe: Recipe, rng: np.random.Generator) -> Weights:
    gains = {"first": 1, "second": 1, "context": 0.5, "last": 0.1}  # the rest start at 0
    return Weights(
        *(
            rng.normal(0, gains.get(name, 0) / shape[0] ** 0.5, shape).astype(np.float32)
            for name, shape in layer_shapes(inputs, recipe.hidden, recipe.mixed, OUTPUTS).items()
        )
    )


def _masks(width: int, dropout: float, rng: np.random.Generator) -> Rows:
    return ((rng.random((_MASKS, width)) >= dropout) / (1 - dropout)).astype(np.float32)


def _flat(weights: Weights) -> Rows:
    return np.concatenate([layer.ravel() for layer in weights])


def _ranges(firsts: NDArray[np.intp], sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """The indices of several runs of rows, one run after another."""
    offsets: NDArray[np.intp] = np.repeat(firsts - (sizes.cumsum() - sizes), sizes)
    return offsets + np.arange(len(offsets))
