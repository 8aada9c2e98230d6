"""What has been raised and cleared."""

from collections.abc import Sequence

from assistant.alerts.kinds.base import Standing
from assistant.events import AlertEvent


class Ledger:
    """Changed by alert events and renames alone, so stored events rebuild it exactly."""

    def __init__(self) -> None:
        self.standing: list[Standing] = []
        self._raised: dict[str, int] = {}  # kind: the window of its latest alert
        # At most one entry for each kind and person, of whom a meeting holds a limited number.
        self._cleared: dict[tuple[str, str | None], int] = {}  # None is the group

    def record(self, event: AlertEvent) -> None:
        self.standing[:] = [alert for alert in self.standing if alert.id != event.id]
        if event.state == "raised":
            self.standing.append(Standing(event.id, event.kind, event.window, list(event.names)))
            self._raised[event.kind] = event.window
        else:
            for subject in _subjects(event.names):
                self._cleared[event.kind, subject] = event.window

    def raised_since(self, kind: str, window: int) -> bool:
        return kind in self._raised and self._raised[kind] > window

    def busy(self, kind: str, since: int) -> set[str | None]:
        """Those with an alert of this kind that stands, or that cleared after window `since`."""
        subjects = {
            who for (k, who), window in self._cleared.items() if k == kind and window > since
        }
        for alert in self.standing:
            if alert.kind == kind:
                subjects.update(_subjects(alert.people))
        return subjects

    def rename(self, old: str, to: str) -> None:
        for alert in self.standing:
            alert.people = list(dict.fromkeys(to if who == old else who for who in alert.people))
        for kind, who in list(self._cleared):
            if who == old:
                window = self._cleared.pop((kind, old))
                self._cleared[kind, to] = max(window, self._cleared.get((kind, to), window))


def _subjects(people: list[str]) -> Sequence[str | None]:
    return people or (None,)
