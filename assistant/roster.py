"""Who is in the meeting, and under which name."""

from assistant.errors import InputError
from assistant.limits import MAX_LABELS, MAX_SPEAKERS


class Roster:
    """Everyone who has joined or spoken and not left, in order of arrival.

    >>> roster = Roster()
    >>> roster.admit("Speaker 1"), roster.rename("Speaker 1", "Ana"), roster.name("Speaker 1")
    (True, False, 'Ana')
    """

    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # every label ever used, to its owner's present name
        self._staying: dict[str, bool] = {}  # the roster; false for those who leave this window

    @property
    def present(self) -> list[str]:
        return list(self._staying)

    @property
    def leaving(self) -> list[str]:
        """Those of the present who have left, and stay only until the window closes."""
        return [name for name, staying in self._staying.items() if not staying]

    @property
    def everyone(self) -> list[str]:
        """All who have been here, those who left included."""
        return list(dict.fromkeys(self._names.values()))

    def name(self, label: str) -> str:
        return self._names.get(label, label)

    def admit(self, label: str) -> bool:
        """Put someone on the roster. Returns whether that is news."""
        if label not in self._names and len(self.everyone) >= MAX_SPEAKERS:
            raise InputError("too_many_speakers", f"a meeting holds {MAX_SPEAKERS} speakers")
        name = self._names.setdefault(label, label)
        was_here = self._staying.get(name, False)
        self._staying[name] = True
        return not was_here

    def leave(self, label: str) -> bool:
        """Take someone off the roster when this window closes. Returns whether that is news."""
        name = self._known(label)
        if was_here := self._staying.get(name, False):
            self._staying[name] = False
        return was_here

    def rename(self, label: str, to: str) -> bool:
        """Rename someone, keeping their old labels as aliases. Returns whether two people merged.

        A name that is only somebody's alias changes hands, so two names can be swapped.
        """
        old = self._known(label)
        if to not in self._names and len(self._names) >= MAX_LABELS:
            raise InputError("too_many_speakers", f"a meeting holds {MAX_LABELS:,} names in all")
        merged = to != old and self._names.get(to) == to
        self._names = {alias: to if name == old else name for alias, name in self._names.items()}
        self._names[to] = to
        before, self._staying = self._staying, {}
        for name, staying in before.items():
            new = to if name == old else name
            self._staying[new] = staying or self._staying.get(new, False)
        return merged

    def close_window(self) -> None:
        self._staying = {name: True for name, staying in self._staying.items() if staying}

    def _known(self, label: str) -> str:
        if label not in self._names:
            raise InputError("unknown_speaker", "`speaker` has neither joined nor spoken")
        return self._names[label]
