import random
import zlib
from collections import Counter

import numpy as np
import pytest

from assistant import (
    Chat,
    Correct,
    Describe,
    Dismiss,
    End,
    InputError,
    Join,
    Leave,
    Meeting,
    Mute,
    Rename,
    Retract,
    Role,
    Unmerge,
    Utterance,
    as_recorded,
)
from assistant.events import encode_event
from assistant.forecast import load_forecaster
from assistant.messages import decode_message, text_of
from assistant.state import private_state
from tests.mistakes import figures, with_mistakes
from tests.support import invented_utterances


def vector_of(message):
    """Any vector will do, as long as a text always gets the same."""
    if text := text_of(message):
        vector = np.random.default_rng(zlib.crc32(text.encode())).normal(size=384)
        return (vector / np.linalg.norm(vector)).astype(np.float32)
    return None


def send(meeting, *messages):
    return [event for message in messages for event in meeting.handle(message, vector_of(message))]


def held(*messages):
    send(meeting := Meeting(), *messages)
    return meeting


def acts(speaker, count):
    return [Utterance(speaker, "Go on.", split=False)] * count


def shares(meeting):
    return {person.name: person.share for person in meeting.state().people}


@pytest.mark.parametrize("seed", range(16))
def test_a_corrected_meeting_equals_one_that_was_sent_right_across_restarts(seed):
    sent, right = with_mistakes(seed, ends=seed % 2)
    rng, meeting, stored = random.Random(seed), Meeting(graphs=False), []
    for message in sent:
        stored.append((message, vector_of(message), [*map(encode_event, send(meeting, message))]))
        if rng.random() < 0.05:
            meeting.state()
        if rng.random() < 0.02:
            meeting = Meeting(graphs=False)
            for entry in stored:
                meeting.restore(*entry)

    expected = Meeting(graphs=False)
    send(expected, *right)
    assert figures(meeting.state()) == figures(expected.state())
    assert meeting.history().lines == expected.history().lines
    assert meeting.history().windows == expected.history().windows
    assert figures(held(*meeting.transcript()).state()) == figures(expected.state())

    events = send(Meeting(graphs=False), *sent)
    assert [event for *_, told in stored for event in told] == [*map(encode_event, events)]
    windows = [event.window for event in events if event.type == "window"]
    assert windows == list(range(len(windows)))
    lives = {}
    for alert in (event for event in events if event.type == "alert"):
        lives.setdefault(alert.id, []).append(alert.state)
    assert all(life in (["raised"], ["raised", "cleared"]) for life in lives.values())


@pytest.mark.parametrize("seed", range(4))
def test_the_state_agrees_with_counting_afterwards_at_every_point(seed):
    meeting = Meeting(graphs=False)
    events = send(meeting, *with_mistakes(seed)[1])
    said = [event for event in events if event.type == "utterance"]
    for until in (0, 1, 57, len(said)):
        state, made, words = meeting.state(until), Counter(), Counter()
        for line in said[:until]:
            made[line.speaker] += line.acts
            words[line.speaker] += line.words
        assert (state.utterances, state.acts) == (until, made.total())
        assert state.windows == made.total() // 20
        for person in state.people:
            assert (person.acts, person.words) == (made[person.name], words[person.name])
            assert person.share == pytest.approx(made[person.name] / (made.total() or 1))


def test_a_merge_counts_from_the_start_for_host_and_participant_and_can_be_undone():
    meeting = held(*acts("A", 10), *acts("Speaker 4", 40), *acts("B", 50))
    [a, *_] = meeting.state().people
    send(meeting, Rename("Speaker 4", "A"))
    own = private_state(meeting.state(), a.id)
    assert shares(meeting) == {"A": 0.5, "B": 0.5}
    assert ([p.share for p in own.people], own.equal_share) == ([0.5], 0.5)
    assert list(meeting.state().forecast.speakers) == ["A", "B"]
    assert {line.speaker for line in meeting.history().lines} == {"A", "B"}

    [*_, parted] = send(meeting, *acts("Speaker 4", 100), End(), Unmerge("Speaker 4"))
    assert (parted.type, parted.speaker, parted.parted_from) == ("unmerged", "Speaker 4", "A")
    assert shares(meeting) == {"A": 0.05, "Speaker 4": 0.7, "B": 0.25}


