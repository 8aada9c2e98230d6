"""What an analysis has found so far, in order. A state is added up from this alone."""

from collections.abc import Iterable
from typing import Literal

from assistant.alerts import worded
from assistant.events import AlertEvent, ForecastEvent, UtteranceEvent, WindowEvent
from assistant.state.types import Episode, Line, PastWindow, Presence


class Log:
    def __init__(self) -> None:
        self.entries: list[Line | Presence | PastWindow] = []
        self.lines: list[Line] = []
        self.windows: list[PastWindow] = []
        self.episodes: list[Episode] = []
        self.open_episodes: dict[str, Episode] = {}
        self._speakers: dict[str, None] = {}  # an ordered set
        self._time: float | None = None

    def hear(self, said: UtteranceEvent, window: int) -> None:
        line = Line(
            said.id, said.speaker, said.text, said.start, said.end,
            said.forward_flow, said.acts, said.words, window,
        )  # fmt: skip
        self.lines.append(line)
        self.entries.append(line)
        if said.speaker is not None:
            self._speakers[said.speaker] = None
        if (time := line.time) is not None:
            self._time = max(self._time or 0.0, time)

    def note(self, speaker: str, sign: Literal["assumed", "joined", "left", "chat"]) -> None:
        self.entries.append(Presence(speaker, sign))

    def close(self, window: WindowEvent, forecast: ForecastEvent) -> None:
        # Listeners are left out, or a webinar's every window would keep thousands of zeros.
        past = PastWindow(
            window=window.window,
            start=window.start,
            end=window.end,
            lines=len(self.lines),
            group_size=window.group_size,
            counts={name: window.counts[name] for name in self._speakers if name in window.counts},
            turns=window.turns,
            forecast={
                name: forecast.speakers[name][0]
                for name in self._speakers
                if name in forecast.speakers
            },
        )
        self.windows.append(past)
        self.entries.append(past)

    def record(self, alerts: Iterable[AlertEvent]) -> None:
        for alert in alerts:
            if alert.state == "raised":
                episode = Episode(
                    alert=alert, afterwards="", raised_line=len(self.lines), raised_time=self._time
                )
                self.episodes.append(episode)
                self.open_episodes[alert.id] = episode
            elif cleared := self.open_episodes.pop(alert.id, None):
                cleared.afterwards = worded(alert, "report")
                cleared.cleared_line, cleared.cleared_time = len(self.lines), self._time
