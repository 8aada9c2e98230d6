"""What a kind of alert is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from assistant.alerts.floor import Floor, Moment
from assistant.alerts.group import Group
from assistant.alerts.handover import Handovers
from assistant.alerts.repetition import Repetition
from assistant.chapters import Chapters
from assistant.events import ForecastEvent

Evidence = dict[str, float | str | None]
IsFree = Callable[[str], bool]  # whether a person may have an alert of this kind now


class Thresholds(NamedTuple):
    """What a kind must see at each sensitivity, in its own unit."""

    low: float
    normal: float
    high: float


class Candidate(NamedTuple):
    """A reason to raise an alert."""

    people: list[str]
    since: Moment  # when what it is about began
    occasion: Hashable = None  # the same people get one alert for one occasion


@dataclass(slots=True)
class Standing:
    """An alert that has been raised and not yet cleared."""

    id: str
    kind: str
    window: int
    people: list[str]
    since: Moment
    raised: Moment
    evidence: Evidence = field(default_factory=dict)  # as of the last moment that it was true


@dataclass(slots=True)
class Scene:
    """The meeting as it stands."""

    floor: Floor
    group: Group
    handovers: Handovers
    repetition: Repetition
    chapters: Chapters
    standing: list[Standing] = field(default_factory=list)
    spoken: dict[str, int] = field(default_factory=dict)  # words by each since the last check
    forecast: ForecastEvent | None = None  # the latest

    def is_raised(self, kind: str) -> bool:
        return any(alert.kind == kind for alert in self.standing)

    def span(self, since: Moment) -> Evidence:
        floor = self.floor
        return {"over_acts": floor.acts - since.acts, "over_seconds": floor.seconds_since(since)}


@dataclass(slots=True)
class Kind(ABC):
    """A test of the scene, with no memory of its own.

    `find` is stricter than `check`, which keeps an alert from flickering.
    """

    threshold: float
    warm_up: int  # windows before its first alert
    cool_down: int  # windows after one clears before another about the same person, or the group

    name: ClassVar[str]
    thresholds: ClassVar[Thresholds]
    default_warm_up: ClassVar[int]
    default_cool_down: ClassVar[int]
    spacing: ClassVar[int] = 0  # windows between its alerts, whoever they are about
    needs_window: ClassVar[bool] = False  # it is raised only as a window closes

    @abstractmethod
    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        """What to raise, if anything."""

    @abstractmethod
    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        """The alert's current figures, which name and quote nobody. None once it is not true."""

    def excuses(self, scene: Scene, person: str) -> bool:
        """Whether this person's role rules out the alert."""
        return person not in scene.group

    def has_passed(self, scene: Scene, alert: Standing) -> bool:
        """Of an alert that is no longer true: whether it was resolved, and did not just lapse."""
        return True
