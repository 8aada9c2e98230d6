"""Examples, gathered by running a real `Meeting` with a forecaster that only takes notes."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from assistant.alerts import AlertSettings
from assistant.evaluation.baselines import past_of
from assistant.events import ForecastEvent, WindowEvent
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.features import Rows, feature_names, features_of
from assistant.forecast.history import Floats, History
from assistant.forecast.paper import paper_rows
from assistant.limits import LAGS, WINDOW_ACTS
from assistant.measures.features import FEATURES
from assistant.meeting import Meeting
from assistant.messages import Message
from assistant.speech.fragment import Fragment

_ANY_VECTOR = np.ones(1, np.float32)  # no feature rests on embeddings, so none are computed


def record(messages: Iterable[Message], every: int = WINDOW_ACTS) -> Examples:
    """The default forecaster's examples, taken after every so many acts.

    A window could have begun at any act, so moments between boundaries teach just as well.
    """
    # Half precision halves the memory, and is far finer than the noise in any feature.
    return _Recorder(every).run(messages, np.empty((0, len(feature_names())), np.float16))


def record_paper(messages: Iterable[Message]) -> Examples:
    """Examples with the paper's 25 features, taken at every window's end."""
    return _Recorder(every=None).run(messages, np.empty((0, len(FEATURES)), np.float32))


class _Recorder:
    def __init__(self, every: int | None) -> None:
        self._every = every  # None takes the paper's features instead
        self._history = History()
        self._numbers: dict[str, int] = {}  # a number stays with its person through renames
        self._people = 0
        self._said: list[int] = []  # whose each act is
        self._moments: list[tuple[int, list[int], Rows]] = []
        self._meeting = Meeting(forecaster=self, alerts=AlertSettings(kinds=()), graphs=not every)

    def run(self, messages: Iterable[Message], no_rows: Floats) -> Examples:
        for message in messages:
            self._meeting.handle(message, _ANY_VECTOR)
        return self._examples(no_rows)

    def track(self, attendance: object = None) -> Self:
        return self

    def update(self, fragment: Fragment) -> None:
        self._history.update(fragment)
        if fragment.opens:
            self._said.append(self._number(fragment.speaker))
            if self._every and len(self._said) % self._every == 0:
                roster = self._meeting.roster.present
                self._note(roster, features_of(self._history.view(roster)))

    def rename(self, old: str, to: str) -> None:
        self._history.rename(old, to)
        if old in self._numbers:
            self._numbers.setdefault(to, self._numbers.pop(old))

    def close(self, window: WindowEvent) -> None:
        if not self._every:
            self._note(list(window.counts), paper_rows(window))

    def forecast(self, window: WindowEvent) -> ForecastEvent:
        return ForecastEvent(window=window.window, speakers={}, p_quiet={}, reasons={})

    def reasons(self, forecast: ForecastEvent) -> dict[str, list[str]]:
        return forecast.reasons

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = self._people
            self._people += 1
        return self._numbers[name]

    def _note(self, roster: list[str], rows: Rows) -> None:
        self._moments.append((len(self._said), list(map(self._number, roster)), rows))

    def _examples(self, no_rows: Floats) -> Examples:
        moments = [m for m in self._moments if m[0] + WINDOW_ACTS <= len(self._said)]
        sizes = np.array([len(people) for _, people, _ in moments], np.intp)
        acts = np.repeat(np.array([acts for acts, _, _ in moments], np.int32), sizes)
        person = np.array([number for _, people, _ in moments for number in people], np.intp)
        so_far = self._running_counts()

        edges = acts[:, None] + WINDOW_ACTS * np.array((0, *LAGS))
        future = np.diff(so_far[np.minimum(edges, len(self._said)), person[:, None]])
        future[edges[:, 1:] > len(self._said)] = UNKNOWN
        return Examples(
            np.concatenate([no_rows, *(rows for _, _, rows in moments)], dtype=no_rows.dtype),
            future.astype(np.int8),
            past_of(so_far, acts, person),
            np.repeat(sizes, sizes).astype(np.int16),
            (np.arange(len(acts)) - np.repeat(sizes.cumsum() - sizes, sizes)).astype(np.int16),
            acts,
        )

    def _running_counts(self) -> NDArray[np.int32]:
        """Each person's acts among the first n, for every n."""
        made = np.zeros((len(self._said) + 1, self._people), np.int32)
        made[np.arange(1, len(made)), self._said] = 1
        return made.cumsum(axis=0, dtype=np.int32)
