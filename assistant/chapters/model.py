"""The chance that a line begins a chapter: boosted trees, kept as plain arrays."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.chapters.features import CONTINUITY, STARTS_ITEM, Floats, features_of
from assistant.chapters.lines import Lines
from assistant.encoders import ENGLISH, MULTILINGUAL

DEPTH = 4
ANY_ENCODER = "any"
SHIPPED = Path(__file__).with_name("models")

_BROKEN, _PER_BREAK = 0.34, 4.0  # a continuity, and the chance for each unit below it
_SHIFTED, _STATED = 0.9, 0.35  # a continuity, and the chance of an item that is said to start


class Model(NamedTuple):
    """Each tree is complete: node n's children are 2n + 1 and, above its threshold, 2n + 2."""

    cues: Floats  # as `features_of` takes them; no rows in the model for any encoder
    columns: NDArray[np.int16]  # tree, inner node
    thresholds: Floats
    leaves: Floats  # tree, leaf; they add up to the log odds

    def chances(self, lines: Lines, first: int, last: int) -> list[float]:
        rows = features_of(lines, first, last, self.cues if len(self.cues) else None)
        learnt = 1 / (1 + np.exp(-self.log_odds(rows)))
        # Two cases that the corpora hardly hold, and that the trees therefore overlook: a plain
        # break that nobody announces, and a terse "Next is pricing." in the midst of quick talk.
        sudden = _PER_BREAK * (_BROKEN - rows[:, CONTINUITY])
        stated = _STATED * rows[:, STARTS_ITEM] * (rows[:, CONTINUITY] < _SHIFTED)
        chances: list[float] = np.max([learnt, sudden, stated], axis=0).tolist()
        return chances

    def log_odds(self, rows: Floats) -> Floats:
        trees, inner = self.columns.shape
        row_starts = np.arange(0, rows.size, rows.shape[1])[:, None]
        tree = np.arange(trees)
        node = np.zeros((len(rows), trees), np.intp)
        for _ in range(DEPTH):
            at = tree * inner + node
            is_above = rows.take(row_starts + self.columns.take(at)) > self.thresholds.take(at)
            node = 2 * node + 1 + is_above
        total: Floats = self.leaves.take(tree * (inner + 1) + node - inner).sum(axis=1)
        return total

    def save(self, path: Path) -> None:
        np.savez_compressed(path, allow_pickle=False, **self._asdict())


def model_for(encoder: str, dimensions: int) -> Model:
    """The shipped model that reads this encoder's vectors, or else the one that only compares."""
    if encoder in (ENGLISH, MULTILINGUAL) and _shipped(encoder).cues.shape[1] == dimensions + 1:
        return _shipped(encoder)
    return _shipped(ANY_ENCODER)


@cache
def _shipped(name: str) -> Model:
    with np.load(SHIPPED / f"{name}.npz", allow_pickle=False) as arrays:
        return Model(**arrays)
