"""The alerts' tables, on meetings small enough to score by hand."""

from assistant import Utterance
from assistant.evaluation.alerts_judged import Raised, judge_dominating, judge_quiet
from assistant.evaluation.alerts_tables import alert_tables
from assistant.evaluation.call_labels import Stretch
from assistant.evaluation.corpora import ICSI, CorpusMeeting
from assistant.evaluation.workers import Workers
from assistant.events import AlertEvent
from tests.assistant.alerts.constructed import EVEN, MONOLOGUE, script


def raised(kind, speaker, window=0, time=None):
    blank = {"id": "", "names": [speaker], "message": "", "evidence": {}, "state": "raised"}
    return Raised(AlertEvent(kind=kind, window=window, speaker=speaker, **blank), time)


def test_going_quiet_is_judged_on_the_next_three_windows():
    even, without = dict.fromkeys("ABCD", 5), {"A": 7, "B": 7, "C": 6, "D": 0}
    counts = [even] * 2 + [without] * 4 + [even] * 2 + [without] * 3 + [even] * 2
    tally = judge_quiet([raised("going_quiet", "D", window) for window in (2, 3, 10)], counts)
    # D's cases are true at windows 1, 2 and 7: two spells, among 10 windows of 4 people.
    assert tally == {
        "raised": 3, "judged": 2, "right": 1, "spells": 2, "met": 1, "cases": 40, "true_cases": 3,
    }  # fmt: skip


def test_dominating_counts_for_the_stretchs_own_speaker_and_an_invited_turns_first_ten_minutes():
    speech = [Utterance("A", "So.", 0), Utterance("B", "So.", 1000), Utterance("A", "So.", 2000)]
    stretches = [Stretch(0, 900, "invited"), Stretch(1000, 1300, "uninvited")]
    alerts = [("A", 200), ("A", 700), ("A", 1100), ("B", 1200)]
    tally = judge_dominating(
        [raised("dominating", who, time=t) for who, t in alerts], stretches, speech
    )
    assert (tally["invited alerts"], tally["long uninvited alerts"]) == (1, 1)


def test_rates_are_per_hour_and_blank_for_kinds_that_were_not_run():
    speech = script(EVEN * 26, MONOLOGUE * 4, people="")
    rates, _ = alert_tables([CorpusMeeting("one", ICSI, "one", 0, speech)], Workers())
    row = dict(zip(rates.header, *rates.rows, strict=True))
    assert (row["dominating"], row["circling"]) == ("2.00", "-")
