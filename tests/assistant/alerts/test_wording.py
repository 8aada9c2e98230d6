"""One alert, worded for each reader."""

import pytest

from assistant.alerts import TITLES, for_participant, worded
from assistant.alerts.kinds import KINDS
from assistant.events import AlertEvent
from tests.assistant.alerts.constructed import EVEN, PAIR, WITHOUT_DI, alerts_of, script


def alert(kind, names, state="raised", **evidence):
    return AlertEvent(
        id="x", window=3, kind=kind, speaker=None, names=names, state=state, message="",
        evidence=evidence,
    )  # fmt: skip


@pytest.mark.parametrize("state", ["raised", "cleared"])
@pytest.mark.parametrize("kind", KINDS)
def test_no_reader_learns_a_name_that_is_not_theirs_to_see(kind, state):
    shared = alert(kind, ["Ana {x}", "Zed"], state, over_acts=80, reasons="Follows Zed")
    assert TITLES[kind]
    assert worded(shared, "host").endswith((".", "?"))
    assert "?" not in worded(shared, "report")
    assert not any(name in (worded(shared, "public") or "") for name in ("Ana", "Zed"))
    assert "Zed" not in repr(for_participant(shared, "Ana {x}"))
    assert for_participant(shared, "Cy") is None


def test_an_alert_about_two_people_reaches_each():
    [shared] = alerts_of(script(EVEN, PAIR * 4))
    for name in ("Ana", "Bo"):
        own = for_participant(shared, name)
        assert (own.id, own.speaker, own.names) == (shared.id, name, [name])
        assert own.message.startswith("You and one other person have had most of the last 4 min")


def test_a_report_gives_the_whole_silence_and_not_what_it_was_when_raised():
    _, cleared = alerts_of(script(EVEN, WITHOUT_DI * 54, "D"))
    assert worded(cleared, "report") == "Di did not speak for 54 minutes."


def test_a_participant_is_not_told_that_the_host_dismissed_their_alert():
    own = for_participant(alert("dominating", ["Ana"], "cleared", ended="dismissed"), "Ana")
    assert (own.message, own.evidence) == ("This alert no longer applies.", {})


def test_an_alert_stored_by_the_first_release_is_worded_too():
    stored = alert("going_quiet", ["Di"], chance_of_staying_quiet=0.6)
    assert worded(stored, "report").endswith("said little for a few minutes.")
