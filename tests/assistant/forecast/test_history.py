import pickle

import numpy as np
import pytest

from assistant.forecast.cues import CUES, cues_of
from assistant.forecast.history import CHANNEL, HALF_LIVES, History
from assistant.speech.fragment import Fragment
from assistant.speech.words import words_of
from tests.assistant.forecast.talk import TRIO, VECTOR, bursts


def fragment(act, speaker, text, opens=True, start=None, end=None):
    return Fragment(act, opens, speaker, text, words_of(text), start, end, "#1", VECTOR, 0.0)


def heard(said):
    history = History()
    for act, line in enumerate(said):
        history.update(fragment(act, line.speaker, line.text, start=line.start, end=line.end))
    return history


@pytest.mark.parametrize("count", [1, 100, 120, 121, 333])
def test_the_sums_match_a_batch_calculation(count):
    said = bursts(count)
    expected = np.zeros((3, len(HALF_LIVES), len(CUES)))
    for age, line in enumerate(reversed(said)):
        fading = 0.5 ** (age / np.array(HALF_LIVES))
        expected[TRIO.index(line.speaker)] += np.outer(
            fading, cues_of(words_of(line.text), line.text)
        )
    assert heard(said).view(list(TRIO)).sums[:, :, : len(CUES)] == pytest.approx(expected)


def test_merging_two_people_adds_up_their_pasts():
    history = heard(bursts(300))
    before = history.view(list(TRIO))
    history.rename("Cy", "Ana")
    after = history.view(list(TRIO))
    assert after.sums[0] == pytest.approx(before.sums[0] + before.sums[2])
    assert (after.own[0] == before.own[0] | before.own[2]).all()
    assert not after.sums[2].any()


def test_a_continued_act_is_one_act_with_all_its_words():
    history = History()
    history.update(fragment(0, "Ana", "Should we", start=0, end=1))
    history.update(fragment(1, "Bo", "Mm.", start=1, end=2))
    history.update(fragment(0, "Ana", "ship it on Friday?", opens=False, start=2, end=3))
    view = history.view(["Ana", "Bo"])
    assert view.acts == 2
    assert view.recent[1, [CHANNEL["question"], CHANNEL["words"]]].tolist() == [1, 6 / 8]
    assert view.times[1].tolist() == [0, 3]


def test_continuing_a_long_forgotten_act_changes_nothing():
    history = heard(bursts(300))
    before = history.view(list(TRIO)).sums
    history.update(fragment(3, "Ana", "and so on", opens=False))
    assert (history.view(list(TRIO)).sums == before).all()


def test_memory_does_not_grow_with_the_meeting():
    short, long = (len(pickle.dumps(heard(bursts(count)))) for count in (400, 4000))
    assert long < 1.1 * short
