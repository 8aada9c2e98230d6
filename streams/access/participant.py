"""A meeting as one participant may see it: their own entries, and aggregates without names."""

from bisect import bisect_left
from typing import TypeVar

from msgspec.structs import replace

from assistant.events import (
    AlertEvent,
    EndedEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    RenamedEvent,
    UtteranceEvent,
    WindowEvent,
)
from streams.access.tokens import Grant
from streams.journal import Journal

_T = TypeVar("_T")


class ParticipantView:
    """Follows a person, not a label: a token keeps to its owner through renames and swaps."""

    def __init__(self, grant: Grant, renames: list[RenamedEvent]) -> None:
        earlier = [rename for rename in renames if (rename.at or 0) <= grant.iat * 1000]
        self.name = label = grant.speaker or ""
        for rename in earlier:  # the token may have been made out to an alias
            if rename.speaker == self.name or rename.to == label:
                self.name = rename.to

        # _names[i] holds the person's names up to the rename at _seqs[i]; the last, those since.
        self._seqs = [rename.seq for rename in earlier]
        self._names = [{self.name}]
        for rename in reversed(earlier):
            names = self._names[-1]
            if rename.to in names:
                names = (names if rename.merged else names - {rename.to}) | {rename.speaker}
            self._names.append(names)
        self._names.reverse()
        for rename in renames[len(earlier) :]:
            self._follow(rename)

    @classmethod
    async def open(cls, grant: Grant, journal: Journal) -> "ParticipantView":
        events = journal.events(grant.meeting or "")
        return cls(grant, [event async for event in events if isinstance(event, RenamedEvent)])

    def show(self, event: Event) -> Event | None:
        """The part of an event that is theirs to see. Call it for every event, in order."""
        mine = self._names[bisect_left(self._seqs, event.seq)]

        def own(entries: dict[str, _T]) -> dict[str, _T]:
            return {name: entry for name, entry in entries.items() if name in mine}

        match event:
            case RenamedEvent():
                self._follow(event)
                return event if event.speaker in mine else None
            case UtteranceEvent() | JoinedEvent() | LeftEvent():
                return event if event.speaker in mine else None
            case WindowEvent():
                counts, features = own(event.counts), own(event.features)
                return replace(
                    event, counts=counts, features=features, utterances=[], turns=[], topics=[]
                )
            case ForecastEvent():
                speakers, p_quiet = own(event.speakers), own(event.p_quiet)
                return replace(
                    event, speakers=speakers, p_quiet=p_quiet, reasons=own(event.reasons)
                )
            case AlertEvent():
                return event if {*event.names, event.speaker} <= {*mine, None} else None
            case EndedEvent():
                return event

    def _follow(self, rename: RenamedEvent) -> None:
        if self._seqs and rename.seq <= self._seqs[-1]:
            return
        if rename.speaker == self.name:
            self.name = rename.to
        self._seqs.append(rename.seq)
        self._names.append({self.name})
