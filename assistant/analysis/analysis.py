"""One pass over a corrected transcript. Nothing in it can undo: a correction starts a new pass."""

from collections import deque
from typing import assert_never

from msgspec.structs import replace

from assistant.alerts import Alerts, AlertSettings
from assistant.analysis.attendance import Attendance
from assistant.analysis.clock import Clock
from assistant.chapters import Chapters
from assistant.events import (
    AlertEvent,
    ChatEvent,
    EndedEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    UtteranceEvent,
)
from assistant.forecast import Forecaster
from assistant.measures.forward_flow import ForwardFlow
from assistant.measures.graphs import Graphs
from assistant.messages import Chat, Dismiss, End, Join, Leave, Mute, Step, Utterance
from assistant.speech.acts import ActSplitter
from assistant.speech.fragment import Fragment, Vector
from assistant.speech.words import rough_word_count
from assistant.state.log import Log
from assistant.state.tally import Tally
from assistant.window import Window


class Analysis:
    """Cuts utterances into acts, and feeds those to the graphs, the forecaster and the alerts."""

    def __init__(
        self,
        attendance: Attendance,
        forecaster: Forecaster,
        alerts: AlertSettings,
        language: str,
        encoder: str,
    ) -> None:
        self.attendance = attendance
        self.language = language
        self.graphs = Graphs(language)
        self.log = Log()
        self.tally = Tally(self.log)
        self.window = Window(0)
        self._forecast: ForecastEvent | None = None
        self._clock = Clock()
        self._flow = ForwardFlow()
        self._splitter = ActSplitter()
        self._tracker = forecaster.track(attendance)
        self.chapters = Chapters(attendance, encoder, language)
        self.alerts = Alerts(alerts, attendance, self.chapters, encoder)
        self._waiting: deque[Fragment] = deque()  # heard, but beyond the window that is due

    def take(self, step: Step, vector: Vector | None) -> list[Event]:
        """The quick part. Call `close_window` next, for as long as the window is full."""
        match step:
            case Utterance():
                assert vector is not None
                return [self._utter(step, vector), *self._follow()]
            case Join(speaker=name):
                is_news = self.attendance.admit(name, known=not step.assumed, role=step.role)
                self.log.note(name, "assumed" if step.assumed else "joined")
                alerts = self._logged(self.alerts.attend(name))
                return [JoinedEvent(speaker=name), *alerts] if is_news else alerts
            case Leave(speaker=name):
                self.log.note(name, "left")  # also of someone seen only in the chat
                if not self.attendance.leave(name):
                    return []
                return [LeftEvent(speaker=name), *self._logged(self.alerts.attend(name))]
            case Chat(speaker=name):
                self.log.note(name, "chat")
                self.chapters.exclude(name)
                return [ChatEvent(speaker=name, start=step.start)]
            case Dismiss():
                return self._logged(self.alerts.dismiss(step.alert))
            case Mute():
                return self._logged(self.alerts.mute(step.kind, step.speaker, step.muted))
            case End():
                return [EndedEvent()]
            case _:
                assert_never(step)

    def close_window(self, *, measure: bool) -> list[Event]:
        """The slow part. Without `measure`, the window's event lacks its features and topics."""
        window = self.window.summary(self.attendance.present)
        self.graphs.close(window)
        if measure:
            window.features, window.topics = self.graphs.measure(window)
        forecast = self._forecast = self._tracker.forecast(window)
        self.log.close(window, forecast)
        alerts = self._logged(self.alerts.review(forecast))
        self.attendance.close_window()
        self.window = Window(self.window.index + 1)
        self._fill_window()
        return [window, forecast, *alerts, *self._follow()]

    @property
    def forecast(self) -> ForecastEvent | None:
        """The latest, without the reasons that have stopped being true since."""
        latest = self._forecast
        return latest and replace(latest, reasons=self._tracker.reasons(latest))

    def standing(self) -> list[AlertEvent]:
        return self.alerts.standing()

    def _follow(self) -> list[Event]:
        """Alerts wait until the whole of an utterance is in."""
        return [] if self.window.full else self._logged(self.alerts.follow())

    def _logged(self, alerts: list[AlertEvent]) -> list[Event]:
        self.log.record(alerts)
        return [*alerts]

    def _utter(self, utterance: Utterance, vector: Vector) -> UtteranceEvent:
        assert utterance.id is not None
        if utterance.speaker is not None:
            self.attendance.admit(utterance.speaker)
        words = rough_word_count(utterance.text)
        start, end = self._clock.read(utterance.start, utterance.end, words)
        flow, pairwise = self._flow.update(vector)
        said = UtteranceEvent(
            id=utterance.id,
            speaker=utterance.speaker,
            text=utterance.text,
            start=start,
            end=end,
            forward_flow=flow,
            forward_flow_pairwise=pairwise,
            acts=0,
            words=0,
        )
        fragments = self._splitter.split(said, vector, whole=not utterance.split)
        said.acts = sum(fragment.opens for fragment in fragments)
        said.words = sum(len(fragment.words) for fragment in fragments)
        self.log.hear(said, self.window.index)
        self.chapters.update(said, vector)
        self._waiting += fragments
        self._fill_window()
        if start is None and end is None:  # no measure believes them, but they are not lost
            said.start, said.end = utterance.start, utterance.end
        return said

    def _fill_window(self) -> None:
        while self._waiting and not self.window.full:
            fragment = self._waiting.popleft()
            for part in (self.window, self.graphs, self._tracker, self.alerts):
                part.update(fragment)
