"""From bytes to text."""

from streams.transcripts.errors import Guess, at, quoted, unreadable

# A few accented letters fit any one-byte code page equally well, so only the Western one is tried.
_GUESSED = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le",
    "utf-32-be", "cp1252", "cp932", "gb18030", "big5", "cp949",
)  # fmt: skip
ENCODINGS = (
    "utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256",
    "cp1257", "cp874", "cp932", "gb18030", "big5", "cp949", "mac-roman",
)  # fmt: skip


def decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text with plain line ends, and a note if its encoding is only a guess."""
    from chardet import detect

    name = encoding or detect(data, include_encodings=_GUESSED, max_bytes=len(data) + 1)["encoding"]
    if name is None:
        cause = "it is not text, .docx or .xlsx; if it is text, give its encoding"
        raise unreadable(cause, "encoding", ENCODINGS)
    try:
        text = data.decode(name)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        cause = f"this is not {name} text: give its encoding"
        raise at(line, unreadable(cause, "encoding", ENCODINGS)) from None
    except (LookupError, ValueError):
        cause = f"{quoted(name)} is not a known text encoding"
        raise unreadable(cause, "encoding", ENCODINGS) from None
    certain = encoding or text.isascii() or name.lower().startswith("utf")
    notes: list[str] = [] if certain else [Guess(f"read as {name} text", "encoding")]
    # Files that were joined have a byte-order mark each, and DOS ends one with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n"), notes
