"""From bytes to text."""

from streams.transcripts.transcript import at, quoted, unreadable


def decoded(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """The text with plain line ends, and a note if its encoding is only a guess."""
    from chardet import EncodingEra, detect

    name = (
        encoding
        or detect(
            data, encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True, max_bytes=len(data) + 1
        )["encoding"]
    )
    if name is None:
        raise unreadable("it is not text, .docx or .xlsx (if it is text, give its --encoding)")
    try:
        text = data.decode(name)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise at(line, f"this is not {name} text: give its --encoding") from None
    except (LookupError, ValueError):
        raise unreadable(f"--encoding {quoted(name)} is not a known text encoding") from None
    certain = encoding or text.isascii() or name.lower().startswith("utf")
    notes = [] if certain else [f"read as {name}: if letters look wrong, give its --encoding"]
    # Files that were joined have a byte-order mark each, and DOS ends one with Ctrl-Z.
    text = text.replace("\n\ufeff", "\n").lstrip("\ufeff").rstrip("\x1a\x00")
    return text.replace("\r\n", "\n").replace("\r", "\n"), notes
