from random import Random

import pytest
from rapidfuzz.distance import Levenshtein

from assistant import Join, Utterance
from assistant.evaluation import reshape
from assistant.evaluation.corpora import CorpusMeeting
from assistant.evaluation.forms import FORMS
from assistant.evaluation.mishearing import Errors, misheard
from assistant.speech.words import words_of
from tests.assistant.forecast.talk import TRIO, bursts, lines

SPEECH = bursts(150, [*TRIO, "Di", "Ed"])


def words_by_speaker(speech):
    return sorted((said.speaker, word) for said in speech for word in words_of(said.text))


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_the_same_every_time(name):
    one, other = (FORMS[name].change(SPEECH, Random("seed")) for _ in range(2))
    assert one == other


def test_speech_without_times_gains_none():
    untimed = reshape.untimed(SPEECH)
    for change in (reshape.as_captions, reshape.shuffled):
        assert {(said.start, said.end) for said in change(untimed, Random(0))} == {(None, None)}


def test_errors_are_imitated_at_the_given_rates():
    speech = bursts(3000)
    meeting = CorpusMeeting("a", "AMI", "a", 0, speech)
    assert misheard(meeting, Errors()) == speech
    pairs = list(zip(speech, misheard(meeting, Errors(0.2, 0.1, 0.05)), strict=True))
    unknown = sum(heard.speaker is None for _, heard in pairs)
    wrong = sum(heard.speaker != said.speaker for said, heard in pairs) - unknown
    edits = sum(
        Levenshtein.distance(said.text.split(), heard.text.split()) for said, heard in pairs
    )
    words = sum(len(said.text.split()) for said in speech)
    assert (edits / words, wrong / 3000, unknown / 3000) == pytest.approx(
        (0.2, 0.1, 0.05), abs=0.02
    )


def test_recutting_keeps_everyones_words():
    captions = reshape.as_captions(SPEECH, Random(0))
    for speech in (
        captions,
        reshape.shuffled(SPEECH, Random(0)),
        reshape.as_turns(SPEECH),
        reshape.unpunctuated(SPEECH),
    ):
        assert words_by_speaker(speech) == words_by_speaker(SPEECH)
    assert [caption.end for caption in captions] == sorted(caption.end for caption in captions)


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