def test_a_standing_alert_follows_a_rename_under_its_id_and_stays_dismissed():
    talk = [*acts("B", 2), *acts("C", 2), *[Utterance("A", "And another thing to add here.")] * 200]
    meeting = held(*talk)
    [alert] = [alert for alert in meeting.state().alerts if alert.kind == "dominating"]
    events = send(meeting, Rename("A", "Ana"), *(Retract(f"#{n}") for n in range(5, 30)), talk[-1])
    [same] = [alert for alert in meeting.state().alerts if alert.kind == "dominating"]
    assert (same.id, same.names, same.message[:4]) == (alert.id, ["Ana"], "Ana ")
    assert "dominating" not in {event.kind for event in events if event.type == "alert"}

    [cleared] = send(meeting, Dismiss(alert.id))
    assert (cleared.id, cleared.state) == (alert.id, "cleared")
    send(meeting, Rename("B", "Bo"), talk[-1])
    assert "dominating" not in {alert.kind for alert in meeting.state().alerts}


def test_an_alert_stays_dismissed_in_a_transcript_that_raises_it_under_another_id():
    talk = [*acts("B", 2), *acts("C", 2), *[Utterance("A", "And another thing to add here.")] * 200]
    meeting = held(*talk)
    [alert] = [alert for alert in meeting.state().alerts if alert.kind == "dominating"]
    send(meeting, Dismiss(alert.id), *(Correct(f"#{n}", speaker="B") for n in range(5, 30)))
    again = held(*meeting.transcript())
    [episode] = [each for each in again.history().alerts if each.alert.kind == "dominating"]
    assert episode.alert.id != alert.id
    assert "dominating" not in {alert.kind for alert in again.state().alerts}


def test_shares_include_the_last_partial_window():
    assert shares(held(*acts("A", 30), *acts("B", 9), End()))["B"] == 9 / 39
    assert shares(held(*acts("A", 3), *acts("B", 1), End()))["B"] == 0.25
    assert shares(held(*acts("A", 192), *acts("Late", 8)))["Late"] == 0.04


def test_speech_stays_with_its_label_when_someone_else_is_given_that_name():
    meeting = held(*acts("A", 1), *acts("B", 1), Rename("A", "Ana"), Rename("B", "A"))
    assert [event.speaker for event in send(meeting, *acts("A", 1), *acts("B", 1))] == ["Ana", "A"]
    assert send(meeting, Rename("A", "Anna", by_label=True))[0].speaker == "Ana"
    assert send(meeting, Rename("A", "Bo"))[0].speaker == "A"


def test_each_correction_has_an_event_also_after_the_end():
    meeting = held(Utterance("A", "Hello."), Utterance("B", "Bye."), End())
    fixed, gone, role = send(meeting, Correct("#1", "C", "Hi."), Retract("#2"), Role("C", "chair"))
    assert (fixed.utterance, fixed.speaker, fixed.text, fixed.was) == ("#1", "C", "Hi.", "A")
    assert (gone.type, gone.speaker, role.role) == ("retracted", "B", "chair")
    assert [(p.name, p.role) for p in meeting.state().people] == [("C", "chair")]
    with pytest.raises(InputError, match="has ended"):
        send(meeting, Utterance("A", "More."))


def test_many_corrections_in_a_row_cost_one_replay():
    class Counting:
        tracked = 0

        def track(self, *arguments):
            self.tracked += 1
            return load_forecaster().track(*arguments)

    meeting = Meeting(forecaster=(forecaster := Counting()))
    send(meeting, *invented_utterances(60), *(Correct(f"#{n}", "Di") for n in range(1, 50)))
    meeting.state()
    send(meeting, *acts("Di", 1))
    assert forecaster.tracked == 2


@pytest.mark.parametrize(("text", "later"), [("One.", [2]), ("One. Two. Three.", [2, 3, 4, 5, 6])])
def test_a_meeting_stored_with_other_acts_emits_each_window_once(text, later):
    stored, restored = Meeting(), Meeting()
    for _ in range(20):
        events = send(stored, Utterance("A", "One. Two."))
        restored.restore(
            Utterance("A", text), vector_of(Utterance("A", text)), [*map(encode_event, events)]
        )
    events = send(restored, *[Utterance("A", text)] * 27, *acts("A", 13))
    assert [event.window for event in events if event.type == "window"] == later
    assert events[0].seq == stored.seq + 1


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (Correct("#9", "A"), "unknown_utterance"),
        (Retract("#9"), "unknown_utterance"),
        (Role("Nobody", "chair"), "unknown_speaker"),
        (Unmerge("A"), "not_merged"),
        (Mute("weather"), "invalid_message"),
        (Utterance("B", "Mine.", id="#1"), "id_conflict"),
        (Utterance("B", "No. " * 19_000), "text_too_long"),
        (Correct("#1", text="Why? " * 19_000), "text_too_long"),
    ],
)
def test_what_cannot_be_taken_is_refused_and_changes_nothing(bad, code):
    meeting = held(*acts("A", 2))
    before = figures(meeting.state())
    with pytest.raises(InputError) as refusal:
        send(meeting, bad)
    assert (refusal.value.code, figures(meeting.state())) == (code, before)


