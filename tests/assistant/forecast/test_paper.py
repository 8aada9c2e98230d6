import numpy as np
import pytest

from assistant import as_recorded
from assistant.evaluation.recorder import record_paper
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.paper import PaperForecaster, boosting
from tests.assistant.forecast.talk import acts_of, bursts, forecasts_of

MESSAGES = as_recorded(bursts(400))


@pytest.fixture(scope="module")
def examples():
    return record_paper(MESSAGES)


@pytest.fixture(scope="module")
def model(examples):
    return PaperForecaster.fit(examples)


def test_the_stored_trees_forecast_as_scikit_learns_do(model, examples):
    acts, effects = model.raw(examples.features)
    for lag, future in enumerate(examples.future.T):
        oracle = boosting().fit(examples.features[future != UNKNOWN], future[future != UNKNOWN])
        assert acts[:, lag] == pytest.approx(oracle.predict(examples.features))
    assert np.ptp(acts[:, 0] - effects.sum(axis=1)) < 1e-9


def test_it_is_scored_on_what_it_serves(model, examples):
    served = np.concatenate(list(map(acts_of, forecasts_of(MESSAGES, model, graphs=True)[:-1])))
    assert model.predict(examples).acts == pytest.approx(served, abs=1e-4)
