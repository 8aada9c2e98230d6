"""One recorded meeting, ready to be sent."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Describe, End, Message, Utterance
from assistant.recording import as_recorded
from assistant.transcript.transcript import Transcript
from streams.transcripts.attendance.timeline import Attendance, with_attendance
from streams.transcripts.errors import Guess, at, flag
from streams.transcripts.naming import meeting_id
from streams.transcripts.parsed import ParsedTranscript, Table
from streams.transcripts.people import sharer_of

_RESTART_SECONDS = 120


@dataclass(slots=True)
class Recording:
    """A file's meeting, or one of them where it has many."""

    id: str  # a valid meeting id
    cues: list[Message]  # as the file has them, neither merged nor split
    messages: list[Message]  # what a meeting is sent: described, announced, in order, and ended
    corrected: list[Message]  # the same, had there been no need to correct or rename
    notes: list[str]  # what the user should know
    conversation: str | None = None  # its name in a file of many
    order: list[int] | None = None  # positions in `cues` as they are sent, if not file order
    title: str = ""
    date: str | None = None  # YYYY-MM-DD
    series: str | None = None
    language: str | None = None  # only if the user or the messages gave it
    guesses: dict[str, str] = field(default_factory=dict)  # the option that overrules each note
    keys: dict[str, Any] = field(default_factory=dict)  # a table's cells that name the conversation
    table: Table | None = None
    rows: dict[str, int] = field(default_factory=dict)  # each utterance's index in the table, by id

    @classmethod
    def of(
        cls,
        transcript: ParsedTranscript,
        name: str,
        facts: dict[str, str | None],
        attendance: Attendance,
    ) -> "Recording":
        """`facts` are fields of `Describe`. Raises InputError for what a meeting would refuse."""
        cues = transcript.messages
        notes = transcript.notes.copy()
        order = _order(transcript, notes)
        heard = [cues[position] for position in order]
        described = [message for message in heard if isinstance(message, Describe)]
        verbatim = any(message.verbatim for message in described)
        if not verbatim:
            heard = list(map(_by_its_sharer, heard))
        places = {id(each): transcript.places[i] for each, i in zip(heard, order, strict=True)}
        heard = with_attendance(heard, transcript, attendance, notes)
        opening = [] if verbatim else [_description(facts)]
        messages = as_recorded(opening + heard)
        checked = _checked(messages, heard, places, transcript.unit)
        known = checked.description
        said = [message for message in messages if isinstance(message, Utterance)]
        rows = (transcript.rows[position] for position in order) if transcript.table else ()
        return cls(
            id=meeting_id(name),
            cues=cues,
            messages=messages,
            corrected=list(checked.messages()),
            notes=[*map(str, notes), *_unnamed_note(said)],
            conversation=transcript.conversation,
            order=None if order == sorted(order) else order,
            title=known.title or facts["title"] or name,
            date=known.date or facts["date"],
            series=known.series or facts["series"],
            language=known.language or facts["language"],
            guesses={str(note): note.option for note in notes if isinstance(note, Guess)},
            keys=transcript.keys,
            table=transcript.table,
            rows={each.id or "": row for each, row in zip(said, rows, strict=False)},
        )


def notes_of(
    recordings: list[Recording], file: str, spelled: Callable[[str], str] = flag
) -> Iterator[str]:
    """One file's notes, each once however many of its conversations share it.

    `spelled` writes an option as the user would give it.
    """
    sharing: dict[str, list[Recording]] = {}
    for recording in recordings:
        for note in recording.notes:
            sharing.setdefault(note, []).append(recording)
    for note, (first, *others) in sharing.items():
        where = file
        if len(others) + 1 < len(recordings):
            where += f", conversation {first.conversation}"
            where += f" and {len(others):,} more" if others else ""
        option = first.guesses.get(note)
        yield f"Note: {where}: {note}" + (f" ({spelled(option)} overrules that)" if option else "")


def _description(facts: dict[str, str | None]) -> Describe:
    """Its id follows its content, so that a file can be sent again under another name."""
    given: dict[str, Any] = {fact: value for fact, value in facts.items() if value}
    digest = hashlib.sha256(msgspec.json.encode(given)).hexdigest()[:8]
    return Describe(**given, id=f"#describe-{digest}")


def _by_its_sharer(message: Message) -> Message:
    if isinstance(message, Utterance) and message.speaker:
        name = sharer_of(message.speaker)
        return message if name == message.speaker else replace(message, speaker=name)
    return message


def _order(transcript: ParsedTranscript, notes: list[str]) -> list[int]:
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


def _checked(
    messages: list[Message], heard: list[Message], places: dict[int, int], unit: str
) -> Transcript:
    """Raise now whatever a meeting would refuse, while its place in the file is known."""
    meeting = Transcript()
    # `as_recorded` only adds messages before the speech and after it, and gives the others ids.
    ends_itself = any(isinstance(message, End) for message in heard)
    added = len(messages) - len(heard) - (not ends_itself)
    for position, message in enumerate(messages, -added):
        try:
            meeting.take(message)
        except InputError as error:
            place = places.get(id(heard[position])) if 0 <= position < len(heard) else None
            raise error if place is None else at(place, error, unit) from None
    return meeting


def _unnamed_note(said: list[Utterance]) -> list[str]:
    unnamed = sum(utterance.speaker is None for utterance in said)
    if not unnamed:
        return []
    if unnamed == len(said):
        return ["no speakers are named, so there is forward flow but no forecast or shares"]
    return [
        f"no speaker is named in {unnamed:,} of {len(said):,} utterances: "
        "those count towards forward flow, but not towards windows or forecasts"
    ]
