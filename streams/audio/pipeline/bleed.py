"""Whose speech it is, when several microphones hear it.

Each pair of tracks learns, from the moments at which both have the same sound, how far apart their
clocks are and which difference in level would mean a speaker midway between them.
"""

from collections import deque
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from streams.audio.models.detector import MAYBE_SPEECH, Floats, frames
from streams.audio.pipeline.spans import Span
from streams.audio.pipeline.track import KEPT, Track

_STEP, _BLOCK, _COMPARED, _MOST_LAG = frames(0.38), frames(1), frames(4), frames(2)
_SAME_SOUND = 0.62  # correlation of the bands' levels
_USUAL_BLEED = 14.0  # dB below a person's own microphone
_MARGIN = 5.0  # dB by which someone may be the quieter, and still be speaking too
_DIAGONALS = (np.arange(_COMPARED) - np.arange(_COMPARED)[:, None] + _COMPARED - 1).ravel()


class _Pair:
    """`lag` is how much later a sound comes on the second. Differences are first less second."""

    def __init__(self, first: Track, second: Track) -> None:
        self.first, self.second = first, second
        self.lag = 0
        self.linked = False  # they hear each other's speech
        self.lowest = self.balance = self.highest = 0.0
        self._place = max(first.level.start, second.level.start)
        self._agreement = np.zeros(2 * _MOST_LAG + 1)  # by lag, from the centre
        self._centre = 0
        self._same: deque[bool] = deque(maxlen=60)
        self._differences: deque[float] = deque(maxlen=600)

    def learn(self) -> None:
        end = min(self.first.end, self.second.end - self._centre)
        self._place = max(self._place, end - KEPT)
        while self._place + _STEP <= end:
            self._place += _STEP
            if _speaks(self.first, self._place) and _speaks(self.second, self._place + self.lag):
                self._find_lag()
                self._compare()

    def restart_clock(self) -> None:
        self._agreement[:] = self._centre = self.lag = 0

    def _find_lag(self) -> None:
        ours = _rises(self.first, self._place)
        theirs = _rises(self.second, self._place + self._centre)
        by_lag = np.bincount(_DIAGONALS, (ours @ theirs.T).ravel())
        near = by_lag[_COMPARED - 1 - _MOST_LAG : _COMPARED + _MOST_LAG]
        self._agreement = 0.9 * self._agreement + near
        offset = int(self._agreement.argmax()) - _MOST_LAG
        self.lag = self._centre + offset
        if self.linked and offset and all(self._same):  # follow clocks that drift apart
            self._agreement = np.roll(self._agreement, -offset)
            self._centre = self.lag

    def _compare(self) -> None:
        end = min(self._place, self.second.end - self.lag)
        likeness, difference = _likeness(self.first, self.second, Span(end - _BLOCK, end), self.lag)
        self._same.append(likeness > _SAME_SOUND)
        self.linked = 3 * sum(self._same) > len(self._same)
        if likeness > _SAME_SOUND:
            self._differences.append(difference)
            self._find_balance()

    def _find_balance(self) -> None:
        ordered = sorted(self._differences)
        outliers = min(len(ordered) // 8, 2 + len(ordered) // 100)
        self.lowest, self.highest = ordered[outliers], ordered[-1 - outliers]
        middle = (self.lowest + self.highest) / 2
        # Until both have spoken, the backgrounds are the only hint at the devices' gains.
        hint = self.first.floor - self.second.floor
        least, most = self.highest - _USUAL_BLEED, self.lowest + _USUAL_BLEED
        self.balance = min(max(hint, min(least, middle)), max(most, middle))
        for sign, one, other in ((1, self.first, self.second), (-1, self.second, self.first)):
            if other.source == "tab" and one.source != "tab":  # a call never echoes its host
                self.balance = ordered[len(ordered) // 2] + sign * (_MARGIN + 7)
            elif one.speaker and not other.speaker and one.source != "tab":
                self.balance += sign * _MARGIN  # a room's microphone gets all but clear cases


class Bleed:
    """The pairs among one meeting's tracks."""

    def __init__(self) -> None:
        self._pairs: dict[tuple[Track, Track], _Pair] = {}

    def learn(self, tracks: list[Track]) -> None:
        self._pairs = {key: self._pairs.get(key) or _Pair(*key) for key in combinations(tracks, 2)}
        for pair in self._pairs.values():
            pair.learn()

    def restart_clock(self, track: Track) -> None:
        for key, pair in self._pairs.items():
            if track in key:
                pair.restart_clock()

    def lags(self, track: Track) -> dict[Track, int]:
        """How much later each track that hears this one has the same sound."""
        return {other: lag for other, lag, _, _ in self._neighbours(track)}

    def own_speech(self, track: Track, start: int, end: int) -> Floats:
        """The track's probability of speech, and zero where another track explains the sound."""
        speech = track.speech.read(start, end)
        neighbours = [
            neighbour
            for neighbour in self._neighbours(track)
            if speech.max(initial=0) > MAYBE_SPEECH
        ]
        if not neighbours:
            return speech
        level = _smoothed(track, start, end)
        own = level > track.floor + 5
        for other, lag, balance, lowest in neighbours:
            if track.source == "tab" or not own.any():
                break
            margin = max(_MARGIN, balance - lowest - 11)
            theirs = _smoothed(other, start + lag, end + lag, hold=True)
            talking = maximum_filter1d(other.speech.read(start + lag - 8, end + lag + 8), 17)[8:-8]
            own &= (level > theirs + balance - margin) | (talking < MAYBE_SPEECH)
        return speech * own

    def nearer(self, track: Track, span: Span) -> Track | None:
        """The track that has this same sound from nearest to its speaker, if it is another."""
        best, lead = None, 0.0
        for other, lag, balance, _ in self._neighbours(track):
            likeness, difference = _likeness(track, other, span, lag)
            heard = other.speech.read(span.start + lag, span.end + lag).mean() > MAYBE_SPEECH
            if heard and likeness > _SAME_SOUND + 0.1 and balance - difference > lead:
                best, lead = other, balance - difference
        return None if track.source == "tab" else best

    def _neighbours(self, track: Track) -> Iterator[tuple[Track, int, float, float]]:
        """Each linked track, with the lag, balance and lowest difference as seen from this one."""
        for pair in self._pairs.values():
            if pair.linked and pair.first is track:
                yield pair.second, pair.lag, pair.balance, pair.lowest
            elif pair.linked and pair.second is track:
                yield pair.first, -pair.lag, -pair.balance, -pair.highest


def _speaks(track: Track, end: int) -> bool:
    return bool(track.speech.read(end - _BLOCK, end).sum() > 5)


def _shape(track: Track, start: int, end: int) -> Floats:
    """The bands' levels with the quietest cut off, as noise would hide them on another track."""
    bands = track.bands.read(start, end)
    bands = np.maximum(bands, np.maximum(bands.max(0) - 30, track.floor - 9))
    centred: Floats = bands - bands.mean(0)
    return centred


def _rises(track: Track, end: int) -> Floats:
    shape = _shape(track, end - _COMPARED - 2, end)
    rises = shape[2:] - shape[:-2]
    scaled: Floats = rises / (np.linalg.norm(rises) + 1)
    return scaled


def _likeness(one: Track, other: Track, span: Span, lag: int) -> tuple[float, float]:
    """How alike two tracks' sounds are, and how much louder the first is at their loudest."""
    theirs = Span(span.start + lag, span.end + lag)
    a, b = _shape(one, *span), _shape(other, *theirs)
    likeness = np.vdot(a, b) / (np.linalg.norm(a) * np.linalg.norm(b) + 1)
    power = [(10 ** (t.level.read(*s) / 10)).sum() for t, s in ((one, span), (other, theirs))]
    return float(likeness), float(10 * np.log10(power[0] / power[1]))


def _smoothed(track: Track, start: int, end: int, hold: bool = False) -> Floats:
    """Levels over a sixth of a second. With `hold`, they linger as a room's echo does."""
    before, after = 12, 3
    power = 10 ** (track.level.read(start - before, end + after).astype(float) / 10)
    level = 10 * np.log10(np.maximum(uniform_filter1d(power, 5), 1e-10))
    if hold:
        decay = 2.5 * np.arange(len(level))
        level = np.maximum.accumulate(level + decay) - decay
    levels: Floats = level[before:-after]
    return levels
