"""What the network's outputs mean, and which way the truth should move them.

Each output corrects a plain guess, so a meeting unlike any in training still gets a fair forecast.
"""

from typing import NamedTuple

import numpy as np

from assistant.forecast.distribution import beta_binomial, normalised
from assistant.forecast.examples import UNKNOWN, Examples
from assistant.forecast.features import Rows
from assistant.forecast.network import Batch
from assistant.limits import LAGS, QUIET_WINDOWS, WINDOW_ACTS

_CONCENTRATION = 2.0
_KNOTS = (0, 1, 3, 6, 10, 14, 17, 19, 20)  # counts at which the network reshapes the distribution
_SHAPES = np.array(
    [np.interp(range(WINDOW_ACTS + 1), _KNOTS, knot) for knot in np.eye(len(_KNOTS))], np.float32
)
_MOST_LOGIT = 25
_SPREAD_WEIGHT, _QUIET_WEIGHT = 0.6, 0.1  # of their losses, beside the loss on shares

_SHARES = slice(len(LAGS))
_SPREADS = slice(len(LAGS), -1)
_QUIET = -1
OUTPUTS = len(LAGS) * (1 + len(_KNOTS)) + 1


class Beliefs(NamedTuple):
    shares: Rows  # person, lag: sums to 1 over each moment's people
    chances: Rows  # number of acts, lag, person
    p_quiet: Rows  # person


def beliefs_of(outputs: Rows, batch: Batch) -> Beliefs:
    outputs = outputs.clip(-_MOST_LOGIT, _MOST_LOGIT)
    weights = batch.guess[:, None] * np.exp(outputs[:, _SHARES])
    shares = weights / _over_roster(weights, batch)

    by_lag = np.ascontiguousarray(shares.T)
    logs = beta_binomial(by_lag, _CONCENTRATION)
    logs += (_SHAPES.T @ outputs[:, _SPREADS].T.reshape(len(_KNOTS), -1)).reshape(logs.shape)

    # From 15 people up, quiet means silent.
    standing = by_lag[:QUIET_WINDOWS].mean(axis=0) * np.minimum(batch.people, 15)
    p_quiet = (batch.people > 1) / (1 + 4 * standing * np.exp(-outputs[:, _QUIET]))
    return Beliefs(shares, normalised(logs), p_quiet)


def loss_slope(beliefs: Beliefs, batch: Batch, truth: Examples) -> Rows:
    """The slope of three log losses: on who makes each act, on each count, and on going quiet.

    The last two take the shares as given.
    """
    known = truth.future != UNKNOWN
    made = truth.future * known / np.float32(WINDOW_ACTS)
    slope = np.empty((len(made), OUTPUTS), np.float32)
    slope[:, _SHARES] = beliefs.shares * _over_roster(made, batch) - made

    expected = _SHAPES @ beliefs.chances.reshape(WINDOW_ACTS + 1, -1)
    surprise = (expected - _SHAPES[:, truth.future.T.ravel()]) * known.T.ravel()
    slope[:, _SPREADS] = _SPREAD_WEIGHT * surprise.reshape(-1, len(made)).T

    quiet = truth.quiet
    slope[:, _QUIET] = _QUIET_WEIGHT * (beliefs.p_quiet - quiet) * (quiet != UNKNOWN)
    slope /= len(batch.members)
    return slope


def _over_roster(values: Rows, batch: Batch) -> Rows:
    """For each person, the sum over everyone at the same moment."""
    return batch.members.T @ (batch.members @ values)
