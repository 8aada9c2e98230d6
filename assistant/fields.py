"""Checking and tidying the values that users send: names, texts, times and ids."""

import json
import re
import unicodedata
from typing import Any

import msgspec

from assistant.errors import InputError
from assistant.limits import MAX_NAME_CHARS, MAX_SECONDS

MEETING_ID = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_SPACES = re.compile(r"\s+")
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{1,8}){0,3}")
# Joiners shape Persian, Indic scripts and emoji, so they go only where they can shape nothing.
_INVISIBLE = re.compile(
    "[\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u2800"
    "\u3164\ufeff\uffa0]|(?<![\u0600-\u200a\u2010-\U0010ffff])[\u200c\u200d\ufe0f]+"
)


def parse_json(text: str | bytes) -> Any:
    """Read JSON, letting NaN through so that validation can name the field that holds it."""
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError("invalid_json", "the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError("invalid_json", f"malformed JSON: {error}") from None


def converted(fields: object, kind: Any, code: str, *, strict: bool = True) -> Any:
    """Decoded JSON as a `kind`, or else an InputError with this code that names the field."""
    try:
        return msgspec.convert(fields, kind, strict=strict)
    except UnicodeError:
        raise InputError(code, "a field holds half of a Unicode surrogate pair") from None
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        # The end names the field; the start may quote a value of any length.
        raise InputError(code, str(error).replace("`$.", "`")[-200:]) from None


def check_meeting_id(meeting: str) -> str:
    if not MEETING_ID.fullmatch(meeting):
        raise InputError(
            "invalid_meeting_id", "a meeting id is 1 to 128 letters, digits, `_`, `.` or `-`"
        )
    return meeting


def clean_name(field: str, name: str) -> str:
    r"""Spell a name one way, so that what looks the same makes no second person.

    >>> clean_name("speaker", " Ana\xa0 Roe\u200e")
    'Ana Roe'
    """
    check_text(field, name, MAX_NAME_CHARS, too_long="name_too_long")
    if not (cleaned := visible(name)):
        raise InputError("invalid_message", f"`{field}` has only invisible characters")
    return cleaned


def clean_language(code: str) -> str:
    """A language's code, without any region or script.

    >>> clean_language("pt-BR")
    'pt'
    """
    if not (found := _LANGUAGE.fullmatch(code.strip().lower())):
        raise InputError("invalid_message", "`language` must be a code such as en, ja or pt-BR")
    return "en" if found[1] == "eng" else found[1]


def visible(name: str) -> str:
    if name.isascii() and name.isprintable() and "  " not in name:
        return name.strip()
    if not name.isascii():
        name = unicodedata.normalize("NFC", _INVISIBLE.sub("", name))
    # Japanese names are written with a wide space, which is seen and so is kept.
    return _SPACES.sub(lambda run: "\u3000" if "\u3000" in run[0] else " ", name.strip())


def check_text(field: str, text: object, most: int, too_long: str | None = None) -> None:
    if not isinstance(text, str):
        raise InputError("invalid_message", f"`{field}` must be a string")
    if len(text) > most:
        raise InputError(too_long or f"{field}_too_long", f"`{field}` is over {most:,} characters")
    if not text.strip():
        raise InputError("invalid_message", f"`{field}` is empty")
    if _HALF_CHARACTER.search(text):
        raise InputError("invalid_message", f"`{field}` holds half of a Unicode surrogate pair")


def check_seconds(field: str, seconds: float | None) -> float | None:
    if seconds is None:
        return None
    if not 0 <= seconds <= MAX_SECONDS:
        raise InputError(
            "invalid_message", f"`{field}` must be seconds from the meeting's start, not {seconds}"
        )
    return float(seconds)
