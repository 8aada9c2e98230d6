"""What holds for every translator."""

import copy
import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import to_builtins

from assistant import InputError, Join, Rename
from assistant.messages import to_message
from streams.sources.translators import TRANSLATORS
from tests.streams.one_meeting import CUES
from tests.streams.sources.services import frames_of, said, translated

pytestmark = pytest.mark.parametrize("source", TRANSLATORS)

ODD = st.sampled_from([1e308, -1, 1e10, 1e9, 10**400, "", " ", "\ud800", "x" * 300, "0001-01-01"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | ODD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=3,
)


def test_only_finals_count_and_times_start_with_the_meeting(source):
    messages = translated(source, frames_of(source, CUES))
    assert [one[1:] for one in said(messages)] == [(cue.text, cue.start) for cue in CUES]


@given(st.randoms())
def test_repeats_count_once(source, random):
    frames = frames_of(source, CUES[:10])
    repeating = []
    for count, frame in enumerate(frames, 1):
        repeating += [frame, *random.sample(frames[:count], random.randint(0, 1))]
    if source == "assemblyai":  # whose raw turn waits only until another turn closes
        repeating = [frame for frame in repeating if frame.get("turn_is_formatted", True)]
    assert translated(source, repeating) == translated(source, frames)


@given(st.data())
def test_a_crash_anywhere_and_a_resend_lose_and_double_nothing(source, data):
    frames = frames_of(source, CUES[:10])
    whole = translated(source, frames)
    stored = whole[: data.draw(st.integers(0, len(whole)))]
    after = translated(source, frames, stored, now=500)
    assert _words(stored + after) == _words(whole)


@given(st.data())
def test_a_reconnection_anywhere_keeps_the_speakers_and_the_clock(source, data):
    frames = frames_of(source, CUES[:10])
    cut = data.draw(st.integers(0, len(frames)))
    before = translated(source, frames[:cut])
    after = translated(source, frames[cut:], before, now=500)
    whole = translated(source, frames)
    assert _words(before + after) == _words(whole)
    assert {start for *_, start in said(whole)} <= {start for *_, start in said(before + after)}


@given(st.data())
def test_a_damaged_frame_gives_valid_messages_or_a_clear_error(source, data):
    frames = frames_of(source, CUES[:4])
    translator = TRANSLATORS[source]()
    messages = []
    for frame in frames:
        holder = [copy.deepcopy(frame)]
        parent, key = data.draw(st.sampled_from(list(_places(holder))))
        parent[key] = data.draw(JSON)
        translator.call_of(holder[0])
        with suppress(InputError):
            messages.extend(translator.read(holder[0], 0))
    with suppress(InputError):
        messages.extend(translator.flush())
    messages = [message for message, _ in messages]
    assert [to_message(json.loads(json.dumps(to_builtins(one)))) for one in messages] == messages
    assert len({one.id for one in messages}) == len(messages)

    later = [one for frame in frames_of(source, CUES[-3:]) for one in translator.read(frame, 0)]
    assert said([*later, *translator.flush()])[-1][1] == CUES[-1].text


def test_unknown_types_are_ignored_and_our_own_pass(source):
    frames = [{"type": "Novel", "event": "novel"}, {}, {"type": ["x"], "event": {}}]
    ours = [Join("0"), Rename("0", "Ana")]
    assert translated(source, frames + to_builtins(ours)) == [(one, None) for one in ours]


def _words(messages):
    return [
        (speaker, word.lower().strip(".,?!"))
        for speaker, text, _ in said(messages)
        for word in text.split()
    ]


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])
