import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistant import InputError, Join, Leave, Rename
from assistant.roster import Roster
from tests.streams.sources.services import cue, recall_event, recall_speech, said, translated


def story(*frames, earlier=()):
    """Each message as its type, its speaker, and its text or new name."""
    return [
        (type(one).__name__, one.speaker, getattr(one, "text", getattr(one, "to", None)))
        for one in translated("recall", frames, earlier)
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


def test_the_nameless_are_numbered_until_they_are_named():
    assert story(says(7, None, 0), says(7, "Ana", 1), says(7, None, 2), says(None, None, 3)) == [
        ("Utterance", "Participant 7", "Yes."),
        ("Rename", "Participant 7", "Ana"),
        ("Utterance", "Ana", "Yes."),
        ("Utterance", "Ana", "Yes."),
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
        ("Leave", "Ana", None),
        ("Utterance", "Ana", "Yes."),
        ("Leave", "Ana", None),
    ]


def test_a_name_that_someone_present_has_or_had_is_not_shared():
    frames = [says(1, "Ana", 0), says(2, "Bo", 1), recall_event("update", 2, "Ana", 2)]
    assert speakers(*frames, says(2, "Ana", 3), says(3, "Bo", 4))[2:] == ["Ana (2)", "Bo (2)"]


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
    roster, there, messages = Roster(), set(), []
    for at, (kind, number, name) in enumerate(steps):
        if kind != "join" and number not in there:
            continue
        (there.discard if kind == "leave" else there.add)(number)
        frame = says(number, name, at) if kind == "say" else recall_event(kind, number, name, at)
        for message in (news := translated("recall", [frame], messages)):
            if isinstance(message, Rename):
                roster.rename(message.speaker, message.to)
            else:
                (roster.leave if isinstance(message, Leave) else roster.admit)(message.speaker)
        assert kind != "say" or not any(isinstance(one, Join) for one in news)
        messages += news
        roster.close_window()
        assert len(roster.present) == len(there)
