"""Cutting a caption file at its timing lines: WebVTT, SRT, SBV and older Teams text."""

import re
from dataclasses import dataclass
from itertools import pairwise

from streams.transcripts.clock import STAMP, seconds

_TIME = rf"{STAMP}(?::\d\d\d)?"  # edited by hand, milliseconds may follow a colon
_TIMING = re.compile(
    rf"({_TIME}) ?\s*+(?:[-–—]{{1,3}} ?>|→|--&gt;)\s*+({_TIME})(?:\s++\w+:\S++)*+"
    r"(?: \[(?P<speaker>[^\[\]]{1,100})\])?"
    r"|(\d\d?:\d\d:\d\d\.\d{1,3}), ?(\d\d?:\d\d:\d\d\.\d{1,3})"
)
_BROKEN_TIMING = re.compile(r"-?\d[\w:.,]{0,20}:[\w:.,]{1,20}\s*+-->")
_UNPADDED = re.compile(r"\d:(?:\d:\d\d?|\d\d:\d)\.\d{1,3}")
# Zoom and SRT count cues, Webex adds the speaker, and Teams has a GUID.
_USUAL_ID = re.compile(r'\d+(?: ".*"(?: \(\d+\))?)?|[0-9a-fA-F-]{36}(?:[/-][\d-]+)?')
_INLINE = re.compile(r"<(?:/?c[^<>]{0,30}|\d[\d:.]{0,20})>")
_NOT_SPEECH = re.compile(r"NOTE(?:\s|$)|STYLE$|REGION$|WEBVTT")


@dataclass(slots=True)
class Block:
    place: int
    id: str
    start: float | None  # None where its timing is broken
    end: float | None
    lines: list[str]
    speaker: str | None  # in brackets after its timing, as ElevenLabs writes it


def is_timing(line: str) -> bool:
    return bool(_TIMING.fullmatch(line))


def blocks_of(lines: list[str]) -> tuple[list[Block], list[int]]:
    """The cues of a file's trimmed lines, and the places of any other text before the first."""
    timings = []
    speakers: dict[int, str | None] = {}
    for index, line in enumerate(lines):
        if line[:1].isdigit() and (timing := _TIMING.fullmatch(line)):
            timings.append((index, timing[1] or timing[4], timing[2] or timing[5]))
            speakers[index] = timing["speaker"]
        elif "-->" in line and _BROKEN_TIMING.match(line):
            timings.append((index, "", ""))
    if not timings:
        return [], []

    head = lines[: timings[0][0]]
    webvtt = next(filter(None, lines)).startswith("WEBVTT")
    counted = bool(_USUAL_ID.fullmatch(next(filter(None, reversed(head)), "")))
    unpadded = any(_UNPADDED.fullmatch(start) for _, start, _ in timings)
    cue_id = _take_id(head, counted, free=webvtt)
    blocks = []
    for (index, start, end), (following, _, _) in pairwise([*timings, (len(lines), "", "")]):
        body = lines[index + 1 : following]
        next_id = _take_id(body, counted, free=webvtt) if following < len(lines) else ""
        times = _seconds(start, unpadded), _seconds(end, unpadded)
        blocks.append(Block(index + 1, cue_id, *times, _speech(body, webvtt), speakers.get(index)))
        cue_id = next_id
    _unroll(blocks)
    return blocks, [] if webvtt else [index + 1 for index, line in enumerate(head) if line]


def _unroll(blocks: list[Block]) -> None:
    """Where captions roll up the screen, keep each line only in its first cue."""
    if not any(len(block.lines) > 1 for block in blocks):
        return
    shown = [[_INLINE.sub("", line).strip() for line in block.lines[:5]] for block in blocks]
    repeated = [
        next((n for n in range(len(lines), 0, -1) if lines[:n] == before[-n:]), 0)
        for before, lines in pairwise([[], *shown])
    ]
    # A name on a line of its own comes again too, but as the first line and not the last.
    rolled = sum(0 < count < len(lines) for count, lines in zip(repeated, shown, strict=True))
    if rolled >= max(2, len(blocks) / 4):
        for block, count in zip(blocks, repeated, strict=True):
            del block.lines[:count]


def _take_id(body: list[str], counted: bool, *, free: bool) -> str:
    """Remove and return the next cue's id. Only in WebVTT is it `free` to be any text."""
    apart = len(body) >= 2 and body[-1] and not body[-2]
    while body and not body[-1]:
        body.pop()
    if not body:
        return ""
    if (counted or apart) and _USUAL_ID.fullmatch(body[-1]):
        return body.pop()
    # Some exports put a blank line between a cue's timing and its text.
    is_only_text = not any(body[:-1]) and (" " in body[-1] or not body[-1][-1].isalnum())
    return body.pop() if free and apart and not is_only_text else ""


def _speech(body: list[str], webvtt: bool) -> list[str]:
    """The lines that are said. A blank line ends a comment, but does not lose a cue's text."""
    if "" not in body:
        return body
    speech = []
    comment = False
    for before, line in pairwise(["timing", *body]):
        if not before:
            comment = webvtt and bool(_NOT_SPEECH.match(line))
        if line and not comment:
            speech.append(line)
    return speech


def _seconds(stamp: str, unpadded: bool) -> float | None:
    if not stamp:
        return None
    if unpadded and stamp[1] == ":" and "." in stamp and stamp.count(":") == 2:
        # Older Teams writes a whole number of milliseconds, so `3.80` is 3.080.
        whole, milliseconds = stamp.split(".")
        stamp = f"{whole}.{milliseconds:0>3}"
    elif stamp.count(":") == 3 or (stamp[-4:-3] == ":" and stamp[-3:].isdigit()):
        whole, milliseconds = stamp.rsplit(":", 1)
        stamp = f"{whole.replace(',', '.').partition('.')[0]}.{milliseconds}"
    return seconds(stamp)
