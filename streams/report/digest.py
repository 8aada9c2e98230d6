"""Running totals of a meeting's events, for the report and the terminal."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.events import (
    AlertEvent,
    EndedEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    Outlook,
    RenamedEvent,
    UtteranceEvent,
    WindowEvent,
)
from streams.report.turns import Turns

_DAY = 86_400


@dataclass(eq=False)
class Person:
    """One participant, through every change of name."""

    name: str
    number: int  # in order of arrival; it picks their colour
    present: bool = True
    acts: int = 0
    words: int = 0
    seconds: float = 0.0
    spoke_until: float = 0.0
    counts: Counter[int] = field(default_factory=Counter)  # acts by window
    outlook: Outlook | None = None  # for the window being filled


@dataclass
class Episode:
    """An alert, and whether it still stands."""

    alert: AlertEvent
    time: float | None
    active: bool = True


@dataclass
class Accuracy:
    """Forecasts for the next window, set against what happened."""

    forecasts: int = 0
    within_range: int = 0
    total_miss: float = 0.0
    total_naive_miss: float = 0.0  # of guessing "the same as in the last window"

    def update(self, outlook: Outlook, before: int, happened: int) -> None:
        self.forecasts += 1
        self.within_range += outlook.low <= happened <= outlook.high
        self.total_miss += abs(outlook.acts - happened)
        self.total_naive_miss += abs(before - happened)


class Digest:
    """What has happened so far. People count under their latest name."""

    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.meeting = ""
        self.ended = False
        self.people: dict[str, Person] = {}
        self.utterances = 0
        self.windows = 0
        self.time: float | None = None  # seconds into the meeting, where utterances say
        self.alerts: dict[str, Episode] = {}
        self.accuracy = Accuracy()
        self.turns = Turns()
        self.topic_words: Counter[str] = Counter()  # by the acts of their topics
        self._origin = 0.0
        self._arrivals = 0
        self._timed_words = 0
        self._total_flow = 0.0
        for event in events:
            self.update(event)

    @property
    def acts(self) -> int:
        return sum(person.acts for person in self.people.values())

    @property
    def words(self) -> int:
        return sum(person.words for person in self.people.values())

    @property
    def speaking_seconds(self) -> float:
        """Zero where too much speech lacks a start or an end for shares of time to be fair."""
        if self._timed_words < 0.9 * self.words:
            return 0.0
        return sum(person.seconds for person in self.people.values())

    @property
    def mean_flow(self) -> float | None:
        """The first utterance has nothing to differ from, and is left out."""
        return self._total_flow / (self.utterances - 1) if self.utterances > 1 else None

    def since_start(self, seconds: float | None) -> float | None:
        return None if seconds is None else max(0.0, seconds - self._origin)

    def update(self, event: Event) -> None:
        self.meeting = event.meeting
        match event:
            case UtteranceEvent():
                self._hear(event)
            case WindowEvent():
                self._close(event)
            case ForecastEvent():
                for name, outlooks in event.speakers.items():
                    self._person(name).outlook = outlooks[0]
            case AlertEvent(state="raised"):
                self.alerts[event.id] = Episode(event, self.time)
            case AlertEvent() if event.id in self.alerts:
                self.alerts[event.id].active = False
            case JoinedEvent() | LeftEvent():
                self._person(event.speaker).present = isinstance(event, JoinedEvent)
            case RenamedEvent():
                self._rename(event.speaker, event.to)
            case EndedEvent():
                self.ended = True
                for episode in self.alerts.values():
                    episode.active = False

    def _person(self, name: str) -> Person:
        if name not in self.people:
            self.people[name] = Person(name, self._arrivals)
            self._arrivals += 1
        return self.people[name]

    def _hear(self, said: UtteranceEvent) -> None:
        self.utterances += 1
        self._total_flow += said.forward_flow
        if times := [time for time in (said.start, said.end) if time is not None]:
            if self.time is None and times[0] > _DAY:  # Unix time, not time since the start
                self._origin = times[0]
            self.time = max(self.time or 0.0, times[-1] - self._origin)
        if said.speaker is None:
            return
        person = self._person(said.speaker)
        person.present = True
        person.acts += said.acts
        person.words += said.words
        if said.start is not None and said.end is not None:
            # Captions of one speaker may overlap, and nobody speaks twice at once.
            overlaps = said.start < person.spoke_until <= said.end
            person.seconds += said.end - (person.spoke_until if overlaps else said.start)
            person.spoke_until = said.end
            self._timed_words += said.words
        self.turns.update(said)

    def _close(self, window: WindowEvent) -> None:
        self.windows = window.window + 1
        for name, acts in window.counts.items():
            person = self._person(name)
            person.counts[window.window] = acts
            if person.outlook:
                self.accuracy.update(person.outlook, person.counts[window.window - 1], acts)
        for person in self.people.values():
            person.outlook = None
        for topic in window.topics:
            self.topic_words.update(dict.fromkeys(topic.words, topic.acts))

    def _rename(self, old: str, to: str) -> None:
        person = self._person(old)
        del self.people[old]
        person.name = to
        kept = self.people.setdefault(to, person)
        if kept is not person:
            kept.present |= person.present
            kept.acts += person.acts
            kept.words += person.words
            kept.seconds += person.seconds
            kept.counts += person.counts
            kept.outlook = None  # it was made for only a part of them
        self.turns.rename(old, to)
