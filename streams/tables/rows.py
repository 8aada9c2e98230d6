"""A meeting's rows. A row may hold more than its table's columns."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import asdict

from assistant.events import AlertEvent, Event, ForecastEvent, UtteranceEvent, WindowEvent
from assistant.measures.balance import gini
from streams.report.analysed import Analysed

if TYPE_CHECKING:
    from assistant.meeting import Meeting

Row = dict[str, Any]

_CENTRALITIES = "bet", "deg", "close", "lingcent"


def rows_of(analysed: Analysed, tables: Collection[str]) -> Iterator[tuple[str, Row]]:
    """Each row with its table's name: first those of the events, as they come, then the totals."""
    meeting = analysed.meeting
    for event in analysed.events:
        if (table := f"{event.type}s") in tables:
            yield from ((table, row) for row in _event_rows(event))
    totals = _totals(meeting) if "speakers" in tables or "conversations" in tables else ()
    for table, row in (*totals, *(_chapters(meeting) if "chapters" in tables else ())):
        if table in tables:
            yield table, row | {"meeting": meeting.id}


def _event_rows(event: Event) -> Iterator[Row]:
    fields = asdict(event)
    match event:
        case UtteranceEvent():
            yield fields
        case WindowEvent():
            for speaker, acts in event.counts.items():
                yield {
                    **fields,
                    "speaker": speaker,
                    "acts": acts,
                    **event.features.get(speaker, {}),
                }
        case ForecastEvent():
            for speaker, outlooks in event.speakers.items():
                for outlook in outlooks:
                    target = event.window + outlook.lag
                    yield {**fields, "speaker": speaker, "target_window": target, **asdict(outlook)}
        case AlertEvent():
            yield fields | {"evidence": msgspec.json.encode(event.evidence).decode()}


def _totals(meeting: "Meeting") -> Iterator[tuple[str, Row]]:
    state, lines = meeting.state(), meeting.history().lines
    acts = {person.name: person.acts for person in state.people if person.in_group}
    features = meeting.graphs.measure_whole(acts, state.turns) if state.acts else {}
    flows: dict[str | None, list[float]] = defaultdict(list)
    for line in lines:
        flows[line.speaker].append(line.forward_flow)

    for person in state.people:
        own, flow = features.get(person.name, {}), flows[person.name]
        row = asdict(person) | {"speaker": person.name, "utterances": len(flow)}
        row |= {measure: own.get(f"{measure}_targspeaker") for measure in _CENTRALITIES}
        yield "speakers", row | _flow_summary(flow, sample=True)

    row = asdict(state) | {
        "turns": sum(person.turns for person in state.people),
        "seconds": state.time,
        "gini_acts": gini(acts.values()),
        "gini_words": state.gini,
        **_flow_summary([line.forward_flow for line in lines], sample=False),
    }
    if everyone := list(features.values()):
        row |= {
            f"{m}_mean": fmean(own[f"{m}_targspeaker"] for own in everyone) for m in _CENTRALITIES
        }
        row |= {count: int(everyone[0][count]) for count in ("num_comms", "num_speak_comms")}
        row["density"] = meeting.graphs.language.density
    yield "conversations", row


def _flow_summary(flows: Sequence[float], *, sample: bool) -> Row:
    """As in the Team Communication Toolkit, the first utterance's 0 counts, and the deviation is a
    sample's for a speaker but a population's for a conversation.
    """
    if not flows:
        return {}
    mean, freedom = fmean(flows), len(flows) - sample
    squares = sum((flow - mean) ** 2 for flow in flows)
    return {
        "forward_flow_mean": mean,
        "forward_flow_max": max(flows),
        "forward_flow_min": min(flows),
        "forward_flow_stdev": (squares / freedom) ** 0.5 if freedom else None,
    }


def _chapters(meeting: "Meeting") -> Iterator[tuple[str, Row]]:
    lines = meeting.history().lines
    for chapter in meeting.state().chapters:
        shares = msgspec.json.encode(chapter.shares).decode()
        first = lines[chapter.first_line].id
        yield "chapters", asdict(chapter) | {"shares": shares, "first_utterance": first}
