"""What subscribers have been told. It outlives each analysis, so nothing is announced twice."""

from collections.abc import Iterable
from typing import NamedTuple, cast

from msgspec import UNSET
from msgspec.structs import replace

from assistant.alerts import worded
from assistant.events import AlertEvent, Event, ForecastEvent, WindowEvent, decode_event, type_of
from assistant.recording import free_id
from assistant.transcript import Identity, Roster


class _Told(NamedTuple):
    alert: AlertEvent
    about: list[Identity]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(identity.person.name for identity in self.about))

    def matches(self, alert: AlertEvent) -> bool:
        names = self.names
        same_people = not set(names).isdisjoint(alert.names) if names else not alert.names
        return alert.kind == self.alert.kind and same_people


class Announcer:
    """Numbers a meeting's events, and holds back those that a replay merely found again.

    A replay may raise the same alert at another moment, and so under another id. Subscribers keep
    the id that they were given, and no id is raised twice.
    """

    def __init__(self, meeting: str, roster: Roster) -> None:
        self.seq = 0
        self.windows = 0
        self.at: int | None = None  # when the latest message arrived
        self._meeting = meeting
        self._roster = roster
        self._told: dict[str, _Told] = {}  # every alert, by the id that subscribers know
        self._standing: dict[str, None] = {}  # an ordered set of those ids
        self._told_ids: dict[str, str] = {}  # of the analysis's standing alerts, by its own ids
        self._backlog: list[Event] = []

    def announce(self, events: Iterable[Event]) -> list[Event]:
        """The events that are news, stamped. They are copies, since the log holds some too."""
        return self._stamped(news for event in events if (news := self._news(event)))

    def restore(self, events: list[bytes]) -> None:
        self.seq += len(events)
        for encoded in events:
            if type_of(encoded) == "forecast":
                self.windows += 1
            elif type_of(encoded) == "alert":
                self._note(cast(AlertEvent, decode_event(encoded)))

    def replayed(self, windows: list[Event], standing: list[AlertEvent]) -> None:
        """Take note of a replay: the windows that it found beyond those told, and its alerts."""
        self._backlog, self._told_ids = [*windows], {}
        unmatched = dict(self._standing)
        for alert in standing:
            if told := next((each for each in unmatched if self._told[each].matches(alert)), None):
                self._told_ids[alert.id] = told
                del unmatched[told]
            else:
                self._backlog.append(alert)

    def catch_up(self) -> list[Event]:
        """The events that bring subscribers level with the latest replay."""
        if not self._backlog and len(self._standing) == len(self._told_ids):
            return []
        kept = set(self._told_ids.values())
        lapsed = [
            self._note(_lapse(self._told[each])) for each in [*self._standing] if each not in kept
        ]
        backlog, self._backlog = self._backlog, []
        return self._stamped(lapsed) + self.announce(backlog)

    def as_told(self, alert: AlertEvent) -> AlertEvent:
        """A standing alert, under the id that subscribers know or will know."""
        told = self._told_ids.get(alert.id) or free_id(alert.id, self._told)
        return replace(alert, meeting=self._meeting, id=told)

    def own_id(self, told_id: str, standing: list[AlertEvent]) -> str:
        """The analysis's id for the alert that a subscriber means."""
        if told := self._told.get(told_id):
            return next((alert.id for alert in standing if told.matches(alert)), told_id)
        return told_id.partition(".")[0]

    def _news(self, event: Event) -> Event | None:
        match event:
            case WindowEvent() | ForecastEvent() if event.window < self.windows:
                return None
            case ForecastEvent():
                self.windows = event.window + 1
            case AlertEvent(state="raised"):
                told = self._note(self.as_told(event))
                self._told_ids[event.id] = told.id
                return told
            case AlertEvent():
                return self._note(replace(event, id=self._told_ids.pop(event.id)))
        return event

    def _note(self, alert: AlertEvent) -> AlertEvent:
        if alert.state == "raised":
            about = [known for name in alert.names if (known := self._roster.by_name(name))]
            self._told[alert.id], self._standing[alert.id] = _Told(alert, about), None
        else:
            self._standing.pop(alert.id, None)
        return alert

    def _stamped(self, events: Iterable[Event]) -> list[Event]:
        stamped = []
        for event in events:
            self.seq += 1
            at = UNSET if self.at is None else self.at
            stamped.append(replace(event, meeting=self._meeting, seq=self.seq, at=at))
        return stamped


def _lapse(told: _Told) -> AlertEvent:
    names = told.names
    cleared = replace(
        told.alert,
        state="cleared",
        names=names,
        speaker=names[0] if len(names) == 1 else None,
        evidence=told.alert.evidence | {"ended": "corrected"},
    )
    return replace(cleared, message=worded(cleared, "host"))
