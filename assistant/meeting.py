"""One meeting, from messages to events. Serving, replay, analysis and training all run this."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import msgspec

from assistant.alerts import Alerts, AlertSettings
from assistant.encoders import Encoder, load_encoder
from assistant.errors import InputError
from assistant.events import (
    AlertEvent,
    EndedEvent,
    Event,
    JoinedEvent,
    LeftEvent,
    RenamedEvent,
    UtteranceEvent,
    WindowEvent,
)
from assistant.forecast import Forecaster, load_forecaster
from assistant.measures.forward_flow import ForwardFlow
from assistant.measures.graphs import Graphs
from assistant.messages import Join, Leave, Message, Rename, Utterance
from assistant.recording import utterance_id
from assistant.roster import Roster
from assistant.speech.acts import ActSplitter
from assistant.speech.fragment import Fragment, Listener, Vector
from assistant.window import Window

_BATCH = 4096  # messages embedded together by `run`
_E = TypeVar("_E", bound=Event)


class Meeting:
    """The same messages always give the same events.

    Args:
        id: Stamped on every event.
        encoder: Embeds utterances. The default model is loaded when first needed.
        forecaster: The shipped model unless given.
        alerts: Which alerts to raise, and how readily.
        graphs: False leaves out `features` and `topics`, the costly part of a window.
    """

    def __init__(
        self,
        id: str = "meeting",  # noqa: A002
        *,
        encoder: Encoder | None = None,
        forecaster: Forecaster | None = None,
        alerts: AlertSettings | None = None,
        graphs: bool = True,
    ) -> None:
        self.id = id
        self.seq = 0
        self.utterances = 0
        self.ended = False
        self.roster = Roster()
        self.graphs = Graphs()
        self._measure_graphs = graphs
        self._encoder = encoder
        self._flow = ForwardFlow()
        self._splitter = ActSplitter()
        self._window = Window(0)
        self._tracker = (forecaster or load_forecaster()).track()
        self._alerts = Alerts(alerts or AlertSettings())
        self._listeners: list[Listener] = [self.graphs, self._tracker, self._alerts]
        self._waiting: deque[Fragment] = deque()  # heard, but beyond the window that is due
        self._digests: dict[str, int] = {}  # of each message with an id, to recognise repeats
        self._at: int | msgspec.UnsetType = msgspec.UNSET

    def handle(self, message: Message, vector: Vector | None = None) -> list[Event]:
        """Take one message and return all its events: none for a repeat.

        Raises:
            InputError: The message cannot be taken. The meeting is as it was.
        """
        events = self.hear(message, vector)
        while self.window_due:
            events += self.close_window()
        return events

    def run(self, messages: Iterable[Message]) -> Iterator[Event]:
        """Handle messages that are already at hand, embedding many at a time."""
        remaining = iter(messages)
        while batch := list(islice(remaining, _BATCH)):
            vectors = iter(self._embed([m.text for m in batch if isinstance(m, Utterance)]))
            for message in batch:
                vector = next(vectors) if isinstance(message, Utterance) else None
                yield from self.handle(message, vector)

    def hear(
        self, message: Message, vector: Vector | None = None, at: int | None = None
    ) -> list[Event]:
        """The quick half of `handle`. Call `close_window` next for as long as `window_due`."""
        if self.is_repeat(message):
            return []
        if self.ended:
            raise InputError("meeting_ended", f"meeting {self.id} has ended")
        event = self._apply(message, vector)
        if message.id is not None:
            self._digests[message.id] = _digest(message)
        self._at = msgspec.UNSET if at is None else at
        return self._stamped([event] if event else [])

    @property
    def window_due(self) -> bool:
        return self._window.full

    def close_window(self) -> list[Event]:
        """The slow half of `handle`: graphs, forecast and alerts for the window that is due."""
        window = self._window.summary(self.roster.present)
        self.graphs.close(window)
        if self._measure_graphs:
            window.features, window.topics = self.graphs.measure(window)
        self._tracker.close(window)
        forecast = self._tracker.forecast(window)
        alerts = self._alerts.review(window, forecast, self.roster.leaving)
        self._next_window()
        return self._stamped([window, forecast, *alerts])

    def recall(self, message: Message, vector: Vector | None, events: Sequence[Event]) -> None:
        """Catch up with a message handled earlier, trusting its events instead of redoing them."""
        seq = self.seq
        self.hear(message, vector)
        windows = {event.window: event for event in _only(WindowEvent, events)}
        while self.window_due:
            index = self._window.index
            if index not in windows:  # stored by a release that cut acts elsewhere
                self.close_window()
                continue
            self.graphs.close(windows[index])
            self._tracker.close(windows[index])
            alerts = [alert for alert in _only(AlertEvent, events) if alert.window == index]
            self._alerts.recall(windows[index], alerts)
            self._next_window()
        self.seq = seq + len(events)

    def is_repeat(self, message: Message) -> bool:
        """Whether this very message was taken before. Its `id` on other content is an error."""
        if message.id is None or message.id not in self._digests:
            return False
        if self._digests[message.id] != _digest(message):
            raise InputError("id_conflict", "this `id` was already used for another message")
        return True

    def _apply(self, message: Message, vector: Vector | None) -> Event | None:
        match message:
            case Utterance(text=text):
                return self._utter(message, self._embed([text])[0] if vector is None else vector)
            case Join(speaker=label):
                is_news = self.roster.admit(label)
                return JoinedEvent(speaker=self.roster.name(label)) if is_news else None
            case Leave(speaker=label):
                is_news = self.roster.leave(label)
                return LeftEvent(speaker=self.roster.name(label)) if is_news else None
            case Rename(speaker=label, to=to):
                return self._rename(label, to)
            case _:
                self.ended = True
                return EndedEvent()

    def _utter(self, utterance: Utterance, vector: Vector) -> UtteranceEvent:
        speaker = utterance.speaker
        if speaker is not None:
            self.roster.admit(speaker)
            speaker = self.roster.name(speaker)
        self.utterances += 1
        flow, pairwise = self._flow.update(vector)
        said = UtteranceEvent(
            id=utterance.id or utterance_id(self.utterances),
            speaker=speaker,
            text=utterance.text,
            start=utterance.start,
            end=utterance.end,
            forward_flow=flow,
            forward_flow_pairwise=pairwise,
            acts=0,
            words=0,
        )
        fragments = self._splitter.split(said, vector, whole=not utterance.split)
        said.acts = sum(fragment.opens for fragment in fragments)
        said.words = sum(len(fragment.words) for fragment in fragments)
        self._waiting += fragments
        self._fill_window()
        return said

    def _rename(self, label: str, to: str) -> RenamedEvent | None:
        old = self.roster.name(label)
        merged = self.roster.rename(label, to)
        if old == to:
            return None
        self._splitter.rename(old, to)
        for listener in (self._window, *self._listeners):
            listener.rename(old, to)
        return RenamedEvent(speaker=old, to=to, merged=merged)

    def _fill_window(self) -> None:
        while self._waiting and not self._window.full:
            fragment = self._waiting.popleft()
            self._window.update(fragment)
            for listener in self._listeners:
                listener.update(fragment)

    def _next_window(self) -> None:
        self.roster.close_window()
        self._window = Window(self._window.index + 1)
        self._fill_window()

    def _embed(self, texts: list[str]) -> Sequence[Vector]:
        if not texts:
            return []
        self._encoder = self._encoder or load_encoder()
        return list(self._encoder.encode(texts))

    def _stamped(self, events: list[Event]) -> list[Event]:
        for event in events:
            self.seq += 1
            event.meeting, event.seq, event.at = self.id, self.seq, self._at
        return events


def _digest(message: Message) -> int:
    return hash(msgspec.json.encode(message))


def _only(kind: type[_E], events: Sequence[Event]) -> Iterator[_E]:
    return (event for event in events if isinstance(event, kind))
