"""Recognising a file's format by its content, and handing it to that format's reader."""

import re
from typing import Any

from assistant.errors import InputError
from assistant.fields import parse_json
from streams.transcripts.annotations import READERS, annotation_format
from streams.transcripts.attendance.chat import as_transcript, is_chat, read_chat
from streams.transcripts.encoding import decoded
from streams.transcripts.errors import ReadError, at, unreadable
from streams.transcripts.jsonl import is_message, read_jsonl, read_messages
from streams.transcripts.layouts.blocks import is_timing
from streams.transcripts.layouts.captions import read_captions
from streams.transcripts.layouts.text import read_text
from streams.transcripts.limits import HEAD_CHARS, MAX_LINES
from streams.transcripts.media import SIGNATURE
from streams.transcripts.office import docx_text, unzipped, word_part
from streams.transcripts.options import ReadOptions
from streams.transcripts.parsed import ParsedTranscript, with_notes
from streams.transcripts.recognisers.segments import read_json
from streams.transcripts.tables.cells import Row
from streams.transcripts.tables.delimited import (
    even_separator,
    headed_separator,
    read_delimited,
    rows_of,
)
from streams.transcripts.tables.workbook import read_workbook, sheets_of

_ZIP = b"PK\x03\x04"
_OTHER_FILES = {
    rb"%PDF": "a PDF: save the transcript as text or .docx",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .docx or .xlsx",
    rb"\{\\rtf": "RTF: save it as text or .docx",
    rb"\x1f\x8b": "compressed: unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP": "a picture, not text",
    SIGNATURE: "audio or video, which is read only from a file on disk",
}
_OTHER_TEXTS = {
    r"(?i)\s*+<(?:!doctype|html|\?xml|svg|tt\b)": "HTML, SVG or XML, not a transcript as text",
    r"(?:;;.*\n)*+\s*+(?:SPEAKER|SPKR-INFO)\s\S++\s\S++\s.*<NA>": "RTTM, which has no words",
    r"\s*+BEGIN:V(?:CALENDAR|CARD)": "a calendar entry or a contact, not a transcript",
    r"\s*+\[Script Info\]": "SubStation Alpha subtitles: save them as SRT or WebVTT",
    r'\s*+\{\s*+"(?:cells|nbformat)"': "a notebook, not a transcript",
}
_JSON = re.compile(r'\s*+(?:\{\s*+["\'}]|\[\s*+(?:[{"]|\[\s*+[\[{"\d]|\]\s*+$))')
_TWO_OBJECTS = re.compile(r"\s*+\{[^\n]*+(?<![\[,{])(?<![\[,{] )\n\s*+\{")
# JSON below a comment or a title. It is refused as JSON rather than read as someone's speech.
_LATE_JSON = re.compile(r'(?:[^\n]*+\n){1,5}?(?:\[\s*+)?\{\s*+"[^"\n]{1,50}"\s*+:')
_FENCE = re.compile(r"\s*+```\w*+ *+\n")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_HALF_CHARACTER = re.compile(rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")
_HEAD_LINES = 200


def read_transcripts(data: bytes, options: ReadOptions) -> list[ParsedTranscript]:
    kind = options.input_format
    if kind is None and data.startswith(_ZIP):
        with unzipped(data) as archive:
            kind = "docx" if word_part(archive) else "xlsx"
    if kind == "xlsx":
        return read_workbook(data, options)
    if kind == "docx" or (kind == "text" and data.startswith(_ZIP)):
        return _read_text(docx_text(data), None if kind == "docx" else kind, options)
    text, guessed = _text_of(data, options)
    return with_notes(_read_text(text, kind, options), guessed)


def read_growing(data: bytes, options: ReadOptions) -> ParsedTranscript:
    """A caption file that may be empty so far, or cut off at any byte."""
    if options.encoding is None and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data[:-3] + _HALF_CHARACTER.sub(b"", data[-3:])
    lines = lines_in(_text_of(data, options)[0])
    # A last line without its line end may be the start of a header, an id or a timing.
    if (
        len(lines) > 1 and not lines[-2] and re.match(r"\[|[\d:.,]+(?:$| -| $)", lines[-1])
    ) or re.fullmatch(r"\d+:[\d:.,]*(?: -*>? ?[\d:.,]*)?", lines[-1]):
        lines.pop()
    if _is_captions(_head("\n".join(lines))):
        return read_captions(lines)
    if "".join(lines).strip("0123456789") == "":  # the first cue's number
        return ParsedTranscript()
    # A header with nothing under it yet would be taken for speech.
    while lines and re.fullmatch(r"(?:\[.*\] +[\d:]+)?", lines[-1]):
        lines.pop()
    return read_text(lines, options.date_order, checked=False)


def rows_in(data: bytes) -> list[Row]:
    """The rows of a table that is not a transcript: a workbook's first sheet, CSV or TSV."""
    if data.startswith(_ZIP):
        return next(iter(sheets_of(data, ReadOptions()).values()), [])
    text, _ = _text_of(data, ReadOptions())
    # The one on most lines: dates have commas too.
    separator = max("\t,;", key=lambda each: sum(each in line for line in text.split("\n")))
    return rows_of(text, separator)


def lines_in(text: str) -> list[str]:
    if "\x1b" in text:  # saved from a terminal
        text = _COLOUR.sub("", text)
    return [line.strip() for line in text.replace("\xa0", " ").split("\n")]


def _text_of(data: bytes, options: ReadOptions) -> tuple[str, list[str]]:
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data, re.DOTALL):
            raise unreadable(f"it is {what}")
    # CHAT says what it is in, and its time marks are control characters, as in a binary file.
    return decoded(data, options.encoding or ("utf-8" if b"@UTF8" in data[:20] else None))


