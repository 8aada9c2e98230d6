import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import InputError, Join, Leave, Rename, Utterance
from assistant.transcript.transcript import Transcript
from tests.streams.sources.services import (
    corrected,
    cue,
    recall_event,
    recall_speech,
    said,
    translated,
)


def story(*frames, earlier=()):
    """Each message as its type, its speaker, and its text or new name."""
    return [
        (type(one).__name__, one.speaker, getattr(one, "text", getattr(one, "to", None)))
        for one, _ in translated("recall", frames, earlier)
    ]


def speakers(*frames, earlier=()):
    return [speaker for speaker, *_ in said(translated("recall", frames, earlier))]


def says(number, name, at, **more):
    return recall_speech(number, cue(name, "Yes.", at), **more)


def test_namesakes_stay_apart_after_a_reconnection():
    earlier = translated("recall", [says(1, "Alex", 0), says(2, "Alex", 1)])
    later = speakers(says(2, "Alex", 2), says(1, "Alex", 3), says(3, "Alex", 4), earlier=earlier)
    assert later == ["Alex (2)", "Alex", "Alex (3)"]


def test_someone_who_rejoins_under_a_new_id_is_the_same_person():
    assert story(
        recall_event("join", 1, "Ana", 0),
        recall_event("leave", 1, "Ana", 5),
        recall_event("join", 2, "Ana", 9),
        says(2, "Ana", 10),
    ) == [("Join", "Ana", None), ("Leave", "Ana", None), ("Join", "Ana", None),
          ("Utterance", "Ana", "Yes.")]  # fmt: skip


def test_chat_to_everyone_counts_once_and_a_direct_message_not_at_all():
    frames = [says(1, "Alex", 0)] + [
        recall_event("chat_message", 2, "Alex", at, data={"text": text, "to": to})
        for at, text, to in [(3, "Agreed.", "everyone"), (4, "In private.", "only_bot")]
    ]
    assert story(*frames) == [("Utterance", "Alex", "Yes."), ("Chat", "Alex (2)", "Agreed.")]
    again = story(*frames, says(2, "Alex", 9), earlier=translated("recall", frames))
    assert again == [("Utterance", "Alex (2)", "Yes.")]


def test_the_nameless_are_numbered_until_they_are_named():
    assert story(says(7, None, 0), says(7, "Ana", 1), says(7, None, 2), says(None, None, 3)) == [
        ("Utterance", "Participant 7", "Yes."),
        ("Rename", "Participant 7", "Ana"),
        ("Utterance", "Participant 7", "Yes."),
        ("Utterance", "Participant 7", "Yes."),
        ("Utterance", None, "Yes."),
    ]


def test_a_late_transcript_does_not_undo_a_rename_or_a_leaving():
    assert story(
        recall_event("join", 1, "iPad", 0),
        recall_event("update", 1, "Ana", 20),
        recall_event("leave", 1, "Ana", 30),
        says(1, "iPad", 10),
    )[1:] == [
        ("Rename", "iPad", "Ana"),
        ("Leave", "iPad", None),
        ("Utterance", "iPad", "Yes."),
        ("Leave", "iPad", None),
    ]


def test_a_name_that_someone_present_has_or_had_is_not_shared():
    frames = [says(1, "Ana", 0), says(2, "Bo", 1), recall_event("update", 2, "Ana", 2)]
    heard = corrected(translated("recall", [*frames, says(2, "Ana", 3), says(3, "Bo", 4)]))
    assert [speaker for speaker, *_ in heard] == ["Ana", "Ana (2)", "Ana (2)", "Bo (2)"]


def test_a_label_stays_with_its_person_when_the_host_gives_the_name_to_another():
    earlier = translated("recall", [says(1, "Ana", 0), says(2, "Bo", 1)])
    earlier += [(Rename("Ana", "Chair"), None), (Rename("Bo", "Ana"), None)]
    frames = [says(1, "Ana", 2), recall_event("update", 1, "Ana Lind", 3), says(2, "Bo", 4)]
    heard = corrected(earlier + translated("recall", frames, earlier))
    assert [speaker for speaker, *_ in heard] == ["Ana Lind", "Ana", "Ana Lind", "Ana"]


def test_a_call_that_release_0_1_stored_goes_on():
    """These ids are what that release made of the frames."""
    frames = [says(1, "Alex", 50), says(2, "Alex", 60), recall_event("update", 1, "Al", 65)]
    first, second = (
        f"recall:4212d6575dd47bd8:{n}" for n in ("6c37ad1c2fa81f7d", "a0c22f413f7e43c4")
    )
    earlier = [
        (Utterance("Alex", "Yes.", 50, 51, id=f"{first}:50000:f2b1b872ed6377ce"), None),
        (Utterance("Alex (2)", "Yes.", 60, 61, id=f"{second}:60000:f80ff6edca8b7441"), None),
        (Rename("Alex", "Al", id=f"{first}:65000:e1554e0f2c508c5a"), None),
    ]
    later = translated("recall", [*frames, says(2, "Alex", 70), says(1, "Al", 80)], earlier, 500)
    assert len(later) == 2
    assert [one[::2] for one in corrected(earlier + later)] == [
        ("Al", 50), ("Alex (2)", 60), ("Alex (2)", 70), ("Al", 80),
    ]  # fmt: skip


def test_a_second_recording_has_new_ids_and_a_new_clock():
    earlier = translated("recall", [says(1, "Ana", 50), says(2, "Bo", 60)])
    later = translated("recall", [says(1, "Bo", 2, recording="r-2")], earlier, now=101)
    assert said(later) == [("Bo", "Yes.", 161)]


def test_words_without_times_count_each_time():
    frame = recall_event("transcript.data", 1, "Ana", words=[{"text": "Yes."}])
    assert said(translated("recall", [frame, frame])) == [("Ana", "Yes.", None)] * 2


def test_a_long_name_is_cut_and_a_missing_field_is_named():
    assert speakers(says(1, "x" * 999, 0), says(1, "x" * 999, 1)) == ["x" * 190] * 2
    with pytest.raises(InputError, match="text"):
        story(recall_event("transcript.data", 1, "Ana", words=[{}]))


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["join", "leave", "update", "say"]),
            st.integers(1, 4),
            st.sampled_from(["Ana", "Bo", "Ana (2)", None]),
        ),
        max_size=30,
    )
)
def test_the_roster_has_one_name_for_each_participant_who_is_there(steps):
    transcript, there, present, messages = Transcript(), set(), set(), []
    for at, (kind, number, name) in enumerate(steps):
        if kind != "join" and number not in there:
            continue
        (there.discard if kind == "leave" else there.add)(number)
        frame = says(number, name, at) if kind == "say" else recall_event(kind, number, name, at)
        for message, _ in (news := translated("recall", [frame], messages)):
            assert kind != "say" or not isinstance(message, Join)
            transcript.take(message)
            person = transcript.roster.by_label(message.speaker).person
            present = {one.person for one in present}
            (present.discard if isinstance(message, Leave) else present.add)(person)
        messages += news
        assert len(present) == len(there)
