"""Who is in the meeting at this point of its analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

from assistant.messages import RoleName


@dataclass(slots=True)
class Attendee:
    role: RoleName | None = None
    known: bool = False  # to be there: they spoke or really joined, and were not only assumed
    usual_share: float | None = None  # of the acts, in the series' earlier meetings


class Attendance:
    """Everyone who has joined or spoken, by present name and in order of arrival.

    Attributes:
        everyone: Those who have left too.
        changes: Rises whenever someone comes, goes or becomes known, so that lists can be cached.
    """

    def __init__(
        self,
        roles: Mapping[str, RoleName] | None = None,
        usual_shares: Mapping[str, float] | None = None,
    ) -> None:
        self.everyone: dict[str, Attendee] = {}
        self.changes = 0
        self._roles = roles or {}
        self._usual_shares = usual_shares or {}
        self._staying: dict[str, bool] = {}  # false for those who leave in this window

    def __getitem__(self, name: str) -> Attendee:
        return self.everyone[name]

    @property
    def present(self) -> list[str]:
        """The window's roster, which holds those who have left until it closes."""
        return list(self._staying)

    @property
    def leaving(self) -> list[str]:
        return [name for name, staying in self._staying.items() if not staying]

    def is_here(self, name: str) -> bool:
        return self._staying.get(name, False)

    def admit(self, name: str, *, known: bool = True, role: RoleName | None = None) -> bool:
        """Put someone on the roster. Returns whether they were not on it."""
        attendee = self.everyone.get(name)
        if attendee is None:
            role = role or self._roles.get(name)
            attendee = self.everyone[name] = Attendee(role, False, self._usual_shares.get(name))
        is_new = not self.is_here(name)
        self.changes += is_new or known > attendee.known
        attendee.known |= known
        self._staying[name] = True
        return is_new

    def leave(self, name: str) -> bool:
        """Take someone off the roster when this window closes. Returns whether they were on it."""
        if was_here := self.is_here(name):
            self._staying[name] = False
            self.changes += 1
        return was_here

    def close_window(self) -> None:
        for name in self.leaving:
            del self._staying[name]
