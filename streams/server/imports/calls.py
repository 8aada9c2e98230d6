"""Which of a user's files belong to one call.

The readers tell that from how files lie in folders. So files are laid out here as the user had
them, and an import gives what `analyze` does.
"""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from assistant.errors import InputError
from streams.audio.recording import MAX_PARTICIPANT_FILES, is_recording
from streams.transcripts.folders import call_of, chat_beside, contents_of, tracks_with

MAX_FILES = 5000

_DEEPEST = 32
_NAME_BYTES = 255
_UNUSABLE = re.compile(r'[\0-\x1f\\<>:"|?*]' if sys.platform == "win32" else r"\0")


class NamedFile(NamedTuple):
    """`name` may begin with folders. Without a `size`, the file is a request's whole body."""

    name: str
    size: int | None = None


class Calls(msgspec.Struct):
    """Files by their places in the request. Each of `calls` is one import, with its chat last."""

    calls: list[list[int]]
    passed_over: list[int]


def place_in(folder: Path, name: str) -> Path:
    """Where a file of this name goes. Whatever the name, that is inside the folder.

    >>> place_in(Path("up"), "/../board/./a.vtt").as_posix()
    'up/board/a.vtt'
    """
    parts = [_fitted(part) for part in _UNUSABLE.sub("_", name).split("/")]
    parts = [part for part in parts if part.strip(". ")]
    if len(parts) > _DEEPEST:
        raise InputError("invalid_query", f"a file may lie at most {_DEEPEST} folders deep")
    return folder.joinpath(*parts or ["upload"])


def calls_among(files: Sequence[NamedFile], empty: Path) -> Calls:
    """Group files that have not been sent, by laying out stand-ins in an `empty` folder."""
    paths = [place_in(empty, file.name) for file in files]
    counts = Counter(paths)
    places = {path: place for place, path in enumerate(paths) if counts[path] == 1}
    by_size = sorted(filter(is_recording, places), key=lambda path: files[places[path]].size or 0)
    ranks = {path: rank for rank, path in enumerate(by_size)}
    for path in places:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"-" * ranks.get(path, 1))  # of a call's recordings, the smallest is read
    found = contents_of(empty)
    calls = []
    for file in found.meetings:
        speech = tracks_with(file) if is_recording(file) else [file]
        calls.append([places[path] for path in (*speech, _chat_of(speech)) if path])
    # A file that was chosen by itself is tried, whatever it is called, unless it is part of a call.
    unknown = set(found.others if found.meetings else paths)
    calls += [
        [place]
        for place, path in enumerate(paths)
        if counts[path] > 1 or (path.parent == empty and path in unknown)
    ]
    used = {place for call in calls for place in call}
    return Calls(calls, [place for place in range(len(files)) if place not in used])


def speech_among(paths: list[Path]) -> list[Path]:
    """One call's files without its chat. Refuses files that are not one call's."""
    speech = paths[:-1] if paths[1:] and _chat_of(paths[:-1]) == paths[-1] else paths
    if speech[1:] and not all(map(is_recording, speech)):
        raise not_one_call()
    return speech


def not_one_call() -> InputError:
    return InputError(
        "invalid_query",
        f"an import is one transcript or up to {MAX_PARTICIPANT_FILES} recordings, "
        "and then their chat file: send others one by one",
    )


def _chat_of(speech: list[Path]) -> Path | None:
    return chat_beside(call_of(speech[0]) if speech[1:] else speech[0])


def _fitted(name: str) -> str:
    """The name, cut to what a disk takes. Its ending tells sound from text, and stays."""
    if len(whole := name.encode(errors="replace")) <= _NAME_BYTES:
        return whole.decode()
    ending = PurePosixPath(name).suffix[:9].encode(errors="replace")
    return (whole[: _NAME_BYTES - len(ending)].decode(errors="ignore")) + ending.decode()
