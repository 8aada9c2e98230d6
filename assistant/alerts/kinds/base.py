"""What a kind of alert is given, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from assistant.alerts.floor import Floor
from assistant.alerts.ideas import Ideas
from assistant.events import ForecastEvent

Evidence = dict[str, float | str | None]


class Bars(NamedTuple):
    """What a kind must see at each sensitivity, in its own unit."""

    low: float
    normal: float
    high: float


class Finding(NamedTuple):
    """A reason to raise an alert. Its message and evidence identify nobody but `people`."""

    people: list[str]
    message: str
    evidence: Evidence


@dataclass(slots=True)
class Standing:
    """An alert that has been raised and not yet cleared, with its people's present names."""

    id: str
    kind: str
    window: int
    people: list[str]


class Scene(NamedTuple):
    """The meeting as a window closes."""

    window: int
    present: list[str]
    floor: Floor
    ideas: Ideas
    forecast: ForecastEvent
    standing: list[Standing]

    def is_raised(self, kind: str) -> bool:
        return any(alert.kind == kind for alert in self.standing)


@dataclass(slots=True)
class Kind(ABC):
    """A test of the scene, with no memory of its own.

    `find` is stricter than `lasts`: that hysteresis keeps an alert from flickering.
    """

    bar: float
    warm_up: int  # windows before its first alert
    cool_down: int  # windows after one clears before another about the same person, or the group

    name: ClassVar[str]
    bars: ClassVar[Bars]
    default_warm_up: ClassVar[int]
    default_cool_down: ClassVar[int]
    spacing: ClassVar[int] = 0  # windows between its alerts, whoever they are about

    @abstractmethod
    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        """What to raise. `free` is everyone present who has had no alert of this kind lately."""

    @abstractmethod
    def lasts(self, scene: Scene, alert: Standing) -> bool:
        """Whether an alert, all of whose people are present, should stay raised."""

    @abstractmethod
    def passing(self, scene: Scene, alert: Standing) -> Finding:
        """What to say when it does not."""
