import numpy as np
import pytest

from assistant import Join, Rename, Utterance, as_recorded
from assistant.evaluation.baselines import DECAYS
from assistant.evaluation.recorder import acts_in, record
from assistant.forecast import load_ensemble
from assistant.forecast.examples import UNKNOWN
from assistant.forecast.features import features_of
from tests.assistant.forecast.talk import TRIO, acts_of, bursts, forecasts_of, history_of, spoken_by


def test_a_model_is_trained_and_scored_on_what_it_is_served():
    messages = bursts(260, [*TRIO, "Di", "Ed"])
    examples = record(messages, every=4)
    predicted = load_ensemble().predict(examples.where(examples.acts % 20 == 0))
    served = np.concatenate(list(map(acts_of, forecasts_of(messages)[:-1])))
    assert predicted.acts == pytest.approx(served, abs=0.02)


def test_a_long_turn_without_spaces_is_not_taken_for_milliseconds():
    _, fragments = acts_in([Utterance("Ana", "我們今天討論預算" * 60, 0, 150, split=False)])
    assert [fragment.end for fragment in fragments] == [150]


def test_pooling_listeners_changes_nobodys_forecast():
    messages = [*map(Join, (*TRIO, *(f"Listener {n}" for n in range(30)))), *bursts(100)]
    each, pooled = record(messages), record(messages, pooled=True)
    assert len(pooled.acts) == 4 * 4
    spread = load_ensemble().predict(pooled).acts.repeat(pooled.copies, axis=0)
    assert spread == pytest.approx(load_ensemble().predict(each).acts, abs=1e-4)


def test_a_row_that_stands_for_many_has_the_features_of_each():
    roster = [*TRIO, "Di", "Ed", "Flo"]
    view = history_of(bursts(90), roster).view(roster)
    by_person = ("sums", "own", "mentions", "fitted", "usual")
    apart = {name: getattr(view, name).repeat([1, 1, 1, 3], axis=0) for name in by_person}
    apart = view._replace(**apart, copies=np.ones(6))
    assert features_of(view) == pytest.approx(features_of(apart)[:4], abs=1e-6)


def test_outcomes_can_count_for_who_really_spoke():
    said = as_recorded(spoken_by(["Ana", "Bo"] * 20))
    assert record(said, truth={"#40": "Ana"}).future[:, 0].tolist() == [11, 9]


def test_outcomes_and_baselines_match_plain_counting():
    said = bursts(170)
    names = [line.speaker for line in said]
    examples = record([*map(Join, TRIO), *said], every=5)
    assert examples.acts[::3].tolist() == list(range(5, 151, 5))
    for future, past, seat, acts in zip(
        examples.future, examples.past, examples.seat, examples.acts, strict=True
    ):
        name = TRIO[seat]
        ahead = [names[start : start + 20] for start in range(acts, acts + 100, 20)]
        assert future.tolist() == [w.count(name) if len(w) == 20 else UNKNOWN for w in ahead]
        behind = [names[max(0, end - 20) : end] for end in range(acts, 0, -20)]
        averages = [
            20
            * sum(decay**age * window.count(name) for age, window in enumerate(behind))
            / sum(decay**age * len(window) for age, window in enumerate(behind))
            for decay in DECAYS
        ]
        share = 20 * names[:acts].count(name) / acts
        assert past == pytest.approx([behind[0].count(name), share, *averages], rel=1e-5)


def test_outcomes_follow_a_person_through_a_rename():
    said = bursts(140)
    renamed = record([*said[:50], Rename("Ana", "Anita"), *said[50:]])
    assert (renamed.future == record(said).future).all()


def test_quiet_is_under_a_quarter_of_an_even_share_of_three_windows():
    later = ["Bo"] * 4 + ["Cy"] * 5 + ["Ana"] * 51
    examples = record(as_recorded(spoken_by(["Ana"] * 20 + later)))
    assert examples.quiet.tolist() == [0, 1, 0] + [UNKNOWN] * 6


@pytest.mark.parametrize("count", [0, 39])
def test_a_meeting_with_no_outcome_has_no_examples(count):
    assert not len(record(spoken_by(["Ana"] * count)).features)
