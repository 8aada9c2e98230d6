"""Giving a colon to names that have none, so that they read as `Name: text`."""

import re
from collections import Counter

from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import Likeness, likeness, may_be_name

_BRACKETED = re.compile(r"\[[^\[\]]+\]")


def with_colons_after_names(lines: list[Line]) -> list[Line]:
    """Names that are marked only by bold type, by a heading, or by a line of their own."""
    labelled = sum(_is_labelled(line) for line in lines)
    marked = {
        index: name
        for index, line in enumerate(lines)
        if (name := line.text if line.is_heading else line.bold) and line.text.startswith(name)
        if not line.text[len(name) :].lstrip().startswith((":", "(", "["))
        if may_be_name(name, Likeness.POSSIBLE if line.bold else Likeness.NAME)
    }
    # A heading that comes once is a title, unless it stands among many that are names.
    counts = Counter(marked.values())
    again = [i for i, name in marked.items() if lines[i].is_heading and counts[name] > 1]
    begin = again[0] if len(again) > sum(line.is_heading for line in lines) / 2 else len(lines)
    marked = {
        index: name
        for index, name in marked.items()
        if counts[name] > 1 or not lines[index].is_heading or index > begin
    }
    if not _take_turns(marked, 0):
        marked = {i: line.text for i, line in enumerate(lines[:-1]) if may_be_name(line.text)}
        counts = Counter(marked.values())
        marked = {
            index: name
            for index, name in marked.items()
            if counts[name] > 1 or (likeness(name) is Likeness.NAME and " " in name)
            if index + 1 not in marked or counts[name] > counts[marked[index + 1]]
        }
        if not _take_turns(marked, max(labelled, len(lines) / 10)):
            return lines
    named: list[Line] = []
    for index, line in enumerate(lines):
        if index in marked:
            rest = line.text[len(marked[index]) :].lstrip(" -–—")
            name = marked[index][1:-1] if _BRACKETED.fullmatch(marked[index]) else marked[index]
            named.append(Line(line.place, f"{name}: {rest}".rstrip()))
        elif (
            index - 1 in marked
            and lines[index - 1].text.rstrip(" -–—") == marked[index - 1]
            and not line.is_heading
        ):
            # What follows a name is speech, even if it has a colon of its own.
            named[-1] = named[-1]._replace(text=f"{named[-1].text} {line.text}")
        else:
            named.append(line)
    return named


def _is_labelled(line: Line) -> bool:
    label = split_label(line.text)
    return label is not None and likeness(label.name) > Likeness.PROSE


def _take_turns(names: dict[int, str], least: float) -> bool:
    counts = Counter(names.values())
    recurring = sum(count for count in counts.values() if count > 1)
    return len(counts) > 1 and recurring >= len(names) / 3 and len(names) > max(2, least)
