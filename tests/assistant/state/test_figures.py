from itertools import pairwise
from math import sqrt

import numpy as np
import pytest

from assistant import Chat, End, Join, Leave, Meeting, Role, Utterance, as_recorded
from assistant.state import private_state
from assistant.state.findings import findings
from assistant.state.turns import longest_turns
from tests.support import invented_utterances


def held(*messages):
    meeting = Meeting(graphs=False)
    list(meeting.run(messages))
    return meeting


def talk(*parts):
    """Each part is a speaker, their words and their seconds."""
    time = 0
    for speaker, words, seconds in parts:
        yield Utterance(speaker, "word " * words, time, time := time + seconds, split=False)


def test_totals_and_accuracy_equal_a_batch_calculation():
    meeting = Meeting(graphs=False)
    events = list(meeting.run(said := invented_utterances(130)))
    state = meeting.state()
    for person in state.people:
        own = [utterance for utterance in said if utterance.speaker == person.name]
        assert (person.acts, person.seconds) == (len(own), 2.5 * len(own))
        assert person.words == sum(len(utterance.text.split()) for utterance in own)
        assert person.recent_acts == sum(u.speaker == person.name for u in said[-20:])
        assert person.silent_seconds == said[-1].end - own[-1].end
    changes = [(a.speaker, b.speaker) for a, b in pairwise(said) if a.speaker != b.speaker]
    assert sorted(state.turns) == sorted((*pair, changes.count(pair)) for pair in set(changes))

    windows = [event.counts for event in events if event.type == "window"]
    forecasts = [event.speakers for event in events if event.type == "forecast"]
    cases = [
        (ahead[0], sum(earlier[name] for earlier in windows[:next_]) / next_, windows[next_][name])
        for next_, forecast in enumerate(forecasts[:-1], 1)
        for name, ahead in forecast.items()
    ]
    accuracy = state.accuracy
    assert accuracy.forecasts == 15
    assert accuracy.within_range == sum(o.low <= real <= o.high for o, _, real in cases)
    assert accuracy.error == pytest.approx(sqrt(sum((o.acts - r) ** 2 for o, _, r in cases) / 15))
    plain = sqrt(sum((so_far - real) ** 2 for _, so_far, real in cases) / 15)
    assert accuracy.error_of_share_so_far == pytest.approx(plain)


def test_the_state_can_be_read_before_a_long_utterances_windows_have_closed():
    meeting = Meeting(graphs=False)
    meeting.hear(Utterance("Ana", "It is fine. " * 80), np.ones(1, np.float32))
    assert (meeting.state().acts, meeting.state().windows) == (80, 0)


def test_an_aside_does_not_end_a_turn_but_a_reply_does():
    meeting = held(*talk(("Ana", 4, 2), ("Bo", 2, 1), ("Ana", 2, 1), ("Bo", 3, 2), ("Ana", 4, 1)))
    turns = [(t.speaker, t.words, t.seconds) for t in longest_turns(meeting.history().lines)]
    assert turns == [("Ana", 6, 4), ("Ana", 4, 1), ("Bo", 3, 2)]


def test_overlapping_captions_and_unix_times_give_true_lengths():
    noon = 1_900_000_000
    state = held(
        Utterance("Ana", "We could", noon, noon + 4), Utterance("Ana", "wait.", noon + 3, noon + 6)
    ).state()
    assert (state.people[0].seconds, state.time) == (6, 6)


def test_shares_of_time_are_withheld_where_most_speech_has_none():
    state = held(Utterance("Ana", "Timed.", 0, 4), Utterance("Bo", "This has no end.", 4)).state()
    assert [person.time_share for person in state.people] == [None, None]


def test_a_silence_runs_to_the_next_remark_or_the_end_and_not_through_an_absence():
    first, long, again, last = talk(("Bo", 3, 5), ("Ana", 900, 600), ("Bo", 3, 5), ("Ana", 99, 90))
    assert held(first, long, again, last).state().people[0].silences == [(5, 605), (610, 700)]
    assert held(first, Leave("Bo"), long, again, last).state().people[0].silences == [(610, 700)]


