"""How likely each piece of speech is to be each voice."""

import numpy as np
from numpy.typing import NDArray

from streams.audio.models.detector import Floats
from streams.audio.pipeline.clustering import Voiceprints

_SHARPNESS = 26.0  # log odds for each unit of cosine
_STRANGER = 0.4  # the likeness at which a piece is as likely to be nobody known
_STAYS = 0.6  # the chance that a piece has the voice of one that it follows closely


def chances(prints: Voiceprints, voices: Voiceprints, follows: NDArray[np.bool_]) -> Floats:
    """For each piece, the probability of each voice, and last of all that of someone else."""
    likeness = np.hstack([prints.scaled @ voices.scaled.T, np.full((len(follows), 1), _STRANGER)])
    evidence = _SHARPNESS * likeness * (prints.reliability**2)[:, None]
    alone = _normalised(np.exp(evidence - evidence.max(1, keepdims=True)))
    # A short piece says little, but people mostly go on speaking.
    context = np.ones_like(alone)
    either = (1 - _STAYS) / alone.shape[1]
    close = follows[1:, None]
    context[1:] *= np.where(close, _STAYS * alone[:-1] + either, 1)
    context[:-1] *= np.where(close, _STAYS * alone[1:] + either, 1)
    return _normalised(alone * context)


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(1, keepdims=True)
    return shares
