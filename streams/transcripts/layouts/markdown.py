"""A document's lines without their Markdown."""

import re
from typing import NamedTuple

_MARKDOWN = re.compile(
    r"^(?:#{1,6} |> \[!|(?:[-*>] )?(?:[\[(`][\d:.]+[\])`] )?"
    r"(?:\*\S|__\S|_\w[^_\n]{0,60}:_|<b>|<strong>))",
    re.MULTILINE,
)
_HEADING = re.compile(r"#{1,6} +")
_BULLET = re.compile(r"(?:[-*+•●◦▪>☐]|\d\d?[.)])\s++(?:\[(?:[ x]|!\w+)\] )?")
_BOLD_START = re.compile(r"(?:[\[(][\d:.]+[\])] )?(?:\*\*|__)([^*_]{1,100}?)\s?(?:\*\*|__)")
# Bold often opens on one line and closes on the next, so its marks are not paired.
_MARKS = re.compile(
    r"(?<!\\)\*\*++|<!--[^<>]*+>|!\[[^\[\]]*+\](?:\([^()]*+\)|\[\w*+\])(?:\{[^{}]*+\})?"
    r"|^\[image\d+\]: .*|\\$|^>$|`(?=\d+:\d\d)|(?<=:\d\d)`"
    r"|</?(?:a|b|br|p|div|span|strong|em|img|details|summary)\b[^<>]*+>"
)
_EMPHASIS = re.compile(r"(?<![\\\w])(\*|__?)(?=[^\s*])([^*_]{1,500})(?<![\s\\])\1(?<!_(?=\w))")
_LINK = re.compile(r"(?<!\\)\[([^\[\]]{0,200})\]\((?:https?:|mailto:|[#?./])[^()\s]{0,2000}\)")
_ANCHOR = re.compile(r" ?\{#[^{}]{0,100}\}$")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


class Line(NamedTuple):
    place: int
    text: str  # trimmed, and never empty
    is_heading: bool = False
    is_item: bool = False  # of a list
    bold: str = ""  # what it begins with in bold, perhaps after a time


def lines_of(raw: list[str]) -> list[Line]:
    markdown = _MARKDOWN.search("\n".join(raw))
    lines = (
        _unmarked(place, text) if markdown else Line(place, text, False, bool(_BULLET.match(text)))
        for place, text in enumerate(raw, 1)
        if text
    )
    return [line for line in lines if line.text]


def _unmarked(place: int, text: str) -> Line:
    if heading := _HEADING.match(text):
        text = _ANCHOR.sub("", text[heading.end() :])
    elif (item := _BULLET.match(text)) and not text[0].isdigit():
        text = text[item.end() :]
    if (link := _LINK.fullmatch(text)) and not heading and ":" not in link[1]:  # nor a time
        return Line(place, "")
    bold = _BOLD_START.match(text)
    text = _MARKS.sub("", text)
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(r"\2", text)
    if "\\" in text:
        text = _ESCAPE.sub(r"\1", text)
    text = text.replace("&nbsp;", " ").strip()
    return Line(place, text, bool(heading), not heading and bool(item), bold[1] if bold else "")
