"""The life that every kind of alert shares: warm-up, raising, clearing and cool-down."""

from collections.abc import Collection, Iterable, Iterator
from typing import Literal

from assistant.alerts.floor import Floor
from assistant.alerts.ideas import Ideas
from assistant.alerts.kinds.base import Finding, Kind, Scene, Standing
from assistant.alerts.ledger import Ledger
from assistant.alerts.settings import AlertSettings
from assistant.alerts.wording import listed
from assistant.events import AlertEvent, ForecastEvent, WindowEvent
from assistant.speech.fragment import Fragment


class Alerts:
    """One meeting's alerts. It hears every fragment, and reviews the meeting at each window."""

    def __init__(self, settings: AlertSettings) -> None:
        self._kinds = settings.build()
        self._floor = Floor()
        self._ideas = Ideas()
        self._ledger = Ledger()

    def update(self, fragment: Fragment) -> None:
        self._floor.update(fragment)
        self._ideas.update(fragment)

    def rename(self, old: str, to: str) -> None:
        self._floor.rename(old, to)
        self._ledger.rename(old, to)

    def review(
        self, window: WindowEvent, forecast: ForecastEvent, leaving: Collection[str] = ()
    ) -> list[AlertEvent]:
        """The alerts that this window clears, then those that it raises.

        `leaving` names those who are in the window's roster but have already left.
        """
        self._close(window)
        present = [person for person in window.counts if person not in leaving]
        standing = self._ledger.standing
        scene = Scene(window.window, present, self._floor, self._ideas, forecast, standing)
        events = self._record(self._clearings(scene))
        for kind in self._kinds.values():
            events += self._record(self._raisings(scene, kind))
        return events

    def recall(self, window: WindowEvent, alerts: list[AlertEvent]) -> None:
        """Reach the state that `review` left, given the alerts that it really sent.

        Those that today's settings would not raise still stand, until a review clears them.
        """
        self._close(window)
        self._record(alerts)

    def _close(self, window: WindowEvent) -> None:
        self._floor.close(window)
        self._ideas.close()

    def _record(self, events: Iterable[AlertEvent]) -> list[AlertEvent]:
        recorded = list(events)
        for event in recorded:
            self._ledger.record(event)
        return recorded

    def _clearings(self, scene: Scene) -> Iterator[AlertEvent]:
        kept: list[Standing] = []
        for alert in scene.standing:
            if passing := self._passing(scene, alert, kept):
                yield _event("cleared", alert.id, alert.kind, scene, passing)
            else:
                kept.append(alert)

    def _passing(self, scene: Scene, alert: Standing, kept: list[Standing]) -> Finding | None:
        """Why an alert is over, if it is."""
        if any((other.kind, other.people) == (alert.kind, alert.people) for other in kept):
            return _lapse(alert, "Two names were one person, who has this alert already.")
        kind = self._kinds.get(alert.kind)
        if kind is None:
            return _lapse(alert, "This kind of alert has been switched off.")
        if gone := [person for person in alert.people if person not in scene.present]:
            return _lapse(alert, f"{listed(gone)} left the meeting.")
        return None if kind.lasts(scene, alert) else kind.passing(scene, alert)

    def _raisings(self, scene: Scene, kind: Kind) -> Iterator[AlertEvent]:
        if scene.window + 1 < kind.warm_up:
            return
        if self._ledger.raised_since(kind.name, scene.window - kind.spacing):
            return
        busy = self._ledger.busy(kind.name, since=scene.window - kind.cool_down)
        if None in busy:
            return
        free = [person for person in scene.present if person not in busy]
        for number, finding in enumerate(kind.find(scene, free), 1):
            if all(person in scene.present for person in finding.people):
                alert_id = f"{kind.name}-{scene.window}-{number}"
                yield _event("raised", alert_id, kind.name, scene, finding)


def _lapse(alert: Standing, message: str) -> Finding:
    return Finding(alert.people, message, {})


def _event(
    state: Literal["raised", "cleared"], alert_id: str, kind: str, scene: Scene, finding: Finding
) -> AlertEvent:
    return AlertEvent(
        id=alert_id,
        window=scene.window,
        kind=kind,
        speaker=finding.people[0] if len(finding.people) == 1 else None,
        names=list(finding.people),
        state=state,
        message=finding.message,
        evidence={
            key: round(value, 3) if isinstance(value, float) else value
            for key, value in finding.evidence.items()
        },
    )
