"""Texts to unit vectors: all-MiniLM-L6-v2 on onnxruntime, or any sentence-transformers model."""

from functools import cache
from pathlib import Path

from assistant.encoders import published
from assistant.encoders.base import Encoder
from assistant.encoders.model_cache import open_model
from assistant.encoders.repeats import RepeatCache
from assistant.encoders.sbert import SentenceTransformerEncoder
from assistant.errors import InputError

__all__ = ["Encoder", "load_encoder"]


def load_encoder(name: str | Path | None = None) -> Encoder:
    """Load a model, once a process.

    Args:
        name: None for the default model, which is downloaded on first use. Otherwise a folder
            with the default model's files, or any sentence-transformers name or folder.

    Raises:
        InputError: The model cannot be had. The message says what to do.

    >>> load_encoder().encode(["Shall we start?", "Yes."]).shape
    (2, 384)
    """
    return _load(str(name or published.NAME))


@cache
def _load(name: str) -> Encoder:
    return RepeatCache(_model(name))


def _model(name: str) -> Encoder:
    if name in (published.NAME, published.REPOSITORY) and not Path(name).is_dir():
        return open_model()
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or folder.exists() or name.startswith("."):
            raise InputError("bad_encoder", f"the encoder {name} is not a folder")
        return SentenceTransformerEncoder(name)
    if any((folder / file).exists() for file in ("modules.json", "model.safetensors")):
        return SentenceTransformerEncoder(str(folder.resolve()))
    return open_model(folder)