def test_what_is_no_message_does_not_end_the_meeting():
    meeting = Meeting()
    with pytest.raises(TypeError, match="message"):
        meeting.handle({"speaker": "A", "text": "Hello."})
    assert not meeting.ended


def test_an_automatic_id_avoids_an_explicit_one():
    said = [Utterance("A", "One.", id="#2"), Utterance("A", "Two."), Utterance("A", "Three.")]
    for messages in (said, as_recorded(said)):
        assert [line.id for line in held(*messages).history().lines] == ["#2", "#2.2", "#3"]


def test_listeners_keep_no_speaker_out():
    meeting = held(*(Join(f"Listener {n}") for n in range(2000)))
    send(meeting, *(m for n in range(6000) for m in (Join(f"Guest {n}"), Leave(f"Guest {n}"))))
    send(meeting, *acts("Ana", 25), *acts("Bo", 25))
    assert meeting.state().group_size == 2002
    send(meeting, *(Utterance(f"Listener {n}", "!") for n in range(498)))
    with pytest.raises(InputError, match="500 speakers"):
        send(meeting, Utterance("Cy", "Hello."))


@pytest.mark.parametrize(
    "spelling", ["Ana  Roe", "Ana\xa0Roe", "Ana\u200b Roe", "\u200eAna Roe", "Ana\tRoe\u200d\ufeff"]
)
def test_names_that_look_the_same_are_one_person(spelling):
    assert list(shares(held(*acts("Ana Roe", 1), *acts(spelling, 1)))) == ["Ana Roe"]


def test_an_invisible_name_is_refused_but_a_stored_one_still_opens():
    with pytest.raises(InputError, match="invisible"):
        Join("\u200b")
    assert decode_message('{"type":"join","speaker":"\u200b"}'.encode()).speaker == "\\u200b"
    assert Join("علی\u200cرضا").speaker == "علی\u200cرضا"


def test_chat_shows_attendance_and_is_no_speech():
    meeting = held(Describe(title="Sync"), Chat("Di", "Hello"), *acts("A", 20), Chat("A", "Link"))
    state = meeting.state()
    assert [(p.name, p.chats, p.acts) for p in state.people] == [("Di", 1, 0), ("A", 1, 20)]
    assert (state.title, state.group_size, list(state.forecast.speakers)) == ("Sync", 1, ["A"])


def test_an_export_announces_nobody_who_came_late():
    meeting = Meeting()
    events = send(meeting, *invented_utterances(50, ["A", "B"]), *invented_utterances(50), End())
    assert send(Meeting(), *as_recorded(meeting.transcript())) == events


@pytest.mark.parametrize(
    ("as_sent", "end"),
    [
        (lambda who, start, end: (start * 1000, end * 1000), 299.5),
        (lambda who, start, end: (start + 1.8e9, end + 1.8e9), 299.5),
        (lambda who, *times: [time + 1.8e9 * (who == "Bo") for time in times], 299.5),
        (lambda who, *times: [time * (1000 if who == "Bo" else 1) for time in times], 299.5),
        (lambda who, start, end: (start * 1000, None), 0),
    ],
)
def test_times_that_are_no_seconds_of_this_meeting_reach_no_figure(as_sent, end):
    said = [
        Utterance(u.speaker, u.text, *as_sent(u.speaker, u.start, u.end))
        for u in invented_utterances(100)
    ]
    meeting = Meeting()
    events = send(meeting, Join("Quiet"), *said)
    assert meeting.state().time == pytest.approx(end, abs=3)
    alerts = [event for event in events if event.type == "alert"]
    assert all(
        value < 400 for a in alerts for value in a.evidence.values() if isinstance(value, float)
    )


def test_a_real_break_is_believed():
    times = [0, 5, 10, 2000, 2004, 2010]
    assert held(*(Utterance("A", "Yes.", time) for time in times)).state().time == 2010
