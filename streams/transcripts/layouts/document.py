"""A transcript document's lines, without its Markdown and without what its tool added."""

import re
from collections import Counter
from typing import NamedTuple

from streams.transcripts.clock import STAMP
from streams.transcripts.layouts.names import Likeness, likeness

_MARKDOWN = re.compile(r"^(?:#{1,6} |(?:[-*>] )?(?:\[[\d:.]+\] )?(?:\*|__)\S)", re.MULTILINE)
_HEADING = re.compile(r"#{1,6} +")
# Bold often opens on one line and closes on the next, so its marks are not paired.
_MARKS = re.compile(
    r"(?<!\\)\*\*++|<!--[^<>]*+>|!\[[^\[\]]*+\](?:\([^()]*+\)|\[\w*+\])(?:\{[^{}]*+\})?"
    r"|^\[image\d+\]: .*|\\$"
)
_EMPHASIS = re.compile(r"(?<![\\\w])(\*|__)(?=[^\s*])([^*_]{1,500})(?<![\s\\])\1")
_LINK = re.compile(r"(?<!\\)\[([^\[\]]{0,200})\]\((?:https?:|mailto:|[#?])[^()\s]{0,2000}\)")
_ANCHOR = re.compile(r" ?\{#[^{}]{0,100}\}$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_TITLE = re.compile(r"(?:\W{0,3}|.{0,200} [-–—] )(?:Transcript|TRANSCRIPT)")
_ENDS_IN_TIME = re.compile(r"[^\d,] \d+:\d\d$")
_EARLY_MARKER = re.compile(r"00:00:\d\d")
_NOTES_LINES = 200
_BOILERPLATE = re.compile(
    rf"(?:Meeting|Transcription) ended after {STAMP}.{{0,5}}"
    r"|This editable transcript was computer[ -]generated.*"
    r"|Transcribed by (?:https?://)?otter\.ai/?"
    r"|(?P<name>[^:]{1,80}) (?:started|stopped) transcription"
    r"|\W{0,5}(?i:end of transcript)\W{0,5}"
    r"|[-=_*]{3,}"
)
_TEAMS_EVENT = re.compile(r"(?P<name>[^:]{3,80}) (?:joined|left) the meeting")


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
    teams = any(line.text.endswith(" started transcription") for line in lines[:_NOTES_LINES])
    lines = [line for line in lines if line.text and not _is_boilerplate(line.text, teams)]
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


def _is_boilerplate(text: str, teams: bool) -> bool:
    found = _BOILERPLATE.fullmatch(text) or (_TEAMS_EVENT.fullmatch(text) if teams else None)
    return found is not None and (not found["name"] or likeness(found["name"]) >= Likeness.POSSIBLE)


def _is_title(lines: list[Line], index: int) -> bool:
    """A line that says "Transcript" is a title if Meet's clock follows, or no turn has come yet."""
    if not _TITLE.fullmatch(lines[index].text) or index + 1 == len(lines):
        return False
    if any(_EARLY_MARKER.fullmatch(line.text) for line in lines[index + 1 : index + 4]):
        return True
    if index > min(_NOTES_LINES, max(10, len(lines) / 2)):
        return False
    # Turns show in a time after a name, or in a label that comes again.
    labels = [line.text.partition(": ") for line in lines[: 2 * _NOTES_LINES]]
    counts = Counter(label for label, colon, _ in labels if colon)
    if any(colon and counts[label] > 1 for label, colon, _ in labels[: index + 1]):
        return False
    return not any(_ENDS_IN_TIME.search(line.text) for line in lines[1:index])


def _unmarked(place: int, text: str) -> Line:
    if heading := _HEADING.match(text):
        text = _ANCHOR.sub("", text[heading.end() :])
    text = _MARKS.sub("", text)
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "__" in text:
        text = _EMPHASIS.sub(r"\2", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    return Line(place, text.replace("&nbsp;", " ").strip(), bool(heading))
