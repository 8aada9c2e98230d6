"""The alerts' table, on meetings small enough to score by hand."""

import pytest

from assistant.evaluation.alerts import score_alerts
from assistant.events import AlertEvent
from tests.assistant.alerts.constructed import EVEN, VECTOR, WITHOUT_DI, new_meeting, script


def events_of(talk, *alerts, timed=True):
    """A window takes a minute. Each alert is (kind, window, speaker)."""
    meeting = new_meeting(kinds=[])
    events = [e for message in script(talk, timed=timed) for e in meeting.handle(message, VECTOR)]
    blank = {"id": "", "names": [], "message": "", "evidence": {}}
    return events + [
        AlertEvent(kind=kind, window=window, speaker=speaker, state=state, **blank)
        for kind, window, speaker in alerts
        for state in ("raised", "cleared")
    ]


def table(*meetings):
    return {row.kind: row for row in score_alerts(meetings)}


def test_rates_are_pooled_and_of_the_median_meeting():
    alert = ("dominating", 0, "Ana")
    rows = table(
        (events_of(EVEN * 6), []),
        (events_of(EVEN * 6, alert), []),
        (events_of(EVEN * 12, *[alert] * 6, ("circling", 1, None)), []),
    )
    assert rows["dominating"][1:] == pytest.approx((7, 17.5, 10, None, None, None))
    assert rows["all"][1:4] == pytest.approx((8, 20, 10))


def test_going_quiet_is_judged_on_the_next_three_windows():
    talk = EVEN * 2 + WITHOUT_DI * 4 + EVEN * 2 + WITHOUT_DI * 3 + EVEN * 2
    right, wrong, too_late = (("going_quiet", window, "Di") for window in (2, 3, 10))
    row = table((events_of(talk, right, wrong, too_late), []))["going_quiet"]
    # Di's cases are true at windows 1, 2 and 7: two spells, among 10 windows of 4 people.
    assert (row.raised, row.precision, row.recall, row.chance) == (3, 1 / 2, 1 / 2, 3 / 40)


def test_a_topic_counts_for_its_window_and_from_ten_acts_before():
    starts = [3.0 * act for act in (0, 30, 89, 165)]
    alerts = [("topic_shift", window, None) for window in (2, 5)]
    unlabelled = (events_of(EVEN * 10, *alerts), [])
    row = table((events_of(EVEN * 10, *alerts), starts), unlabelled)["topic_shift"]
    assert (row.raised, row.precision, row.recall, row.chance) == (4, 1 / 2, 1 / 3, 4 / 10)


def test_without_timestamps_or_meetings_there_is_no_rate():
    untimed = events_of(EVEN, ("circling", 0, None), timed=False)
    assert table((untimed, []))["circling"][1:4] == (1, None, None)
    assert table()["all"][1:] == (0, None, None, None, None, None)
