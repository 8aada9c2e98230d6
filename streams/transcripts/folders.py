"""Which files of a folder are meetings, and which belong to another file's meeting."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from streams.audio.recording import SUFFIXES, is_recording, participant_files
from streams.transcripts.naming import base_of
from streams.transcripts.options import FORMATS

# What a folder is searched for. A file that is named outright may end in anything.
_TRANSCRIPTS = {f".{name}" for name in (*FORMATS, "ndjson", "txt", "md", "xlsm", "nlp")}
_CHAT = re.compile(r"(?i:(?:^|[\W_]|new)chat)(?: ?\(\d+\))?\.txt$")
_OTHER_DOCUMENTS = re.compile(
    r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?|participants_\d.*|.*attendance ?(?:report|list).*",
    re.IGNORECASE,
)
_TRACKS_FOLDER = "Audio Record"


class Contents(NamedTuple):
    meetings: list[Path]
    others: list[Path]  # of kinds that are not read


def transcript_files(folder: str | Path) -> list[Path]:
    """One file for each meeting in a folder, and in the folders inside it."""
    return contents_of(Path(folder)).meetings


def contents_of(folder: Path) -> Contents:
    """One file stands for a call: its transcript, or one person's sound, or everyone's."""
    calls: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    others = []
    tracks = cache(participant_files)
    for file in sorted(folder.rglob("*")):
        # `~$` marks the lock that Office keeps beside an open document.
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if hidden or not file.is_file() or _CHAT.search(file.name):
            continue
        if file.suffix.lower() not in _TRANSCRIPTS | SUFFIXES or _OTHER_DOCUMENTS.fullmatch(
            file.name
        ):
            others.append(file)
        else:
            call = call_of(file) if is_recording(file) and file in tracks(file.parent) else file
            calls[call.parent, base_of(call.stem)].append(file)
    meetings = []
    for (parent, _), files in calls.items():
        own = [file for file in files if is_recording(file) and file in tracks(parent)]
        # The sound is saved with the picture, and again without.
        smallest = min(files, key=lambda file: file.stat().st_size)
        meetings += _transcripts(files) or own[:1] or [smallest]
    return Contents(sorted(meetings), others)


def tracks_with(file: Path) -> list[Path]:
    """Each person's recording of the call, if the file is one of them. Otherwise just the file."""
    tracks = participant_files(file.parent)
    return tracks if file in tracks else [file]


def call_of(track: Path) -> Path:
    """Where a recording of the whole call would lie."""
    folder = track.parent
    return (folder.parent if folder.name == _TRACKS_FOLDER else folder) / "recording"


def chat_beside(file: Path) -> Path | None:
    """The chat file of the same call: named alike, or plain `chat.txt` beside one transcript."""
    if _CHAT.search(file.name):
        return None
    chats = sorted(each for each in file.parent.glob("*[Cc]hat*.txt") if _CHAT.search(each.name))
    if alike := [chat for chat in chats if base_of(chat.stem) == base_of(file.stem)]:
        return alike[0]
    plain = [chat for chat in chats if not base_of(chat.stem)]
    alone = plain and _transcripts(file.parent.iterdir()) == [file.parent / file.name]
    return plain[0] if alone else None


def _transcripts(files: Iterable[Path]) -> list[Path]:
    found = [
        f
        for f in files
        if f.suffix.lower() in _TRANSCRIPTS
        and not _CHAT.search(f.name)
        and not _OTHER_DOCUMENTS.fullmatch(f.name)
    ]
    # Zoom saves a call's captions as well as its transcript.
    if any(file.name.endswith(".transcript.vtt") for file in found):
        return [file for file in found if not file.name.endswith(".cc.vtt")]
    return found
