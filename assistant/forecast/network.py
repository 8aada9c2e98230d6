"""A small network that every person shares, so it fits a roster of any size and order.

Each person's features pass through one layer. The people who have the floor are averaged into
a context, and a second layer reads each person beside that context.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.features import Rows, columns
from assistant.forecast.history import Floats
from assistant.forecast.steadiness import HORIZON_OF_LAG

_MOST_DEVIATIONS = 6
# Plain forecasts of a share, and the weight of each before the network has its say.
GUIDES = {"now": 0.25, "so far": 0.7, "even": 0.05, "lately": 0.1, "heard": 0.2, "usual": 0.02}
_GUIDE_WEIGHTS = np.array(list(GUIDES.values()), np.float32)


class Scaling(NamedTuple):
    """What standardises each feature. A scale of 0 leaves the feature out."""

    mean: Rows
    scale: Rows


class Weights(NamedTuple):
    """One network's parameters or, with one more axis in front, an ensemble's."""

    first: Rows
    first_bias: Rows
    second: Rows
    context: Rows
    second_bias: Rows
    last: Rows
    direct: Rows  # straight from the features to the outputs
    last_bias: Rows


class Batch(NamedTuple):
    """The people of one or more moments."""

    inputs: Rows  # person, standardised feature
    members: Rows  # moment, person: 1 where the person's row belongs to the moment
    floor: Rows  # as `members`, weighted by each person's share of the latest acts
    copies: Rows  # person, 1: how many people the row stands for
    people: Rows  # person: the size of the roster
    guides: Rows  # person, guide: weighted
    fitted: Rows  # person, lag: shares as the meeting's own regression expects them

    @classmethod
    def of(
        cls, features: Floats, copies: NDArray[np.number], sizes: NDArray[np.intp], scaling: Scaling
    ) -> "Batch":
        """From the moments' rows, one moment after another, and the number of rows of each."""
        rows, counts = features.astype(np.float32), copies.astype(np.float32)
        members = np.eye(len(sizes), dtype=np.float32).repeat(sizes, axis=1)
        people = (members @ counts).repeat(sizes)
        now, more = rows[:, columns("shares.floor.*")], rows[:, columns("shares.guide.*")]
        guides = np.column_stack([now, 1 / people, more]) * _GUIDE_WEIGHTS
        fitted = (
            rows[:, columns("steadiness.fitted.*")][:, HORIZON_OF_LAG] ** 2 + 0.1 / people[:, None]
        )
        fitted /= (members * counts @ fitted).repeat(sizes, axis=0)
        rows -= scaling.mean
        rows *= scaling.scale
        inputs = rows.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=rows)
        floor = members * (now[:, 0] * counts)
        return cls(inputs, members, floor, counts[:, None], people, guides, fitted)


class Pass(NamedTuple):
    """Every layer's values on the way forward."""

    hidden: Rows
    context: Rows
    mixed: Rows
    outputs: Rows


def layer_shapes(inputs: int, hidden: int, mixed: int, outputs: int) -> dict[str, tuple[int, int]]:
    """The shape of each field of one network's `Weights`."""
    return {
        "first": (inputs, hidden),
        "first_bias": (1, hidden),
        "second": (hidden, mixed),
        "context": (hidden, mixed),
        "second_bias": (1, mixed),
        "last": (mixed, outputs),
        "direct": (inputs, outputs),
        "last_bias": (1, outputs),
    }


def forward(weights: Weights, batch: Batch, dropout: Rows | None = None) -> Pass:
    hidden = np.maximum(batch.inputs @ weights.first + weights.first_bias, 0)
    if dropout is not None:
        hidden *= dropout
    context = batch.floor @ hidden
    shared = batch.members.T @ (context @ weights.context + weights.second_bias)
    mixed = np.maximum(hidden @ weights.second + shared, 0)
    outputs = mixed @ weights.last + batch.inputs @ weights.direct + weights.last_bias
    return Pass(hidden, context, mixed, outputs)


def backward(weights: Weights, batch: Batch, seen: Pass, slope: Rows, dropout: Rows) -> Weights:
    """The gradient of a loss whose slope at the outputs is given."""
    at_mixed = (slope @ weights.last.T) * (seen.mixed > 0)
    at_shared = batch.members @ at_mixed
    at_hidden = at_mixed @ weights.second.T + batch.floor.T @ (at_shared @ weights.context.T)
    at_hidden *= dropout
    at_hidden *= seen.hidden > 0
    return Weights(
        first=batch.inputs.T @ at_hidden,
        first_bias=at_hidden.sum(axis=0, keepdims=True),
        second=seen.hidden.T @ at_mixed,
        context=seen.context.T @ at_shared,
        second_bias=at_shared.sum(axis=0, keepdims=True),
        last=seen.mixed.T @ slope,
        direct=batch.inputs.T @ slope,
        last_bias=slope.sum(axis=0, keepdims=True),
    )


def sensitivity(ensemble: Weights, seen: Pass, mix: Rows) -> Rows:
    """How a mix of each person's outputs, a row each, moves with each of their own inputs."""
    at_mixed = (mix @ ensemble.last.mT) * (seen.mixed > 0)
    at_hidden = (at_mixed @ ensemble.second.mT) * (seen.hidden > 0)
    slopes: Rows = at_hidden @ ensemble.first.mT + mix @ ensemble.direct.mT
    return np.asarray(slopes.mean(axis=0))


def guide_effects(features: Rows, people: int) -> Rows:
    """How far each of the two shares of the floor moves the log of one moment's plain forecasts."""
    moves = _GUIDE_WEIGHTS[:2] * (features[:, columns("shares.floor.*")] * people - 1)
    total = moves.sum(axis=1, keepdims=True)
    effects: Rows = moves * np.divide(np.log1p(total), total, np.ones_like(total), where=total != 0)
    return effects
