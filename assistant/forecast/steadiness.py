"""How well shares have held up in this meeting, learnt as it goes on.

Some groups keep their shares, and in others whoever has spoken gives way. Every ten acts, a small
ridge regression is told how far each person's share so far, and their latest share, foretold the
acts that came later.
"""

from collections import Counter, deque
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.limits import WINDOW_ACTS

HORIZON_OF_LAG = (0, 1, 1, 2, 2)  # later lags are learnt two at a time

_BLOCK = WINDOW_ACTS // 2
_HORIZON_OF_AGE = np.repeat(HORIZON_OF_LAG, 2).tolist()  # in blocks
_PRIORS = ((0.75, 0.35), (0.6, 0.1), (0.55, 0.0))  # each horizon's two slopes, before any evidence
_RIDGE = 0.4
_KEEP = 0.99  # of the evidence, from block to block


class _Snapshot(NamedTuple):
    """What was known at the end of a block."""

    leads: dict[str, tuple[float, float]]  # share so far less an even one; latest share less that
    squares: tuple[float, float, float]  # sums over people: first², first times second, second²


class Steadiness:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._latest: deque[str] = deque(maxlen=WINDOW_ACTS)
        self._acts = 0
        self._snapshots: deque[_Snapshot] = deque(maxlen=len(_HORIZON_OF_AGE))  # latest first
        # For each horizon: the three sums of squares, each lead times the outcome, and blocks.
        self._sums = np.zeros((len(_PRIORS), 6))
        self._unevenness = 0.0  # of single blocks, summed
        self._blocks = 0.0

    def update(self, speaker: str) -> None:
        """Take one act."""
        self._counts[speaker] += 1
        self._latest.append(speaker)
        self._acts += 1
        if self._acts % _BLOCK == 0:
            self._learn(Counter(list(self._latest)[-_BLOCK:]))
            leads = self._leads()
            products = ((a * a, a * b, b * b) for a, b in leads.values())
            first, both, second = map(sum, zip(*products, strict=True))
            self._snapshots.appendleft(_Snapshot(leads, (first, both, second)))

    def view(self, people: list[str]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Each person's fitted share at each horizon, and the figures that hold for the group."""
        even, leads = 1 / max(len(self._counts), 1), self._leads()
        slopes, facts = [], [self._unevenness / (self._blocks + 1)]
        for (aa, ab, bb, ay, by, blocks), (a, b) in zip(self._sums.tolist(), _PRIORS, strict=True):
            facts += [aa / (blocks + 2), ay / (blocks + 2), by / (blocks + 2)]
            aa, bb, ay, by = aa + _RIDGE, bb + _RIDGE, ay + _RIDGE * a, by + _RIDGE * b
            determinant = aa * bb - ab * ab
            slopes.append(((ay * bb - by * ab) / determinant, (by * aa - ay * ab) / determinant))
        own = np.array([(*leads[name], even) if name in leads else (0, 0, 0) for name in people])
        fitted = own[:, :2] @ np.transpose(slopes) + own[:, 2:]
        return fitted.clip(0, 1), np.append(slopes, facts)

    def _leads(self) -> dict[str, tuple[float, float]]:
        people, latest = len(self._counts), Counter(self._latest)
        leads = {}
        for name, count in self._counts.items():
            share = count / self._acts
            leads[name] = share - 1 / people, latest.get(name, 0) / len(self._latest) - share
        return leads

    def _learn(self, block: Counter[str]) -> None:
        news = [[0.0] * 6 for _ in _PRIORS]
        for horizon, snapshot in zip(_HORIZON_OF_AGE, self._snapshots, strict=False):
            sums = news[horizon]
            for place, square in enumerate(snapshot.squares):
                sums[place] += square
            for name, count in block.items():
                first, second = snapshot.leads.get(name, (0, 0))
                sums[3] += first * count / _BLOCK
                sums[4] += second * count / _BLOCK
            sums[5] += 1
        self._sums = _KEEP * self._sums + news
        unevenness = sum(count**2 for count in block.values()) / _BLOCK**2 - 1 / len(self._counts)
        self._unevenness = _KEEP * self._unevenness + unevenness
        self._blocks = _KEEP * self._blocks + 1
