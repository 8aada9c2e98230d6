"""A meeting's id, title, date and series, from the names of its file and its folders."""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath

from assistant.limits import MAX_NAME_CHARS
from streams.fingerprints import numbered_ids
from streams.transcripts.dates import date_in

_ID_CHARS = 112  # leaves room for a digest and a count
# What tools call their files. A name made of these alone says nothing about the meeting.
_TOOL_WORDS = re.compile(
    r"(?:(?<![^\W\d_])|(?<=recording))(?:transcripts?|transcription|transkript|closed|captions?"
    r"|(?:audio|video)\d{9,}|cc|subtitles|recording|saved|new|chat|audio|video|only|zoom|utterances"
    r"|meeting(?=.saved)|\d{3,4}x\d{3,4})(?=chat|newchat|[\W\d_]|$)|(?<=new)chat",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, slots=True)
class Naming:
    name: str  # what the id is made from
    title: str | None
    date: str | None
    series: str | None
    is_specific: bool  # whether the title says more than that this is a transcript


def naming_of(path: PurePath, within: PurePath | None, date_order: str | None) -> Naming:
    """What a path says. `within` is the folder that the user named, if they named one.

    >>> naming_of(PurePath("calls/board/2031-03-04_12/transcript.vtt"), None, None)
    Naming(name='board-2031-03-04_12', title='board 2031-03-04 12', date='2031-03-04',
           series='board', is_specific=True)
    """
    stem = path.stem
    folders = [folder for folder in path.parent.parts[::-1] if folder.strip("./\\")]
    date = date_in(stem, date_order)
    if base_of(stem) or not folders:
        # A folder for each call lies between the file and its series.
        dated = date_in(folders[0], date_order) if folders else None
        holder = folders[1:2] if dated and path.parent != within else folders[:1]
        series = holder[0] if within and holder else None
        title = None if stem == "stdin" else _title(stem)
        return Naming(stem, title, date or dated, _title(series), bool(base_of(stem)))
    call, above = folders[0], next(iter(folders[1:]), None)
    date = date or date_in(call, date_order)
    if not (date or within):  # the folder may be "Downloads"
        return Naming(stem, _title(stem), None, None, False)
    if above and not _LETTER.search(call):  # only a date or a number
        return Naming(f"{above}-{call}", _title(f"{above} {call}"), date, _title(above), True)
    series = above if within and path.parent != within else None
    return Naming(call, _title(call), date, _title(series), True)


def base_of(stem: str) -> str:
    """A file's name without the words that its tool added, which a call's files then share.

    >>> base_of("GMT20310304-100000_RecordingnewChat"), base_of("meeting_saved_closed_caption")
    ('gmt20310304 100000', '')
    """
    return " ".join(re.findall(r"[^\W_]+", _TOOL_WORDS.sub(" ", stem))).casefold()


def meeting_id(name: str) -> str:
    """A valid id. A name that loses letters on the way gains a digest, to stay distinct.

    >>> meeting_id("Réunion (2)"), meeting_id("定例会議")
    ('Reunion-2', 'meeting-...')
    """
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not "\u0300" <= c < "\u0370"
    )
    kept = re.sub(r"[^A-Za-z0-9_.-]+", "-", letters).strip("-")
    if not kept.strip("."):  # dots alone would be a path's `.` or `..`
        kept = ""
    if kept and len(kept) <= _ID_CHARS and not re.search(r"[^\W\x00-\x7f]", letters):
        return kept
    whole = unicodedata.normalize("NFC", name).encode(errors="backslashreplace")
    return f"{kept[:_ID_CHARS] or 'meeting'}-{hashlib.sha256(whole).hexdigest()[:8]}"


class UniqueIds:
    """Numbers the repeats of an id. Case is ignored, since ids may become file names.

    >>> ids = UniqueIds()
    >>> ids.claim("sync"), ids.claim("Sync"), ids.claim("sync")
    ('sync', 'Sync-2', 'sync-3')
    """

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._untried: dict[str, Iterator[str]] = {}

    def claim(self, wanted: str) -> str:
        untried = self._untried.setdefault(wanted, numbered_ids(wanted))
        free = next(each for each in untried if each.lower() not in self._taken)
        self._taken.add(free.lower())
        return free


def shortened(title: str) -> str | None:
    """A title that a meeting will take, whatever bytes a file's name was made of."""
    text = unicodedata.normalize("NFC", title.encode(errors="replace").decode())
    return " ".join(text.split())[:MAX_NAME_CHARS].strip() or None


def _title(name: str | None) -> str | None:
    return name and shortened(name.removesuffix(".transcript").replace("_", " "))
