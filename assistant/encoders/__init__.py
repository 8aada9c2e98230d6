"""Texts to unit vectors: two MiniLM models on onnxruntime, or any sentence-transformers model."""

import threading
from collections import defaultdict
from functools import cache
from pathlib import Path

from assistant.encoders import published
from assistant.encoders.base import Encoder
from assistant.encoders.model_cache import open_model
from assistant.encoders.repeats import RepeatCache
from assistant.encoders.sbert import SentenceTransformerEncoder
from assistant.errors import InputError

__all__ = ["ENGLISH", "MULTILINGUAL", "Encoder", "encoder_for", "encoder_name_for", "load_encoder"]

ENGLISH, MULTILINGUAL = published.ENGLISH.name, published.MULTILINGUAL.name

_BUILT_IN = {
    ENGLISH: published.ENGLISH,
    published.ENGLISH.repository: published.ENGLISH,
    MULTILINGUAL: published.MULTILINGUAL,
}
_loading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def encoder_name_for(language: str | None) -> str:
    """The built-in model that suits a language. One that is not known yet counts as English."""
    return ENGLISH if language in (None, "en") else MULTILINGUAL


def encoder_for(language: str | None) -> Encoder:
    """Load the built-in model that suits a language, as `load_encoder` does."""
    return load_encoder(encoder_name_for(language))


def load_encoder(name: str | Path | None = None) -> Encoder:
    """Load a model, once per process.

    Args:
        name: None for the English model. Otherwise a built-in model's name, a folder with its
            files, or any sentence-transformers name or folder. Models are downloaded on first use.

    Raises:
        InputError: The model cannot be had. The message says what to do.

    >>> load_encoder().encode(["Shall we start?", "Yes."]).shape
    (2, 384)
    """
    name = str(name or ENGLISH)
    with _loading[name]:  # meetings that start together must not each load a copy
        return _load(name)


@cache
def _load(name: str) -> Encoder:
    return RepeatCache(_model(name))


def _model(name: str) -> Encoder:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        if name in _BUILT_IN:
            return open_model(_BUILT_IN[name])
        if folder.is_absolute() or folder.exists() or name.startswith("."):
            raise InputError("bad_encoder", f"the encoder {name} is not a folder")
        return SentenceTransformerEncoder(name)
    if not (folder / "modules.json").exists():
        if not (folder / "model.safetensors").exists():
            return open_model(published.ENGLISH, folder)
        if not (folder / "config.json").exists():
            return open_model(published.MULTILINGUAL, folder)
    return SentenceTransformerEncoder(str(folder.resolve()))
