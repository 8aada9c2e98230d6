"""Who is known to be there and could be expected to speak, and since when each has not."""

from collections import OrderedDict
from typing import NamedTuple

from assistant.alerts.floor import Floor, Moment
from assistant.analysis.attendance import Attendance
from assistant.speech.naming import only_listens

_LARGE = 9


class Silence(NamedTuple):
    since: Moment
    openings: int  # the floor's count at that moment


class Group:
    """Leaves out observers, notetaking bots, and anyone whose presence is only assumed.

    Attributes:
        silences: Of each member, the longest first.
        company_since: The floor's clock when there last came to be two members.
    """

    def __init__(self, attendance: Attendance, floor: Floor) -> None:
        self.silences: OrderedDict[str, Silence] = OrderedDict()
        self.company_since = 0.0
        self._expected: set[str] = set()  # members, and those assumed to be there
        self.chairs: set[str] = set()  # by role
        self._attendance = attendance
        self._floor = floor
        for name in attendance.present:
            self.attend(name)

    def __len__(self) -> int:
        return len(self.silences)

    def __contains__(self, name: str) -> bool:
        return name in self.silences

    @property
    def is_large(self) -> bool:
        """Whether people are likely to have come for one item. A guess may hold alerts back."""
        return len(self._expected) >= _LARGE

    @property
    def is_alone(self) -> bool:
        """Whether nobody else has come at all, not even to listen."""
        return len(self._attendance.everyone) < 2

    def role(self, name: str) -> str | None:
        attendee = self._attendance.everyone.get(name)
        return attendee.role if attendee else None

    def is_here(self, name: str) -> bool:
        return self._attendance.is_here(name) and self._attendance[name].known

    def attend(self, name: str) -> None:
        """Take note that someone came, went or was given a role."""
        is_here, role = self.is_here(name), self.role(name)
        if is_here and role == "chair":
            self.chairs.add(name)
        else:
            self.chairs.discard(name)
        is_listener = only_listens(name, role)
        if self._attendance.is_here(name) and not is_listener:
            self._expected.add(name)
        else:
            self._expected.discard(name)
        if is_listener or not is_here:
            self.silences.pop(name, None)
        elif name not in self.silences:
            self.silences[name] = Silence(self._floor.now, self._floor.openings)
            if len(self.silences) == 2:
                self.company_since = self._floor.clock

    def heard(self, name: str) -> None:
        if name in self.silences:
            self.silences[name] = Silence(self._floor.now, self._floor.openings)
            self.silences.move_to_end(name)