@pytest.mark.parametrize(
    ("parts", "headline"),
    [
        ([("A", 30, 10), ("B", 30, 10), ("C", 30, 10)], "The floor was shared among all 3 people"),
        ([("A", 94, 30), ("B", 3, 1), ("C", 3, 1)], "A did nearly all of the talking"),
        ([("A", 70, 30), ("B", 30, 10)], "A did most of the talking"),
        ([("A", 70, 10), ("B", 30, 30)], "A and B shared the floor"),
        (
            [("A", 45, 9), ("B", 45, 9), ("C", 10, 2)],
            "A and B did most of the talking, in a group of 3",
        ),
        (
            [*((name, 100, 40) for name in "ABCDEFGH"), ("I", 1, 1)],
            "1 of the 9 people said little or nothing",
        ),
        (
            [*((name, 100, 40) for name in "ABC"), *((name, 10, 4) for name in "DEFG")],
            "3 of the 7 people did at least three quarters of the talking",
        ),
        (
            [("A", 42, 42), *((name, 15, 15) for name in "BCDE")],
            "The floor was shared unevenly among 5 people",
        ),
        ([("A", 9, 3), (None, 90, 30)], "A is the only named speaker"),
    ],
)
def test_the_headline_is_true_by_words_and_by_time(parts, headline):
    assert held(*as_recorded(talk(*parts))).state().headline == headline


def test_those_in_the_chat_count_but_observers_and_notetakers_do_not():
    said = [*talk(*[("A", 10, 4), ("B", 10, 4), ("C", 10, 4)] * 8)]
    others = [Join("Otter.ai Notetaker"), Join("Di"), Role("Di", "observer")]
    assert "among all 3" in held(*others, *said, End()).state().headline
    meeting = held(*said, *(Chat(f"Guest {n}", "Hello") for n in range(5)), End())
    assert meeting.state().headline.startswith("3 of the 8 people")
    facts, advice = findings(meeting.state(), meeting.history())
    assert facts[0] == "5 people wrote in the chat and did not speak."
    assert "watch the chat" in advice


def found_in(*messages):
    meeting = held(*messages, End())
    return findings(meeting.state(), meeting.history())


def test_someone_who_may_have_left_is_not_said_to_have_sat_silent():
    others = [("Ana", 100, 60), ("Bo", 100, 60)] * 10
    facts, _ = found_in(*talk(("Cy", 900, 60), *others))
    assert "Cy was not heard in the last 20 minutes, from 1:00 on." in facts[1:]
    facts, _ = found_in(*talk(("Cy", 900, 60), *others, ("Cy", 3, 2)))
    assert facts[0] == "Cy did not speak for 20 minutes, from 1:00 to 21:00."


def test_the_advice_about_an_invited_speaker_is_about_time():
    questions = [("Bo", 4, 2), ("Ana", 100, 40), ("Cy", 4, 2), ("Ana", 100, 40)] * 9
    _, advice = found_in(Utterance("Bo", "Ana, go ahead.", 0, 0), *talk(*questions))
    assert advice == "Agree a time for each presentation, and keep part of it for questions."


def test_a_role_shows_that_someone_named_like_a_notetaker_is_a_person():
    said = talk(*[("A", 10, 4), ("B", 10, 4)] * 40)
    state = held(Join("Jan Bot", role="presenter"), Join("Otter.ai"), *said).state()
    assert [(p.in_group, p.quiet) for p in state.people[:2]] == [(True, True), (False, False)]


def test_a_participants_review_is_about_them_alone():
    meeting = held(*talk(("Bo", 10, 5), ("Ana", 90, 600)), End())
    assert private_state(meeting.state(), "p1").review == [
        "You made 1 remark in 1 turn, and said 10% of the words.",
        "An equal share among 2 is 50%.",
        "Your longest stretch without speaking was 10 minutes, from 0:05 to 10:05.",
    ]
    assert "Ana" not in repr(private_state(meeting.state(), "p1"))
