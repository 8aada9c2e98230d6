"""What a meeting is told: utterances, changes to who is there, and corrections."""

import datetime
import json
from typing import Literal

import msgspec
from msgspec import UNSET, UnsetType

from assistant.errors import InputError
from assistant.fields import (
    check_seconds,
    check_text,
    clean_language,
    clean_name,
    converted,
    visible,
)
from assistant.limits import MAX_ID_CHARS, MAX_SPEAKERS, MAX_TEXT_CHARS

RoleName = Literal["chair", "presenter", "observer"]


class _Message(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower):
    id: str | None = None

    def __post_init__(self) -> None:
        if self.id is not None:
            check_text("id", self.id, MAX_ID_CHARS)


class Utterance(_Message):
    """Something said: a caption, a sentence or a whole turn. A null speaker is unknown."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    split: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.speaker is not None:
            self.speaker = clean_name("speaker", self.speaker)
        check_text("text", self.text, MAX_TEXT_CHARS)
        self.start = check_seconds("start", self.start)
        self.end = check_seconds("end", self.end)
        if self.start is not None and self.end is not None and self.end < self.start:
            raise InputError(
                "invalid_message", f"`end` ({self.end}) is before `start` ({self.start})"
            )


class _AboutSpeaker(_Message):
    speaker: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.speaker = clean_name("speaker", self.speaker)


class Join(_AboutSpeaker):
    """Someone is in the meeting, whether or not they ever speak.

    `assumed` marks a guess, such as that a recording's speakers were all there from its start.
    """

    role: RoleName | None = None
    assumed: bool = False


class Leave(_AboutSpeaker):
    """Someone has gone. They stay on the roster until the window closes."""


class Rename(_AboutSpeaker):
    """Someone has a new name. Taking an existing name merges the two people.

    `by_label` is for a source, which means its own label even if someone else has that name now.
    """

    to: str
    by_label: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.to = clean_name("to", self.to)


class Unmerge(_AboutSpeaker):
    """The person who was called `speaker` before a merge is someone else after all."""


class Role(_AboutSpeaker):
    """Someone's part in the whole meeting, which alerts take into account. Null is none."""

    role: RoleName | None


class Chat(_AboutSpeaker):
    """Something typed. It shows that its sender is there, and is counted apart from speech."""

    text: str
    start: float | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("text", self.text, MAX_TEXT_CHARS)
        self.start = check_seconds("start", self.start)


class _AboutUtterance(_Message):
    utterance: str

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("utterance", self.utterance, MAX_ID_CHARS, too_long="id_too_long")


class Correct(_AboutUtterance):
    """An utterance was someone else's, or had other words. A null speaker is unknown."""

    speaker: str | UnsetType | None = UNSET
    text: str | UnsetType = UNSET
    by_label: bool = False  # as in `Rename`

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.speaker is UNSET and self.text is UNSET:
            raise InputError("invalid_message", "a correction needs `speaker`, `text` or both")
        if self.speaker is not UNSET and self.speaker is not None:
            self.speaker = clean_name("speaker", self.speaker)
        if self.text is not UNSET:
            check_text("text", self.text, MAX_TEXT_CHARS)


class Retract(_AboutUtterance):
    """An utterance does not count."""


class Dismiss(_Message):
    """The host has seen an alert, given by its id, and wants it gone."""

    alert: str

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text("alert", self.alert, MAX_ID_CHARS, too_long="id_too_long")


class Mute(_Message):
    """No more alerts of a kind, about a person, or of a kind about a person."""

    kind: str | None = None
    speaker: str | None = None
    muted: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kind is None and self.speaker is None:
            raise InputError("invalid_message", "`mute` needs `kind`, `speaker` or both")
        if self.kind is not None:
            check_text("kind", self.kind, MAX_ID_CHARS, too_long="invalid_message")
        if self.speaker is not None:
            self.speaker = clean_name("speaker", self.speaker)


class Describe(_Message):
    """Facts about the meeting as a whole. A field left out stays as it was, and null clears it.

    `usual_shares` gives people's shares of the acts in the series' earlier meetings. `recording`
    identifies the file that the meeting came from. `verbatim` says that the messages which follow
    tell all that is known of who was there, so that nobody is to be announced.
    """

    title: str | UnsetType | None = UNSET
    date: str | UnsetType | None = UNSET
    series: str | UnsetType | None = UNSET
    language: str | UnsetType | None = UNSET
    usual_shares: dict[str, float] | UnsetType | None = UNSET
    recording: str | UnsetType | None = UNSET
    verbatim: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for field in ("title", "series", "recording"):
            if isinstance(value := getattr(self, field), str):
                setattr(self, field, clean_name(field, value))
        if isinstance(self.language, str):
            self.language = clean_language(self.language)
        if isinstance(self.date, str):
            try:
                self.date = datetime.date.fromisoformat(self.date).isoformat()
            except ValueError:
                raise InputError("invalid_message", "`date` must be like 2026-03-12") from None
        if isinstance(shares := self.usual_shares, dict):
            if len(shares) > MAX_SPEAKERS or not all(0 <= part <= 1 for part in shares.values()):
                raise InputError(
                    "invalid_message", f"`usual_shares` takes up to {MAX_SPEAKERS} shares of 0 to 1"
                )
            self.usual_shares = {clean_name("usual_shares", n): s for n, s in shares.items()}


class End(_Message):
    """The meeting is over."""


# A step happens at one point of a meeting. An amendment changes how all of it is read, and is
# taken after the end too.
Step = Utterance | Join | Leave | Chat | Dismiss | Mute | End
Amendment = Correct | Retract | Rename | Unmerge | Role | Describe
Message = Step | Amendment

_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)


def text_of(message: Message) -> str | None:
    """The speech in a message, which needs a vector."""
    if isinstance(message, Utterance | Correct) and isinstance(message.text, str):
        return message.text
    return None


def decode_message(stored: bytes) -> Message:
    """Read a message that was stored. Users' input goes through `to_message`."""
    try:
        return _decoder.decode(stored)
    except msgspec.ValidationError:
        # Journals of format 1 may hold a name with nothing visible in it, so spell that out.
        fields = json.loads(stored)
        for field in ("speaker", "to"):
            if fields.get(field) and not visible(fields[field]):
                fields[field] = ascii(fields[field])[1:-1][:MAX_ID_CHARS]
        return to_message(fields)


def to_message(fields: object) -> Message:
    """Validate decoded JSON as a message. Fields that no message has are ignored.

    >>> to_message({"speaker": "Ana", "text": "Hello.", "start": "soon"})
    Traceback (most recent call last):
    assistant.errors.InputError: Expected `float | null`, got `str` - at `start`
    """
    if not isinstance(fields, dict):
        raise InputError("invalid_message", "a message must be a JSON object")
    message: Message = converted({"type": "utterance", **fields}, Message, "invalid_message")
    return message
