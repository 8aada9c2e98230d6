"""Turns that begin `Name: `, with a time on each line, on a line of its own, or nowhere."""

import re
from collections import Counter
from typing import NamedTuple

from assistant.speech.lexicon import word_set
from streams.transcripts.clock import CLOCK, DATE, UNTIL, seconds
from streams.transcripts.layouts.labels import Label, find_labels, named_on_change, split_label
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import FIELDS, Likeness, likeness, may_be_name
from streams.transcripts.layouts.turns import Turn
from streams.transcripts.words import SENTENCE_ENDS

_RANGE = rf"(?P<start>{CLOCK})(?:{UNTIL}(?P<end>{CLOCK}))?"
_DATE = rf"(?:(?P<date>{DATE}),?[ T])?"
_LEADING = re.compile(rf"[\[(]?{_DATE}{_RANGE}[\])]?(?::| [-–—|])?(?:\s++|$|，|(?<=\]))")
# `Name (0:03): text` and `Name: [0:03] text`
_BESIDE_NAME = re.compile(
    rf"(?P<name>[^:]{{1,120}}?)(?::? ?[\[(]|(?: @)? (?=\d))"
    rf"{_RANGE}(?:[\])](?::| [-–—])?|:)(?:\s++|$)"
)
_IN_BRACKETS = re.compile(rf"\[(?P<name>[^\[\]:]{{1,120}}?),? (?:[-–|@] )?{_RANGE}\]:?\s*+")
# Words that come before a name in minutes, as in `Presenter: Ana Li`, and may also be a speaker.
_PARTS = word_set(
    "presenter presenters moderator facilitator chair host champion speaker lead owner"
)
_LISTINGS = word_set("attendees participants present date duration")
_NO_MESSAGE = re.compile(r"<[^<>]{1,60}>|\u200e.{1,60}|This message was deleted\.?")
_MOST_FIELDS = 3


class TimedLine(NamedTuple):
    """A line with its time taken off. A marker has no text."""

    line: Line
    text: str
    start: str | None = None
    end: str | None = None
    date: str | None = None


Labelled = tuple[TimedLine, Label | None]


def labelled_lines(lines: list[Line]) -> list[Labelled]:
    said = [_timed(line) for line in lines]
    # Speech may begin with a time too, or be one, but only here and there.
    timed = sum(bool(each.start and each.text) for each in said)
    leading = timed >= 0.3 * sum(bool(each.text and ":" in each.line.text) for each in said)
    markers = [seconds(each.start) for each in said if each.start and not each.text]
    marked = len(markers) > 1 and markers == sorted(markers)
    said = [
        each
        if not each.start or (leading if each.text else marked) or _is_distinct(each)
        else TimedLine(each.line, each.line.text)
        for each in said
    ]
    labels = iter(find_labels([each.text for each in said if each.text]))
    return [(each, next(labels) if each.text else None) for each in said]


def prefixed_turns(lines: list[Labelled], notes: list[Line]) -> tuple[list[Turn], list[Line]]:
    """The turns, and the lines that are none: the document's heading and its subheadings."""
    counts = Counter(label.name for _, label in lines if label)
    begin = _after_notes(lines, notes, counts)
    begin += _heading_length(lines[begin:], counts)
    others = [said.line for said, _ in lines[:begin]]
    # Without names, or where a recogniser leaves out one it does not know, each line stands alone.
    separate = not counts or any(label and label.bracketed and label.rest for _, label in lines)
    carry = named_on_change([label for said, label in lines[begin:] if said.start and said.text])
    # An editor's export times each paragraph, and names its speaker in bold only on the first.
    carry = carry or all(said.line.bold for said, label in lines[begin:] if label)
    turns: list[Turn] = []
    marker = None
    for said, label in lines[begin:]:
        if not said.text:
            marker = said
        elif said.date and counts and (not label or _NO_MESSAGE.fullmatch(label.rest)):
            others.append(said.line)  # a chat app's own notice
        elif _names_a_part(label) or (
            said.line.is_heading and not (label and counts[label.name] > 1)
        ):
            others.append(said.line)
        elif turns and not (label or said.start or marker or (separate and not turns[-1].start)):
            turns[-1].lines.append(said.text)
        else:
            goes_on = turns and not separate and (carry or not said.start)
            speaker = label.name if label else turns[-1].speaker if goes_on else None
            timed = said if said.start or not marker else marker
            text = label.rest if label else said.text
            turns.append(Turn(said.line.place, speaker, [text], timed.start, timed.end, timed.date))
            marker = None
    return turns, others


