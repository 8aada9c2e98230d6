"""Who speaks in a caption file. Each tool has its own way to say, and a file keeps to one."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from streams.transcripts.errors import unreadable
from streams.transcripts.layouts.blocks import Block, blocks_of
from streams.transcripts.layouts.labels import find_labels, named_on_change, split_label
from streams.transcripts.layouts.names import Likeness, likeness, name_lines
from streams.transcripts.layouts.turns import without_drafts, without_insertions
from streams.transcripts.parsed import (
    Cue,
    ParsedTranscript,
    count_from_first,
    heading_note,
    untimed_note,
)
from streams.transcripts.words import SENTENCE_ENDS

_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>")
_TAG = re.compile(
    r"</?(?:[bisuvc]|lang|ruby|rt|font|span|em|strong)(?:[.\s][^<>]*+)?>|<\d[\d:.]*+>|\{\\[^{}]*+\}",
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,30};")
# Whole seconds, from an hour on, are read off a wall clock.
_TIMES_OF_DAY = re.compile(r"(?!00)\d\d:\d\d:\d\d --> \d\d:\d\d:\d\d")
_WEBEX_ID = re.compile(r'\d+ "(.*)"(?: \(\d+\))?')


def read_captions(lines: list[str]) -> ParsedTranscript:
    blocks, heading = blocks_of(lines)
    if not blocks and not next(filter(None, lines), "").startswith("WEBVTT"):
        raise unreadable("it has no timing lines such as `00:01.500 --> 00:03.000`")
    notes = heading_note(heading) + untimed_note(b.place for b in blocks if b.start is None)
    layouts = (layout(blocks) for layout in (_voices, _named_ids, _names_in_brackets, _name_lines))
    cues = next((cues for cues in layouts if cues is not None), None)
    cues = list(_prefixed(blocks, notes)) if cues is None else cues
    wall_clock = blocks and _TIMES_OF_DAY.fullmatch(lines[blocks[0].place - 1])
    origin = count_from_first(cues) if wall_clock else None
    transcript = ParsedTranscript.of(without_drafts(cues), notes=notes)
    transcript.origin = origin
    return transcript


def _voices(blocks: list[Block]) -> list[Cue] | None:
    """Teams and general WebVTT: `<v Name>text</v>`."""
    if not any("<v" in line and _VOICE.search(line) for block in blocks for line in block.lines):
        return None
    cues = []
    for block in blocks:
        unvoiced, *parts = _VOICE.split(" ".join(block.lines))
        if unvoiced:
            cues.append(_cue(block, None, unvoiced))
        for name, text in zip(parts[::2], parts[1::2], strict=True):
            cues.append(_cue(block, _plain(name or ""), text))
    return cues


def _named_ids(blocks: list[Block]) -> list[Cue] | None:
    """Webex: `2 "Name" (104857)` above the timing. Others put the bare name there."""
    webex = [_WEBEX_ID.fullmatch(block.id) for block in blocks]
    if any(webex) or any(block.speaker for block in blocks):
        names = [m[1] if m else b.speaker or "" for m, b in zip(webex, blocks, strict=True)]
    else:
        names = [block.id for block in blocks]
        distinct = set(names) - {""}
        # Ids are unique, so ones that recur are something else.
        recur = 0 < len(distinct) <= 0.75 * sum(map(bool, names))
        if not recur or any(name.isdigit() or len(name) > 35 for name in distinct):
            return None
        if sum(bool(b.lines and split_label(b.lines[0])) for b in blocks) > len(blocks) / 2:
            return None
    return [_cue(b, _plain(name), " ".join(b.lines)) for b, name in zip(blocks, names, strict=True)]


def _names_in_brackets(blocks: list[Block]) -> list[Cue] | None:
    """Meet: `(Name)` on a line of its own, and a `-` line between the speakers of one cue."""

    def is_name(line: str) -> bool:
        return line[0] == "(" and line[-1] == ")"

    named = sum(len(block.lines) > 1 and is_name(block.lines[0]) for block in blocks)
    if 2 * named <= sum(bool(block.lines) for block in blocks):
        return None
    cues = []
    for block in blocks:
        turns: list[tuple[str | None, list[str]]] = [(None, [])]
        for before, line in zip(["-", *block.lines], block.lines, strict=False):
            if before == "-" and is_name(line):
                turns.append((_plain(line[1:-1]), []))
            elif line != "-":
                turns[-1][1].append(line)
        cues += [_cue(block, name, " ".join(said)) for name, said in turns]
    return cues


def _name_lines(blocks: list[Block]) -> list[Cue] | None:
    """Older Teams: the name is the line after the timing."""
    firsts = Counter(block.lines[0] for block in blocks if len(block.lines) > 1)
    spoken = sum(bool(block.lines) for block in blocks)
    names = name_lines(firsts, firsts.total()) if firsts.total() > spoken / 2 else None
    if not names:
        return None
    return [
        _cue(block, _plain(block.lines[0]), " ".join(block.lines[1:]))
        if block.lines and block.lines[0] in names
        else _cue(block, None, " ".join(block.lines))
        for block in blocks
    ]


def _prefixed(blocks: list[Block], notes: list[str]) -> Iterator[Cue]:
    """Zoom, SRT and SBV: `Name: text`, on every cue or only where the speaker changes."""
    spoken = [(b, lines) for b in blocks if (lines := list(filter(None, map(_plain, b.lines))))]
    labels = find_labels([lines[0] for _, lines in spoken])
    names = {label.name for label in labels if label}
    carry = named_on_change(labels)
    if carry:
        notes.append("speakers are named only where they change, so other cues go to the last one")
    speaker = None
    for (block, (first, *others)), label in zip(spoken, labels, strict=True):
        if label:
            speaker, first = label.name, label.rest
        elif not carry or first.startswith(">>"):  # a change to someone unnamed
            speaker, first = None, first.removeprefix(">>")
        said = [first]
        for line in others:
            inner = split_label(line)
            if inner and (inner.name in names or (names and _is_new_name(inner.name, said[-1]))):
                yield Cue(block.place, speaker, " ".join(said), block.start, block.end)
                speaker, said = inner.name, [inner.rest]
            else:
                said.append(line)
        yield Cue(block.place, speaker, " ".join(said), block.start, block.end)


def _is_new_name(label: str, line_before: str) -> bool:
    return line_before.endswith(SENTENCE_ENDS) and likeness(label) is Likeness.NAME


def _cue(block: Block, speaker: str | None, marked_up: str) -> Cue:
    return Cue(block.place, speaker, _plain(marked_up), block.start, block.end)


def _plain(text: str) -> str:
    """Tags go before entities are decoded, so that a spoken `&lt;` is no tag."""
    if "<" in text or "{" in text:
        text = _BREAK.sub(" ", _TAG.sub("", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return without_insertions(text.strip())
