import random
from collections import Counter
from itertools import pairwise

import pytest

from assistant import End, InputError, Join, Leave, Meeting, Rename, Utterance, as_recorded
from assistant.events import encode_event
from tests.streams.servers import assert_same_events
from tests.support import invented_utterances, read_jsonl


def run(*messages):
    return list(Meeting().run(messages))


def only(kind, events):
    return [event for event in events if event.type == kind]


def acts(speaker, count):
    return [Utterance(speaker, "Go on.", split=False)] * count


def test_windows_agree_with_counting_afterwards(corpora):
    said = read_jsonl(corpora / "ami" / "ES2002a.jsonl")
    windows = only("window", run(*as_recorded(said)))
    assert len(windows) == len(said) // 20
    for window in windows:
        part = said[20 * window.window : 20 * window.window + 20]
        speakers = [utterance.speaker for utterance in part]
        assert window.counts == {name: speakers.count(name) for name in "ABCD"}
        assert {(a, b): n for a, b, n in window.turns} == Counter(
            (a, b) for a, b in pairwise(speakers) if a != b
        )
        assert (window.start, window.end) == (part[0].start, max(u.end for u in part))
        assert all(len(features) == 25 for features in window.features.values())


def test_one_speech_closes_several_windows_in_order():
    events = run(Utterance("Ana", "This is a point. " * 45))
    assert [event.type for event in events if event.type != "alert"] == [
        "utterance", "window", "forecast", "window", "forecast",
    ]  # fmt: skip
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert [window.utterances for window in only("window", events)] == [["#1"], ["#1"]]
    assert only("forecast", events)[0].speakers["Ana"][0].acts == pytest.approx(20)


def test_the_roster_holds_the_silent_and_the_leaving_until_the_window_closes():
    events = run(Join("Mute"), *acts("Bo", 5), Leave("Bo"), *acts("Ana", 30), *acts("Late", 5))
    assert [window.counts for window in only("window", events)] == [
        {"Mute": 0, "Bo": 5, "Ana": 15},
        {"Mute": 0, "Ana": 15, "Late": 5},
    ]
    assert [list(f.speakers) for f in only("forecast", events)] == [
        ["Mute", "Ana"],
        ["Mute", "Ana", "Late"],
    ]


def test_unknown_speakers_and_wordless_utterances_count_for_flow_alone():
    events = run(*acts("Ana", 19), Utterance(None, "A van is outside."), Utterance("Ana", "..."))
    assert not only("window", events)
    assert [(event.acts, event.forward_flow > 0.1) for event in events[-2:]] == [(0, True)] * 2


def test_a_merge_joins_counts_and_the_old_label_stays_an_alias():
    events = run(*acts("Phone", 5), *acts("Ana", 5), Rename("Phone", "Ana"), *acts("Phone", 10))
    assert only("renamed", events)[0].merged
    assert only("utterance", events)[-1].speaker == "Ana"
    assert [(w.counts, w.turns) for w in only("window", events)] == [({"Ana": 20}, [])]


def test_stray_spaces_and_decomposed_accents_make_no_second_person():
    assert only("window", run(*acts("Zoë", 10), *acts(" Zoe\u0308 ", 10)))[0].counts == {"Zoë": 20}


def test_a_recording_announces_people_under_their_first_label_only():
    recording = as_recorded([*acts("S1", 1), Rename("S1", "Ana"), *acts("Ana", 1), *acts("Bo", 1)])
    assert [message.speaker for message in recording if isinstance(message, Join)] == ["S1", "Bo"]


def eventful(seed):
    """Talk among people who come, go and change names."""
    rng, names = random.Random(seed), ["Ana", "Bo", "Cy", "Di", "Ed"][: 1 + seed % 5]
    messages = [Join(name) for name in names]
    for said in invented_utterances(150, names, seed):
        one, other = rng.choice(names), rng.choice([*names, "Guest"])
        text = rng.choice([said.text, said.text.lower().rstrip("."), f"{said.text} " * 3])
        messages.append(
            Utterance(rng.choice([said.speaker] * 9 + [None]), text, said.start, said.end)
        )
        if rng.random() < 0.04:
            messages.append(rng.choice([Join(other), Leave(one), Rename(one, other)]))
    return [*messages, End()]


@pytest.mark.parametrize("seed", range(5))
def test_batching_changes_nothing(seed):
    meeting, messages = Meeting(), eventful(seed)
    assert_same_events([e for m in messages for e in meeting.handle(m)], run(*messages))


@pytest.mark.parametrize("seed", range(10))
def test_a_restored_meeting_goes_on_exactly_as_the_original(encoder, seed):
    original, restored, cut = Meeting(), Meeting(), random.Random(seed).randrange(150)
    for position, message in enumerate(eventful(seed)):
        vector = encoder.encode([message.text])[0] if isinstance(message, Utterance) else None
        events = original.handle(message, vector)
        if position < cut:
            restored.restore(message, vector, [encode_event(event) for event in events])
        else:
            assert restored.handle(message, vector) == events


@pytest.mark.parametrize(
    "bad", [Leave("Nobody"), Rename("Nobody", "Ana"), Utterance("Bo", "Other words.", id="#1")]
)
def test_a_refused_message_changes_nothing(bad):
    meeting, messages = Meeting(), as_recorded(invented_utterances(45))
    events = list(meeting.run(messages[:15]))
    with pytest.raises(InputError):
        meeting.handle(bad)
    assert_same_events([*events, *meeting.run(messages[15:])], run(*messages))


def test_an_alert_about_someone_clears_when_they_leave():
    opening = [Utterance(name, "The soil is dry.") for name in ("Bo", "Cy")]
    events = run(
        *opening,
        *[Utterance("Ana", "And here is another thing.")] * 200,
        Leave("Ana"),
        *acts("Bo", 1),
    )
    about = [(alert.state, alert.kind) for alert in only("alert", events) if "Ana" in alert.names]
    assert about == [("raised", "dominating"), ("cleared", "dominating")]
