"""What the network's outputs mean, the loss on them, and its slope.

A share is a mix of plain guides, such as the share so far. The outputs only reweigh those, so a
meeting unlike any in training still gets a fair forecast.
"""

from typing import NamedTuple

import numpy as np

from assistant.forecast.distribution import beta_binomial, normalised
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.features import Rows
from assistant.forecast.network import GUIDES, Batch
from assistant.limits import LAGS, QUIET_WINDOWS, WINDOW_ACTS

MOST_LOGIT = 25

_CONCENTRATION = 2.0
_KNOTS = (0, 1, 3, 6, 10, 14, 17, 19, 20)  # counts at which the network reshapes the distribution
_SHAPES = np.array(
    [np.interp(range(WINDOW_ACTS + 1), _KNOTS, knot) for knot in np.eye(len(_KNOTS))], np.float32
)
_SPREAD_WEIGHT, _QUIET_WEIGHT = 0.6, 0.1  # of their losses, beside the loss on shares

SHARES = slice(len(GUIDES) * len(LAGS))  # by guide, then by lag
_SPREADS = slice(SHARES.stop, -1)  # by knot, then by lag
_QUIET = -1
OUTPUTS = len(LAGS) * (len(GUIDES) + len(_KNOTS)) + 1


class Beliefs(NamedTuple):
    shares: Rows  # person, lag: sums to 1 over each moment's people
    parts: Rows  # person, guide, lag: how much of a share each guide gave
    chances: Rows  # number of acts, lag, person
    p_quiet: Rows  # person


def beliefs_of(outputs: Rows, batch: Batch, given: Rows | None = None) -> Beliefs:
    """The chances are built around the shares, or around those `given` in their place."""
    outputs = outputs.clip(-MOST_LOGIT, MOST_LOGIT)
    parts = batch.guides[:, :, None] * np.exp(outputs[:, SHARES]).reshape(
        len(outputs), -1, len(LAGS)
    )
    weights = parts.sum(axis=1)
    parts /= weights[:, None]
    shares = weights / _over_roster(weights * batch.copies, batch)

    by_lag = np.ascontiguousarray((shares if given is None else given).T)
    logs = beta_binomial(by_lag, _CONCENTRATION)
    logs = logs + (_SHAPES.T @ outputs[:, _SPREADS].T.reshape(len(_KNOTS), -1)).reshape(logs.shape)

    # From 15 people up, quiet means silent.
    standing = by_lag[:QUIET_WINDOWS].mean(axis=0) * np.minimum(batch.people, 15)
    p_quiet = (batch.people > 1) / (1 + 4 * standing * np.exp(-outputs[:, _QUIET]))
    return Beliefs(shares, parts, normalised(logs), p_quiet)


def loss(beliefs: Beliefs, batch: Batch, truth: Examples) -> float:
    """What training makes small, per moment: the sum of three log losses over known outcomes.

    They are on who makes each act, on each person's count, and on their going quiet. The last two
    take the shares as given, so that only the first decides them.
    """
    known, quiet = truth.future != UNKNOWN, truth.quiet
    on_acts = -(truth.future / WINDOW_ACTS * np.log(beliefs.shares))[known].sum()
    of_count = np.take_along_axis(beliefs.chances, truth.future.T[None], axis=0)[0].T
    on_counts = -np.log(of_count[known]).sum()
    of_quiet = np.where(quiet == 1, beliefs.p_quiet, 1 - beliefs.p_quiet)
    on_quiet = -np.log(of_quiet[quiet != UNKNOWN]).sum()
    total = on_acts + _SPREAD_WEIGHT * on_counts + _QUIET_WEIGHT * on_quiet
    return float(total / len(batch.members))


def loss_slope(beliefs: Beliefs, batch: Batch, truth: Examples) -> Rows:
    """The slope of `loss` at each output."""
    known = truth.future != UNKNOWN
    made = truth.future * known / np.float32(WINDOW_ACTS)
    slope = np.empty((len(made), OUTPUTS), beliefs.shares.dtype)
    excess = beliefs.shares * batch.copies * _over_roster(made, batch) - made
    slope[:, SHARES] = (beliefs.parts * excess[:, None]).reshape(len(made), -1)

    expected = _SHAPES @ beliefs.chances.reshape(WINDOW_ACTS + 1, -1)
    surprise = (expected - _SHAPES[:, truth.future.T.ravel()]) * known.T.ravel()
    slope[:, _SPREADS] = _SPREAD_WEIGHT * surprise.reshape(-1, len(made)).T

    quiet = truth.quiet
    slope[:, _QUIET] = _QUIET_WEIGHT * (beliefs.p_quiet - quiet) * (quiet != UNKNOWN)
    slope /= len(batch.members)
    return slope


def _over_roster(values: Rows, batch: Batch) -> Rows:
    """For each person, the sum over the rows of the same moment."""
    return batch.members.T @ (batch.members @ values)
