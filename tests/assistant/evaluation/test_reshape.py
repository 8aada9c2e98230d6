from random import Random

import pytest

from assistant import Join, Utterance
from assistant.evaluation import reshape
from assistant.evaluation.forms import FORMS
from assistant.speech.words import words_of
from tests.assistant.forecast.talk import TRIO, bursts, lines

SPEECH = bursts(150, [*TRIO, "Di", "Ed"])


def words_by_speaker(speech):
    return sorted((said.speaker, word) for said in speech for word in words_of(said.text))


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_the_same_every_time(name):
    one, other = (list(FORMS[name].versions(SPEECH, "seed")) for _ in range(2))
    assert one == other
    assert all(isinstance(version[0], Join) == (name != "growing") for version in one)


def test_recutting_keeps_everyones_words():
    captions = reshape.as_captions(SPEECH, Random(0))
    for speech in (captions, reshape.as_turns(SPEECH), reshape.unpunctuated(SPEECH)):
        assert words_by_speaker(speech) == words_by_speaker(SPEECH)
    assert [caption.end for caption in captions] == sorted(caption.end for caption in captions)


def test_a_larger_group_gives_more_subgroups():
    pairs = list(reshape.subgroups(SPEECH, 2, Random(0)))
    assert [len({said.speaker for said in pair}) for pair in pairs] == [2, 2, 2]
    assert not list(reshape.subgroups(SPEECH, 5, Random(0)))


def test_a_crowd_says_the_same_things():
    messages = reshape.crowded(SPEECH, Random(0))
    people = {message.speaker for message in messages if isinstance(message, Join)}
    said = [message for message in messages if isinstance(message, Utterance)]
    assert 10 <= len(people) <= 30
    assert {line.speaker for line in said} <= people
    assert [line.text for line in said] == [line.text for line in SPEECH]


def test_tidying_drops_fillers_and_nothing_else():
    speech = lines(("Ana", "Um, the drum is uh here."), ("Bo", "Mm-hmm."), ("Cy", "Uh-huh."))
    assert [words_of(said.text) for said in reshape.tidied(speech)] == [
        ["the", "drum", "is", "here"]
    ]
