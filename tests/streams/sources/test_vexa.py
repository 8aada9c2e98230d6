from datetime import UTC, datetime

import pytest

from assistant import InputError
from streams.sources.translators import TRANSLATORS
from tests.streams.sources.services import (
    EPOCH,
    corrected,
    cue,
    said,
    translated,
    vexa_frame,
    vexa_segment,
)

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


def stored(segment):
    """A segment of the stored transcript, as `follow` passes it on."""
    return {"type": "transcript", "segment": segment}


def test_a_revised_final_is_corrected_and_a_retracted_one_no_longer_counts():
    first = vexa_segment(HELLO)
    frames = [vexa_frame(first), vexa_frame(first | {"text": "Hallo.", "speaker": "Bo"})]
    assert corrected(translated("vexa", frames)) == [("Bo", "Hallo.", 0)]
    frames += [{"type": "transcript_retract", "segment_ids": [first["segment_id"]]}] * 2
    frames += [vexa_frame(vexa_segment(cue("Bo", "hello", 100.4))), stored(first)]
    assert corrected(translated("vexa", frames)) == [("Bo", "hello", 0.4)]


def test_an_abandoned_draft_in_the_stored_transcript_does_not_count():
    """Vexa lists it as completed, with no length, just before the finals of the same words."""
    draft = cue("Ana", "The glass is late. So are the-", 100)._replace(end=100)
    finals = [cue("Ana", "The glass is late.", 100.02), cue("Ana", "So are the frames.", 102)]
    live = [vexa_frame(pending=[vexa_segment(draft, completed=False)])]
    live += [vexa_frame(vexa_segment(one)) for one in finals]
    listed = [stored(vexa_segment(one)) for one in (draft, *finals)]
    assert [text for _, text, _ in heard(*live, *listed)] == [one.text for one in finals]
    assert heard(*listed) == heard(*live)


def test_segments_dated_in_2083_are_the_same_segments():
    """Releases 0.12.0 to 0.12.2 add the call's start to the Unix time of a stored segment."""
    listed = [vexa_segment(one) for one in (HELLO, LATER)]
    for segment in listed:
        for edge in ("start", "end"):
            wrong = datetime.fromtimestamp(EPOCH + segment[edge], UTC).replace(tzinfo=None)
            segment[f"absolute_{edge}_time"] = wrong.isoformat()
    assert listed[0]["absolute_start_time"].startswith("2083")
    frames = vexa_frame(vexa_segment(HELLO)), *map(stored, listed), vexa_frame(vexa_segment(LATER))
    assert heard(*frames) == [("Ana", "Hello.", 0), ("Bo", "Later.", 5)]


def test_a_teams_voice_counts_before_it_has_a_name_and_is_one_person_after():
    turns = [("", 201), ("", 414), ("Ana", 201), ("", 201)]
    live = [
        vexa_segment(cue(name, "Yes.", at), speaker_key=f"csrc:{voice}")
        for at, (name, voice) in enumerate(turns)
    ]
    # The name is painted over an earlier segment, and the stored transcript has no key.
    again = [live[0] | {"speaker": "Ana"}, *(one | {"speaker_key": None} for one in live)]
    again.append(vexa_segment(cue("Ana", "More.", 9)))
    for cut in range(len(live) + 1):
        earlier = translated("vexa", map(vexa_frame, live[:cut]))
        later = translated("vexa", map(vexa_frame, live[cut:] + again), earlier)
        speakers = [speaker for speaker, *_ in corrected(earlier + later)]
        assert speakers == ["Ana", "Participant 414", "Ana", "Ana", "Ana"]


def test_a_key_that_changes_with_every_turn_is_nobody():
    assert heard(vexa_frame(vexa_segment(HELLO, speaker="Speaker", speaker_key="ch-0:7"))) == [
        (None, "Hello.", 0)
    ]


def test_another_bot_may_use_an_id_again():
    frames = [vexa_frame(vexa_segment(cue("Ana", "Yes.", at), segment_id="0")) for at in (0, 600)]
    assert [start for *_, start in heard(*frames, *frames)] == [0, 600]


@pytest.mark.parametrize("label", ["", "Speaker", "seg_12", None])
def test_placeholders_are_nobody_and_chat_is_not_speech(label):
    frame = vexa_frame(vexa_segment(HELLO, speaker=label), vexa_segment(LATER, source="chat"))
    assert heard(frame) == [(None, "Hello.", 0)]


def test_typed_chat_counts_once_on_the_clock_of_the_speech():
    typed = vexa_segment(cue("Cy", "My microphone is broken.", 107), source="chat")
    frames = [vexa_frame(vexa_segment(HELLO), typed, typed | {"speaker": ""})]
    first = translated("vexa", frames)
    assert [(type(one).__name__, one.speaker, one.start) for one, _ in first] == [
        ("Utterance", "Ana", 0),
        ("Chat", "Cy", 7),
    ]
    assert translated("vexa", frames, first) == []


def test_a_bad_segment_does_not_cost_those_beside_it():
    messages = []
    with pytest.raises(InputError, match="text"):
        messages.extend(TRANSLATORS["vexa"]().read(vexa_frame({}, vexa_segment(HELLO)), 0))
    assert said(messages) == [("Ana", "Hello.", 0)]
