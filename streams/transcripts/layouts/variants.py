"""Rewriting rarer layouts as the two usual ones: `Name: text`, and `Name  0:03` above the text."""

import re
from collections import Counter
from itertools import pairwise

from streams.transcripts.clock import STAMP
from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import SENTENCE_ENDS, Likeness, likeness

# Teams' transcript pane spells its times out for screen readers, in the user's language.
_SPELLED = re.compile(
    r"(?:(?P<name>.{1,120}?) )??"
    r"(?:(?P<h>\d\d?) (?:h(?:ou|o|eu)r[aes]{0,2}|Stunden?|or[ae]|uur) ?)?"
    r"(?:(?P<m>\d\d?) (?i:minu+t[a-z]{0,2}) ?)?(?:(?P<s>\d\d?) (?i:se[ckg][ou]nd[a-z]{0,2}) ?)?"
    rf"(?<=[a-z ])(?P<clock>{STAMP})?"
)
_HAS_UNIT = re.compile(r"\d (?:[Mm]inu|[Ss]e[ckg][ou]nd|h(?:ou|o|eu)r|Stunde|or[ae]|uur)")
_INITIALS = re.compile(r"[^\W\d]{1,3}")
_SECONDS = r"(\d{1,5}\.\d{1,9}) ?s?"
_IN_SECONDS = re.compile(rf"[\[(] ?{_SECONDS}(?: ?(?:-{{1,2}}>|[-–,→]) ?{_SECONDS})? ?[\])]")
_TIME_INSIDE = re.compile(
    rf"([^\W\d][^:]{{0,60}}?)\s++({STAMP})\s++(?![AaPp]\.? ?[Mm]\b)(?=[^\d\s(\[|–—-])"
)
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?\s++")


def with_usual_lines(lines: list[Line]) -> list[Line]:
    """Each of these is done only where most of the lines, or of the turns, call for it."""
    return _with_times_first(_with_clock_times(_with_times_in_digits(_without_numbers(lines))))


def _without_numbers(lines: list[Line]) -> list[Line]:
    found = [_LINE_NUMBER.match(line.text) for line in lines]
    numbers = [int(each[1]) for each in found if each]
    if sum(b == a + 1 for a, b in pairwise(numbers)) < max(2, 0.7 * len(lines)):
        return lines
    return [
        Line(line.place, line.text[each.end() :]) if each else line
        for line, each in zip(lines, found, strict=True)
    ]


def _with_clock_times(lines: list[Line]) -> list[Line]:
    """A script's `[3.20s - 5.00s]`."""
    if sum(bool(_IN_SECONDS.search(line.text[:100])) for line in lines) < max(2, len(lines) / 3):
        return lines

    def clocks(found: re.Match[str]) -> str:
        parts = (divmod(float(each), 60) for each in found.groups() if each)
        return f"[{' - '.join(f'{minutes:.0f}:{rest:06.3f}' for minutes, rest in parts)}]"

    return [line._replace(text=_IN_SECONDS.sub(clocks, line.text, count=1)) for line in lines]


def _with_times_first(lines: list[Line]) -> list[Line]:
    """Rev's `Name    00:00:01    text`."""
    found = [_TIME_INSIDE.match(line.text) for line in lines]
    found = [each if each and likeness(each[1]) is Likeness.NAME else None for each in found]
    if sum(map(bool, found)) <= max(1, 0.6 * len(lines)):
        return lines
    return [
        Line(line.place, f"[{each[2]}] {each[1]}: {line.text[each.end() :]}") if each else line
        for line, each in zip(lines, found, strict=True)
    ]


def _with_times_in_digits(lines: list[Line]) -> list[Line]:
    """Text copied from Teams' pane has initials, a name and a time, and then the two again."""
    spelled = {
        index: found
        for index, line in enumerate(lines)
        if len(line.text) < 160 and _HAS_UNIT.search(line.text)
        if (found := _SPELLED.fullmatch(line.text)) and (found["m"] or found["s"] or found["h"])
    }
    exact = [found for found in spelled.values() if found["m"] and found["s"]]
    if len(exact) < 2:
        return lines
    names = {found["name"] for found in exact} | {
        lines[index - 1].text for index, found in spelled.items() if found["clock"] and index
    }
    rewritten: dict[int, str] = {}
    for index, found in spelled.items():
        name = found["name"]
        if found["clock"] and not name and index:
            name, rewritten[index - 1] = lines[index - 1].text, ""
            initials = lines[index - 2].text if index > 1 else ""
            if _INITIALS.fullmatch(initials) and initials.isupper() and initials[0] in name.upper():
                rewritten[index - 2] = ""
            if index + 1 in spelled:
                rewritten[index] = ""
                continue
        if name is None or name in names or likeness(name) is Likeness.NAME:
            hours, minutes, seconds = (int(found[unit] or 0) for unit in "hms")
            rewritten[index] = f"{name or ''}  {60 * hours + minutes}:{seconds:02}".strip()
    changed = (line._replace(text=rewritten.get(i, line.text)) for i, line in enumerate(lines))
    return [line for line in changed if line.text]


def with_colons_after_names(lines: list[Line]) -> list[Line]:
    """Names that are marked only by bold type, by a heading, or by a line of their own."""
    labelled = sum(_is_labelled(line) for line in lines)
    marked = {
        index: name
        for index, line in enumerate(lines)
        if (name := line.text if line.is_heading else line.bold) and line.text.startswith(name)
        if not line.text[len(name) :].lstrip().startswith((":", "(", "["))
        if _may_be_name(name, Likeness.POSSIBLE if line.bold else Likeness.NAME)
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
        marked = {i: line.text for i, line in enumerate(lines[:-1]) if _may_be_name(line.text)}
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
            named.append(Line(line.place, f"{marked[index]}: {rest}".rstrip()))
        elif (
            index - 1 in marked
            and named[-1].text == f"{marked[index - 1]}:"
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


def _may_be_name(text: str, least: Likeness = Likeness.NAME) -> bool:
    if len(text) > 60 or ":" in text or text.endswith(SENTENCE_ENDS) or text.isdigit():
        return False
    return likeness(text) >= (Likeness.POSSIBLE if " " not in text else least)


def _take_turns(names: dict[int, str], least: float) -> bool:
    counts = Counter(names.values())
    recurring = sum(count for count in counts.values() if count > 1)
    return len(counts) > 1 and recurring >= len(names) / 3 and len(names) > max(2, least)
