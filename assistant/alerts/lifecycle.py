"""The life that every kind of alert shares: warm-up, raising, clearing and cool-down."""

from collections.abc import Hashable
from functools import partial

from assistant.alerts.floor import Floor
from assistant.alerts.group import Group
from assistant.alerts.handover import Handovers
from assistant.alerts.kinds.base import Kind, Scene, Standing
from assistant.alerts.kinds.unheard import Unheard
from assistant.alerts.repetition import Repetition
from assistant.alerts.settings import AlertSettings
from assistant.alerts.wording import worded
from assistant.analysis.attendance import Attendance
from assistant.chapters import Chapters
from assistant.events import AlertEvent, ForecastEvent
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment

_Subject = tuple[str, str | None]  # a kind, and a person or None for the group


class Alerts:
    """One meeting's alerts. The same calls always give the same events.

    Args:
        chapters: Kept up to date by the caller.
        encoder: The name of the model that makes the vectors.
    """

    def __init__(
        self, settings: AlertSettings, attendance: Attendance, chapters: Chapters, encoder: str
    ) -> None:
        self._kinds = settings.build()
        floor = Floor()
        group = Group(attendance, floor)
        self._scene = Scene(floor, group, Handovers(floor, group), Repetition(encoder), chapters)
        self._muted: dict[tuple[str | None, str | None], None] = {}  # in order
        self._raised: dict[str, tuple[int, int]] = {}  # kind: its latest window, and how many in it
        self._busy: set[_Subject] = set()  # of the standing alerts
        self._cleared: dict[_Subject, int] = {}  # in which window
        self._occasions: dict[_Subject, Hashable] = {}

    @property
    def muted(self) -> list[tuple[str | None, str | None]]:
        """Pairs of a kind and a person, where None stands for all."""
        return list(self._muted)

    def update(self, fragment: Fragment) -> None:
        if not self._kinds:
            return
        scene = self._scene
        if fragment.speaker not in scene.group:
            scene.group.attend(fragment.speaker)  # from their first word on, not their last
        scene.floor.update(fragment)
        scene.group.heard(fragment.speaker)
        scene.handovers.update(fragment)
        scene.repetition.update(fragment)
        scene.spoken[fragment.speaker] = scene.spoken.get(fragment.speaker, 0) + len(fragment.words)

    def follow(self) -> list[AlertEvent]:
        """Call after each utterance, once its fragments are in."""
        return self._clearings() + self._raisings(at_window=False)

    def review(self, forecast: ForecastEvent) -> list[AlertEvent]:
        """Call as each window closes."""
        self._scene.floor.close_window()
        self._scene.repetition.close()
        self._scene.forecast = forecast
        return self._clearings() + self._raisings(at_window=True)

    def attend(self, name: str) -> list[AlertEvent]:
        """Call when someone has joined, left or been given a role."""
        scene = self._scene
        scene.group.attend(name)
        events = []
        for alert in [alert for alert in scene.standing if name in alert.people]:
            if not scene.group.is_here(name):
                events.append(self._clear(alert, "left"))
            elif self._kinds[alert.kind].excuses(scene, name):
                events.append(self._clear(alert, "role"))
        return events + self._clearings() if scene.standing else events

    def dismiss(self, alert_id: str) -> list[AlertEvent]:
        """Clear an alert, if it stands. Its cool-down begins as if it had passed."""
        chosen = [alert for alert in self._scene.standing if alert.id == alert_id]
        return [self._clear(alert, "dismissed") for alert in chosen]

    def mute(self, kind: str | None, speaker: str | None, muted: bool = True) -> list[AlertEvent]:
        """Stop a kind, a person's alerts, one kind for one person or, with neither, all alerts."""
        if not muted:
            self._muted.pop((kind, speaker), None)
            return []
        self._muted[kind, speaker] = None
        chosen = [
            alert
            for alert in self._scene.standing
            if kind in (None, alert.kind) and speaker in (None, *alert.people)
        ]
        return [self._clear(alert, "muted") for alert in chosen]

    def standing(self) -> list[AlertEvent]:
        """The alerts that are raised, with their figures and words as of now."""
        return [_event(alert, alert.window) for alert in self._scene.standing]

    @property
    def _window(self) -> int:
        """That of the latest act."""
        return max(self._scene.floor.acts - 1, 0) // WINDOW_ACTS

    def _clearings(self) -> list[AlertEvent]:
        scene, events = self._scene, []
        for alert in list(scene.standing):
            kind = self._kinds[alert.kind]
            if (evidence := kind.check(scene, alert)) is not None:
                alert.evidence = evidence
            else:
                events.append(
                    self._clear(alert, "passed" if kind.has_passed(scene, alert) else "lapsed")
                )
        return events

    def _clear(self, alert: Standing, why: str) -> AlertEvent:
        self._scene.standing.remove(alert)
        for person in alert.people or (None,):
            self._busy.discard((alert.kind, person))
            # One of several silent people speaking ends their alert, but not the others' silence.
            is_settled = why in ("passed", "lapsed") and not self._is_still_silent(alert, person)
            if is_settled or why == "dismissed":
                self._cleared[alert.kind, person] = self._window
        return _event(alert, self._window, ended=why)

    def _is_still_silent(self, alert: Standing, person: str | None) -> bool:
        return alert.kind == Unheard.name and person not in self._scene.spoken

    def _raisings(self, *, at_window: bool) -> list[AlertEvent]:
        window = self._window
        events = [
            _event(alert, window)
            for kind in self._kinds.values()
            if (at_window or not kind.needs_window) and (alert := self._raise(kind, window))
        ]
        self._scene.spoken.clear()
        return events + self._clearings() if events else events  # one alert can replace another

    def _raise(self, kind: Kind, window: int) -> Standing | None:
        scene = self._scene
        latest, count = self._raised.get(kind.name, (-kind.spacing - 1, 0))
        if scene.floor.acts < kind.warm_up * WINDOW_ACTS or window - latest < kind.spacing:
            return None
        candidate = kind.find(scene, partial(self._is_free, kind))
        if candidate is None or not self._is_free(kind, None):
            return None
        subject = (kind.name, candidate.people[0] if candidate.people else None)
        if candidate.occasion is not None and self._occasions.get(subject) == candidate.occasion:
            return None
        count = count + 1 if latest == window else 1
        name = f"{kind.name}-{window}-{count}"
        alert = Standing(
            name, kind.name, window, candidate.people, candidate.since, scene.floor.now
        )
        if (evidence := kind.check(scene, alert)) is None:
            return None
        alert.evidence = evidence
        self._occasions[subject] = candidate.occasion
        self._raised[kind.name] = window, count
        self._busy.update((kind.name, person) for person in alert.people or (None,))
        scene.standing.append(alert)
        return alert

    def _is_free(self, kind: Kind, person: str | None) -> bool:
        if self._muted and ((kind.name, person) in self._muted or (None, person) in self._muted):
            return False
        if (kind.name, person) in self._busy:
            return False
        cleared = self._cleared.get((kind.name, person))
        if cleared is not None and self._window - cleared < kind.cool_down:
            return False
        return person is None or not kind.excuses(self._scene, person)


def _event(alert: Standing, window: int, ended: str | None = None) -> AlertEvent:
    evidence = {
        key: round(value, 3) if isinstance(value, float) else value
        for key, value in alert.evidence.items()
    }
    event = AlertEvent(
        id=alert.id,
        window=window,
        kind=alert.kind,
        speaker=alert.people[0] if len(alert.people) == 1 else None,
        names=list(alert.people),
        state="cleared" if ended else "raised",
        message="",
        evidence=evidence | {"ended": ended} if ended else evidence,
    )
    event.message = worded(event, "host")
    return event