def _names_a_part(label: Label | None) -> bool:
    if label is None or label.name.lower() not in _PARTS or label.rest.endswith(SENTENCE_ENDS):
        return False
    return 0 < label.rest.count(" ") < 10 and likeness(label.rest) is Likeness.NAME


def _after_notes(lines: list[Labelled], notes: list[Line], counts: Counter[str]) -> int:
    """Whatever is above a table or a list of attendees is heading, if the talk begins below it."""
    talk = (
        said.line.place for said, label in lines if label and (counts[label.name] > 1 or said.start)
    )
    first = next(talk, 0)
    listings = [
        said.line
        for said, _ in lines
        if said.line.place < first and said.line.text.partition(":")[0].lower() in _LISTINGS
    ]
    last = max((line.place for line in notes + listings if line.place < first), default=0)
    return sum(said.line.place <= last for said, _ in lines)


def _heading_length(lines: list[Labelled], counts: Counter[str]) -> int:
    """How many lines come before the first turn."""
    for index, (said, label) in enumerate(lines):
        if said.start and not _is_known_field(said):
            return index
        if label and not said.line.is_heading and not _is_field(lines, index, label, counts):
            return index
    return 0


def _is_field(lines: list[Labelled], index: int, label: Label, counts: Counter[str]) -> bool:
    """Whether a line such as `Moderator: Ana Li` belongs to the heading."""
    once = counts[label.name] == 1
    value = label.rest
    if not value or value.endswith(SENTENCE_ENDS) or value.count(" ") > 8:
        return False
    if once and value in counts:
        return True
    if not once and likeness(value) < Likeness.NAME:
        return False
    # Otherwise a known field must follow it, or come before it in a paragraph that soon ends.
    above, below = _paragraph(lines, index, -1), _paragraph(lines, index, 1)
    ends_soon = len(below) < min(_MOST_FIELDS, len(lines) - index - 1)
    return any(map(_is_known_field, below[:1])) or (ends_soon and any(map(_is_known_field, above)))


def _paragraph(lines: list[Labelled], index: int, step: int) -> list[TimedLine]:
    """The nearest few lines on one side, as far as a blank one."""
    offset = lines[index][0].line.place - index
    near = range(index + step, index + step * (_MOST_FIELDS + 1), step)
    return [
        lines[i][0] for i in near if 0 <= i < len(lines) and lines[i][0].line.place == i + offset
    ]


def _is_known_field(said: TimedLine) -> bool:
    label = split_label(said.line.text)
    return label is not None and label.name.lower() in FIELDS


def _is_distinct(said: TimedLine) -> bool:
    """Whether a time is written as nobody's speech would be."""
    return (said.start or "").count(":") == 2 or said.line.text[0] in "[("


def _timed(line: Line) -> TimedLine:
    text = line.text
    if found := _LEADING.match(text):
        rest = text[found.end() :]
        if line.bold and rest.startswith(f"{line.bold} ") and may_be_name(line.bold):
            rest = f"{line.bold}: {rest[len(line.bold) :].lstrip(' :-–—')}"
        return TimedLine(line, rest, found["start"], found["end"], found["date"])
    colon = text.find(":")
    near_digit = text[colon - 1 : colon].isdigit() or text[colon + 2 : colon + 3] in ("[", "(")
    has_more = text.count(":") > 1 or "]" in text or ")" in text  # than a header's name and time
    if (
        colon > 0
        and near_digit
        and has_more
        and (found := _IN_BRACKETS.match(text) or _BESIDE_NAME.match(text))
    ):
        rest = text[found.end() :]
        if rest or likeness(found["name"]) > Likeness.PROSE:  # unlike `Present at 10:00:`
            return TimedLine(line, f"{found['name']}: {rest}", found["start"], found["end"])
    return TimedLine(line, text)
