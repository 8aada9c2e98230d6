"""One recorded meeting, ready to be sent."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

from assistant.errors import InputError
from assistant.messages import End, Join, Leave, Message, Rename, Utterance
from assistant.recording import as_recorded
from assistant.roster import Roster
from streams.transcripts.advice import advice
from streams.transcripts.transcript import Transcript, at

_ID_CHARS = 112  # leaves room for a digest and a count
_RESTART_SECONDS = 120


@dataclass(slots=True)
class Recording:
    """A file's meeting, or one of them where it has many."""

    id: str  # a valid meeting id
    cues: list[Message]  # in file order, neither merged nor split
    messages: list[Message]  # what a meeting is sent: announced, in order of time, and ended
    notes: list[str]  # what the user should know
    conversation: str | None = None  # its name in a file of many
    order: list[int] | None = None  # positions in `cues` as they are sent, if not file order

    @classmethod
    def of(cls, transcript: Transcript, name: str) -> "Recording":
        """Raises InputError for anything that a meeting would refuse."""
        cues = transcript.messages
        notes = transcript.notes.copy()
        order = _order(transcript, notes)
        messages = as_recorded(cues[position] for position in order)
        _rehearse(messages, transcript, order)
        return cls(
            meeting_id(name),
            cues,
            messages,
            notes + advice(cues),
            transcript.conversation,
            None if order == sorted(order) else order,
        )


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


def _order(transcript: Transcript, notes: list[str]) -> list[int]:
    if isinstance(transcript.order, list):
        return transcript.order
    positions = range(len(transcript.messages))
    if transcript.order is None:
        return list(positions)
    times: list[float] = []
    latest: dict[str | None, float] = {}
    for cue, place in zip(transcript.messages, transcript.places, strict=True):
        if not isinstance(cue, Utterance) or cue.start is None:
            times.append(times[-1] if times else 0.0)
            continue
        # People talk over each other, but nobody goes back minutes in their own speech.
        if (
            transcript.order == "speech"
            and latest.get(cue.speaker, 0) - cue.start > _RESTART_SECONDS
        ):
            notes.append(f"the clock goes back at {transcript.unit} {place}, so file order is kept")
            return list(positions)
        latest[cue.speaker] = cue.start
        times.append(cue.start)
    return sorted(positions, key=times.__getitem__)


def _rehearse(messages: list[Message], transcript: Transcript, order: list[int]) -> None:
    """Meet a meeting's refusals now, while their place in the file is known."""
    announced = 0
    if not any(isinstance(cue, Join) for cue in transcript.messages):
        announced = sum(isinstance(message, Join) for message in messages)
    roster = Roster()
    seen: dict[str | None, Message] = {}
    ended = False
    for position, message in enumerate(messages, -announced):
        try:
            earlier = seen.get(message.id)
            if earlier is None and ended:
                raise InputError("meeting_ended", "a message follows the meeting's `end`")
            if earlier is None:
                _follow(message, roster)
            elif earlier != message:
                raise InputError("id_conflict", "this `id` was already used for another message")
        except InputError as error:
            if not 0 <= position < len(order):
                raise
            raise at(transcript.places[order[position]], error, transcript.unit) from None
        seen[message.id] = message
        ended = ended or isinstance(message, End)


def _follow(message: Message, roster: Roster) -> None:
    if isinstance(message, Utterance | Join):
        if message.speaker is not None:
            roster.admit(message.speaker)
    elif isinstance(message, Leave):
        roster.leave(message.speaker)
    elif isinstance(message, Rename):
        roster.rename(message.speaker, message.to)
