"""Every reason, against plain counting over the transcript."""

import random
from functools import cache

import numpy as np
import pytest

from assistant import Join, Leave, Meeting, Utterance
from assistant.forecast.features import columns
from assistant.forecast.reasons import _ALONE, _REASONS, reasons_for, true_reasons
from assistant.messages import Describe
from tests.assistant.forecast.talk import VECTOR, forecasts_of, history_of, lines

POINT = "The soil needs more water this week."
BRIEF = "Yeah."
QUESTION = "Is the glass ordered yet?"
BROKEN = "We could move the beds and,"
CALLING = "{} knows about that order."
PEOPLE = ("Amara", "Bruno", "Chiyo", "Dagny", "Elias")
USUAL = {"Amara": 0.5, "Bruno": 0.25, "Chiyo": 0.05, "Dagny": 0.2}


@cache
def invented(seed):
    """Long turns and quick exchanges, with every kind of act. Elias only listens."""
    rng, said = random.Random(seed), []
    while len(said) < 240:
        speaker = rng.choices(PEOPLE[:4], [4, 3, 2, 1])[0]
        texts = [POINT, BRIEF, QUESTION, BROKEN, CALLING.format(rng.choice(PEOPLE))]
        texts = rng.choice([texts, texts, [BRIEF], [POINT]])
        for _ in range(rng.choice([1, 1, 1, 2, 3, 5, 18])):
            start = 3.0 * len(said)
            end = start + rng.choice([2, 2, 2, 9])
            said.append(Utterance(speaker, rng.choice(texts), start, end, split=False))
    return said


def truths(said, name):
    """Whether each reason holds for someone after these acts."""

    def share(acts):
        return sum(act.speaker == name for act in acts) / len(acts) * len(PEOPLE)

    own = [act for act in said if act.speaker == name]
    just_now = [act for act in said[-10:] if act.speaker == name]
    just_said = own[-1].text if name in [act.speaker for act in said[-3:]] else None
    points = [act.speaker for act in said if act.text != BRIEF]
    points_now = [act.speaker for act in said[-10:] if act.text != BRIEF]
    holding = points_now.count(name) >= max(3, 0.75 * len(points_now))
    # An act is in a long turn if its speaker made ten of the twelve points before it.
    in_long_turns, before = [], []
    for act in said:
        in_long_turns += [act.speaker] * (before[-12:].count(act.speaker) >= 10)
        before += [act.speaker] * (act.text != BRIEF)
    since = said[-10:][max((n + 1 for n, a in enumerate(said[-10:]) if a in just_now), default=0) :]
    opening = {
        who: sum(
            0.5 ** (n / 25) for n, a in enumerate(said) if a.speaker == who and a.text != BRIEF
        )
        for who in set(points)
    }
    settled = len(said) > 60
    return {
        "Has been holding the floor": holding,
        "Has just been taking part": name in points_now and not holding,
        "Has just spoken only briefly": {act.text for act in just_now} == {BRIEF},
        "Has been listening just now": not just_now,
        "Has had more than an even share lately": settled and share(said[-60:]) > 1.25,
        "Has had less than an even share lately": settled and own and share(said[-60:]) < 0.75,
        "Has had more than an even share so far": share(said) > 1.2,
        "Has had about an even share so far": 0.8 <= share(said) <= 1.2,
        "Has had less than an even share so far": 0 < share(said) < 0.8,
        "Has not spoken yet": not own,
        "Has just asked a question": just_said == QUESTION,
        "Seems to be in mid-sentence": just_said == BROKEN,
        "Was still speaking a moment ago": any(
            act.text != BRIEF and act.end >= said[-1].end for act in just_now if act is not said[-1]
        ),
        "Led the start of the meeting": settled
        and opening.get(name, 0) > 0.6 * sum(opening.values()),
        "Has already had a long turn": in_long_turns.count(name) >= 5 and not holding,
        "Has not had a long turn yet": own
        and name not in in_long_turns
        and any(in_long_turns.count(other) >= 5 for other in PEOPLE),
        "Has just been mentioned by name": any(act.text == CALLING.format(name) for act in since),
        "Had more than an even share in earlier meetings": name == "Amara",
        "Had less than an even share in earlier meetings": name == "Chiyo",
    }


def holding_for(said, name):
    return {text for text, holds in truths(said, name).items() if holds}


def test_every_reason_rests_on_features_that_exist():
    for reason in _REASONS.values():
        assert all(columns(pattern).any() for pattern in reason.features), reason


def test_each_reason_holds_exactly_when_counting_says_so_and_each_is_met():
    met = set()
    for seed in range(6):
        for acts in range(7, 240, 12):
            said = invented(seed)[:acts]
            view = history_of(said, PEOPLE, USUAL).view(list(PEOPLE))
            for name in PEOPLE:
                found = true_reasons(view)[view.rows.get(name, -1)]
                assert found == holding_for(said, name), (seed, acts, name)
                met |= found
    assert met == {reason.text for reason in _REASONS.values()}


@pytest.mark.parametrize("seed", range(2))
def test_the_reasons_that_are_shown_are_true_after_every_utterance(seed):
    meeting, said, dropped = Meeting(graphs=False), invented(seed), 0
    for message in (Describe(usual_shares=USUAL), *map(Join, PEOPLE)):
        meeting.handle(message)
    for acts, line in enumerate(said[:140], 1):
        for event in meeting.handle(line, VECTOR):
            if event.type == "forecast":
                given = event.reasons
        if forecast := meeting.state().forecast:
            for name, shown in forecast.reasons.items():
                true = holding_for(said[:acts], name)
                assert shown == [text for text in given[name] if text in true]
                assert acts % 20 or shown == given[name]
                dropped += shown != given[name]
    assert dropped


def test_someone_left_alone_is_not_said_to_have_had_the_floor():
    said = lines(*[("Ana", POINT)] * 20)
    [forecast] = forecasts_of([Join("Bo"), *said[:19], Leave("Ana"), *lines(("Bo", BRIEF))])
    assert forecast.reasons == {"Bo": [_ALONE, "Has just spoken only briefly"]}


def test_the_model_explains_a_long_turn_and_a_silence():
    said = lines(*[("Ana", POINT), ("Bo", POINT)] * 14, *[("Bo", POINT)] * 12)
    reasons = forecasts_of([Join("Cy"), *said])[-1].reasons
    assert reasons["Bo"][0] == "Has been holding the floor"
    assert "Has not spoken yet" in reasons["Cy"]


def test_true_facts_are_ranked_by_what_moved_the_forecast():
    view = history_of(lines(*[("Bo", POINT)] * 19, ("Ana", "Is that so?"))).view(["Ana", "Bo"])
    effects, used = np.array([[-0.01], [0.01]]) * columns("shares.*"), columns("*")
    assert "Has just asked a question" not in reasons_for(view, effects, used)[0]
    ana, bo = reasons_for(view, effects + columns("form.question.latest"), used)
    assert ana[0] == "Has just asked a question"
    assert "Has just asked a question" not in bo
