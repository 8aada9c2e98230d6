"""How different the talk after a line is from the talk before it."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from assistant.chapters.lines import TRAITS, Lines, Traits

Floats = NDArray[np.float32]

AHEAD = 60.0  # seconds past a line that its features rest on; looking further gained nothing
CUES = 3
CONTINUITY, STARTS_ITEM = 0, 1 + Traits._fields.index("starts_item")  # their columns

_SPANS = np.array([30.0, 60.0, 120.0, 240.0])  # seconds before a line, and after it up to AHEAD
_NEAR = np.array([12.0, 30.0, 60.0])  # seconds over which the wording around a line is averaged
_WEIGHT = Traits._fields.index("weight")
_OF_ONE_LINE = ("weight", "starts_item", "share_of_turns", "short_lines_before", "is_timed")
_LOCAL = [column for column, name in enumerate(Traits._fields) if name not in _OF_ONE_LINE]
_FEWEST_LINES = 5  # on each side, to judge continuity by
_LOOSE = 0.05  # a mean cosine; lines less alike than this have no subject to leave
_TINY = 1e-6


def features_of(lines: Lines, first: int, last: int, cues: Floats | None) -> Floats:
    """One row for each of the full lines `first` up to `last`.

    Args:
        cues: Rows of weights and a bias, which tell from a line's vector how much it sounds like a
            chapter's first line, like one of its last, and like one of those after its first.
    """
    low = max(0, min(bisect_left(lines.positions, lines.positions[first] - _SPANS[-1]), first - 1))
    high = bisect_left(lines.positions, lines.positions[last - 1] + AHEAD)
    positions = np.array(lines.positions[low:high])
    vectors = np.array(lines.vectors[low:high], np.float32)
    traits = np.asarray(lines.traits[low * TRAITS : high * TRAITS]).reshape(-1, TRAITS)
    weights = traits[:, _WEIGHT, None]
    at = np.arange(first - low, last - low)
    here = positions[at, None]

    begins = positions.searchsorted(here - _SPANS)
    begins = np.minimum(begins, np.maximum(at - 1, 0)[:, None])  # a long line is not passed over
    ends = positions.searchsorted(here + np.minimum(_SPANS, AHEAD))

    before, after = _means(vectors, weights, begins, at, ends)
    # Without what all of this talk has in common, which differs from one encoder to the next.
    common = (before[:, -1:] + after[:, -1:]) / 2
    voices_before, voices_after = _means(_who(lines.speakers[low:high]), weights, begins, at, ends)

    # Not a matrix product, which would wake BLAS's threads and leave them spinning.
    sounds = np.zeros((len(vectors), CUES), np.float32)
    if cues is not None:
        sounds = np.vecdot(vectors[:, None], cues[:, :-1]) + cues[:, -1]
    local = np.column_stack(
        [sounds, np.maximum(sounds[:, 0] - 1, 0), weights / 8, traits[:, _LOCAL]]
    )
    near_before, near_after = _means(
        local,
        np.ones_like(weights),
        positions.searchsorted(here - _NEAR),
        at,
        positions.searchsorted(here + _NEAR),
    )
    follower = np.minimum(at + 1, ends[:, -1] - 1)
    left = np.minimum(lines.position - here, AHEAD)
    return np.hstack(
        [
            _continuity(before[:, 1], after[:, 1], weights, begins[:, 1], at, ends[:, 1]),
            traits[at],
            sounds[at],
            local[np.maximum(at - 1, 0)],
            local[follower],
            near_before.reshape(len(at), -1),
            near_after.reshape(len(at), -1),
            _cosines(before, after),
            _cosines(before - common, after - common)[:, :-1],
            _cosines(before, vectors[at, None])[:, :2],
            _cosines(after, vectors[at, None])[:, :2],
            np.vecdot(before, before),
            np.vecdot(after, after)[:, :2],
            _cosines(voices_before, voices_after),
            voices_before.max(axis=2),
            voices_after.max(axis=2)[:, :2],
            np.log1p(np.minimum(here, 600) / 30),
            left / AHEAD,
        ],
        dtype=np.float32,
    )


def _continuity(
    before: Floats,
    after: Floats,
    weights: Floats,
    begins: NDArray[np.intp],
    at: NDArray[np.intp],
    ends: NDArray[np.intp],
) -> Floats:
    """How alike lines from the two sides are, as a share of how alike those on one side are."""
    sums, squares = (np.append(0, np.cumsum(weights**power, dtype=float)) for power in (1, 2))
    within = []
    for mean, first, last in ((before, begins, at), (after, at, ends)):
        own = (squares[last] - squares[first]) / ((sums[last] - sums[first]) ** 2 + _TINY)
        within.append((np.vecdot(mean, mean) - own) / (1 - own + _TINY))  # without a line's own
    is_clear = (np.minimum(at - begins, ends - at) >= _FEWEST_LINES) & (
        np.minimum(*within) > _LOOSE
    )
    shares = np.vecdot(before, after) / np.maximum((within[0] + within[1]) / 2, _LOOSE)
    return np.where(is_clear, shares, 1.0).astype(np.float32)[:, None]


def _who(speakers: list[str | None]) -> Floats:
    numbers: dict[str | None, int] = {}
    columns = [numbers.setdefault(speaker, len(numbers)) for speaker in speakers]
    table = np.zeros((len(speakers), len(numbers)), np.float32)
    table[np.arange(len(speakers)), columns] = 1
    return table


def _means(
    rows: Floats,
    weights: Floats,
    begins: NDArray[np.intp],
    at: NDArray[np.intp],
    ends: NDArray[np.intp],
) -> tuple[Floats, Floats]:
    """The weighted means of the rows from each of `begins` to `at`, and from `at` to `ends`."""
    sums = np.zeros((len(rows) + 1, rows.shape[1] + 1), np.float32)
    np.multiply(rows, weights, out=sums[1:, :-1])
    sums[1:, -1:] = weights
    np.cumsum(sums, axis=0, out=sums)
    middle = sums[at, None]
    before, after = middle - sums[begins], sums[ends] - middle
    before, after = (side[..., :-1] / (side[..., -1:] + _TINY) for side in (before, after))
    return before, after


def _cosines(one: Floats, other: Floats) -> Floats:
    lengths = np.sqrt(np.vecdot(one, one) * np.vecdot(other, other))
    cosines: Floats = np.vecdot(one, other) / (lengths + _TINY)
    return cosines
