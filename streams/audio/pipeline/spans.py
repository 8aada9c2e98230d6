"""Cutting a stream at its pauses into spans that Whisper can take."""

from typing import NamedTuple

import numpy as np

from streams.audio.models.detector import MAYBE_SPEECH, Floats, frames

_SURELY = 0.5  # probability of speech
_LEAST_SPEECH = frames(0.16)
_PAUSE = frames(0.4)
_LONG, _PAUSE_WHEN_LONG, _LONGEST = frames(6), frames(0.22), frames(12)
_LEAD_IN, _LEAD_OUT = frames(0.2), frames(0.13)  # the detector is late, and misses soft endings


class Span(NamedTuple):
    start: int
    end: int


class Cut(NamedTuple):
    """`under_way` has begun but may go on. `paused` says that it seems to be over."""

    closed: list[Span]
    decided: int
    under_way: Span | None = None
    paused: bool = False


def cut(speech: Floats, level: Floats, final: bool) -> Cut:
    """Spans of speech among frames that are still undecided. `final` says that no more follow.

    >>> speech = np.repeat([0, 1, 0, 1], [20, 30, 20, 10])
    >>> cut(speech, speech, final=False)
    Cut(closed=[Span(start=14, end=54)], decided=64, under_way=Span(start=64, end=80), paused=False)
    """
    edges = np.flatnonzero(np.diff(speech > MAYBE_SPEECH, prepend=False, append=False))
    runs = edges.reshape(-1, 2).tolist()
    closed: list[Span] = []
    decided, start = 0, None
    for index, (first, last) in enumerate(runs):
        start = max(decided, first - _LEAD_IN) if start is None else start
        while last - start > _LONGEST:
            decided = _quietest(speech, level, start + _LONG, start + _LONGEST)
            closed.append(Span(start, decided))
            start = decided
        latest = index == len(runs) - 1
        pause = (len(speech) if latest else runs[index + 1][0]) - last
        span = Span(start, last + min(pause, _LEAD_OUT))
        enough = (speech[start:last] > _SURELY).sum() >= _LEAST_SPEECH
        if pause >= (_PAUSE if last - start < _LONG else _PAUSE_WHEN_LONG) or (latest and final):
            closed += [span] if enough else []
            decided, start = span.end, None
        elif latest:
            return Cut(closed, start, span, bool(enough and pause > _LEAD_OUT))
    return Cut(closed, len(speech) if final else max(decided, len(speech) - _LEAD_IN))


def _quietest(speech: Floats, level: Floats, start: int, end: int) -> int:
    loudness = np.convolve(level[start:end] + 20 * speech[start:end], np.ones(5), "valid")
    return start + 2 + int(loudness.argmin())
