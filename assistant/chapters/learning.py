"""Fitting a model to meetings whose chapters are known."""

import math
from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.chapters.features import CUES, Floats, features_of
from assistant.chapters.lines import TRAITS, Lines, Traits
from assistant.chapters.model import DEPTH, Model

_FOLDS = 4
_KEPT = 0.25  # of the lines that begin no chapter
_CLOSING, _OPENING = 20.0, 25.0  # seconds of speech before and after a boundary
_SHRINKAGE = 0.15
_UNTIMED_EVERY = 5  # meetings; these are learnt from as if they had no timestamps


class Example(NamedTuple):
    lines: Lines
    starts: Sequence[float]  # the times at which its chapters begin, but for the first
    group: str  # meetings of the same people; there must be several groups
    weight: float = 1.0  # at most 4
    eagerness: float = 1.0  # how much more a missed boundary counts in meetings like this one

    def firsts(self) -> NDArray[np.bool_]:
        """For each full line, whether it is the first of a chapter."""
        times = [self.lines.all[number].start or 0.0 for number in self.lines.numbers]
        is_first = np.zeros(len(times) + 1, np.bool_)
        is_first[np.searchsorted(times, np.array(self.starts) - 0.5)] = True
        return is_first[:-1]

    def untimed(self) -> Lines:
        bare = copy(self.lines)
        bare.traits = copy(bare.traits)
        columns = [Traits._fields.index(name) for name in ("pause", "is_timed")]
        np.asarray(bare.traits).reshape(-1, TRAITS)[:, columns] = 0
        return bare


def fit(examples: Sequence[Example], *, reads_vectors: bool = True) -> Model:
    """The same examples always give the same model.

    Args:
        reads_vectors: False makes a model that only compares vectors, and so suits any encoder.
    """
    from sklearn.ensemble import HistGradientBoostingClassifier

    # The trees must see the cues as they will be in use: on meetings that they were not fitted to.
    groups = sorted({example.group for example in examples})
    folds = [groups.index(example.group) % _FOLDS for example in examples]
    cues = {
        fold: _cues([each for each, own in zip(examples, folds, strict=True) if own != fold])
        for fold in set(folds)
        if reads_vectors
    }
    random = np.random.default_rng(0)
    rows, answers, weights = [], [], []
    for number, (example, fold) in enumerate(zip(examples, folds, strict=True)):
        lines = example.untimed() if number % _UNTIMED_EVERY == 0 else example.lines
        firsts = example.firsts()
        kept = firsts | (random.random(len(firsts)) < _KEPT * example.weight)
        rows.append(features_of(lines, 0, len(firsts), cues.get(fold))[kept])
        answers.append(firsts[kept])
        weights.append(np.where(firsts[kept], example.weight * example.eagerness, 1.0))
    trees = HistGradientBoostingClassifier(
        max_iter=300,
        max_depth=DEPTH,
        learning_rate=0.045,
        max_features=0.2,
        l2_regularization=10,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(np.vstack(rows), np.hstack(answers), np.hstack(weights))

    model = _as_arrays(trees, _cues(examples) if reads_vectors else np.empty((0, 0), np.float32))
    sample = rows[0]
    if np.median(abs(model.log_odds(sample) - trees.decision_function(sample))) > 1e-3:
        raise RuntimeError("this version of scikit-learn lays its trees out in another way")
    model.leaves[0] += math.log(_KEPT)
    return model


def _cues(examples: Sequence[Example]) -> Floats:
    """Linear discriminants for a chapter's first line, its last few, and those after its first."""
    vectors = np.vstack([np.array(example.lines.vectors, np.float32) for example in examples])
    weights = np.hstack([np.full(len(each.lines.vectors), each.weight) for each in examples])
    kinds = np.hstack([_kinds(example) for example in examples])
    mean = np.average(vectors, axis=0, weights=weights).astype(np.float32)
    sample = (vectors[::3] - mean) * np.sqrt(weights[::3, None], dtype=np.float32)
    spread = sample.T @ sample / weights[::3].sum()
    shrunk = spread + _SHRINKAGE * np.eye(len(mean)) / len(mean)
    cues = np.zeros((CUES, len(mean) + 1), np.float32)
    for cue, kind in zip(cues, kinds, strict=True):
        direction = np.linalg.solve(shrunk, np.average(vectors[kind], 0, weights[kind]) - mean)
        cue[:-1] = direction / np.sqrt(direction @ spread @ direction)
        cue[-1] = -mean @ cue[:-1]
    return cues


def _kinds(example: Example) -> NDArray[np.bool_]:
    firsts, positions = example.firsts(), np.array(example.lines.positions)
    after = positions[:, None] - positions[firsts]
    closing, opening = (after < 0) & (after > -_CLOSING), (after > 0) & (after < _OPENING)
    return np.array([firsts, closing.any(axis=1), opening.any(axis=1)])


def _as_arrays(trees: Any, cues: Floats) -> Model:
    """scikit-learn offers no public view of these trees, so `fit` checks the result."""
    inner = 2**DEPTH - 1
    count = len(trees._predictors)
    columns = np.zeros((count, inner), np.int16)
    thresholds = np.zeros((count, inner), np.float32)
    leaves = np.zeros((count, inner + 1), np.float32)
    for tree, [predictor] in enumerate(trees._predictors):
        nodes = [predictor.nodes[0]]
        for at in range(inner):
            node = nodes[at]
            columns[tree, at], thresholds[tree, at] = node["feature_idx"], node["num_threshold"]
            sides = (node["left"], node["right"])
            nodes += [node if node["is_leaf"] else predictor.nodes[side] for side in sides]
        leaves[tree] = [node["value"] for node in nodes[inner:]]
    leaves[0] += trees._baseline_prediction.item()
    return Model(cues, columns, thresholds, leaves)
