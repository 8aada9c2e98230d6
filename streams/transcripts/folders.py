"""Which files of a folder are meetings, and which belong to another file's meeting."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from streams.transcripts.naming import base_of
from streams.transcripts.options import FORMATS

# What a folder is searched for. A file that is named outright may end in anything.
_TRANSCRIPTS = {f".{name}" for name in (*FORMATS, "ndjson", "txt", "md", "xlsm", "nlp")}
_MEDIA = {f".{name}" for name in "wav mp3 m4a flac ogg opus aac wma mp4 mov mkv webm avi".split()}
_CHAT = re.compile(r"(?i:(?:^|[\W_]|new)chat)(?: ?\(\d+\))?\.txt$")
_PAPERWORK = re.compile(r"(?:readme|license|licence|changelog)(?:\.\w+)?", re.IGNORECASE)


class Contents(NamedTuple):
    meetings: list[Path]
    others: list[Path]  # of kinds that are not read


def transcript_files(folder: str | Path) -> list[Path]:
    """One file for each meeting in a folder, and in the folders inside it."""
    return contents_of(Path(folder)).meetings


def contents_of(folder: Path) -> Contents:
    calls: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    others = []
    for file in sorted(folder.rglob("*")):
        # `~$` marks the lock that Office keeps beside an open document.
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if hidden or not file.is_file():
            continue
        if file.suffix.lower() in _TRANSCRIPTS | _MEDIA and not _PAPERWORK.fullmatch(file.name):
            calls[file.parent, base_of(file.stem)].append(file)
        else:
            others.append(file)
    transcribed = {parent for (parent, _), files in calls.items() if _transcripts(files)}
    meetings = []
    for (parent, base), files in calls.items():
        media = [file for file in files if is_media(file)]
        # Zoom numbers a call's sound and picture, as in audio1234.m4a, but not its captions.
        if parent in transcribed and (not base or base.isdecimal()) and not _transcripts(files):
            continue
        meetings += _transcripts(files) or _smallest(media) or files
    return Contents(sorted(meetings), others)


def is_media(file: Path) -> bool:
    return file.suffix.lower() in _MEDIA


def chat_beside(file: Path) -> Path | None:
    """The chat file of the same call: named alike, or plain `chat.txt` beside one transcript."""
    if _CHAT.search(file.name):
        return None
    chats = sorted(each for each in file.parent.glob("*[Cc]hat*.txt") if _CHAT.search(each.name))
    if alike := [chat for chat in chats if base_of(chat.stem) == base_of(file.stem)]:
        return alike[0]
    plain = [chat for chat in chats if not base_of(chat.stem)]
    if plain and all(each.name == file.name for each in _transcripts(file.parent.iterdir())):
        return plain[0]
    return None


def _transcripts(files: Iterable[Path]) -> list[Path]:
    found = [f for f in files if f.suffix.lower() in _TRANSCRIPTS and not _CHAT.search(f.name)]
    # Zoom saves a call's captions as well as its transcript.
    if any(file.name.endswith(".transcript.vtt") for file in found):
        return [file for file in found if not file.name.endswith(".cc.vtt")]
    return found


def _smallest(media: list[Path]) -> list[Path]:
    """One call's sound is saved with its picture, and again without."""
    return sorted(media, key=lambda file: file.stat().st_size)[:1]
