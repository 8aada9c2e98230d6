"""Whole experiments on a small invented corpus, and the facts of the real ones."""

import json
from collections import Counter

import numpy as np
import pytest

from assistant import InputError, as_recorded
from assistant.evaluation import cache, dataset, training
from assistant.evaluation.cache import Cache
from assistant.evaluation.corpora import AMI, CALLS, FOLDS, PAPER_SIZED_TEST, CorpusMeeting
from assistant.evaluation.dataset import corpus_dataset, own_dataset, paper_dataset, usual_shares_in
from assistant.evaluation.experiments import CorpusExperiments
from assistant.evaluation.forecasts import out_of_fold
from assistant.evaluation.recorder import acts_in, record
from assistant.evaluation.scores import coverage, r2, worst_tenth
from assistant.evaluation.workers import Workers
from assistant.forecast import load_ensemble
from assistant.forecast.examples import Examples
from assistant.forecast.learning import Recipe
from streams.cli.learning import open_corpora
from tests.assistant.forecast.talk import TRIO, bursts, relay

GROUPS = ("ES2002", "ES2003", "ES2004", "ES2006", "ES2008")
MEETINGS = [
    CorpusMeeting(f"{group}a", AMI, group, fold, said, said, [0, 200])
    for fold, group in enumerate(GROUPS)
    for said in [bursts(180, [*TRIO, "Di"], seed=fold)]
]
CALLED = [
    CorpusMeeting(f"weekly/{week}", CALLS, "weekly", 3, bursts(140, seed=week), series="weekly")
    for week in range(2)
]


@pytest.fixture(autouse=True)
def brief_training(monkeypatch):
    monkeypatch.setattr(training, "RECIPE", Recipe(steps=10, moments=8, hidden=8, mixed=4))


@pytest.fixture(scope="module")
def experiments():
    return CorpusExperiments(MEETINGS + CALLED, Workers(), model=load_ensemble())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("paper", ["| training | 84 ", "random forest", "turn-taking", "t-tests", "Spearman"]),
        ("forecasts", ["the paper's method", "linear fit", "less --model", "calls, with them"]),
        ("unseen", ["| calls ", "Coverage"]),
        ("mishearing", ["One shared microphone", "| calls "]),
        ("robustness", ["AMI, cut at pauses", "AMI, growing roster", "calls, in its series"]),
        ("ablation", ["without called", "shares alone"]),
        ("alerts", ["going_quiet", "Alerts per hour"]),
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
        out_of_fold(data, training.train_folds(each, Workers())).acts for each in (data, altered)
    )
    assert (one[held] == other[held]).all()
    assert (one[~held] != other[~held]).any()


def test_a_corpus_that_is_left_out_teaches_its_model_nothing():
    data = corpus_dataset([MEETINGS[0], *CALLED], Workers(), None)
    future = np.where(data.having(corpus=CALLS)[:, None], 0, data.examples.future)
    altered = data._replace(examples=data.examples._replace(future=future))
    pairs = zip(
        *(training.train_without_each(each, Workers()) for each in (data, altered)), strict=True
    )
    same = [(one.networks[0].first == other.networks[0].first).all() for one, other in pairs]
    assert dict(zip(data.corpora, same, strict=True)) == {AMI: False, CALLS: True}


def test_usual_shares_come_from_earlier_meetings_of_the_same_series_alone():
    names = [said.speaker for said in CALLED[0].speech]
    expected = {name: round(names.count(name) / len(names), 4) for name in TRIO}
    assert list(usual_shares_in([*CALLED, *MEETINGS[:2]])) == [{}, expected, {}, {}]


def test_cached_models_serve_only_the_same_examples(tmp_path):
    examples, trained = record(bursts(100)), []
    for each in (examples, examples, record(bursts(100, seed=1))):
        cache = Cache(tmp_path)
        cache.write(each, "any")
        cache.models("folds", 1, each, lambda: trained.append(1) or [load_ensemble()])
    assert len(trained) == 2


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
        found = paper_dataset([meeting], Workers(), Cache(tmp_path)).examples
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
    return open_corpora(corpora)


def test_the_corpora_give_the_papers_counts_and_the_agreed_folds(real_meetings, corpora):
    ami = [meeting for meeting in real_meetings if meeting.corpus == AMI]
    counts = np.zeros((2, 5), int)
    for meeting in ami:
        windows = sum(each.opens for each in acts_in(meeting.speech)[1]) // 20
        counts[int(meeting.group in PAPER_SIZED_TEST)] += 4 * np.maximum(
            windows - 2 - np.arange(5), 0
        )
    assert counts[:, [0, 4]].tolist() == [[12_872, 11_496], [7_696, 6_864]]

    splits = json.loads((corpora / "splits.json").read_text())
    folds = [sorted({each.group for each in ami if each.fold == fold}) for fold in range(FOLDS)]
    assert (folds, PAPER_SIZED_TEST) == (splits["folds"], set(splits["paper_sized_test"]))


def test_every_corpus_is_read_and_no_series_of_calls_is_split(real_meetings):
    sizes = Counter(meeting.corpus for meeting in real_meetings)
    assert list(sizes.values()) == [138, 50, 143, 130, 57, 18, 30]
    calls = {(each.series, each.fold) for each in real_meetings if each.corpus == CALLS}
    assert len(calls) == len(dict(calls)) == 20


def test_the_shipped_model_still_fits_todays_features(real_meetings):
    """It has seen these meetings, so this catches features that drift, and measures no skill."""
    examples = Examples.join([record(as_recorded(each.speech)) for each in real_meetings[::23]])
    examples = examples.where(examples.is_scored)
    predicted, future = load_ensemble().predict(examples), examples.future
    assert r2(predicted.acts, future)[0] > r2(examples.past[:, [3]], future)[0] + 0.1
    assert coverage(predicted.low, predicted.high, future).min() > 0.8
    assert worst_tenth(predicted.p_silent[:, 0], future[:, 0] == 0) < 0.05
