"""Silero's voice activity detector, run on a stream."""

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray

from streams.audio.settings import RATE

Floats = NDArray[np.float32]

FRAME = 512  # samples
FRAMES_PER_SECOND = RATE / FRAME
MAYBE_SPEECH = 0.3
_CONTEXT = 64  # samples of the frame before, which the model wants to see
_FRESH = np.zeros((1, 1, 128), np.float32)
# After a stretch of noises the model stays deaf to speech, so each quiet second resets it.
_PATIENCE = 32


def frames(seconds: float) -> int:
    return round(seconds * FRAMES_PER_SECOND)


class Detector:
    """Unlike faster-whisper's own wrapper, this keeps the model's state between calls."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._h = self._c = _FRESH
        self._context = np.zeros((1, _CONTEXT), np.float32)
        self._quiet = 0  # frames

    def __call__(self, rows: Floats) -> Floats:
        """The probability of speech in each row of FRAME samples."""
        tails = np.concatenate([self._context, rows[:, -_CONTEXT:]])
        self._context = tails[-1:]
        left, parts = np.hstack([tails[:-1], rows]), []
        while len(left):
            most = _PATIENCE - self._quiet
            given = {"input": left[:most], "h": self._h, "c": self._c}
            speech, self._h, self._c = self._session.run(None, given)
            parts.append(np.ravel(speech))
            left = left[most:]
            heard = np.flatnonzero(parts[-1] > MAYBE_SPEECH)
            self._quiet = len(speech) - 1 - heard[-1] if len(heard) else self._quiet + len(speech)
            if self._quiet == _PATIENCE:
                self._h = self._c = _FRESH
                self._quiet = 0
        return np.concatenate(parts)
