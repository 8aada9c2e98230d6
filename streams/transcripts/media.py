"""Audio and video files, which `streams.audio` transcribes."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from streams.audio.recording import is_recording, transcribe
from streams.audio.settings import AudioSettings, Report
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript

SIGNATURE = rb"ID3[\x02-\x04]|RIFF.{4}(WAVE|AVI)|OggS\0|fLaC[\0\x80]|\0.{3}ftyp|\x1aE\xdf\xa3"


def is_media(file: Path) -> bool:
    """By its name, or else by its first bytes. A pipe can be read only once, so it is not tried."""
    if is_recording(file):
        return True
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return re.match(SIGNATURE, opened.read(16), re.DOTALL) is not None


def transcribed(
    files: Sequence[Path], options: ReadOptions, progress: Report | None
) -> tuple[ParsedTranscript, str]:
    """The speech in one shared recording, or in one for each person, and a digest of the files."""
    settings = AudioSettings(
        options.speech_model or AudioSettings.speech_model,
        Path(options.voice_model) if options.voice_model else None,
        options.language,
    )
    transcript = ParsedTranscript(unit="utterance", order=None, native=True)
    transcript.messages = transcribe(
        files,
        settings,
        people=options.people,
        progress=progress or (lambda _: None),
        note=transcript.notes.append,
    )
    transcript.places = list(range(1, len(transcript.messages) + 1))
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as opened:
            hashlib.file_digest(opened, lambda: digest)
    return transcript, digest.hexdigest()
