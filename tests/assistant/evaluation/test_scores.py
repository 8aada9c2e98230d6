import numpy as np
import pytest
from sklearn.metrics import r2_score

from assistant import as_recorded
from assistant.evaluation.baselines import baselines_for
from assistant.evaluation.recorder import record
from assistant.evaluation.scores import (
    coverage,
    interval_score,
    r2,
    resampled_r2,
    worst_tenth,
)
from assistant.forecast.examples import UNKNOWN
from tests.assistant.forecast.talk import bursts


def test_r2_and_its_resamples_match_scikit_learn():
    rng = np.random.default_rng(0)
    future = rng.integers(-1, 21, (200, 1), np.int8)
    acts, known = future + rng.normal(0, 3, future.shape), future[:, 0] != UNKNOWN
    groups = np.repeat(["a", "b"], 100)
    parts = (known, known & (groups == "a"), known & (groups == "b"))
    expected = [r2_score(future[rows], acts[rows]) for rows in parts]
    assert r2(acts, future) == pytest.approx(expected[0])
    assert np.unique(resampled_r2(acts, future, groups).round(9)) == pytest.approx(sorted(expected))


def test_an_interval_pays_for_its_width_and_ten_times_for_a_miss():
    future = np.array([[2], [6], [9], [UNKNOWN]])
    low, high = np.full((4, 1), 2), np.full((4, 1), 6)
    assert coverage(low, high, future) == pytest.approx(2 / 3)
    assert interval_score(low, high, future) == pytest.approx(4 + 30 / 3)


def test_the_worst_tenth_finds_a_gap_that_the_mean_hides():
    chances = np.repeat([0.2, 0.8], 50)
    assert worst_tenth(chances, np.arange(100) % 2 == 0) == pytest.approx(0.3)


def test_the_linear_fit_finds_a_rule_that_no_other_baseline_has():
    examples = record(as_recorded(bursts(2000)))
    now = examples.past[:, [0]]
    examples = examples._replace(future=(10 - now / 2).round().astype(np.int8).repeat(5, axis=1))
    baselines = baselines_for(examples, examples.acts // 20 % 2)
    scores = {name: r2(each.acts, examples.future)[0] for name, each in baselines.items()}
    assert scores.pop("linear fit") > 0.95
    assert max(scores.values()) < 0.1
    assert baselines["equal share"].acts == pytest.approx(20 / 3)


def test_a_folds_baselines_learn_nothing_from_its_own_outcomes():
    examples = record(as_recorded(bursts(2000)))
    folds = (examples.acts > 1000).astype(int)
    altered = examples._replace(future=np.where(folds[:, None], 20, examples.future))
    for one, other in zip(
        *(baselines_for(e, folds).values() for e in (examples, altered)), strict=True
    ):
        assert (np.array(one)[:, folds == 1] == np.array(other)[:, folds == 1]).all()
        assert coverage(one.low, one.high, examples.future).min() > 0.6
