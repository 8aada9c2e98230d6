import pickle

import numpy as np
import pytest

from assistant.forecast.cues import CUES, cues_of
from assistant.forecast.history import CHANNEL, HALF_LIVES
from assistant.forecast.mentions import Mention
from assistant.forecast.steadiness import Steadiness
from assistant.speech.words import words_of
from tests.assistant.forecast.talk import TRIO, bursts, fragment, history_of, lines


@pytest.mark.parametrize("count", [1, 100, 120, 121, 333])
def test_the_sums_match_a_batch_calculation(count):
    said = bursts(count)
    expected = np.zeros((3, len(HALF_LIVES), len(CUES)))
    for age, line in enumerate(reversed(said)):
        fading = 0.5 ** (age / np.array(HALF_LIVES))
        expected[TRIO.index(line.speaker)] += np.outer(
            fading, cues_of(words_of(line.text), line.text)
        )
    view = history_of(said).view(list(TRIO))
    sums = view.sums[[view.rows.get(name, -1) for name in TRIO]]
    assert sums[:, :, : len(CUES)] == pytest.approx(expected)


def test_people_of_whom_nothing_is_known_share_one_row():
    roster = ["Fatima", "Gus", "Ana", "Hal", "Ida", "Jo"]
    view = history_of(lines(("Ana", "Fatima, are you there?")), roster, {"Jo": 0.2}).view(roster)
    assert (view.rows, view.copies.tolist()) == ({"Fatima": 0, "Ana": 1, "Jo": 2}, [1, 1, 1, 3])


def test_someone_who_is_named_is_waited_for_until_they_speak():
    said = lines(
        ("Ana", "Hello."), ("Ana", "Katarzina, do you want to go next?"), ("Katarzyna", "Yes.")
    )
    people = ["Katarzyna", "Ana"]
    asked, answered = (
        Mention(*history_of(said[:n], people).view(people).mentions[0]) for n in (2, 3)
    )
    assert asked == Mention(1, waiting=1, question=1, inviting=1, addressed=1, alone=1, times=1)
    assert answered == asked._replace(waiting=0)


def test_steadiness_matches_a_batch_regression():
    names = [line.speaker for line in bursts(400)]
    steadiness = Steadiness()
    for name in names:
        steadiness.update(name)

    def shares(part):
        return np.array([part.count(name) / len(part) for name in TRIO])

    def leads(acts):
        so_far = shares(names[:acts])
        even = (so_far > 0) / (so_far > 0).sum()
        return np.column_stack([so_far - even, shares(names[:acts][-20:]) - so_far])

    squares, products = 0.4 * np.eye(2), 0.4 * np.array([0.75, 0.35])
    for end in range(20, 401, 10):
        for known in {end - 10, end - 20} - {0}:
            weight = 0.99 ** ((400 - end) / 10)
            squares += weight * leads(known).T @ leads(known)
            products += weight * leads(known).T @ shares(names[end - 10 : end])
    expected = 1 / 3 + leads(400) @ np.linalg.solve(squares, products)
    assert steadiness.view(list(TRIO))[0][:, 0] == pytest.approx(expected)


def test_a_continued_act_is_one_act_with_all_its_words():
    history = history_of([])
    history.update(fragment(0, "Ana", "Should we", start=0, end=1))
    history.update(fragment(1, "Bo", "Mm.", start=1, end=2))
    history.update(fragment(0, "Ana", "ship it on Friday?", opens=False, start=2, end=3))
    view = history.view(["Ana", "Bo"])
    assert view.acts == 2
    assert view.recent[1, [CHANNEL["question"], CHANNEL["words"]]].tolist() == [1, 6 / 8]
    assert view.times[1].tolist() == [0, 3]


def test_continuing_a_long_forgotten_act_changes_nothing():
    history = history_of(bursts(300))
    before = history.view(list(TRIO)).sums
    history.update(fragment(3, "Ana", "and so on", opens=False))
    assert (history.view(list(TRIO)).sums == before).all()


def test_memory_does_not_grow_with_the_meeting():
    short, long = (len(pickle.dumps(history_of(bursts(count)))) for count in (400, 4000))
    assert long < 1.1 * short
