"""Which files of a folder are meetings, and which belong to another file's meeting."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple

from streams.audio.recording import SUFFIXES, is_recording, participant_files
from streams.transcripts.attendance.chat import is_chat
from streams.transcripts.dates import date_in
from streams.transcripts.limits import HEAD_CHARS
from streams.transcripts.naming import base_of

# What a folder is searched for. Where a transcript is saved in several of them, the first is read.
# A file that is named outright may end in anything.
_ENDINGS = (
    ".transcript.vtt", ".vtt", ".cc.vtt", ".srt", ".sbv", ".eaf", ".textgrid", ".cha", ".stm",
    ".nlp", ".docx", ".json", ".txt", ".text", ".xlsx", ".xlsm", ".csv", ".tsv", ".jsonl",
    ".ndjson", ".md",
)  # fmt: skip
_CHAT = re.compile(r"(?i:(?:^|[\W_]|new)chat)(?: ?\(\d+\))?\.txt$")
_OTHER_DOCUMENTS = re.compile(
    r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?|participants_\d.*|.*attendance ?(?:report|list).*",
    re.IGNORECASE,
)
_TRACKS_FOLDER = "Audio Record"


class Contents(NamedTuple):
    meetings: list[Path]
    copies: list[Path]  # of those transcripts, in other formats
    others: list[Path]  # of kinds that are not read


def transcript_files(folder: str | Path) -> list[Path]:
    """One file for each meeting in a folder, and in the folders inside it."""
    return contents_of(Path(folder)).meetings


def contents_of(folder: Path) -> Contents:
    """One file stands for a call: its transcript, or one person's sound, or everyone's."""
    calls: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    found = Contents([], [], [])
    tracks = cache(participant_files)
    for file in sorted(folder.rglob("*")):
        # `~$` marks the lock that Office keeps beside an open document.
        hidden = any(part.startswith((".", "~$")) for part in file.relative_to(folder).parts)
        if hidden or not file.is_file():
            continue
        is_read = file.suffix.lower() in SUFFIXES or _ending(file.name)
        if not is_read or _OTHER_DOCUMENTS.fullmatch(file.name):
            found.others.append(file)
        else:
            call = call_of(file) if is_recording(file) and file in tracks(file.parent) else file
            calls[call.parent, base_of(call.stem)].append(file)
    for (parent, base), files in calls.items():
        if sound := [file for file in files if not _ending(file.name)]:
            own = [file for file in sound if file in tracks(parent)]
            # The sound is saved with the picture, and again without.
            sound = own[:1] or [min(sound, key=lambda file: file.stat().st_size)]
        formats = _transcripts(file.name for file in files).values()
        found.copies.extend(parent / name for names in formats for name in names[1:])
        found.meetings.extend(
            [parent / names[0] for names in formats]
            or sound
            or [file for file in files if base and not _holds_chat(file)]  # `Coffee chat.txt`
        )
    # A meeting's forecasts start from those of its series that were analysed before it.
    found.meetings.sort(key=lambda file: [(date_in(part) or "", part) for part in file.parts])
    return found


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
    try:
        chats, formats = _chats_and_transcripts(tuple(os.listdir(file.parent)))  # noqa: PTH208
    except OSError:  # the transcript's own error says more
        return None
    is_alone = len(formats) == 1 and file.name in formats[0]
    chat = chats.get(base_of(file.stem)) or (chats.get("") if is_alone else None)
    return file.parent / chat if chat and not _CHAT.search(file.name) else None


@lru_cache(maxsize=1)  # every file of a folder asks about the same names
def _chats_and_transcripts(names: tuple[str, ...]) -> tuple[dict[str, str], list[list[str]]]:
    chats = sorted(filter(_CHAT.search, names), reverse=True)
    by_base = {base_of(PurePath(name).stem): name for name in chats}
    return by_base, list(_transcripts(names).values())


def _transcripts(names: Iterable[str]) -> dict[str, list[str]]:
    """The names of each transcript's files, best format first."""
    found: dict[str, list[str]] = defaultdict(list)
    for name in sorted(filter(_ending, names), key=lambda name: _ENDINGS.index(_ending(name))):
        if not _CHAT.search(name) and not _OTHER_DOCUMENTS.fullmatch(name):
            found[name[: -len(_ending(name))]].append(name)
    return found


def _ending(name: str) -> str:
    return max(filter(name.lower().endswith, _ENDINGS), key=len, default="")


def _holds_chat(file: Path) -> bool:
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        head = opened.read(HEAD_CHARS)
    return not head.strip() or is_chat([line.strip() for line in head.split("\n")])
