"""Times as they were sent, turned into seconds of this meeting."""

from collections import deque

Times = tuple[float | None, float | None]
NO_TIMES: Times = None, None

_DAY = 86_400
_UNIX = 1e8  # three years: a time since 1970, not since the meeting began
_TIME_OF_DAY = 6 * 3600  # no meeting's first word comes so late
_LEAP = 600  # a longer gap may be a break, or a sign of another unit
_LEAPS_IN_A_ROW = 3
_LONG_BREAK = 3600  # a longer gap may be another publisher's clock, whatever the unit
_SURELY_SECONDS = 60  # no two utterances begin within so many milliseconds, as a rule
_FRESH, _FAR_BACK = 120, 300  # a time this small, and this far behind, is a clock that began again
_CLOCKS_KEPT = 8


class Clock:
    """Puts milliseconds and Unix times right, and leaves out what it cannot believe.

    >>> clock = Clock()
    >>> clock.read(1200, 3400, words=5), clock.read(1_800_000_000, 1_800_000_002, words=5)
    ((1.2, 3.4), (3.4, 5.4))
    >>> clock.read(5e6, None, words=5)
    (None, None)
    """

    def __init__(self) -> None:
        self._now: float | None = None
        self._unix_origin: float | None = None
        self._day_origin = 0.0
        self._in_milliseconds = 0  # utterances that were read so
        self._doubted: float | None = None  # a leap that the next utterance may confirm
        self._leaps = 0
        self._latest_start = 0.0
        self._later_zeros: deque[float] = deque(maxlen=_CLOCKS_KEPT)

    def read(self, start: float | None, end: float | None, words: int) -> Times:
        first, last = start if start is not None else end, end if end is not None else start
        if first is None or last is None:
            return NO_TIMES
        origin, unit = self._scale(first, last, words)
        origin -= self._zero_for((first - origin) / unit) * unit
        if origin or unit != 1:
            first, last = (round((time - origin) / unit, 3) for time in (first, last))
        if first < 0 or last - first > _DAY or not self._believes(first, spans=last > first):
            return NO_TIMES
        self._now = max(self._now or 0.0, last)
        self._latest_start = max(self._latest_start, first)
        return None if start is None else first, None if end is None else last

    def _scale(self, first: float, last: float, words: int) -> tuple[float, int]:
        now = self._now or 0.0
        if first > _UNIX:
            if self._unix_origin is None:
                self._unix_origin = first - now
            return self._unix_origin, 1
        too_slow = last - first > 60 * (words + 1)  # for anyone's speech
        too_fast = 0 < last - first < 10 * words  # for milliseconds: one stuck caption misled us
        if self._in_milliseconds == 1 and too_fast:
            self._in_milliseconds = 0
        if not (too_slow or self._in_milliseconds):
            if self._now is None and first > _TIME_OF_DAY:
                self._day_origin = first
            return self._day_origin if first > self._day_origin - _LEAP else 0, 1
        # Publishers may differ, and a stuck caption can be slow too, so the present decides.
        if abs(first / 1000 - now) <= abs(first - now):
            self._in_milliseconds += 1
            return 0, 1000
        return 0, 1

    def _zero_for(self, time: float) -> float:
        """When this time's clock began: a recogniser may restart, or two recordings be joined."""
        latest = self._latest_start
        zero = min((0.0, *self._later_zeros), key=lambda zero: abs(zero + time - latest))
        if 0 <= time < _FRESH and zero + time < latest - _FAR_BACK:
            self._later_zeros.append(zero := (self._now or 0.0) - time)
        return zero

    def _believes(self, time: float, *, spans: bool) -> bool:
        """A plausible length vouches for the unit. A bare start has only its neighbours."""
        if self._now is None or (spans and time - self._now < _LONG_BREAK):
            return True
        gap = None if self._doubted is None else abs(time - self._doubted)
        if self._leaps >= _LEAPS_IN_A_ROW and not (gap and gap <= _SURELY_SECONDS):
            self._doubted = time
            return False
        confirmed = gap is not None and gap <= _LEAP
        if time - self._now <= _LEAP or (confirmed and time - self._now < _DAY):
            self._doubted, self._leaps = None, 0
            return True
        self._doubted = time
        self._leaps += not spans and not confirmed
        return False
