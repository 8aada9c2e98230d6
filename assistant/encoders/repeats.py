"""Remembering recent vectors: about a quarter of what people say repeats word for word."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from assistant.encoders.base import Encoder
from assistant.speech.fragment import Vector


class RepeatCache:
    """An encoder that remembers the `size` texts used most recently, by digest and in memory."""

    def __init__(self, model: Encoder, size: int = 4096) -> None:
        self.model = model
        self.name = model.name
        self._size = size
        self._vectors: OrderedDict[bytes, Vector] = OrderedDict()
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Vector:
        if not texts:
            return self.model.encode(texts)
        keys = [blake2b(text.encode(), digest_size=16).digest() for text in texts]
        with self._lock:
            found = {key: self._vectors[key] for key in keys if key in self._vectors}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        if new:
            # Copies, because a remembered row would keep its whole batch alive.
            rows = (row.copy() for row in self.model.encode(list(new.values())))
            found.update(zip(new, rows, strict=True))
        with self._lock:
            for key in keys[-self._size :]:
                self._vectors[key] = found[key]
                self._vectors.move_to_end(key)
            while len(self._vectors) > self._size:
                self._vectors.popitem(last=False)
        return np.array([found[key] for key in keys])
