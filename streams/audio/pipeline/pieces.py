"""Dividing a span's words into pieces that each have one voice."""

import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from streams.audio.models.detector import Floats
from streams.audio.models.whisper import Recognised, Word
from streams.audio.settings import RATE

WINDOW, HOP = 1.5, 0.5  # seconds of sound for one voiceprint, and between two
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.?!。？！؟]\W*$")
_SHORTEST_SENTENCE, _SHORTEST_PART, _SHORTEST_PRINT = 0.3, 0.9, 0.35  # seconds
_CHANGE = 0.5  # cosine between the two sides of a cut
_WORD_LEAD = 0.04  # seconds


class Piece(NamedTuple):
    """Times are seconds into the span."""

    text: str
    start: float
    end: float
    voiceprint: Floats | None = None


def window_count(seconds: float) -> int:
    """A span too short for two voices needs none."""
    return 0 if seconds < WINDOW + HOP else 1 + int((seconds - WINDOW) / HOP)


def divide(
    heard: Recognised, samples: Floats, windows: list[Floats], model: Callable[[Floats], Floats]
) -> list[Piece]:
    """Cut after each sentence, and wherever else the windows' voiceprints change."""
    seconds = len(samples) / RATE
    words = heard.words or [Word(heard.text, 0)]
    times = [0, *(min(max(0, word.start - _WORD_LEAD), seconds) for word in words[1:]), seconds]
    cuts = [0]
    for index in range(1, len(words)):
        room = min(times[index] - times[cuts[-1]], seconds - times[index])
        if _SENTENCE_END.search(words[index - 1].text) and room >= _SHORTEST_SENTENCE:
            cuts.append(index)
    cuts.append(len(words))
    if windows:
        prints = np.stack(windows)
        for first, last in list(itertools.pairwise(cuts)):
            cuts += _changes(prints, words, times, first, last)

    pieces = []
    for first, last in itertools.pairwise(sorted(cuts)):
        text = "".join(word.text for word in words[first:last]).strip()
        sound = samples[round(RATE * times[first]) : round(RATE * times[last])]
        voiceprint = model(sound) if len(sound) > RATE * _SHORTEST_PRINT else None
        pieces += [Piece(text, times[first], times[last], voiceprint)] if text else []
    return pieces


def _changes(
    prints: Floats, words: list[Word], times: list[float], first: int, last: int
) -> list[int]:
    """The words between `first` and `last` at which another voice begins."""
    centres = WINDOW / 2 + HOP * np.arange(len(prints))
    best: tuple[float, int, float] | None = None
    for index in range(first + 1, last):
        start, at, end = times[first], times[index], times[last]
        left, right = _inside(centres, start, at), _inside(centres, at, end)
        if min(at - start, end - at) < _SHORTEST_PART or not (left.any() and right.any()):
            continue
        one, other = left @ prints / left.sum(), right @ prints / right.sum()
        scatter = np.sum((one - other) ** 2) / (1 / left.sum() + 1 / right.sum())
        scatter *= 1.15 if words[index - 1].text.endswith(",") else 1
        if best is None or scatter > best[0]:
            best = scatter, index, one @ other / np.linalg.norm(one) / np.linalg.norm(other)
    if best is None or best[2] > _CHANGE:
        return []
    index = best[1]
    before = _changes(prints, words, times, first, index)
    return [*before, index, *_changes(prints, words, times, index, last)]


def _inside(centres: Floats, start: float, end: float) -> Floats:
    """A weight for each window, from 0 if half of it is in this stretch to 1 if all of it is."""
    overlap = np.minimum(centres + WINDOW / 2, end) - np.maximum(centres - WINDOW / 2, start)
    weights: Floats = np.clip(2 * overlap / WINDOW - 1, 0, 1)
    return weights
