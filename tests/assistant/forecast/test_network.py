"""The hand-written slopes, against finite differences."""

import numpy as np
import pytest
from scipy.stats import betabinom

from assistant import as_recorded
from assistant.evaluation.recorder import record
from assistant.forecast import load_ensemble
from assistant.forecast.distribution import beta_binomial, central_interval, normalised
from assistant.forecast.network import Batch, Weights, backward, forward, sensitivity
from assistant.forecast.outputs import OUTPUTS, beliefs_of, loss_slope
from tests.assistant.forecast.talk import bursts

STEP = 1e-6


@pytest.fixture(scope="module")
def examples():
    examples = record(as_recorded(bursts(200)))
    return examples.where(examples.acts <= 60)


@pytest.fixture(scope="module")
def batch(examples):
    batch = Batch.of(examples.features, examples.sizes, load_ensemble().scaling)
    return Batch(*(part.astype(float) for part in batch))


@pytest.fixture(scope="module")
def weights():
    return Weights(*(layer.astype(float) for layer in load_ensemble().networks[0]))


@pytest.mark.parametrize("layer", Weights._fields)
def test_the_gradient_of_each_layer(layer, weights, batch):
    rng = np.random.default_rng(0)
    slope = rng.normal(size=(len(batch.inputs), OUTPUTS))
    dropout = 2.0 * rng.integers(2, size=(len(batch.inputs), weights.first.shape[1]))
    nudge = rng.normal(size=getattr(weights, layer).shape)
    nudged = weights._replace(**{layer: getattr(weights, layer) + STEP * nudge})
    seen = forward(weights, batch, dropout)
    change = (slope * (forward(nudged, batch, dropout).outputs - seen.outputs)).sum() / STEP
    gradient = getattr(backward(weights, batch, seen, slope, dropout), layer)
    assert (gradient * nudge).sum() == pytest.approx(change, rel=1e-3)


def test_sensitivity_to_a_persons_own_inputs(weights, batch):
    ensemble = Weights(*(layer[None] for layer in weights))
    rng = np.random.default_rng(0)
    batch = batch._replace(floor=batch.floor * (np.arange(len(batch.inputs)) > 0))
    mix, nudge = rng.normal(size=OUTPUTS), np.zeros_like(batch.inputs)
    nudge[0] = rng.normal(size=nudge.shape[1])
    seen = forward(ensemble, batch)
    nudged = forward(ensemble, batch._replace(inputs=batch.inputs + STEP * nudge))
    change = (nudged.outputs - seen.outputs)[0, 0] @ mix / STEP
    assert (sensitivity(ensemble, seen, mix) * nudge).sum() == pytest.approx(change, rel=1e-3)


def test_following_the_slope_makes_what_happened_likelier(weights, batch, examples):
    def log_chances(outputs):
        shares, chances, p_quiet = beliefs_of(outputs, batch)
        return np.array(
            [
                (examples.future * np.log(shares)).sum(),
                np.log(np.take_along_axis(chances, examples.future.T[None], axis=0)).sum(),
                np.log(abs(1 - examples.quiet - p_quiet)).sum(),
            ]
        )

    outputs = forward(weights, batch).outputs
    slope = loss_slope(beliefs_of(outputs, batch), batch, examples)
    for loss, part in enumerate((slice(5), slice(5, -1), slice(-1, None))):
        moved = outputs.copy()
        moved[:, part] -= slope[:, part]
        assert log_chances(moved)[loss] > log_chances(outputs)[loss]


@pytest.mark.parametrize("share", [0.001, 0.25, 0.9])
def test_the_beta_binomial_and_its_interval_match_scipys(share):
    oracle = betabinom(20, 4 * share, 4 * (1 - share))
    chances = normalised(beta_binomial(np.array([share], np.float32), 4.0))
    assert chances[:, 0] == pytest.approx(oracle.pmf(range(21)), abs=1e-5)
    assert np.ravel(central_interval(chances)).tolist() == list(oracle.interval(0.8))
