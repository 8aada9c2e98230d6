"""Grouping voiceprints into voices.

A print of a short piece is mostly noise, which lowers its cosine with everything. So cosines are
divided by what they would be for the same voice, given how much speech stands behind each side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from streams.audio.models.detector import Floats

Indices = NDArray[np.intp]

_NOISE_SECONDS = 1.5  # a print of this much speech is half noise
_MOST_SECONDS = 10.0  # that one piece can be worth, as its own tone and position never average out
_SAME = 0.72  # likeness from which two groups are one voice
_SAME_IF_COUNTED = 0.8  # the same, while there are fewer voices than people
_DISTINCT = 0.48  # likeness below which a short group is surely a new voice
_LEAST, _PLENTY = 1.0, 5.0  # seconds that make a voice: if distinct, and in any case
_LONGEST, _LATEST = 500, 100  # pieces that are grouped; the rest are only matched


class Voiceprints(NamedTuple):
    """Sums of voiceprints, weighted by their worth, and the seconds that they count as."""

    sums: Floats
    seconds: Floats

    @classmethod
    def of(cls, voiceprints: Floats, seconds: Floats) -> "Voiceprints":
        worth = seconds / (1 + seconds / _MOST_SECONDS)
        weights = np.sqrt(worth * (worth + _NOISE_SECONDS))
        return cls((voiceprints * weights[:, None]).astype(np.float32), worth.astype(np.float32))

    def take(self, rows: Indices) -> "Voiceprints":
        return Voiceprints(self.sums[rows], self.seconds[rows])

    def pooled(self, groups: list[Indices]) -> "Voiceprints":
        sums = [self.sums[group].sum(0) for group in groups]
        seconds = [self.seconds[group].sum() for group in groups]
        return Voiceprints(np.reshape(sums, (-1, self.sums.shape[1])), np.array(seconds))

    @property
    def reliability(self) -> Floats:
        """The cosine to be expected with the true voice."""
        return np.sqrt(self.seconds / (self.seconds + _NOISE_SECONDS))

    @property
    def scaled(self) -> Floats:
        """Vectors whose products are likenesses: about 1 for the same voice."""
        scaled: Floats = self.sums / (np.linalg.norm(self.sums, axis=1) * self.reliability)[:, None]
        return scaled


def find_voices(prints: Voiceprints, people: int | None) -> list[Indices]:
    """The pieces that surely belong to each voice. With `people`, there are no more than that."""
    count = len(prints.seconds)
    rows = np.union1d(np.argsort(-prints.seconds)[:_LONGEST], np.arange(count)[-_LATEST:])
    groups = [row[None] for row in rows if prints.seconds[row] > 0.8]
    if not groups:
        return []
    finer = _merge(prints, groups, _SAME_IF_COUNTED)
    voices = _substantial(prints, _merge(prints, finer, _SAME))
    if people and len(voices) < people:
        voices = _merge(prints, _substantial(prints, finer), _SAME, fewest=people)
    if people and len(voices) > people:
        voices = _fewer(prints, voices, people)
    return voices


def _merge(
    prints: Voiceprints, groups: list[Indices], least: float, fewest: int = 1
) -> list[Indices]:
    """Join the two most alike, for as long as they have the `least` likeness."""
    pool, members = prints.pooled(groups), dict(enumerate(groups))
    scaled, reliability = pool.scaled, pool.reliability
    # The surest pairs go first, which are those that are furthest above the bar in plain cosine.
    surplus = (scaled @ scaled.T - least) * np.outer(reliability, reliability)
    np.fill_diagonal(surplus, -np.inf)
    while len(members) > fewest:
        kept, gone = divmod(int(surplus.argmax()), len(surplus))
        if surplus[kept, gone] < 0:
            break
        members[kept] = np.concatenate([members[kept], members.pop(gone)])
        pool.sums[kept] += pool.sums[gone]
        pool.seconds[kept] += pool.seconds[gone]
        joined = pool.take(np.array([kept]))
        scaled[kept], reliability[kept] = joined.scaled[0], joined.reliability[0]
        others = [other for other in members if other != kept]
        row = (scaled[others] @ scaled[kept] - least) * reliability[others] * reliability[kept]
        surplus[kept, others] = surplus[others, kept] = row
        surplus[gone] = surplus[:, gone] = -np.inf
    return list(members.values())


def _substantial(prints: Voiceprints, groups: list[Indices]) -> list[Indices]:
    """Leave out groups that may only be laughter, or two people at once."""
    pool = prints.pooled(groups)
    scaled = pool.scaled
    strictness = np.clip(pool.seconds.sum() / 150, 1, 3)  # longer meetings have more of both
    kept: list[int] = []
    for index in np.argsort(-pool.seconds).tolist():
        seconds = pool.seconds[index]
        nearest = (scaled[kept] @ scaled[index]).max(initial=0)
        needed = strictness * np.interp(nearest, [_DISTINCT, _SAME], [_LEAST, _PLENTY])
        if seconds >= min(needed, max(2 * _LEAST, pool.seconds.sum() / 3)):
            kept.append(index)
    return [groups[index] for index in kept]


def _fewer(prints: Voiceprints, groups: list[Indices], people: int) -> list[Indices]:
    """Give up the voices that cost least: the small, and those that resemble another."""
    groups = list(groups)
    while len(groups) > people:
        pool = prints.pooled(groups)
        likeness = pool.scaled @ pool.scaled.T
        cost = np.maximum(1 - likeness, 0.01) ** 2 * np.minimum.outer(pool.seconds, pool.seconds)
        np.fill_diagonal(cost, np.inf)
        first, second = sorted(divmod(int(cost.argmin()), len(cost)))
        groups[first] = np.concatenate([groups[first], groups.pop(second)])
    return groups
