"""Rewriting rarer layouts as the two usual ones: `Name: text`, and `Name  0:03` above the text."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from streams.transcripts.clock import CLOCK, DATE, STAMP, TIMECODE, UNTIL, without_frames
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import Likeness, likeness, may_be_name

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
_UNITS = r"(?:(\d\d?)h ?)?(?:(\d{1,3})m ?)?(\d{1,5})s"
_RANGE = rf"(?:{UNTIL}|, ?)"
_LINE_NUMBER = re.compile(r"(\d{1,5})[.)]?\s++")
_NEXT_LABEL = re.compile(r"(?<=[.?!])\s++(?=((?:[^\s:.?!,]++ ){0,2}[^\s:.?!,]++): )")
_SAMPLE = 200


def _as_clocks(*times: str | None) -> str:
    parts = (divmod(float(each), 60) for each in times if each)
    return f"[{' - '.join(f'{minutes:.0f}:{rest:06.3f}' for minutes, rest in parts)}]"


def _time_first(found: re.Match[str]) -> str:
    named = likeness(found[1]) is Likeness.NAME
    return f"[{found[2] or found[3]}] {found[1]}: " if named else found[0]


# How a line may begin, what to write in its place, and the share of lines that must begin so.
_REWRITES: list[tuple[str, Callable[[re.Match[str]], str], float]] = [
    # `[3.20s - 5.00s]`, perhaps after a name
    (
        rf"([^\[(]{{0,80}}+)[\[(] ?{_SECONDS}(?:{_RANGE}{_SECONDS})? ?[\])]",
        lambda m: m[1] + _as_clocks(m[2], m[3]),
        1 / 3,
    ),
    # `(1m 3s)`, perhaps after a name
    (
        rf"([^\[(]{{0,80}}+)[\[(]{_UNITS}[\])]",
        lambda m: m[1] + _as_clocks(str(3600 * int(m[2] or 0) + 60 * int(m[3] or 0) + int(m[4]))),
        1 / 3,
    ),
    # Wide brackets round a time, perhaps after a name
    (
        rf"([^（【]{{0,80}}+)[（【]({STAMP})[）】](：?)",
        lambda m: f"{m[1]}[{m[2]}]{m[3] and ':'} ",
        1 / 3,
    ),
    # `2031-03-04T10:00:05Z`
    (rf"(\[?{DATE}T{STAMP})(?:Z|[-+]\d\d:?\d\d)", lambda m: m[1], 1 / 3),
    # `Speaker: Ana`, `Time: 0:05` and `Text: ...`, each on a line
    (
        rf"(?i:speaker: (.+)|(?:time|timestamp|start): ({CLOCK})$|text: )",
        lambda m: (m[1] if may_be_name(m[1]) else m[0]) if m[1] else m[2] or "",
        0.3,
    ),
    # `3.20 5.00 SPEAKER_01 text`
    (
        rf"{_SECONDS}(?:{_RANGE}|\s*+){_SECONDS}:?\s*+(?:(\w+_\d++) )?",
        lambda m: f"{_as_clocks(m[1], m[2])} {f'{m[3]}: ' if m[3] else ''}",
        0.6,
    ),
    # `00;00;03;06 - 00;00;05;00`
    (
        rf"(\[?)({TIMECODE})(?:{_RANGE}({TIMECODE}))?",
        lambda m: m[1] + " - ".join(map(without_frames, filter(None, m.groups()[1:]))),
        0.1,
    ),
    # `<10:00:05 AM>` and `[ 00:03.200 -->  00:05.000]`
    (
        rf"(?:<|\[ )({CLOCK})(?:{_RANGE}({CLOCK}))? ?[>\]]",
        lambda m: f"[{' - '.join(filter(None, m.groups()))}]",
        1 / 3,
    ),
    # YouTube's pane: `1:071 minute, 7 secondstext`
    (
        r"((?:\d+:)?\d+:\d\d)(?:\d\d? (?:hour|minute|second)s?(?:, )?)++",
        lambda m: f"[{m[1]}] ",
        0.6,
    ),
    # Rev's `Name    00:00:01    text`, and Teams' `Name   0:01text` where Word's breaks were lost
    (
        rf"([^\W\d][^:]{{0,60}}?)(?:(?: [-–—])?\s++({STAMP})(?: [-–—])?\s++|\s\s++({STAMP}))"
        r"(?![AaPp]\.? ?[Mm]\b)(?=[^\d\s(\[|:.,–—-])",
        _time_first,
        0.6,
    ),
]


def with_usual_lines(lines: list[Line]) -> list[Line]:
    """Each rewriting is done only where most of the lines, or of the turns, call for it."""
    lines = _with_times_in_digits(_without_numbers(lines))
    for pattern, rewrite, share in _REWRITES:
        form = re.compile(f"^{pattern}")
        # A prime step, so as to meet every line of a turn.
        sample = lines[:: 7 if len(lines) > _SAMPLE else 1][:_SAMPLE]
        changed = sum(form.sub(rewrite, line.text) != line.text for line in sample)
        if changed >= max(2, share * len(sample)):
            lines = [line._replace(text=form.sub(rewrite, line.text).rstrip()) for line in lines]
    return _with_a_line_for_each_turn(lines)


def _with_a_line_for_each_turn(lines: list[Line]) -> list[Line]:
    """`Ana: Ready? Bo: Yes. Ana: Good.`, where the turns outnumber the lines."""
    sample = lines[:_SAMPLE]
    inner = Counter(name for line in sample for name in _NEXT_LABEL.findall(line.text))
    names = {name for name, count in inner.items() if count > 1 and may_be_name(name)}
    if len(names) < 2 or sum(map(inner.__getitem__, names)) <= len(sample):
        return lines

    def parted(found: re.Match[str]) -> str:
        return "\n" if may_be_name(found[1]) else found[0]

    return [
        Line(line.place, part)
        for line in lines
        for part in _NEXT_LABEL.sub(parted, line.text).split("\n")
    ]


def _without_numbers(lines: list[Line]) -> list[Line]:
    if sum(line.text[0].isdigit() for line in lines) < 0.7 * len(lines):
        return lines
    found = [_LINE_NUMBER.match(line.text) for line in lines]
    numbers = [int(each[1]) for each in found if each]
    if sum(b == a + 1 for a, b in pairwise(numbers)) < max(2, 0.7 * len(lines)):
        return lines
    return [
        Line(line.place, line.text[each.end() :]) if each else line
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
