import numpy as np
import pytest

from assistant import Join
from assistant.forecast.features import columns
from assistant.forecast.history import History
from assistant.forecast.reasons import _REASONS, reasons_for
from assistant.speech.fragment import Fragment
from assistant.speech.words import words_of
from tests.assistant.forecast.talk import TRIO, VECTOR, bursts, forecasts_of, lines

POINT = "The soil needs more water this week."


def test_every_reason_rests_on_features_that_exist():
    for reason in _REASONS.values():
        assert all(columns(pattern).any() for pattern in reason.features), reason


@pytest.mark.parametrize("seed", range(4))
def test_reasons_are_true_and_name_nobody(seed):
    said, roster = bursts(300, seed=seed), [*TRIO, "Di"]
    checked = 0
    for forecast in forecasts_of([*map(Join, roster), *said]):
        names = [line.speaker for line in said[: 20 * (forecast.window + 1)]]
        for name, reasons in forecast.reasons.items():
            lately, so_far = (part.count(name) / len(part) for part in (names[-60:], names))
            truths = {
                "Has not spoken yet": so_far == 0,
                "Has been listening just now": name not in names[-10:],
                "Has just been taking part": name in names[-10:],
                "Has been holding the floor": names[-10:].count(name) >= 3,
                "Has had more than an even share lately": lately > 1 / 4,
                "Has had less than an even share lately": lately < 1 / 4,
                "Has had more than an even share so far": so_far > 1 / 4,
                "Has had less than an even share so far": so_far < 1 / 4,
                "Has just asked a question": False,
            }
            assert all(truths.get(reason, True) for reason in reasons)
            assert not any(person in reason for person in roster for reason in reasons)
            checked += len(truths.keys() & set(reasons))
    assert checked > 60


def test_the_model_explains_a_long_turn_and_a_silence():
    said = lines(*[("Ana", POINT), ("Bo", POINT)] * 14, *[("Bo", POINT)] * 12)
    reasons = forecasts_of([Join("Cy"), *said])[-1].reasons
    assert reasons["Bo"][0] == "Has been holding the floor"
    assert "Has not spoken yet" in reasons["Cy"]


def test_true_facts_are_ranked_by_what_moved_the_forecast():
    history = History()
    for act, line in enumerate(lines(*[("Bo", POINT)] * 19, ("Ana", "Is that so?"))):
        words = words_of(line.text)
        history.update(
            Fragment(act, True, line.speaker, line.text, words, None, None, "", VECTOR, 0)
        )
    view = history.view(["Ana", "Bo"])
    effects = np.array([[-0.01], [0.01]]) * columns("shares.*")
    assert "Has just asked a question" not in reasons_for(view, effects)[0]
    ana, bo = reasons_for(view, effects + columns("form.question.latest"))
    assert ana[0] == "Has just asked a question"
    assert "Has just asked a question" not in bo
