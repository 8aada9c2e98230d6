"""Events as one participant may see them: their own entries, and totals without names."""

from typing import TypeVar

from msgspec.structs import replace

from assistant.alerts import for_participant, worded
from assistant.events import (
    AlertEvent,
    ChatEvent,
    CorrectedEvent,
    EndedEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    RenamedEvent,
    RetractedEvent,
    RoleEvent,
    UnmergedEvent,
    UtteranceEvent,
    WindowEvent,
)
from streams.access.holder import TokenHolder

_T = TypeVar("_T")


def shown_to(holder: TokenHolder, event: Event) -> Event | None:
    """The part of an event that is theirs to see. Call it for every event, in order."""
    mine = holder.names_at(event.seq)

    def own(entries: dict[str, _T]) -> dict[str, _T]:
        return {name: entries[name] for name in sorted(mine) if name in entries}

    match event:
        case RenamedEvent():
            holder.follow([event])
            is_own = event.speaker in mine and event.to in holder.names_at(event.seq + 1)
            return event if is_own else None
        case UnmergedEvent():
            holder.follow([event])
            return None  # it names two people
        case UtteranceEvent() | JoinedEvent() | LeftEvent() | RoleEvent() | ChatEvent():
            return event if event.speaker in mine else None
        case RetractedEvent():
            return event if event.speaker in mine else None
        case CorrectedEvent():
            return _correction(event, mine)
        case WindowEvent():
            counts, features = own(event.counts), own(event.features)
            return replace(
                event, counts=counts, features=features, utterances=[], turns=[], topics=[]
            )
        case ForecastEvent():
            speakers, p_quiet = own(event.speakers), own(event.p_quiet)
            return replace(event, speakers=speakers, p_quiet=p_quiet, reasons=own(event.reasons))
        case AlertEvent():
            return _alert(event, mine)
        case EndedEvent():
            return event


def _correction(event: CorrectedEvent, mine: set[str]) -> Event | None:
    if event.speaker in mine:
        return event if event.was in mine else replace(event, was=None)
    if event.was in mine:  # for them it is gone, and whose it has become is not their business
        gone = RetractedEvent(utterance=event.utterance, speaker=event.was)
        return replace(gone, meeting=event.meeting, seq=event.seq, at=event.at)
    return None


def _alert(alert: AlertEvent, mine: set[str]) -> AlertEvent | None:
    if alert.speaker is None and not alert.names:
        if alert.evidence.get("ended", "passed") == "passed":
            return alert
        # What the host dismisses or mutes is the host's business.
        lapsed = replace(alert, evidence=alert.evidence | {"ended": "lapsed"})
        return replace(lapsed, message=worded(lapsed, "host"))
    name = next((name for name in alert.names if name in mine), None)
    return None if name is None else for_participant(alert, name)
