"""Deepgram and AssemblyAI."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import InputError, Leave
from streams.sources.translators import TRANSLATORS
from tests.streams.sources.services import (
    assemblyai_turn,
    corrected,
    cue,
    deepgram_results,
    said,
    translated,
    words_in,
)


def final(speaker, text, start, **more):
    return deepgram_results(words_in(cue(speaker, text, start)), **more)


def turn(order, speaker, text, start, **more):
    return assemblyai_turn(order, words_in(cue(speaker, text, start)), **more)


def begin(session):
    return {"type": "Begin", "id": session}


def texts(source, *frames):
    return [text for _, text, _ in said(translated(source, frames))]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=40), st.sets(st.integers(1, 39)))
def test_words_regroup_by_speaker_wherever_finals_are_cut(speakers, cuts):
    words = [(who, f"w{n}", n / 2, n / 2 + 0.4) for n, who in enumerate(speakers)]
    edges = [0, *sorted(cut for cut in cuts if cut < len(words)), len(words)]
    frames = [deepgram_results(words[a:b]) for a, b in pairwise(edges)]
    assert translated("deepgram", frames) == translated("deepgram", [deepgram_results(words)])
    changes = sum(a != b for a, b in pairwise(speakers))
    assert len(translated("deepgram", frames)) == changes + 1


@pytest.mark.parametrize(
    "pause",
    [deepgram_results([]), {"type": "UtteranceEnd", "channel": [0, 1]}, {"type": "Metadata"}],
)
def test_a_pause_ends_an_utterance(pause):
    assert texts("deepgram", final(0, "One", 0), pause, final(0, "two", 1)) == ["One", "two"]


def test_so_do_speech_final_and_a_gap():
    frames = final(0, "One", 0, speech_final=True), final(0, "two", 1), final(0, "three", 9)
    assert texts("deepgram", *frames) == ["One", "two", "three"]


def test_a_monologue_is_not_held_for_ever():
    messages = translated("deepgram", [final(0, "on", at) for at in range(90)])
    assert [start for *_, start in said(messages)] == [0, 30, 60]


def test_whisperlivekits_late_punctuation_joins_its_word():
    mark = deepgram_results([], channel={"alternatives": [{"transcript": "?", "words": []}]})
    assert texts("deepgram", final(0, "Really", 0), mark, mark) == ["Really?"]


def test_unspaced_scripts_gain_no_spaces():
    assert texts("deepgram", final(0, "予算は", 0), final(0, "承認。", 1)) == ["予算は承認。"]


def test_channels_are_speakers_and_no_label_is_nobody():
    frames = [final(None, "Hi.", 0, channel_index=[n, 2]) for n in (0, 1)] + [final(None, "Hm.", 2)]
    speakers = [speaker for speaker, *_ in said(translated("deepgram", frames))]
    assert speakers == ["channel 0", "channel 1", None]


@pytest.mark.parametrize(
    ("source", "first", "second", "label"),
    [
        ("deepgram", [final(0, "Yes.", 4)], [final(0, "Yes.", 4, request="q-2")], "0"),
        (
            "assemblyai",
            [begin("1"), turn(0, "A", "Yes.", 4)],
            [begin("2"), turn(0, "A", "Yes.", 4)],
            "A",
        ),
    ],
)
def test_a_second_session_is_no_repeat_and_its_voices_are_new(source, first, second, label):
    earlier = translated(source, first)
    later = translated(source, second, earlier, now=61)
    assert said(later) == [(f"{label} (2)", "Yes.", 65)]
    assert (type(later[0].message), later[0].message.speaker) == (Leave, label)
    assert translated(source, first + second, earlier + later) == []


@pytest.mark.parametrize(
    ("source", "frames"),
    [
        (
            "deepgram",
            [final(0, text, at, request=None) for text, at in [("a", 1), ("b", 90), ("c", 2)]],
        ),
        ("assemblyai", [turn(0, "A", "a", 1), turn(1, "A", "b", 90), turn(0, "A", "c", 2)]),
    ],
)
def test_a_restart_that_nothing_announces_loses_nothing(source, frames):
    assert [one[1:] for one in said(translated(source, frames))] == [("a", 1), ("b", 90), ("c", 91)]


def test_a_raw_turn_waits_for_its_formatted_twin_but_no_longer():
    translator = TRANSLATORS["assemblyai"]()
    assert list(translator.read(turn(0, "A", "Ship it.", 0, formatted=False), 10)) == []
    assert translator.due == 11
    assert said(translator.flush()) == [("A", "ship it", 0)]
    assert list(translator.read(turn(0, "A", "Ship it.", 0), 12)) == []
    assert translator.due is None


def revision(order, *cues):
    words = assemblyai_turn(order, words_in(*cues))["words"]
    entry = {"turn_order": order, "speaker_label": cues[0].speaker, "words": words}
    return {"type": "SpeakerRevision", "revisions": [entry]}


def test_a_revised_speaker_is_a_correction_on_any_later_connection():
    both = cue("A", "Shall we ship?", 0), cue("B", "Yes.", 1)
    frames = [assemblyai_turn(0, words_in(*both)), turn(1, "UNKNOWN", "Hm.", 2)]
    earlier = translated("assemblyai", frames)
    assert said(earlier)[2] == (None, "Hm.", 2)
    revisions = [revision(0, both[0], cue("C", "Yes.", 1)), revision(1, cue("A", "Hm.", 2))]
    later = translated("assemblyai", [*revisions, *frames, *revisions], earlier)
    assert len(later) == 2
    assert [speaker for speaker, *_ in corrected(earlier + later)] == ["A", "C", "A"]
    back = translated("assemblyai", [revision(0, *both)], earlier + later)
    assert [speaker for speaker, *_ in corrected(earlier + later + back)] == ["A", "B", "A"]


@pytest.mark.parametrize(
    ("source", "held", "failure"),
    [
        ("deepgram", final(0, "held", 0), {"type": "Error", "description": "Out of\x1b memory"}),
        ("assemblyai", turn(0, "A", "held", 0, formatted=False), {"error": "Out of\x1b memory"}),
    ],
)
def test_a_failure_is_raised_after_what_was_heard(source, held, failure):
    translator = TRANSLATORS[source]()
    messages = list(translator.read(held, 0))
    with pytest.raises(InputError, match=r"failed: Out of\\x1b memory"):
        messages.extend(translator.read(failure, 0))
    assert [text for _, text, _ in said(messages)] == ["held"]
