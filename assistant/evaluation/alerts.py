"""How often alerts are raised, and how often the two that can be checked are right."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from assistant.alerts.kinds import KINDS
from assistant.alerts.kinds.going_quiet import GoingQuiet
from assistant.alerts.kinds.topic_shift import TopicShift
from assistant.events import AlertEvent, Event, UtteranceEvent, WindowEvent
from assistant.limits import QUIET_SHARE, QUIET_WINDOWS, WINDOW_ACTS

_LEAD_ACTS = 10  # a topic that begins this shortly before a window counts for it


class AlertScore(NamedTuple):
    """One kind's row. A figure is None where there is nothing to compute it from."""

    kind: str
    raised: int
    per_hour: float | None  # over all meetings
    median_per_hour: float | None  # in the median meeting
    precision: float | None  # the share of alerts that were right, among those that can be judged
    recall: float | None  # the share of quiet spells or topic starts that an alert met
    chance: float | None  # the precision of alerts raised at random


def score_alerts(meetings: Iterable[tuple[Iterable[Event], Sequence[float]]]) -> list[AlertScore]:
    """A row for each kind, and a last one, "all".

    Args:
        meetings: Each meeting's events, with the seconds at which its topics start. A meeting
            without topics is left out of `topic_shift`'s precision, recall and chance.
    """
    tallies: dict[str, Counter[str]] = {kind: Counter() for kind in (*KINDS, "all")}
    rates: dict[str, list[float]] = {kind: [] for kind in tallies}
    hours = 0.0
    for events, topic_starts in meetings:
        meeting = _Meeting(events)
        hours += meeting.hours
        for kind, tally in tallies.items():
            raised = len(meeting.raised(kind))
            tally["raised"] += raised
            if meeting.hours:
                tally["timed"] += raised
                rates[kind].append(raised / meeting.hours)
        tallies[GoingQuiet.name] += _judge_quiet(meeting)
        if topic_starts:
            tallies[TopicShift.name] += _judge_topics(meeting, topic_starts)
    return [
        AlertScore(
            kind,
            raised=tally["raised"],
            per_hour=_ratio(tally["timed"], hours),
            median_per_hour=median(rates[kind]) if rates[kind] else None,
            precision=_ratio(tally["right"], tally["judged"]),
            recall=_ratio(tally["met"], tally["targets"]),
            chance=_ratio(tally["true_cases"], tally["cases"]),
        )
        for kind, tally in tallies.items()
    ]


class _Meeting:
    def __init__(self, events: Iterable[Event]) -> None:
        events = list(events)
        self.utterances = [event for event in events if isinstance(event, UtteranceEvent)]
        self.counts = [event.counts for event in events if isinstance(event, WindowEvent)]
        self._alerts = [event for event in events if isinstance(event, AlertEvent)]
        times = [time for u in self.utterances for time in (u.start, u.end) if time is not None]
        self.hours = (max(times) - min(times)) / 3600 if times else 0.0

    def raised(self, kind: str) -> list[AlertEvent]:
        return [a for a in self._alerts if a.state == "raised" and kind in (a.kind, "all")]

    def act_at(self, seconds: float) -> int:
        """The number of the first act that starts at this time or later."""
        return sum(u.acts for u in self.utterances if u.start is not None and u.start < seconds)


def _judge_quiet(meeting: _Meeting) -> Counter[str]:
    """A case is a person at a window. A spell is one person's run of cases that came true."""
    came_true: dict[tuple[int, str | None], bool] = {}
    for window, counts in enumerate(meeting.counts[:-QUIET_WINDOWS]):
        ahead = meeting.counts[window + 1 : window + 1 + QUIET_WINDOWS]
        limit = QUIET_SHARE * QUIET_WINDOWS * WINDOW_ACTS / len(counts)
        for person in counts:
            if all(person in later for later in ahead):  # leaving is not going quiet
                came_true[window, person] = sum(later[person] for later in ahead) < limit

    spells: dict[tuple[int, str | None], tuple[int, str | None]] = {}  # each case to its first
    for (window, who), is_true in came_true.items():
        if is_true:
            spells[window, who] = spells.get((window - 1, who), (window, who))
    alerts = [(alert.window, alert.speaker) for alert in meeting.raised(GoingQuiet.name)]
    return Counter(
        judged=sum(case in came_true for case in alerts),
        right=sum(case in spells for case in alerts),
        targets=len(set(spells.values())),
        met=len({spells[case] for case in alerts if case in spells}),
        cases=len(came_true),
        true_cases=len(spells),
    )


def _judge_topics(meeting: _Meeting, topic_starts: Sequence[float]) -> Counter[str]:
    """A case is a window. The topic that opens the meeting is no shift."""
    boundaries = {meeting.act_at(seconds) for seconds in topic_starts} - {0}
    met_by = [
        {act for act in boundaries if -_LEAD_ACTS <= act - window * WINDOW_ACTS < WINDOW_ACTS}
        for window in range(len(meeting.counts))
    ]
    alerts = [met_by[alert.window] for alert in meeting.raised(TopicShift.name)]
    return Counter(
        judged=len(alerts),
        right=sum(map(bool, alerts)),
        targets=len(boundaries),
        met=len(set().union(*alerts)),
        cases=len(met_by),
        true_cases=sum(map(bool, met_by)),
    )


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None
