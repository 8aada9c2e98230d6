"""Forward flow: how far an utterance moves from what was said before (Gray et al. 2019)."""

import math

import numpy as np
from numpy.typing import NDArray

from assistant.speech.fragment import Vector


class ForwardFlow:
    """Both kinds of flow from one running sum of unit vectors.

    >>> flow = ForwardFlow()
    >>> [flow.update(vector) for vector in np.float32([[1, 0], [0, 1], [1, 0]])][-1]
    (0.292893..., 0.5)
    """

    def __init__(self) -> None:
        self._sum: NDArray[np.float64] | None = None
        self._count = 0

    def update(self, vector: Vector) -> tuple[float, float]:
        """The distance to the mean of earlier utterances, and the mean distance to each."""
        unit = vector.astype(np.float64)
        earlier, self._count = self._count, self._count + 1
        if self._sum is None:
            self._sum = unit
            return 0.0, 0.0
        overlap = float(unit.dot(self._sum))
        length = math.sqrt(self._sum.dot(self._sum))
        self._sum += unit
        cosine = overlap / length if length else 0.0
        return max(0.0, 1 - cosine), max(0.0, 1 - overlap / earlier)
