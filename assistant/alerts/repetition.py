"""How each window's points relate to those made just before it.

A point is an utterance with enough different words to be about something. Leaving out the rest
is what keeps a run of "Yeah." from looking like one idea said many times.
"""

from collections import deque
from typing import NamedTuple

import msgspec
import numpy as np

from assistant.encoders import MULTILINGUAL
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment, Vector

_MEMORY = 5  # windows that a point is compared with
_POINT_WORDS = 5
_KEPT_WORDS = 40
_MAX_POINTS = 2 * WINDOW_ACTS  # in one window; only endless continuations could make more
_MIN_EARLIER = 6


class _Scale(NamedTuple):
    """How an encoder's cosines run."""

    repeat: float  # of the way from the typical cosine to 1, at which a point restates another
    all_alike: float  # a typical cosine that is about twice a usual meeting's


_USUAL_SCALE = _Scale(repeat=0.5, all_alike=0.3)
_SCALES = {MULTILINGUAL: _Scale(repeat=0.58, all_alike=0.45)}


class Repeats(NamedTuple):
    """How much of one window had been said before."""

    points: int = 0
    repeats: int = 0  # points that restate an earlier one


class _Point(msgspec.Struct, gc=False):
    vector: Vector
    words: tuple[str, ...]  # different ones


class Repetition:
    """Follows fragments and windows, in constant memory."""

    def __init__(self, encoder: str) -> None:
        self._scale = _SCALES.get(encoder, _USUAL_SCALE)
        self.windows: deque[Repeats] = deque(maxlen=_MEMORY + 1)  # the latest window's is last
        self._earlier: deque[list[_Point]] = deque(maxlen=_MEMORY)
        self._points: list[_Point] = []
        self._utterance: str | None = None
        self._words: set[str] = set()

    def update(self, fragment: Fragment) -> None:
        if fragment.utterance != self._utterance:
            self._utterance, self._words = fragment.utterance, set()
        if len(self._words) >= _POINT_WORDS:
            return  # an utterance has one vector, however many acts it holds
        self._words.update(fragment.words[:_KEPT_WORDS])
        if len(self._words) >= _POINT_WORDS and len(self._points) < _MAX_POINTS:
            # A copy, because a view would keep its whole batch alive.
            self._points.append(_Point(fragment.vector.copy(), tuple(self._words)))

    def close(self) -> None:
        earlier = [point for points in self._earlier for point in points]
        self.windows.append(_repeats(self._points, earlier, self._scale))
        self._earlier.append(self._points)
        self._points = []


def _repeats(points: list[_Point], earlier: list[_Point], scale: _Scale) -> Repeats:
    if not points or len(earlier) < _MIN_EARLIER:
        return Repeats()
    new, old = (np.array([point.vector for point in group]) for group in (points, earlier))
    # Not a matrix product, which would wake BLAS's threads and leave them spinning.
    cosines = np.vecdot(new[:, None], old)
    typical = float(cosines.mean())
    repeats = cosines.max(axis=1) >= min(typical + scale.repeat * (1 - typical), 0.99)
    if typical > scale.all_alike:
        # One narrow subject, or a language that the encoder cannot read: the words must agree too.
        nearest = (earlier[index] for index in cosines.argmax(axis=1))
        repeats &= list(map(_share_most_words, points, nearest))
    return Repeats(len(points), int(repeats.sum()))


def _share_most_words(one: _Point, other: _Point) -> bool:
    return 2 * len(set(one.words).intersection(other.words)) > max(len(one.words), len(other.words))
