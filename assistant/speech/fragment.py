"""The unit that every measure is fed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]


@dataclass(slots=True)
class Fragment:
    """The part of one act that one utterance holds. Most acts are a single fragment."""

    act: int  # counted from 0 over the meeting
    opens: bool  # false where it continues an act, which may belong to an earlier window
    speaker: str
    text: str
    words: list[str]  # never empty
    start: float | None  # the utterance's time, shared out among its fragments by words
    end: float | None
    utterance: str  # id
    vector: Vector  # the whole utterance's embedding
    flow: float  # the whole utterance's forward flow
