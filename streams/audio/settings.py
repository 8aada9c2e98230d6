"""The form that sound takes, and the choices that users make about recognition."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from assistant.errors import InputError

RATE = 16_000  # samples a second, mono
BYTES_PER_SECOND = 2 * RATE
MAX_PEOPLE = 50

_EXTRA = ("faster_whisper", "kaldi_native_fbank", "safetensors")


@dataclass(frozen=True)
class AudioSettings:
    """`speech_model` is tiny, base, small or a CTranslate2 folder. No `language` is detected."""

    speech_model: str = "small"
    voice_model: Path | None = None
    language: str | None = None
    max_streams: int = 16


class Progress(NamedTuple):
    """How far a long step has come. A `total` of 0 is unknown."""

    what: str
    done: float = 0
    total: float = 0


Report = Callable[[Progress], None]


def has_extra() -> bool:
    return all(importlib.util.find_spec(name) for name in _EXTRA)


def require_extra() -> None:
    if not has_extra():
        raise InputError(
            "no_audio_extra",
            "speech recognition is not installed: run `pip install '.[audio]'` in the project",
        )
