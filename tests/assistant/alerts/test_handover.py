"""Who may speak at length without being called dominating, and the time notice."""

import pytest

from assistant import Join, Role
from assistant.alerts import KindSettings
from tests.assistant.alerts.constructed import EVEN, MONOLOGUE, alerts_of, kinds_raised, script

PEOPLE = ["A", "B", "C", "D", "Katarzyna Nowak | Acme"]


def after(*said, speaker="Katarzyna Nowak | Acme", minutes=5):
    talk = script(EVEN, *said, [speaker] * 20 * minutes, people=PEOPLE)
    return kinds_raised(talk, kinds=["dominating", "long_turn"])


@pytest.mark.parametrize(
    "words",
    [
        "Katarzyna, do you want to present?",
        "Katarzina, how did the trial go?",
        "Next is Nowak, with the figures from the trial.",
        "Thanks, Ana. Katarzyna?",
        "Does anyone want to give an update on the trial?",
        "Okay, the floor is yours.",
        "Are you on the call?",
        "Adelante, tienes la palabra.",
    ],
)
def test_someone_who_was_given_the_floor_is_not_dominating(words):
    assert after(("B", words)) == []


@pytest.mark.parametrize(
    "words",
    [
        "The trial went badly.",
        "Thanks, Katarzyna.",
        "I think Katarzyna is wrong about the figures here.",
        "Ana, do you want to present?",
        "Let's go ahead and ship it.",
    ],
)
def test_these_give_nobody_else_the_floor(words):
    assert after(("B", words)) == ["dominating"]


def test_a_handover_holds_for_someone_who_was_not_known_yet():
    talk = script(EVEN, ("B", "Stefan, how did it go?"), ["stephan"] * 100)
    assert kinds_raised(talk, kinds=["dominating"]) == []


def test_a_handover_from_long_ago_does_not_count():
    assert after(("B", "Katarzyna, go ahead."), EVEN) == ["dominating"]


def test_sharing_a_screen_is_presenting():
    assert after((PEOPLE[-1], "Can you all see my screen?")) == []


def test_answering_questions_is_part_of_the_turn_but_a_later_speech_is_not():
    turn = ("B", "Ana, go ahead."), MONOLOGUE * 4
    assert after(*turn, "B" * 12, speaker="A", minutes=4) == []
    assert after(*turn, "BCD" * 30, speaker="A", minutes=4) == ["dominating"]


def test_one_handover_does_not_cover_a_whole_discussion():
    discussion = ("A" * 30 + "BC" * 6) * 7
    turn = ("B", "Ana, go ahead."), MONOLOGUE * 2
    assert after(*turn, discussion, speaker="A", minutes=4)[-1] == "dominating"


def test_after_ten_minutes_the_host_is_told_the_time():
    talk = script(EVEN, ("B", "Ana, go ahead."), MONOLOGUE * 12, "B" * 20)
    raised, cleared = alerts_of(talk)
    assert (raised.kind, raised.evidence["over_seconds"]) == ("long_turn", 600)
    assert raised.message == "Ana has had the floor for 10 minutes. Is the agenda still on time?"
    assert cleared.message == "Others are speaking now. Ana had the floor for 12 minutes."


def test_a_time_check_gives_way_when_its_speaker_is_called_dominating():
    turn = ("B", "Ana, go ahead."), MONOLOGUE * 31, "B" * 10, MONOLOGUE * 5
    *_, again, dominating, replaced = alerts_of(script(EVEN, *turn))
    assert (again.kind, dominating.kind) == ("long_turn", "dominating")
    assert (replaced.id, replaced.evidence["ended"]) == (again.id, "lapsed")


def test_the_time_is_settable_and_needs_no_timestamps():
    talk = script(EVEN, ("B", "Ana, go ahead."), MONOLOGUE * 6, timed=False)
    assert kinds_raised(talk) == []
    assert kinds_raised(talk, by_kind={"long_turn": KindSettings(minutes=5)}) == ["long_turn"]


@pytest.mark.parametrize(("role", "kinds"), [("chair", []), ("presenter", ["long_turn"])])
def test_roles(role, kinds):
    assert kinds_raised(script(Join("Ana", role=role), MONOLOGUE * 12)) == kinds


def test_a_role_given_while_the_alert_stands_clears_it():
    alerts = alerts_of(script(MONOLOGUE * 4, Role("Ana", "chair"), MONOLOGUE))
    assert [alert.state for alert in alerts] == ["raised", "cleared"]


def test_whoever_runs_the_agenda_is_the_chair_unless_someone_else_has_the_role():
    chairing = ("A", "Welcome to the weekly call."), ("A", "The first item is hiring.")
    assert kinds_raised(script(*chairing, MONOLOGUE * 5)) == []
    assert kinds_raised(script(Role("Bo", "chair"), *chairing, MONOLOGUE * 5)) == ["dominating"]


def test_whoever_thanks_each_speaker_is_the_chair():
    updates = [part for who in "BCDB" for part in (who * 20, ("A", "Great, thank you."))]
    assert kinds_raised(script(*updates, MONOLOGUE * 4), kinds=["dominating"]) == []
    assert kinds_raised(script(*updates, "C" * 80), kinds=["dominating"]) == []  # was called on
    assert kinds_raised(script(*updates, EVEN, "C" * 80), kinds=["dominating"]) == ["dominating"]
