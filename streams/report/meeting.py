"""One meeting's report."""

from collections.abc import Iterable
from math import ceil, floor
from typing import TYPE_CHECKING

from assistant.events import Event

if TYPE_CHECKING:
    from assistant.meeting import Meeting
    from assistant.state import History, State

_MOST_PAIRS = 8


def html_report(meeting: "Meeting | Iterable[Event]") -> str:
    """A printable page about a meeting. It holds no transcript, only the quotes that it shows.

    Given a meeting's events, it analyses their speech again with the default models.
    """
    from assistant.meeting import Meeting
    from streams.report.from_events import meeting_from

    if not isinstance(meeting, Meeting):
        meeting = meeting_from(list(meeting))
    return report_of(meeting.state(), meeting.history())


def report_of(state: "State", history: "History") -> str:
    from assistant.state.findings import findings
    from assistant.state.headline import attendees, overall
    from assistant.state.turns import longest_turns
    from streams.report.charts import Timeline, colour_number, curve
    from streams.report.rendering import render

    timeline = Timeline(state, history.lines)
    group = attendees(state)
    facts, advice = findings(state, history)
    flows = timeline.flow()
    known = [flow for flow in flows if flow is not None] or [0.0]
    low, high = floor(10 * min(known)) / 10, ceil(10 * max(known) + 0.01) / 10
    return render(
        "meeting.html",
        state=state,
        headline=overall(state) if state.words else state.headline,
        findings=facts,
        advice=advice,
        group=group,
        speakers=[person for person in group if person.words],
        colours={person.name: colour_number(person) for person in state.people},
        timeline=timeline,
        floor=timeline.floor(),
        pairs=sorted(state.turns, key=lambda pair: -pair[2])[:_MOST_PAIRS],
        turns=longest_turns(history.lines),
        alerts=[episode for episode in history.alerts if episode.alert.kind != "topic_shift"],
        flow=(curve(flows, low, high), low, high),
    )
