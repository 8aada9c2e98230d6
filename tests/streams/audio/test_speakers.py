"""Naming voices, with made-up voiceprints whose true speakers are known."""

import numpy as np
import pytest

from assistant.messages import Utterance
from tests.support import need_module

need_module("faster_whisper")

from streams.audio.pipeline.speakers import Speakers  # noqa: E402
from streams.audio.transcriber import corrected  # noqa: E402


class Talk:
    def __init__(self, seed=0, alike=0.0, **options):
        self.rng = np.random.default_rng(seed)
        self.voices = [unit(v) for v in self.rng.normal(size=(9, 192))]
        self.voices[1] = unit(alike * self.voices[0] + (1 - alike**2) ** 0.5 * self.voices[1])
        self.speakers = Speakers(voices=True, **options)
        self.messages, self.now = [], 0.0

    def say(self, *people, seconds=4.0):
        for person in people:
            noise = unit(self.rng.normal(size=192)) * (1.3 / seconds) ** 0.5
            said = Utterance(None, str(person), self.now, self.now + seconds, id=f"u{self.now}")
            self.now += seconds + 1
            self.speakers.name([said], [unit(self.voices[person] + noise).astype(np.float32)])
            self.messages += [said, *self.speakers.corrections(self.now, False, False)]
        return said

    def host_corrects(self, said, label):
        said.speaker = label
        self.speakers.pin(said.id, label)

    def labels(self):
        """Each person's labels, after the last correction."""
        self.messages += self.speakers.corrections(self.now, False, True)
        found = {}
        for said in corrected(self.messages):
            found.setdefault(int(said.text), set()).add(said.speaker)
        return found


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("people", [1, 2, 4, 8])
def test_each_voice_gets_one_label(people):
    talk = Talk(people)
    talk.say(*range(people), *talk.rng.integers(people, size=40))
    assert talk.labels() == {person: {f"Voice {person + 1}"} for person in range(people)}


def test_a_strangers_first_word_is_unknown_until_they_say_more():
    talk = Talk()
    talk.say(0, 1, 0, 1)
    assert talk.say(2, seconds=1.0).speaker is None
    talk.say(2)
    assert talk.labels()[2] == {"Voice 3"}


def test_a_head_count_parts_voices_that_are_alike():
    talk = Talk(alike=0.76)
    talk.say(*[0, 1] * 10)
    assert talk.labels() == {0: {"Voice 1"}, 1: {"Voice 1"}}
    talk.speakers.count_people(2)
    labels = talk.labels()
    assert sorted(map(tuple, labels.values())) == [("Voice 1",), ("Voice 2",)]


def test_a_head_count_limits_the_voices():
    talk = Talk()
    talk.speakers.count_people(2)
    talk.say(0, 1, 0, 1, 2, 0, 1)
    assert set.union(*talk.labels().values()) - {None} == {"Voice 1", "Voice 2"}


def test_a_tap_names_the_voice_before_and_after():
    talk = Talk()
    talk.say(0, 1, 0)
    talk.speakers.tap("Bo", talk.now + 1)
    assert talk.say(1).speaker == "Bo"
    talk.say(0)
    assert talk.speakers.tapped is None
    assert talk.say(1).speaker == "Bo"
    assert talk.labels() == {0: {"Voice 1"}, 1: {"Bo"}}


def test_a_tap_just_after_a_remark_is_for_that_remark():
    talk = Talk()
    talk.say(0, 1)
    talk.speakers.tap("Bo", talk.now + 0.5)
    talk.now += 10
    talk.say(0)
    assert talk.labels() == {0: {"Voice 1"}, 1: {"Bo"}}


def test_taps_part_two_whom_the_model_takes_for_one():
    talk = Talk(alike=0.76)
    for name, person in [("Ana", 0), ("Bo", 1)] * 2:
        talk.speakers.tap(name, talk.now + 1)
        talk.say(person, seconds=8)
    talk.say(*[0, 1] * 5, seconds=8)
    assert talk.labels() == {0: {"Ana"}, 1: {"Bo"}}


def test_the_host_is_never_overruled_and_one_correction_renames_no_voice():
    talk = Talk()
    talk.say(0, 1, 0, 1)
    disputed = talk.say(0)
    talk.host_corrects(disputed, "Voice 2")
    talk.say(0, 1, 0, 1)
    assert talk.labels() == {0: {"Voice 1", "Voice 2"}, 1: {"Voice 2"}}
    moved = [u.id for u in corrected(talk.messages) if (u.text, u.speaker) == ("0", "Voice 2")]
    assert moved == [disputed.id]


def test_voices_that_the_host_merged_need_no_corrections():
    talk = Talk()
    talk.say(0, 1, 0, 1)
    talk.speakers.named("Voice 2", {"Voice 2": "Voice 1"})
    talk.say(1, 0)
    talk.labels()
    assert [message.speaker for message in talk.messages[4:]] == ["Voice 1", "Voice 1"]


def test_labels_from_before_are_not_given_out_again():
    assert Talk(taken=["Voice 1", "Voice 2"]).say(0).speaker == "Voice 3"
