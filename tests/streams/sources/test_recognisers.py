"""Deepgram and AssemblyAI."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import Leave
from streams.sources import TRANSLATORS
from tests.streams.sources.services import (
    assemblyai_turn,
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
    assert (type(later[0]), later[0].speaker) == (Leave, label)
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


def test_a_revised_speaker_changes_nothing_and_an_unknown_one_is_nobody():
    revision = {"type": "SpeakerRevision", "revisions": [{"turn_order": 0, "speaker_label": "B"}]}
    frames = [turn(0, "A", "Yes.", 0), revision, turn(0, "B", "Yes.", 0)]
    frames.append(turn(1, "UNKNOWN", "Hm.", 2))
    assert said(translated("assemblyai", frames)) == [("A", "Yes.", 0), (None, "Hm.", 2)]