def _read_text(text: str, kind: str | None, options: ReadOptions) -> list[ParsedTranscript]:
    if fence := _FENCE.match(text):  # pasted from a chat or a wiki; line numbers are kept
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    kind = kind or _declared_format(text)
    if kind == "json":
        return _read_json(text, options)
    if text.count("\n") > MAX_LINES:
        raise InputError("file_too_large", f"it has more than {MAX_LINES:,} lines")
    if kind == "jsonl":
        return read_jsonl(text, options)
    if kind in READERS:
        return READERS[kind](text.replace("\xa0", " "))
    head = _head(text)
    if kind in ("vtt", "srt", "sbv") or (kind is None and _is_captions(head)):
        return [read_captions(lines_in(text))]
    if kind in (None, "text") and is_chat(head):
        return [as_transcript(read_chat(lines_in(text)))]
    if kind == "text":
        return [read_text(lines_in(text), options.date_order, checked=False)]
    separator = headed_separator(text, options)
    if separator or kind or options.text_column:
        separator = separator or even_separator(text) or ("\t" if kind == "tsv" else ",")
        return read_delimited(text, separator, options)
    if _LATE_JSON.match(text):
        raise at(1, "text comes before the JSON: delete it")
    return _read_unheaded(text, options)


def _read_unheaded(text: str, options: ReadOptions) -> list[ParsedTranscript]:
    """Even columns are a table, unless they have no known headings and read well as turns."""
    separator = even_separator(text)
    if separator is None:
        return [read_text(lines_in(text), options.date_order)]
    try:
        return read_delimited(text, separator, options)
    except ReadError as error:
        try:
            transcript = read_text(lines_in(text), options.date_order)
        except ReadError:
            raise error from None
        speakers = [getattr(message, "speaker", None) for message in transcript.messages]
        if not speakers or not all(name and separator not in name for name in speakers):
            raise
        return [transcript]


def _declared_format(text: str) -> str | None:
    """The format that a text's first characters give away."""
    start = text[:HEAD_CHARS].replace("\xa0", " ")
    if kind := annotation_format(start):
        return kind
    for signature, what in _OTHER_TEXTS.items():
        if re.match(signature, start):
            raise unreadable(f"it is {what}")
    return "jsonl" if _TWO_OBJECTS.match(text) else "json" if _JSON.match(text) else None


def _read_json(text: str, options: ReadOptions) -> list[ParsedTranscript]:
    try:
        document: Any = parse_json(text)
    except InputError as error:
        if "Extra data" in error.message:  # a good first line, and then a bad one
            return read_jsonl(text, options)
        raise
    items = document if isinstance(document, list) else [document]
    # The product's own messages, as one line or as a list, keep their joins and their `split`.
    if is_message(document) or any(is_message(item, typed=True) for item in items):
        return read_messages(enumerate(items, 1), "item")
    return read_json(document, options)


def _head(text: str) -> list[str]:
    return [line.strip() for line in text[:HEAD_CHARS].lstrip().split("\n")[:_HEAD_LINES]]


def _is_captions(head: list[str]) -> bool:
    if head[0].startswith("WEBVTT"):
        return True
    timings = sum(map(is_timing, head))
    return timings > 0 and (timings >= sum(map(bool, head)) / 20)
