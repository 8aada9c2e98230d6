"""Audio and video files as utterances."""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from assistant.errors import InputError
from assistant.messages import Message
from streams.audio import child
from streams.audio.settings import AudioSettings, Progress, Report, require_extra

MAX_RECORDING_BYTES = 4_000_000_000
MAX_PARTICIPANT_FILES = 100
SUFFIXES = frozenset(".wav .mp3 .m4a .mp4 .webm .opus .ogg .flac .mov .mkv .aac".split())

# Zoom writes audioAnaLima11234567890.m4a. Older versions wrote audio_only_16778240_Ana Lima.m4a.
_PARTICIPANT = re.compile(r"audio(?!_only)(\D.*?)\d{8,}|audio_only_\d+_(\D.*)", re.IGNORECASE)
_ZOOM_FOLDER = "Audio Record"


def is_recording(path: Path | str) -> bool:
    return Path(path).suffix.lower() in SUFFIXES


def participant_files(folder: Path) -> list[Path]:
    """The files that Zoom saved for each participant of the call in this folder."""
    for place in (folder, folder / _ZOOM_FOLDER):
        if place.is_dir() and (files := sorted(filter(_is_participants, place.iterdir()))):
            return files
    return []


def group_recordings(paths: Iterable[Path]) -> list[list[Path]]:
    """One list per meeting: a folder's files for each participant, or a recording by itself."""
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        groups.setdefault(path.parent if _is_participants(path) else path, []).append(path)
    return list(groups.values())


def participant_name(file: Path | str) -> str:
    """
    >>> participant_name("audioIanMcKay21234567890.m4a"), participant_name("Bo.wav")
    ('Ian McKay', 'Bo')
    """
    stem = Path(file).stem
    if not (match := _PARTICIPANT.fullmatch(stem)):
        return stem
    if match[2]:
        return match[2]
    name = match[1][0]
    for letter in match[1][1:]:  # Zoom leaves out the spaces
        begins = letter.isupper() and name[-1].islower() and not name.endswith(("Mc", "Mac"))
        name += f" {letter}" if begins and name != "i" else letter
    return name


def transcribe(
    paths: Sequence[Path],
    settings: AudioSettings = AudioSettings(),  # noqa: B008 (it is frozen)
    *,
    people: int | None = None,
    progress: Report = lambda progress: None,
    note: Callable[[str], None] = lambda note: None,
) -> list[Message]:
    """The utterances of one meeting's recording, in order. The work is done in a child process.

    Args:
        paths: One file that everyone shares, or one for each participant.
        people: How many speak in a shared file, if that is known.
        progress: Called at least every few seconds. To cancel, raise from it.
        note: Told what users should know, such as that a file is partly damaged.
    """
    require_extra()
    if (
        len(paths) > MAX_PARTICIPANT_FILES
        or sum(p.stat().st_size for p in paths) > MAX_RECORDING_BYTES
    ):
        raise InputError(
            "recording_too_large",
            f"a recording may be up to {MAX_RECORDING_BYTES / 1e9:g} GB, "
            f"in up to {MAX_PARTICIPANT_FILES} files",
        )
    is_shared = len(paths) == 1 and not _is_participants(paths[0])
    names = None if is_shared else [participant_name(path) for path in paths]

    latest = Progress("Loading the speech model")
    with child.Child("streams.audio.transcriber") as process:
        process.send((list(paths), names, settings, people))
        while True:
            progress(latest)
            match process.receive(timeout=0.5):
                case Progress() as latest:
                    pass
                case str(text):
                    note(text)
                case InputError() as error:
                    raise error
                case list(messages):
                    return messages


def _is_participants(path: Path) -> bool:
    return is_recording(path) and _PARTICIPANT.fullmatch(path.stem) is not None
