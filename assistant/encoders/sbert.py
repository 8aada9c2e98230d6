"""Any sentence-transformers model, on a GPU if there is one."""

import threading
from collections.abc import Sequence

import numpy as np

from assistant.errors import InputError
from assistant.speech.fragment import Vector


class SentenceTransformerEncoder:
    """A model named as on the Hugging Face hub, or saved in a folder."""

    def __init__(self, name: str) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise InputError(
                "missing_extra",
                f"the encoder {name} needs sentence-transformers ({error}): "
                "install meeting-assistant with its `sbert` extra, or leave `--encoder` out",
            ) from None
        try:
            self._model = SentenceTransformer(name)
        except (OSError, ValueError) as error:
            raise InputError("bad_encoder", f"cannot load the encoder {name}: {error}") from None
        self._lock = threading.Lock()  # its tokenizer is reconfigured on every call
        self.name = name.removeprefix("sentence-transformers/")

    def encode(self, texts: Sequence[str]) -> Vector:
        with self._lock:
            vectors = self._model.encode(
                list(texts), normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors, np.float32)
