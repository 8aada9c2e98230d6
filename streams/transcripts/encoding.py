"""From bytes to text."""

import re

from streams.transcripts.errors import Guess, at, quoted, unreadable

_UNICODE = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be",
)  # fmt: skip
_WINDOWS = (*(f"cp{number}" for number in (*range(1250, 1258), 874, 932, 949)), "gb18030", "big5")
_UNIX = ("euc-jp", "iso-2022-jp", "koi8-r", "iso-8859-5")
_CHOICES = ("utf-8", "utf-16", *_WINDOWS, "mac-roman")
# A name or two with accents fit several code pages about equally well, and Western is the usual.
_PRIORS: dict[str | None, float] = {"cp1252": 1.4}
# English with one Polish or Czech name is taken for Western text, but has `Ma³gorzata` in it.
_GARBLED = re.compile(r"[a-z][£³¹¿¥¯¾ºìù][a-z]|[£¯][a-z]{3}|[a-z]{3}³")


def decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text with plain line ends, and a note if its encoding is only a guess."""
    name = encoding or _likeliest(data)
    if name is None:
        cause = "it is not text, .docx or .xlsx; if it is text, give its encoding"
        raise unreadable(cause, "encoding", _CHOICES)
    try:
        text = data.decode(name)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"this is not {name} text: give its encoding"
        raise at(line, unreadable(cause, "encoding", _CHOICES)) from None
    except (LookupError, ValueError):
        cause = f"{quoted(name)} is not a known text encoding"
        raise unreadable(cause, "encoding", _CHOICES) from None
    certain = encoding or text.isascii() or name.startswith("utf")
    if not certain and name == "cp1252" and (found := _GARBLED.search(text)):
        cause = f"{quoted(found[0])} shows that it is in another code page: give its encoding"
        raise at(text.count("\n", 0, found.start()) + 1, unreadable(cause, "encoding", _CHOICES))
    notes: list[str] = [] if certain else [Guess(f"read as {name} text", "encoding")]
    # Files that were joined have a byte-order mark each, and DOS ends one with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n"), notes


def _likeliest(data: bytes) -> str | None:
    from chardet import detect_all

    guesses = detect_all(
        data,
        ignore_threshold=True,
        include_encodings=_UNICODE + _WINDOWS + _UNIX,
        max_bytes=len(data) + 1,
        compat_names=False,
    )
    best = max(guesses, key=lambda each: each["confidence"] * _PRIORS.get(each["encoding"], 1))
    return best["encoding"]
