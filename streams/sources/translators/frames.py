"""Checking a service's frames."""

from typing import Annotated, Any, TypeVar

import msgspec

from assistant.errors import InputError
from assistant.limits import MAX_SECONDS
from assistant.messages import Utterance

Fields = dict[str, Any]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)]
Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS * 1000)]

_T = TypeVar("_T")


def shaped(fields: object, shape: type[_T]) -> _T:
    """Check decoded JSON against the fields that are needed. Any others are ignored."""
    try:
        return msgspec.convert(fields, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError("invalid_message", _printable(error)[-200:]) from None


def spoken(speaker: str | None, text: str, start: float | None, end: float | None) -> Utterance:
    """Valid speech on the service's clock, to the millisecond. A backward end is left out."""
    start, end = (None if time is None else round(time, 3) for time in (start, end))
    return Utterance(
        speaker if speaker and speaker.strip() else None,
        text.strip(),
        start,
        None if start is None or end is None or end < start else end,
    )


def recogniser_error(frame: object) -> InputError | None:
    """The failure that a recogniser reports in this frame, if it does.

    >>> print(recogniser_error({"type": "Error", "error_code": 3008, "error": "Session expired"}))
    the recogniser failed: Session expired (3008)
    """
    if not isinstance(frame, dict) or frame.get("type", frame.get("error") and "Error") != "Error":
        return None
    cause = frame.get("error") or frame.get("description") or frame.get("message")
    code = f" ({frame['error_code']})" if frame.get("error_code") else ""
    problem = _printable(f"{cause or 'it gave no reason'}{code}")[:300]
    return InputError("service_error", f"the recogniser failed: {problem}")


def _printable(text: object) -> str:
    return ascii(str(text))[1:-1]
