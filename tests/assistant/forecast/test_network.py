"""The hand-written slopes, against finite differences."""

import numpy as np
import pytest
from scipy.stats import betabinom

from assistant import Join
from assistant.evaluation.recorder import record
from assistant.forecast import load_ensemble
from assistant.forecast.distribution import beta_binomial, central_interval, normalised
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.network import Batch, Weights, backward, forward, sensitivity
from assistant.forecast.outputs import OUTPUTS, beliefs_of, loss, loss_slope
from tests.assistant.forecast.talk import TRIO, bursts

STEP = 1e-6


@pytest.fixture(scope="module")
def examples():
    examples = record([*map(Join, (*TRIO, "Di", "Ed")), *bursts(130)], pooled=True)
    assert (examples.copies.max(), examples.future.min()) == (2, UNKNOWN)
    return examples


@pytest.fixture(scope="module")
def batch(examples):
    batch = Batch.of(examples.features, examples.copies, examples.sizes, load_ensemble().scaling)
    return Batch(*(part.astype(float) for part in batch))


@pytest.fixture(scope="module")
def weights():
    return Weights(*(layer.astype(float) for layer in load_ensemble().networks[0]))


@pytest.mark.parametrize("layer", Weights._fields)
def test_each_layers_gradient_is_that_of_the_loss(layer, weights, batch, examples):
    rng = np.random.default_rng(0)
    dropout = 2.0 * rng.integers(2, size=(len(batch.inputs), weights.first.shape[1]))
    nudge = rng.normal(size=getattr(weights, layer).shape)
    seen = forward(weights, batch, dropout)
    beliefs = beliefs_of(seen.outputs, batch)

    def loss_after(step):
        moved = weights._replace(**{layer: getattr(weights, layer) + step * nudge})
        outputs = forward(moved, batch, dropout).outputs
        return loss(beliefs_of(outputs, batch, given=beliefs.shares), batch, examples)

    gradient = backward(weights, batch, seen, loss_slope(beliefs, batch, examples), dropout)
    change = (loss_after(STEP) - loss_after(-STEP)) / (2 * STEP)
    assert (getattr(gradient, layer) * nudge).sum() == pytest.approx(change, rel=1e-4)


def test_sensitivity_to_a_persons_own_inputs(weights, batch):
    ensemble = Weights(*(layer[None] for layer in weights))
    rng = np.random.default_rng(0)
    batch = batch._replace(floor=batch.floor * (np.arange(len(batch.inputs)) > 0))
    mix, nudge = rng.normal(size=OUTPUTS), np.zeros_like(batch.inputs)
    nudge[0] = rng.normal(size=nudge.shape[1])
    seen = forward(ensemble, batch)
    nudged = forward(ensemble, batch._replace(inputs=batch.inputs + STEP * nudge))
    change = (nudged.outputs - seen.outputs)[0, 0] @ mix / STEP
    assert (sensitivity(ensemble, seen, mix[None]) * nudge).sum() == pytest.approx(change, rel=1e-3)


@pytest.mark.parametrize("share", [0.001, 0.25, 0.9])
def test_the_beta_binomial_and_its_interval_match_scipys(share):
    oracle = betabinom(20, 4 * share, 4 * (1 - share))
    chances = normalised(beta_binomial(np.array([share], np.float32), 4.0))
    assert chances[:, 0] == pytest.approx(oracle.pmf(range(21)), abs=1e-5)
    assert np.ravel(central_interval(chances)).tolist() == list(oracle.interval(0.8))
