"""What every reader returns, and how it reports a fault."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from assistant.errors import InputError
from assistant.messages import Message, Utterance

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


@dataclass(slots=True)
class Transcript:
    """One conversation of a file, in file order."""

    messages: list[Message] = field(default_factory=list)
    places: list[int] = field(default_factory=list)  # one a message
    unit: str = "line"  # what `places` counts
    conversation: str | None = None  # where the file has many
    notes: list[str] = field(default_factory=list)
    # The order in which a meeting hears it. "speech" is by time, unless the clock restarts.
    order: Literal["time", "speech"] | list[int] | None = "speech"

    @classmethod
    def of(cls, cues: Iterable[Cue], unit: str = "line", notes: Iterable[str] = ()) -> "Transcript":
        """Validate cues, leaving out the empty ones and putting each on one line."""
        transcript = cls(unit=unit, notes=list(notes))
        backwards = []
        for cue in cues:
            text = _one_line(cue.text)
            if not text or (unit != "row" and not text.strip(_NOT_WORDS)):
                continue
            end = cue.end
            if end is not None and cue.start is not None and end < cue.start:
                backwards.append(cue.place)
                end = None
            speaker = _one_line(cue.speaker or "") or None
            try:
                transcript.messages.append(Utterance(speaker, text, cue.start, end))
            except InputError as error:
                raise at(cue.place, error, unit) from None
            transcript.places.append(cue.place)
        if backwards:
            where = listed(backwards, unit)
            transcript.notes.append(f"an end time before its start was left out ({where})")
        return transcript


def _one_line(text: str) -> str:
    if text.isprintable():
        return text.strip()
    lines = text.replace("\xa0", " ").replace("\0", "").splitlines()
    return " ".join(filter(None, map(str.strip, lines)))


def spell_alike(cues: list[Cue]) -> list[str]:
    """Give names that were typed in different letter case their usual one. Returns any note."""
    counts = Counter(cue.speaker for cue in cues if cue.speaker)
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(" ".join(name.casefold().split()), name)
        for name, _ in counts.most_common()
    }
    changed = [name for name in spelling if spelling[name] != name]
    if not changed:
        return []
    for cue in cues:
        cue.speaker = cue.speaker and spelling[cue.speaker]
    example = f"{quoted(changed[0])} and {quoted(spelling[changed[0]])}"
    return [f"names that differ only in case or spacing are one person, such as {example}"]


def heading_note(places: list[int], unit: str = "line") -> list[str]:
    return [f"passed over as a heading, not speech: {listed(places, unit)}"] if places else []


def unreadable(cause: str) -> InputError:
    return InputError("unreadable_file", cause)


def at(place: int, cause: str | InputError, unit: str = "line") -> InputError:
    """An error that says where in the file its cause is."""
    code = cause.code if isinstance(cause, InputError) else "unreadable_file"
    return InputError(code, f"{unit} {place}: {cause}")


def listed(places: list[int], unit: str = "line") -> str:
    """Name the first few places.

    >>> listed([4]), listed([1, 2, 3, 5, 8], "row")
    ('line 4', 'rows 1, 2, 3 and 2 more')
    """
    more = f" and {len(places) - 3:,} more" if len(places) > 3 else ""
    return f"{unit}{'s' if len(places) > 1 else ''} {', '.join(map(str, places[:3]))}{more}"


def quoted(value: object) -> str:
    """A value from the file, short enough for a message."""
    text = str(value)
    return f"`{text[:40]}…`" if len(text) > 40 else f"`{text}`"
