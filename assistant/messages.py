"""What a meeting is told: utterances, and changes to who is there."""

import json
import re
import unicodedata
from typing import Any

import msgspec

from assistant.errors import InputError
from assistant.limits import MAX_ID_CHARS, MAX_NAME_CHARS, MAX_SECONDS, MAX_TEXT_CHARS

MEETING_ID = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class _Message(msgspec.Struct, kw_only=True, omit_defaults=True, tag_field="type", tag=str.lower):
    id: str | None = None

    def __post_init__(self) -> None:
        if self.id is not None:
            _check_text("id", self.id, MAX_ID_CHARS)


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
        _check_text("text", self.text, MAX_TEXT_CHARS)
        self.start = _seconds("start", self.start)
        self.end = _seconds("end", self.end)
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
    """Someone is in the meeting, whether or not they ever speak."""


class Leave(_AboutSpeaker):
    """Someone has gone. They stay on the roster until the window closes."""


class Rename(_AboutSpeaker):
    """Someone has a new name. Taking an existing name merges the two people."""

    to: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.to = clean_name("to", self.to)


class End(_Message):
    """The meeting is over."""


Message = Utterance | Join | Leave | Rename | End

_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message)
decode_message = _decoder.decode  # for what was stored; users' input goes through `to_message`


def parse_json(text: str | bytes) -> Any:
    """Read JSON, letting NaN through so that validation can name the field that holds it."""
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError("invalid_json", "the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError("invalid_json", f"malformed JSON: {error}") from None


def to_message(fields: object) -> Message:
    """Validate decoded JSON as a message. Fields that no message has are ignored.

    >>> to_message({"speaker": "Ana", "text": "Hello.", "start": "soon"})
    Traceback (most recent call last):
    assistant.errors.InputError: Expected `float | null`, got `str` - at `start`
    """
    if not isinstance(fields, dict):
        raise InputError("invalid_message", "a message must be a JSON object")
    try:
        message: Message = msgspec.convert({"type": "utterance", **fields}, Message)
    except UnicodeError:
        raise InputError("invalid_message", "`type` or a field's name is not Unicode") from None
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        problem = str(error).replace("`$.", "`")
        # The end names the field; the start may quote a value of any length.
        raise InputError("invalid_message", problem[-200:]) from None
    return message


def check_meeting_id(meeting: str) -> str:
    if not MEETING_ID.fullmatch(meeting):
        raise InputError(
            "invalid_meeting_id", "a meeting id is 1 to 128 letters, digits, `_`, `.` or `-`"
        )
    return meeting


def clean_name(field: str, name: str) -> str:
    """Spell a name one way, so that stray spaces or a decomposed accent make no second person."""
    _check_text(field, name, MAX_NAME_CHARS, too_long="name_too_long")
    return unicodedata.normalize("NFC", name.strip())


def _check_text(field: str, text: object, most: int, too_long: str | None = None) -> None:
    if not isinstance(text, str):
        raise InputError("invalid_message", f"`{field}` must be a string")
    if len(text) > most:
        raise InputError(too_long or f"{field}_too_long", f"`{field}` is over {most:,} characters")
    if not text.strip():
        raise InputError("invalid_message", f"`{field}` is empty")
    if _HALF_CHARACTER.search(text):
        raise InputError("invalid_message", f"`{field}` holds half of a Unicode surrogate pair")


def _seconds(field: str, seconds: float | None) -> float | None:
    if seconds is None:
        return None
    if not 0 <= seconds <= MAX_SECONDS:
        raise InputError(
            "invalid_message", f"`{field}` must be seconds from the meeting's start, not {seconds}"
        )
    return float(seconds)
