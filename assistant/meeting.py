"""One meeting, from messages to events and state. Serving, analysis and training all run this."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from msgspec.structs import replace

from assistant.alerts import TITLES, AlertSettings
from assistant.analysis.analysis import Analysis
from assistant.analysis.announcer import Announcer
from assistant.analysis.attendance import Attendance
from assistant.analysis.snapshot import episodes_of, state_of
from assistant.analysis.vectors import Vectors
from assistant.encoders import Encoder
from assistant.errors import InputError
from assistant.events import Event, ForecastEvent, WindowEvent
from assistant.forecast import Forecaster, load_forecaster
from assistant.forecast.paper import PaperForecaster
from assistant.measures.graphs import Graphs
from assistant.messages import Correct, Dismiss, Message, Mute, Retract, text_of
from assistant.speech.fragment import Vector
from assistant.state import History, State
from assistant.transcript import Description, Embedding, Entry, Roster, Transcript

_BATCH = 4096  # messages embedded together by `run`


class Meeting:
    """The same messages always give the same events. Use it from one thread at a time.

    A correction changes the transcript at once. The analysis is made anew only when it is next
    needed, so many corrections in a row cost one replay.

    Args:
        id: Stamped on every event.
        encoder: Embeds utterances. Unless given, a model that suits the meeting's language.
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
        self._forecaster = forecaster
        self._alerts = alerts or AlertSettings()
        self._measures_graphs = graphs
        self._transcript = Transcript()
        self._vectors = Vectors(self._transcript, encoder)
        self._announcer = Announcer(id, self._transcript.roster)
        self._analysis: Analysis | None = None  # None once the transcript has changed under it
        self._analysed = 0  # entries of the transcript
        self._pending: deque[Entry] = deque()  # the latest entries, whose events are still to come
        self._state: State | None = None
        self._changes_of_language = 0

    @property
    def seq(self) -> int:
        return self._announcer.seq

    @property
    def ended(self) -> bool:
        return self._transcript.ended

    @property
    def utterances(self) -> int:
        return self._transcript.utterances

    @property
    def roster(self) -> Roster:
        return self._transcript.roster

    @property
    def description(self) -> Description:
        return self._transcript.description

    @property
    def encoder(self) -> Encoder:
        """The model whose vectors this meeting takes."""
        return self._vectors.encoder

    @property
    def encoder_name(self) -> str:
        """That model's name, which takes no loading."""
        return self._vectors.encoder_name

    @property
    def graphs(self) -> Graphs:
        return self._current().graphs

    @property
    def stale(self) -> bool:
        """Whether `state` and `history` would have to replay the meeting first."""
        return self._analysed + len(self._pending) < len(self._transcript.entries)

    def handle(self, message: Message, vector: Vector | None = None) -> list[Event]:
        """Take one message and return all its events: none for a repeat.

        Raises:
            InputError: The message cannot be taken. The meeting is as it was.
        """
        if vector is None and (text := text_of(message)):
            encoder = self.encoder
            return self._finish(self.hear(message, encoder.encode([text])[0], None, encoder.name))
        return self._finish(self.hear(message, vector))

    def run(self, messages: Iterable[Message]) -> Iterator[Event]:
        """Handle messages that are already at hand, embedding many at a time."""
        if hasattr(messages, "columns"):
            raise TypeError("`run` takes messages: give a data frame to `streams.tables.analyze`")
        remaining = iter(messages)
        while batch := list(islice(remaining, _BATCH)):
            yield from self.run_embedded(batch, self.embed(batch))

    def embed(self, messages: Sequence[Message]) -> list[Embedding | None]:
        """The first half of `run`, which can go on while another meeting is in its second."""
        texts = [text for message in messages if (text := text_of(message))]
        if not texts:
            return [None] * len(messages)
        encoder = self._vectors.encoder_after(messages)
        vectors = iter(encoder.encode(texts))
        return [(next(vectors), encoder.name) if text_of(each) else None for each in messages]

    def run_embedded(
        self, messages: Iterable[Message], embeddings: Iterable[Embedding | None]
    ) -> Iterator[Event]:
        for message, embedding in zip(messages, embeddings, strict=True):
            vector, encoder = embedding or (None, None)
            yield from self._finish(self.hear(message, vector, encoder=encoder))

    def state(self, until: int | None = None) -> State:
        """How things stand, or how they stood after the first `until` lines."""
        if until is None and self._state is not None:
            return self._state
        state = state_of(self._current(), self._transcript, until)
        state.meeting, state.seq, state.revision = self.id, self.seq, self._revision
        state.alerts = [self._announcer.as_told(alert) for alert in state.alerts]
        state.forecast = state.forecast and replace(state.forecast, meeting=self.id)
        if until is None:
            self._state = state
        return state

    def history(self, lines_from: int = 0, windows_from: int = 0) -> History:
        """The corrected lines, the windows and the alerts."""
        log = self._current().log
        return History(
            revision=self._revision,
            lines_from=lines_from,
            lines=log.lines[lines_from:],
            windows=log.windows[windows_from:],
            alerts=episodes_of(self._current()),
        )

    def transcript(self) -> list[Message]:
        """The messages that would have made this meeting without any correction."""
        if any(isinstance(entry.sent, Dismiss) for entry in self._transcript.entries):
            self._current()  # a correction may have given the dismissed alerts other ids
        return list(self._transcript.messages())

    def is_repeat(self, message: Message) -> bool:
        return self._transcript.is_repeat(message)

    def hear(
        self,
        message: Message,
        vector: Vector | None = None,
        at: int | None = None,
        encoder: str | None = None,
    ) -> list[Event]:
        """The quick half of `handle`. Call `work` next, for as long as `work_due`.

        Args:
            at: The message's arrival, which its events will carry.
            encoder: The name of the model that made `vector`. Without it, the vector is trusted.
        """
        if isinstance(message, Mute) and message.kind not in (None, *TITLES):
            raise InputError("invalid_message", f"`kind` must be one of {', '.join(TITLES)}")
        revision = self._transcript.revision
        outcome = self._transcript.take(message, None if vector is None else (vector, encoder))
        self._announcer.at = at
        self._took(message, revision)
        if not isinstance(outcome, Entry):
            return self._announcer.announce([outcome] if outcome else [])
        self._pending.append(outcome)
        return [] if self.stale or self._vectors.lacks(outcome) else self.work()

    @property
    def work_due(self) -> bool:
        return bool(self._pending) or (self._analysis is not None and self._analysis.window.full)

    def work(self) -> list[Event]:
        """The slow half of `handle`: a window's measures, or a replay and the step after it."""
        analysis = self._current()
        self._state = None
        if analysis.window.full:
            return self._announcer.announce(self._close_window(analysis))
        self._vectors.fill(self._pending)
        self._analysed += 1
        late = self._announcer.catch_up()
        return late + self._announcer.announce(self._take(analysis, self._pending.popleft()))

    def restore(
        self,
        message: Message,
        vector: Vector | None,
        events: list[bytes],
        encoder: str | None = None,
    ) -> None:
        """Take back a stored message, and note the events that subscribers were sent for it."""
        revision = self._transcript.revision
        with suppress(InputError):  # an earlier release told apart people whom this one does not
            self._transcript.restore(message, None if vector is None else (vector, encoder))
        self._announcer.restore(events)
        self._took(message, revision)

    @property
    def _revision(self) -> int:
        return self._transcript.revision + self._changes_of_language

    def _finish(self, events: list[Event]) -> list[Event]:
        while self.work_due:
            events += self.work()
        return events

    def _took(self, message: Message, revision: int) -> None:
        """Drop whatever the message has made untrue."""
        self._state = None
        if isinstance(message, Retract) or (isinstance(message, Correct) and message.text):
            self._vectors.read_again()
        if revision != self._transcript.revision or not self._analysed:
            self._analysis, self._analysed = None, 0
        elif self._analysis and self._analysis.language != self._vectors.language:
            self._analysis, self._analysed = None, 0
            self._changes_of_language += 1

    def _current(self) -> Analysis:
        if self._analysis is None:
            roles, facts = self._transcript.roles(), self._transcript.description
            self._analysis = Analysis(
                Attendance(roles, facts.usual_shares),
                self._forecaster or load_forecaster(),
                self._alerts,
                self._vectors.language,
                self._vectors.encoder_name,
            )
        if self.stale:
            self._replay(self._analysis)
        return self._analysis

    def _replay(self, analysis: Analysis) -> None:
        """Analyse entries whose events have been sent already."""
        until = len(self._transcript.entries) - len(self._pending)
        entries = [e for e in self._transcript.entries[self._analysed : until] if not e.retracted]
        self._vectors.fill(entries)
        self._analysis, self._analysed = None, 0  # in case this fails half-way
        windows: list[Event] = []
        for entry in entries:
            self._take(analysis, entry)
            while analysis.window.full:
                closed = self._close_window(analysis)
                if analysis.window.index > self._announcer.windows:
                    windows += (e for e in closed if isinstance(e, WindowEvent | ForecastEvent))
        self._announcer.replayed(windows, analysis.standing())
        self._analysis, self._analysed = analysis, until

    def _take(self, analysis: Analysis, entry: Entry) -> list[Event]:
        if not entry.counts:
            return []
        if isinstance(entry.sent, Dismiss):
            entry.alert = self._announcer.own_id(entry.sent.alert, analysis.standing())
        return analysis.take(entry.step, entry.embedding[0] if entry.embedding else None)

    def _close_window(self, analysis: Analysis) -> list[Event]:
        is_news = analysis.window.index >= self._announcer.windows
        is_needed = is_news or isinstance(self._forecaster, PaperForecaster)
        return analysis.close_window(measure=self._measures_graphs and is_needed)
