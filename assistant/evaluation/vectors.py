"""A corpus meeting's vectors, kept on disk: embedding is most of an experiment's time."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import numpy as np

from assistant.encoders import load_encoder
from assistant.forecast.storage import read_arrays, write_arrays
from assistant.messages import Utterance
from assistant.speech.fragment import Vector


def vectors_of(speech: Sequence[Utterance], encoder: str, cache: Path | None) -> Vector:
    """One row for each utterance, rounded to half precision whether or not it was cached."""
    texts = [said.text for said in speech]
    digest = hashlib.sha256(msgspec.json.encode([encoder, texts])).hexdigest()[:32]
    path = cache / "vectors" / f"{digest}.npz" if cache else None
    if path:
        with suppress(OSError, ValueError, KeyError):
            return read_arrays(path)["vectors"].astype(np.float32)
    vectors = load_encoder(encoder).encode(texts).astype(np.float16)
    if path:
        with suppress(OSError):  # a full or read-only disk costs only time
            path.parent.mkdir(parents=True, exist_ok=True)
            write_arrays(path, {"vectors": vectors})
    return vectors.astype(np.float32)
