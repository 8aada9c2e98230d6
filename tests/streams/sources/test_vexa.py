import pytest

from assistant import InputError
from streams.sources import TRANSLATORS
from tests.streams.sources.services import EPOCH, cue, said, translated, vexa_frame, vexa_segment

HELLO, LATER = cue("Ana", "Hello.", 100), cue("Bo", "Later.", 105)


def heard(*frames):
    return said(translated("vexa", frames))


def mutable(*cues):
    segments = [vexa_segment(one, segment_id=None, completed=None) for one in cues]
    return {"type": "transcript.mutable", "payload": {"segments": segments}}


@pytest.mark.parametrize(
    "frame",
    [
        {"type": "transcript", "segment": vexa_segment(LATER)},
        {"type": "transcript", "segments": [vexa_segment(LATER)]},
        {"type": "transcription_segment", **vexa_segment(LATER)},
        vexa_frame({"speaker": "Bo", "text": "Later.", "start": EPOCH + 105}),
        vexa_frame({"speaker": "Bo", "text": "Later.", "start_time": "2026-09-21T14:15:05"}),
        mutable(LATER),
    ],
)
def test_every_envelope_and_clock_gives_the_same_once(frame):
    frames = vexa_frame(vexa_segment(HELLO)), frame
    expected = [("Ana", "Hello.", 0), ("Bo", "Later.", 5)]
    assert heard(*frames) == heard(*frames, vexa_frame(vexa_segment(LATER))) == expected


def test_an_unflagged_segment_counts_once_it_has_stopped_changing():
    frames = mutable(HELLO._replace(text="Hell")), mutable(HELLO), mutable(HELLO, LATER)
    assert heard(*frames, mutable(HELLO, LATER)) == [("Ana", "Hello.", 0), ("Bo", "Later.", 5)]


def test_the_first_final_stands():
    first = vexa_segment(HELLO)
    revised = first | {"text": "Hallo.", "speaker": "Bo"}
    retraction = {"type": "transcript_retract", "segment_ids": [first["segment_id"]]}
    moved = vexa_segment(cue("Bo", "hello", 100.4))
    frames = vexa_frame(first), vexa_frame(revised), retraction, vexa_frame(moved)
    assert heard(*frames) == [("Ana", "Hello.", 0)]


def test_another_bot_may_use_an_id_again():
    frames = [vexa_frame(vexa_segment(cue("Ana", "Yes.", at), segment_id="0")) for at in (0, 600)]
    assert [start for *_, start in heard(*frames, *frames)] == [0, 600]


@pytest.mark.parametrize("label", ["", "Speaker", "seg_12", None])
def test_placeholders_are_nobody_and_chat_is_not_speech(label):
    frame = vexa_frame(vexa_segment(HELLO, speaker=label), vexa_segment(LATER, source="chat"))
    assert heard(frame) == [(None, "Hello.", 0)]


def test_a_bad_segment_does_not_cost_those_beside_it():
    messages = []
    with pytest.raises(InputError, match="text"):
        messages.extend(TRANSLATORS["vexa"]().read(vexa_frame({}, vexa_segment(HELLO)), 0))
    assert said(messages) == [("Ana", "Hello.", 0)]
