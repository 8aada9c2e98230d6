"""What every reader returns."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, NamedTuple

from assistant.errors import InputError
from assistant.fields import clean_name
from assistant.limits import MAX_SECONDS
from assistant.messages import Message, Utterance
from streams.transcripts.clock import from_earliest, past_midnight
from streams.transcripts.errors import at, noted

# A caption of these alone is a silence. In a table it is someone's message, as "?" is in a chat.
_NOT_WORDS = " .,?!…-–—♪。、\u200b\ufeff"


@dataclass(slots=True)
class Cue:
    """One piece of speech as the file has it."""

    place: int  # the line, row or item that it starts on, counted from 1
    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None


class Table(NamedTuple):
    """The rows that recordings were read from, with every column."""

    columns: list[str]
    rows: Sequence[Sequence[Any]]
    roles: dict[str, str]  # the column that was read as "speaker", "text", "start" or "end"


@dataclass(slots=True)
class ParsedTranscript:
    """One conversation of a file, in file order."""

    messages: list[Message] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # one a message
    unit: str = "line"  # what `places` counts
    conversation: str | None = None  # where the file has many
    notes: list[str] = field(default_factory=list)
    # The order in which a meeting hears it. "speech" is by time, unless the clock restarts.
    order: Literal["time", "speech"] | list[int] | None = "speech"
    native: bool = False  # the product's own messages, whose names are taken as they are
    title: str | None = None
    date: str | None = None
    origin: float | None = None  # the time of day, in seconds, that its times count from
    attendees: list[str] = field(default_factory=list)  # as the file itself lists them
    keys: dict[str, Any] = field(default_factory=dict)  # the cells that name the conversation
    table: Table | None = None
    rows: list[int] = field(default_factory=list)  # one a message: its index in the table

    @classmethod
    def of(
        cls, cues: Iterable[Cue], unit: str = "line", notes: Iterable[str] = ()
    ) -> "ParsedTranscript":
        """Validate cues. Empty ones are left out, and so is a time or name that cannot be right."""
        transcript = cls(unit=unit, notes=list(notes))
        untimed, unnamed = [], []
        name_in = cache(_name_in)
        for cue in cues:
            text = _one_line(cue.text)
            if not text or (unit != "row" and not text.strip(_NOT_WORDS)):
                continue
            start, end = usable_times(cue.start, cue.end)
            if (start, end) != (cue.start, cue.end):
                untimed.append(cue.place)
            speaker = name_in(cue.speaker)
            if speaker == "":
                unnamed.append(cue.place)
            try:
                transcript.messages.append(Utterance(speaker or None, text, start, end))
            except InputError as error:
                raise at(cue.place, error, unit) from None
            transcript.places.append(cue.place)
        transcript.notes += untimed_note(untimed, unit)
        transcript.notes += noted("a label that cannot be a name was left out", unnamed, unit)
        return transcript


def with_notes(transcripts: list[ParsedTranscript], notes: list[str]) -> list[ParsedTranscript]:
    """What is noted about a file goes to each of its conversations."""
    for transcript in transcripts:
        transcript.notes += notes
    return transcripts


def count_from_first(cues: Sequence[Cue]) -> float | None:
    """Turn times of day into seconds from the earliest, and return when that was."""
    times = past_midnight([time for cue in cues for time in (cue.start, cue.end)])
    counted = from_earliest(times)
    for cue, start, end in zip(cues, counted[::2], counted[1::2], strict=True):
        cue.start, cue.end = start, end
    return min((time for time in times if time is not None), default=None)


def usable_times(start: Any, end: Any) -> tuple[float | None, float | None]:
    """Each time if it is a number of seconds, but no end that comes before its start."""
    first = start if type(start) in (int, float) and 0 <= start <= MAX_SECONDS else None
    last = end if type(end) in (int, float) and (first or 0) <= end <= MAX_SECONDS else None
    return first, last


def untimed_note(places: Iterable[int], unit: str = "line") -> list[str]:
    return noted("a time that cannot be right was left out, and its words kept", places, unit)


def heading_note(places: Iterable[int], unit: str = "line") -> list[str]:
    return noted("passed over as a heading or notes, not speech", places, unit)


def _name_in(label: str | None) -> str | None:
    """None where there is no label, and empty for one that cannot be a name."""
    try:
        return clean_name("speaker", line) if (line := _one_line(label or "")) else None
    except InputError:
        return ""


def _one_line(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    if text.isprintable():
        return text.strip()
    lines = text.replace("\xa0", " ").replace("\0", "").splitlines()
    return " ".join(filter(None, map(str.strip, lines)))
