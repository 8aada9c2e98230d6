"""Turns that begin `Name: `, with a time on each line, on a line of its own, or nowhere."""

import re
from collections import Counter
from typing import NamedTuple

from streams.transcripts.clock import CLOCK, seconds
from streams.transcripts.layouts.document import Line
from streams.transcripts.layouts.labels import Label, find_labels, named_on_change, split_label
from streams.transcripts.layouts.names import FIELDS
from streams.transcripts.layouts.turns import Turn

_RANGE = rf"(?P<start>{CLOCK})(?: ?(?:-->|->|[-–]) ?(?P<end>{CLOCK}))?"
_DATE = r"(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?"
_LEADING = re.compile(rf"(?P<open>[\[(])?{_DATE}{_RANGE}[\])]?(?::| [-–—|])?(?:\s++|$|(?<=\]))")
# `Name (0:03): text` and `Name: [0:03] text`
_BESIDE_NAME = re.compile(
    rf"(?P<name>[^:]{{1,120}}?)(?::? ?[\[(]| (?=\d)){_RANGE}(?:[\])]:?|:)(?:\s++|$)"
)
_ZOOM_CHAT = re.compile(r"From\s+(.{1,120}?)(?:\s+[Tt]o\s[^:]{1,120})?\s?:(?=\s|$)")
_SENTENCE_ENDS = tuple(".?!…。？！")


class Said(NamedTuple):
    """A line with its time taken off. A marker has no text."""

    line: Line
    text: str
    start: str | None = None
    end: str | None = None
    dated: bool = False


def labelled_lines(lines: list[Line]) -> list[tuple[Said, Label | None]]:
    said = [_timed(line) for line in lines]
    # Speech may begin with a time too, but only here and there.
    times = sum(bool(each.start and each.text) for each in said)
    if times < 0.3 * sum(bool(each.text and ":" in each.line.text) for each in said):
        said = [
            each if _is_clearly_timed(each) else Said(each.line, each.line.text) for each in said
        ]
    labels = iter(find_labels([each.text for each in said if each.text]))
    return [(each, next(labels) if each.text else None) for each in said]


def prefixed_turns(lines: list[tuple[Said, Label | None]]) -> tuple[list[Turn], list[Line]]:
    """The turns, and the lines that are none: the document's heading and its subheadings."""
    counts = Counter(label.name for _, label in lines if label)
    begin = _heading_length(lines, counts)
    others = [said.line for said, _ in lines[:begin]]
    # Without names, or where a recogniser leaves out one it does not know, each line stands alone.
    separate = not counts or any(label and label.bracketed for _, label in lines)
    carry = named_on_change([label for said, label in lines[begin:] if said.start and said.text])
    turns: list[Turn] = []
    marker = None
    for said, label in lines[begin:]:
        if not said.text:
            marker = said
        elif said.line.is_heading and not (label and counts[label.name] > 1):
            others.append(said.line)
        elif turns and not (label or said.start or marker or (separate and not turns[-1].start)):
            turns[-1].lines.append(said.text)
        else:
            goes_on = turns and not separate and (carry or not said.start)
            speaker = label.name if label else turns[-1].speaker if goes_on else None
            timed = said if said.start or not marker else marker
            text = label.rest if label else said.text
            turns.append(
                Turn(said.line.place, speaker, [text], timed.start, timed.end, timed.dated)
            )
            marker = None
    return turns, others


def _heading_length(lines: list[tuple[Said, Label | None]], counts: Counter[str]) -> int:
    """How many lines come before the first turn."""
    length = 0
    has_fields = False
    for index, (said, label) in enumerate(lines):
        if said.start:
            return index if seconds(said.start) == 0 or not label or not has_fields else length
        field = split_label(said.text)
        if label and not said.line.is_heading:
            # `Moderator: Mirela Quandt` comes once, among other fields or just above the turns.
            once = counts[label.name] == 1 and not label.rest.endswith(_SENTENCE_ENDS)
            if not (once and _is_field(lines, index, label, counts, has_fields)):
                return index
        has_fields = has_fields or bool(field and field.name.lower() in FIELDS)
        length = index + 1
    return 0


def _is_field(
    lines: list[tuple[Said, Label | None]],
    index: int,
    label: Label,
    counts: Counter[str],
    has_fields: bool,
) -> bool:
    if label.rest in counts:
        return True
    if not label.rest or len(label.rest.split()) > 8:
        return False
    # Among known fields, and in their paragraph rather than in that of the first turn.
    following = [split_label(said.text) for said, _ in lines[index + 1 : index + 4]]
    for distance, field in enumerate(following, 1):
        if lines[index + distance][0].line.place > lines[index][0].line.place + distance:
            return has_fields and lines[index - 1][0].line.place == lines[index][0].line.place - 1
        if field and field.name.lower() in FIELDS:
            return True
        if not field or counts[field.name] > 1:
            break
    return False


def _is_clearly_timed(said: Said) -> bool:
    if not said.start:
        return True
    return said.start.count(":") == 2 or said.line.text[0] in "[("


def _timed(line: Line) -> Said:
    text = line.text
    if found := _LEADING.match(text):
        rest = text[found.end() :]
        if chat := _ZOOM_CHAT.match(rest):
            rest = f"{chat[1]}:{rest[chat.end() :]}"
        return Said(line, rest, found["start"], found["end"], bool(found["date"]))
    colon = text.find(":")
    near_digit = text[colon - 1 : colon].isdigit() or text[colon + 2 : colon + 3] in ("[", "(")
    if colon > 0 and near_digit and (found := _BESIDE_NAME.match(text)):
        return Said(line, f"{found['name']}: {text[found.end() :]}", found["start"], found["end"])
    return Said(line, text)
