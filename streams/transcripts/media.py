"""Audio and video files, which `streams.audio` transcribes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from streams.transcripts.options import ReadOptions
from streams.transcripts.transcript import Transcript

OnProgress = Callable[[Any], None]

SIGNATURE = (
    rb"ID3[\x02-\x04]|\xff[\xf1-\xf3\xf9-\xfb]|RIFF.{4}(WAVE|AVI)|OggS\0|fLaC[\0\x80]|\0.{3}ftyp"
    rb"|\x1aE\xdf\xa3"
)


def is_recording(file: Path) -> bool:
    return False


def transcribed(
    files: Sequence[Path], options: ReadOptions, progress: OnProgress | None
) -> tuple[Transcript, str]:
    raise NotImplementedError
