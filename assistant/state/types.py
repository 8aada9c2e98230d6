"""How a meeting stands, and how it got there. Every view shows these figures.

People are named by their present names throughout. Times are seconds from the meeting's start,
and None where the speech has none.
"""

from typing import Literal

import msgspec

from assistant.chapters.chapter import Chapter
from assistant.events import AlertEvent, ForecastEvent, Outlook
from assistant.messages import RoleName


class Person(msgspec.Struct, kw_only=True):
    """One person's part so far. `share` is of all acts, the window being filled included."""

    id: str  # stays the same through renames
    name: str
    labels: list[str]  # speech sent under any of these is theirs
    merged: list[str]  # the people merged into them, by the names that `unmerge` takes
    role: RoleName | None
    present: bool
    in_group: bool  # counted in `equal_share`: they spoke, or are there to speak
    acts: int
    words: int
    turns: int
    chats: int
    seconds: float | None
    share: float
    word_share: float
    time_share: float | None
    recent_acts: int  # of the meeting's latest 20
    window_acts: int  # in the last full window
    lately: list[int]  # acts in each of the latest full windows, up to 12, oldest first
    quiet: bool  # there, and under a quarter of an equal share of the last three windows
    last_spoke: float | None
    silent_seconds: float | None  # since they last spoke or came; None unless known to be there
    silent_acts: int
    silences: list[tuple[float, float]]  # their longest stretches without speaking, longest first
    mean_flow: float | None


class Accuracy(msgspec.Struct, kw_only=True):
    """Forecasts for the next window against what happened. Errors are root mean squares in acts."""

    forecasts: int
    within_range: int
    error: float
    error_of_share_so_far: float


class Muted(msgspec.Struct, frozen=True):
    """Alerts that the host has switched off. None stands for any."""

    kind: str | None
    speaker: str | None


class State(msgspec.Struct, kw_only=True):
    """A meeting as it stands after every correction."""

    meeting: str
    seq: int  # of the latest event
    revision: int  # rises when earlier lines change
    title: str | None
    date: str | None
    series: str | None
    language: str | None
    ended: bool
    headline: str
    time: float | None
    utterances: int
    unnamed: int  # utterances of unknown speakers, which count in no share
    acts: int
    words: int
    windows: int
    group_size: int
    equal_share: float | None
    gini: float | None  # of the group's words
    balance: float | None  # 0 where one person says everything, 1 where all say as much
    mean_flow: float | None
    people: list[Person]  # in order of arrival
    turns: list[tuple[str, str, int]]  # who followed whom, and how often
    alerts: list[AlertEvent]  # those that stand
    muted: list[Muted]
    forecast: ForecastEvent | None
    accuracy: Accuracy | None
    chapters: list[Chapter]
    review: list[str] = []  # for a participant after the end: a few sentences on their own part


class Line(msgspec.Struct, gc=False):
    """An utterance as corrected. `window` is the one that was being filled when it began."""

    id: str
    speaker: str | None
    text: str
    start: float | None
    end: float | None
    forward_flow: float
    acts: int
    words: int
    window: int

    @property
    def time(self) -> float | None:
        """The latest moment that it tells of."""
        return self.start if self.end is None else self.end


class PastWindow(msgspec.Struct, kw_only=True, gc=False):
    """A full window. Its maps leave out those who have not spoken yet."""

    window: int
    start: float | None
    end: float | None
    lines: int  # how many the meeting had when it closed
    group_size: int
    counts: dict[str, int]
    turns: list[tuple[str, str, int]]
    forecast: dict[str, Outlook]  # made when it closed, for the window after it


class Episode(msgspec.Struct, kw_only=True):
    """An alert as it was raised, and when it stood. Lines are counted as in `PastWindow`."""

    alert: AlertEvent
    afterwards: str  # in the past tense, with its last figures
    raised_line: int
    raised_time: float | None
    cleared_line: int | None = None
    cleared_time: float | None = None


class History(msgspec.Struct, kw_only=True):
    """The corrected meeting from its start, or from `lines_from` and `windows_from`."""

    revision: int
    lines_from: int
    lines: list[Line]
    windows: list[PastWindow]
    alerts: list[Episode]


class Presence(msgspec.Struct, gc=False):
    """A sign of someone other than speech."""

    speaker: str
    sign: Literal["assumed", "joined", "left", "chat"]
