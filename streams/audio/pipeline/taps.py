"""Which speech the host meant by tapping a name."""

from typing import NamedTuple

_REACTION = 0.5  # seconds by which a tap may follow the end of what it meant, whatever comes next
_AHEAD, _BEHIND = 3.0, 2.5  # seconds: speech that begins so soon is meant, else speech so recent


class _Tap(NamedTuple):
    label: str | None
    at: float


class Taps:
    """`current` is the latest name tapped, until the speech shows that it no longer holds."""

    def __init__(self) -> None:
        self.current: str | None = None
        self.holding: str | None = None  # as `current`, at the latest speech that was recognised
        self._open: list[_Tap] = []

    @property
    def pending(self) -> bool:
        return bool(self._open)

    def add(self, label: str | None, at: float) -> None:
        self.current = label
        self._open.append(_Tap(label, at))

    def claim(self, end: float) -> str | None:
        """Whom the host named for the next piece of speech, which ends then."""
        label = None
        while self._open and self._open[0].at - _REACTION < end:
            if label and self._open[0].at > end - _REACTION:
                break  # this piece has its tap, so that one is for the next
            label = self.holding = self._open.pop(0).label
        return label

    def late(self, last_end: float, silent_until: float) -> str | None:
        """Whom the host named for the speech that ended at `last_end`, as nothing followed."""
        if (
            self._open
            and last_end > self._open[0].at - _BEHIND
            and silent_until > self._open[0].at + _AHEAD
        ):
            self.holding = self._open.pop(0).label
            return self.holding
        return None
