"""Training, and the features against a plain calculation."""

import numpy as np
import pytest

from assistant.chapters.cuts import Cuts
from assistant.chapters.features import features_of
from assistant.chapters.learning import Example, fit
from assistant.chapters.lines import Lines
from assistant.chapters.model import Model


def invented(seed):
    """Every 50th line begins a chapter, and only its vector shows it."""
    random, lines = np.random.default_rng(seed), Lines()
    for number in range(400):
        vector = random.normal(size=16) + 2 * np.eye(16)[1] + 7 * np.eye(16)[0] * (number % 50 == 0)
        text = "and so on " * random.integers(2, 6)
        unit = np.float32(vector / np.linalg.norm(vector))
        lines.add("ABC"[random.integers(3)], text, 5.0 * number, 5.0 * number + 4, unit)
    return Example(lines, [250.0 * chapter for chapter in range(1, 8)], group=str(seed))


def test_a_saved_model_finds_what_it_was_taught_in_a_new_meeting(tmp_path):
    fit([invented(seed) for seed in range(12)]).save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        model = Model(**arrays)
    cuts = Cuts(invented(99).lines, "any", model).final()
    assert len(cuts) >= 6
    assert {cut.line for cut in cuts} <= set(range(50, 400, 50))


def test_a_lines_features_are_the_same_in_any_batch():
    lines = invented(0).lines
    cues = np.float32(np.random.default_rng(0).normal(size=(3, 17)))
    whole = features_of(lines, 0, 400, cues)
    for first, last in ((0, 1), (3, 9), (200, 204), (390, 400)):
        assert features_of(lines, first, last, cues) == pytest.approx(whole[first:last], abs=2e-3)
