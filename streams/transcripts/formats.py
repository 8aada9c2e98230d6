"""Recognising a file's format by its content, and handing it to that format's reader."""

import re
from typing import Any

from assistant.errors import InputError
from assistant.messages import parse_json
from streams.transcripts.encoding import decoded
from streams.transcripts.jsonl import is_message, read_jsonl, read_messages
from streams.transcripts.layouts.blocks import is_timing
from streams.transcripts.layouts.captions import read_captions
from streams.transcripts.layouts.text import read_text
from streams.transcripts.limits import MAX_LINES
from streams.transcripts.office import docx_text, unzipped, word_part
from streams.transcripts.options import ReadOptions
from streams.transcripts.recognisers import read_json
from streams.transcripts.tables.delimited import read_delimited, separator_of
from streams.transcripts.tables.workbook import read_workbook
from streams.transcripts.transcript import Transcript, at, unreadable

_OTHER_FILES = {
    rb"%PDF": "a PDF: save the transcript as text or .docx",
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .docx or .xlsx",
    rb"\{\\rtf": "RTF: save it as text or .docx",
    rb"\x1f\x8b": "compressed: unpack it first",
    rb"ID3[\x02-\x04]|RIFF.{4}(WAVE|AVI)|OggS|fLaC|\0.{3}ftyp|\x1aE\xdf\xa3": (
        "audio or video: transcribe it first"
    ),
    rb"(?i)(\xef\xbb\xbf)?\s{0,20}<(!doctype|html|\?xml)": "HTML or XML: save it as text or .docx",
}
_JSON = re.compile(r'\s*+(?:\{\s*+["\'}]|\[\s*+(?:[{"]|\[\s*+[\[{"\d]|\]\s*+$))')
_TWO_OBJECTS = re.compile(r"\s*+\{[^\n]*+(?<![\[,{])(?<![\[,{] )\n\s*+\{")
# JSON below a comment or a title. It is refused as JSON rather than read as someone's speech.
_LATE_JSON = re.compile(r'(?:[^\n]*+\n){1,5}?(?:\[\s*+)?\{\s*+"[^"\n]{1,50}"\s*+:')
_FENCE = re.compile(r"\s*+```\w*+ *+\n")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_HEAD_LINES = 200


def read_transcripts(data: bytes, options: ReadOptions) -> list[Transcript]:
    kind = options.input_format
    if kind is None and data.startswith(b"PK\x03\x04"):
        with unzipped(data) as archive:
            kind = "docx" if word_part(archive) else "xlsx"
    if kind == "xlsx":
        return read_workbook(data, options)
    if kind == "docx":
        return _read_text(docx_text(data), None, options)
    for signature, what in _OTHER_FILES.items():
        if re.match(signature, data, re.DOTALL):
            raise unreadable(f"it is {what}")
    text, notes = decoded(data, options.encoding)
    transcripts = _read_text(text, kind, options)
    for transcript in transcripts:
        transcript.notes += notes
    return transcripts


def _read_text(text: str, kind: str | None, options: ReadOptions) -> list[Transcript]:
    if fence := _FENCE.match(text):  # pasted from a chat or a wiki; line numbers are kept
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    if kind is None and _TWO_OBJECTS.match(text):
        kind = "jsonl"
    if kind == "json" or (kind is None and _JSON.match(text)):
        return _read_json(text, options)
    if text.count("\n") > MAX_LINES:
        raise InputError("file_too_large", f"it has more than {MAX_LINES:,} lines")
    if kind == "jsonl":
        return read_jsonl(text)
    head = [line.strip() for line in text[:100_000].lstrip().split("\n")[:_HEAD_LINES]]
    if kind in ("vtt", "srt", "sbv") or (kind is None and _is_captions(head)):
        return [read_captions(_lines(text))]
    separator = None if kind == "text" else separator_of(text, options)
    if separator or kind in ("csv", "tsv") or (kind is None and options.text_column):
        return read_delimited(text, separator or ("\t" if kind == "tsv" else ","), options)
    if kind is None and _LATE_JSON.match(text):
        raise at(1, "text comes before the JSON: delete it")
    return [read_text(_lines(text))]


def _read_json(text: str, options: ReadOptions) -> list[Transcript]:
    try:
        document: Any = parse_json(text)
    except InputError as error:
        if "Extra data" in error.message:  # a good first line, and then a bad one
            return read_jsonl(text)
        raise
    items = document if isinstance(document, list) else [document]
    # The product's own messages, as one line or as a list, keep their joins and their `split`.
    if is_message(document) or any(is_message(item, typed=True) for item in items):
        return read_messages(enumerate(items, 1), "item")
    return read_json(document, options)


def _is_captions(head: list[str]) -> bool:
    if head[0].startswith("WEBVTT"):
        return True
    timings = sum(map(is_timing, head))
    return timings > 0 and (timings >= sum(map(bool, head)) / 20)


def _lines(text: str) -> list[str]:
    if "\x1b" in text:  # saved from a terminal
        text = _COLOUR.sub("", text)
    return [line.strip() for line in text.split("\n")]
