"""A transcript document's lines, without its Markdown and without what its tool added."""

import re
from typing import NamedTuple

from streams.transcripts.clock import STAMP

_MARKDOWN = re.compile(r"^(?:#{1,6} |(?:[-*>] )?(?:\[[\d:.]+\] )?(?:\*\*|__)\S)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +")
_EMPHASIS = re.compile(r"(?<![\\\w*])(\*{1,3}|__)(?=[^\s*])([^*]{1,500}?)(?<![\s\\])\1(?!\*)")
_LINK = re.compile(r"(?<!\\)\[([^\[\]]{0,200})\]\((?:https?:|mailto:|[#?])[^()\s]{0,2000}\)")
_ANCHOR = re.compile(r" ?\{#[^{}]{0,100}\}$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_TITLE = re.compile(r"(?:\W{0,3}|.{0,200} [-–—] )Transcript", re.IGNORECASE)
_BOILERPLATE = re.compile(
    rf"(?:Meeting|Transcription) ended after {STAMP}.{{0,5}}"
    r"|This editable transcript was computer[ -]generated.*"
    r"|Transcribed by (?:https?://)?otter\.ai/?"
    r"|[^:]{0,120} (?:started|stopped) transcription"
    r"|[-=_*]{3,}"
)


class Line(NamedTuple):
    place: int
    text: str  # trimmed, and never empty
    is_heading: bool = False  # in Markdown


def lines_of(raw: list[str]) -> tuple[list[Line], list[int]]:
    """The lines that may hold turns, and the places of any notes that come before a title."""
    markdown = _MARKDOWN.search("\n".join(raw))
    lines = [
        _unmarked(place, text) if markdown else Line(place, text)
        for place, text in enumerate(raw, 1)
        if text
    ]
    lines = [line for line in lines if line.text and not _is_boilerplate(line.text)]
    # Meet titles its transcript. Notes, with labels of their own, may come first.
    titles = [
        index
        for index, line in enumerate(lines)
        if line.text.endswith(("ranscript", "RANSCRIPT")) and _is_title(lines, index)
    ]
    begin = 0
    for index in titles:
        begin = index + 1 if not begin or index < begin + 4 else begin
    return lines[begin:], [line.place for line in lines[:begin]]


def _is_boilerplate(text: str) -> bool:
    return (text[0] in "-=_*" or "ranscri" in text or "ended after" in text) and bool(
        _BOILERPLATE.fullmatch(text)
    )


def _is_title(lines: list[Line], index: int) -> bool:
    """A line that says "Transcript" is a title if it is near the top, or if Meet's clock follows."""
    if not _TITLE.fullmatch(lines[index].text):
        return False
    if any(line.text == "00:00:00" for line in lines[index + 1 : index + 4]):
        return True
    if index > 200:
        return False
    before = [line.text for line in lines[:index]]
    labels = [text.partition(": ")[0] for text in before if ": " in text]
    has_turns = len(set(labels)) < len(labels) or any(re.search(r"  \d+:\d\d$", t) for t in before)
    return (
        not has_turns and (index == 0 or ": " not in lines[index].text) and index + 1 < len(lines)
    )


def _unmarked(place: int, text: str) -> Line:
    if heading := _HEADING.match(text):
        text = _ANCHOR.sub("", text[heading.end() :])
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "__" in text:
        text = _EMPHASIS.sub(r"\2", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    return Line(place, text.replace("&nbsp;", " ").strip(), bool(heading))
