"""Turns under a line with a name and a time: Teams, Otter, Zoom's saved captions and their like."""

import re
from collections import Counter
from dataclasses import dataclass

from streams.transcripts.clock import CLOCK, DATE, UNTIL, seconds
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import Likeness, likeness, name_lines
from streams.transcripts.layouts.turns import Turn

_TIME = rf"(?:(?P<date>{DATE}),? )?(?P<time>{CLOCK})"
_RANGE = rf"{_TIME}(?:{UNTIL}(?P<end>{CLOCK}))?"
_ZOOM = re.compile(rf"\[(?P<name>.*)\] +{_TIME}")
# Forms that speech does not take by chance, and then forms that it may.
_DISTINCT = (
    _ZOOM,
    re.compile(rf"(?=.*[(\[])(?P<name>.*?\S):? ?[(\[]{_RANGE}[)\]]:?"),
    re.compile(rf"(?P<name>.*?\S)(?:\s\s++|\t){_RANGE}"),
)
_LOOSE = (
    re.compile(rf"[(\[]?{_RANGE}[)\]]?:?(?P<name>)"),
    re.compile(rf"(?P<name>.*?\S)(?:,| [-–—|·•@])?(?: (?:Today|Yesterday) at)?\s{_RANGE}"),
    re.compile(rf"[@(\[]?{_RANGE}[)\]]?(?: [-–—|])?\s++(?P<name>[^:]*+):?"),
)
_HAS_TIME = re.compile(r"\d:\d\d")
_ENDS_IN_TIME = re.compile(r":\d[\d.,\sAaPpMm)\]:]*+$")
_LEADING_TIME = re.compile(r"\[?\d+:\d\d:\d\d")
_LONGEST = 160


@dataclass(slots=True)
class _Header:
    name: str  # empty where there is only a time
    time: str
    end: str | None
    date: str | None
    form: re.Pattern[str]


def headed_turns(lines: list[Line], labelled: int) -> tuple[list[Turn], list[Line]] | None:
    """The turns and the lines that are in none, unless `labelled` lines explain the file better."""
    headers = _headers(lines)
    named = sum(bool(header.name) for header in headers.values())
    if not headers or (named or len(headers) / 2) < labelled * 0.6:
        return None
    first = min(headers)
    if not named and first > len(lines) / 2:  # a stray time in text that has none
        return None
    turns: list[Turn] = []
    others = lines[:first]
    for index, line in enumerate(lines[first:], first):
        if header := headers.get(index):
            # Rev heads a turn's later paragraphs with `(00:00:09):`. A bare time is a stranger's.
            goes_on = (
                turns and not header.name and header.form is not _ZOOM and line.text[0] in "(["
            )
            speaker = turns[-1].speaker if goes_on else header.name or None
            turn = Turn(line.place, speaker, [], header.time, header.end, header.date)
            turn.wall_clock = header.form is _ZOOM and header.time.count(":") == 2
            turns.append(turn)
        elif line.is_heading:
            others.append(line)
        else:
            turns[-1].lines.append(line.text)
    return turns, others


def with_names_beside_times(lines: list[Line]) -> list[Line]:
    """Join each time to the name above or below it, where copying from a page has parted them."""
    times = [index for index, line in enumerate(lines) if _is_bare_time(line.text)]
    for step in (-1, 1) if len(times) > 1 else ():
        beside = {index + step: index for index in times if 0 <= index + step < len(lines)}
        names = name_lines(Counter(lines[index].text for index in beside), len(times))
        pairs = {name: time for name, time in beside.items() if lines[name].text in names}
        if pairs:
            moved = set(pairs.values())
            return [
                Line(line.place, f"{line.text}  {lines[pairs[i]].text}") if i in pairs else line
                for i, line in enumerate(lines)
                if i not in moved
            ]
    return lines


def is_header(text: str) -> bool:
    """Whether a line is a name and a time, whatever the lines around it are."""
    header = _header(text)
    if header is None or not header.name:
        return False
    least = Likeness.POSSIBLE if header.form in _DISTINCT else Likeness.NAME
    return header.form is _ZOOM or likeness(header.name) >= least


def _is_bare_time(text: str) -> bool:
    return len(text) < 40 and text[0] in "([0123456789" and bool(_LOOSE[0].fullmatch(text))


def _headers(lines: list[Line]) -> dict[int, _Header]:
    found = {index: header for index, line in enumerate(lines) if (header := _header(line.text))}
    counts = Counter(header.name for header in found.values())
    likely = {name for name in counts if name and likeness(name) >= Likeness.POSSIBLE}
    forms = Counter(h.form for h in found.values() if h.name in likely or h.form is _ZOOM)
    # Where a file marks its headers distinctly, any name may take that form, and no other will do.
    distinct = sum(forms[form] for form in _DISTINCT) > forms.total() / 2
    if distinct:
        marked = {h.name for h in found.values() if h.form in _DISTINCT and forms[h.form]}
        known = {name for name in marked if counts[name] > 2 or likeness(name)}
    else:
        known = {name for name in likely if counts[name] > 1}
    sure = {index for index, h in found.items() if h.name in known or h.form is _ZOOM}
    doubtful = {
        index
        for index, header in found.items()
        if not header.name or (not distinct and header.name in likely and header.name[-1] != ".")
    }
    headers = _in_order(found, sure, doubtful, len(lines))
    # Headers have speech under them, unlike lines that each begin with a time.
    empty = sum(
        index + 1 in (headers if distinct else found)
        or index + 1 == len(lines)
        or bool(_LEADING_TIME.match(lines[index + 1].text))
        for index in headers
    )
    return headers if empty <= len(headers) / 2 else {}


def _in_order(
    found: dict[int, _Header], sure: set[int], doubtful: set[int], lines: int
) -> dict[int, _Header]:
    """The sure headers, and the doubtful ones that have speech around them and keep the time."""
    if len(sure) == len(found):
        return found
    ceilings = {}
    ceiling = float("inf")
    for index in reversed(found):
        ceilings[index] = ceiling
        ceiling = seconds(found[index].time) if index in sure else ceiling
    headers: dict[int, _Header] = {}
    floor = 0.0
    for index, header in found.items():
        time = seconds(header.time)
        alone = index - 1 not in headers and index + 1 not in sure and index + 1 < lines
        if index in sure or (index in doubtful and alone and floor <= time <= ceilings[index]):
            headers[index], floor = header, time
    return headers


def _header(text: str) -> _Header | None:
    if len(text) > _LONGEST or not _HAS_TIME.search(text):
        return None
    forms: tuple[re.Pattern[str], ...] = _LOOSE[2:]
    if _is_bare_time(text):
        forms = _LOOSE
    elif _ENDS_IN_TIME.search(text[-25:]):
        forms = (*_DISTINCT, *_LOOSE[1:])
    for form in forms:
        if found := form.fullmatch(text):
            name = found["name"].strip()
            if form is _ZOOM or ": " not in name or _is_room(name, form):
                name = name[1:-1] if name[:1] + name[-1:] in ("[]", "<>") else name.rstrip(":")
                return _Header(
                    name, found["time"], found.groupdict().get("end"), found["date"], form
                )
    return None


def _is_room(name: str, form: re.Pattern[str]) -> bool:
    """Whether a colon is part of a name, as in `Room 4: Orchard  0:03`."""
    return form in _DISTINCT and likeness(name) is Likeness.NAME
