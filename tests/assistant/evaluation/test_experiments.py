"""Whole experiments on a small invented corpus, and the facts of the real ones."""

import json

import numpy as np
import pytest

from assistant import InputError, as_recorded
from assistant.evaluation import cache, dataset, training
from assistant.evaluation.cache import Cache
from assistant.evaluation.corpora import AMI, FOLDS, PAPER_SIZED_TEST, CorpusMeeting
from assistant.evaluation.dataset import corpus_dataset, own_dataset
from assistant.evaluation.experiments import CorpusExperiments
from assistant.evaluation.forecasts import out_of_fold
from assistant.evaluation.recorder import record
from assistant.evaluation.scores import coverage, r2, worst_tenth
from assistant.evaluation.workers import Workers
from assistant.forecast import load_ensemble
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.learning import Recipe
from streams.cli.learning import open_corpora
from tests.assistant.forecast.talk import TRIO, bursts, relay

GROUPS = ("ES2002", "ES2003", "ES2004", "ES2006", "ES2008")
MEETINGS = [
    CorpusMeeting(f"{group}a", AMI, group, fold, said, said, [0, 200])
    for fold, group in enumerate(GROUPS)
    for said in [bursts(180, [*TRIO, "Di"], seed=fold)]
]


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(training, "RECIPE", Recipe(steps=10, moments=8, hidden=8, mixed=4))


@pytest.fixture(scope="module")
def experiments():
    return CorpusExperiments(MEETINGS, Workers())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("paper", ["| training | 84 ", "random forest", "turn-taking", "t-tests", "Spearman"]),
        ("forecasts", ["the paper's method", "decayed average", "bootstrap"]),
        ("robustness", ["AMI, cut at pauses", "AMI, growing roster", "Interval score"]),
        ("ablation", ["without timing", "shares alone"]),
        ("alerts", ["going_quiet", "topic_shift"]),
    ],
)
def test_each_experiment_makes_its_tables(experiments, name, expected):
    text = "\n".join(map(str, getattr(experiments, name)()))
    assert [part for part in expected if part not in text] == []


def test_a_folds_forecasts_learn_nothing_from_its_own_outcomes():
    data = own_dataset([as_recorded(meeting.speech) for meeting in MEETINGS], Workers())
    held = data.folds == 2
    future = np.where(held[:, None], 0, data.examples.future)
    altered = data._replace(examples=data.examples._replace(future=future))
    one, other = (
        out_of_fold(data, training.train_folds(each, Workers(), quick=True)).acts
        for each in (data, altered)
    )
    assert (one[held] == other[held]).all()
    assert (one[~held] != other[~held]).any()


def test_adapting_learns_a_habit_of_the_group():
    seen, unseen = (own_dataset([as_recorded(relay(600, seed))], Workers()) for seed in (0, 1))
    shipped, examples = load_ensemble(), unseen.scored().examples
    adapted = training.adapt(shipped, seen, Workers())
    assert r2(shipped.predict(examples).acts, examples.future).max() < 0.5
    assert r2(adapted.predict(examples).acts, examples.future).min() > 0.8


def test_the_cache_serves_only_the_same_speech_through_the_same_code(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(dataset, "record_paper", lambda said: calls.append(1) or record(said))

    def recordings_for(meeting):
        calls.clear()
        found = corpus_dataset([meeting], Workers(), Cache(tmp_path), paper=True).examples
        assert (found.features == record(as_recorded(meeting.speech)).features).all()
        return len(calls)

    meeting = MEETINGS[0]
    assert [recordings_for(meeting), recordings_for(meeting)] == [1, 0]
    (entry,) = tmp_path.glob("*/*")
    assert all(array.dtype.kind in "fi" for array in np.load(entry).values())
    entry.write_bytes(b"damaged")
    assert recordings_for(meeting) == 1
    assert recordings_for(meeting._replace(speech=meeting.speech[1:])) == 1
    monkeypatch.setattr(cache, "_SOURCES", ["limits.py"])
    assert recordings_for(meeting) == 1
    assert not entry.exists()


def test_too_few_groups_are_refused():
    with pytest.raises(InputError, match="fewer than 5"):
        CorpusExperiments(MEETINGS[:4], Workers())


@pytest.fixture(scope="module")
def real_meetings(corpora):
    return open_corpora(corpora, [AMI, "ICSI"])


def test_the_corpora_give_the_papers_counts_and_the_agreed_folds(real_meetings, corpora):
    ami = [meeting for meeting in real_meetings if meeting.corpus == AMI]
    counts = np.zeros((2, 5), int)
    for meeting in ami:
        examples = record(as_recorded(meeting.speech))
        known = examples.future[examples.is_scored] != UNKNOWN
        counts[int(meeting.group in PAPER_SIZED_TEST)] += known.sum(axis=0)
    assert counts[:, [0, 4]].tolist() == [[12_872, 11_496], [7_696, 6_864]]

    splits = json.loads((corpora / "splits.json").read_text())
    folds = [sorted({each.group for each in ami if each.fold == fold}) for fold in range(FOLDS)]
    assert (folds, PAPER_SIZED_TEST) == (splits["folds"], set(splits["paper_sized_test"]))


def test_the_shipped_model_still_fits_todays_features(real_meetings):
    """It has seen these meetings, so this catches features that drift, and measures no skill."""
    examples = Examples.join([record(as_recorded(each.speech)) for each in real_meetings[::7]])
    examples = examples.where(examples.is_scored)
    predicted, future = load_ensemble().predict(examples), examples.future
    assert r2(predicted.acts, future)[0] > r2(examples.past[:, [3]], future)[0] + 0.1
    assert coverage(predicted.low, predicted.high, future).min() > 0.8
    assert worst_tenth(predicted.p_silent[:, 0], future[:, 0] == 0) < 0.05
