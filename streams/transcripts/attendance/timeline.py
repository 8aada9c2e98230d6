"""Putting joins, leaves and chat among a transcript's utterances, on the transcript's clock."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from assistant.limits import MAX_NAME_CHARS, MAX_SPEAKERS, MAX_TEXT_CHARS
from assistant.messages import Chat, End, Join, Leave, Message, Utterance
from assistant.speech.words import words_of
from streams.transcripts.attendance.chat import ChatLog
from streams.transcripts.attendance.report import AttendanceReport, Stay
from streams.transcripts.clock import DAY, HOUR
from streams.transcripts.errors import unreadable
from streams.transcripts.parsed import Cue, ParsedTranscript
from streams.transcripts.people import person_of, sharer_of

Timed = tuple[float, Message]

_ASIDE = re.compile(r"\(([^()]*)\)")
_RECONNECT_SECONDS = 60  # a shorter absence is a dropped connection


@dataclass(slots=True)
class Attendance:
    """What other files say about who was there."""

    chat: ChatLog | None = None
    report: AttendanceReport | None = None


def with_attendance(
    heard: list[Message], transcript: ParsedTranscript, attendance: Attendance, notes: list[str]
) -> list[Message]:
    """The messages as they are heard, with everyone who is known to have been there."""
    report = attendance.report or AttendanceReport({name: [] for name in transcript.attendees})
    if not (report.stays or attendance.chat):
        return heard
    times = _times(heard)
    first: dict[str, float] = {}
    last: dict[str, float] = {}
    for time, message in zip(times, heard, strict=True):
        if isinstance(message, Utterance) and message.speaker:
            first.setdefault(message.speaker, time)
            last[message.speaker] = time
    names = _Names(first)
    added: list[Timed] = []
    if report.stays:
        stays: dict[str, list[Stay]] = {name: [] for name in first}
        listed = set()
        for label, theirs in report.stays.items():
            if name := names.person(label):
                stays.setdefault(name, []).extend(theirs)
                listed.add(name)
        if attendance.report and first and not listed & first.keys():
            notes.append("no speaker is among the attendees: check that they are this meeting's")
        if len(stays) > MAX_SPEAKERS:
            raise unreadable(f"it has {len(stays):,} attendees, and a meeting holds {MAX_SPEAKERS}")
        zero = (
            _recording_start(stays, first, last, transcript.origin) if times and times[-1] else None
        )
        for name, theirs in stays.items():
            if theirs and zero is not None:
                shifted = [(joined - zero, left - zero) for joined, left in theirs]
                added += _joins_and_leaves(
                    name, shifted, first.get(name, inf), last.get(name, 0), times[-1]
                )
            else:
                added.append((-inf, Join(name, assumed=name not in listed)))
    if attendance.chat:
        added += _chats(attendance.chat, names, transcript.origin, notes)
    return _merged(heard, times, added)


class _Names:
    """Matches the names in other files to the transcript's, as "Li, Ana (Guest)" to "Ana Li"."""

    def __init__(self, speakers: Iterable[str]) -> None:
        self._exact = set(speakers)
        self._speakers: dict[frozenset[str], str | None] = {}
        for speaker in self._exact:
            key = _words(speaker)
            self._speakers[key] = None if key in self._speakers else speaker  # None: either of two

    def person(self, label: str) -> str | None:
        name = person_of(sharer_of(" ".join(label.split())[:MAX_NAME_CHARS]))
        if not name or name in self._exact:
            return name
        # Zoom puts someone's earlier name in brackets.
        keys = filter(None, map(_words, [name, *_ASIDE.findall(name)]))
        return next(filter(None, map(self._speakers.get, keys)), name)


def _words(name: str) -> frozenset[str]:
    # "iPhone (2)" is not "iPhone".
    bare = _ASIDE.sub(lambda aside: aside[1] if aside[1].isdigit() else "", name)
    return frozenset(words_of(bare))


def _times(heard: list[Message]) -> list[float]:
    """When each message is heard. They never go back."""
    time = 0.0
    return [time := max(time, getattr(message, "start", None) or 0.0) for message in heard]


def _recording_start(
    stays: dict[str, list[Stay]],
    first: dict[str, float],
    last: dict[str, float],
    origin: float | None,
) -> float | None:
    """When the transcript's clock began, by the report's.

    A recording starts some time after the first join. This is the earliest moment that has most
    speakers present when they first and last speak.
    """
    joins = {name: min(theirs)[0] for name, theirs in stays.items() if theirs}
    if not joins:
        return None
    opened = min(joins.values())
    timed = joins.keys() & first.keys()
    candidates = sorted({opened, *(max(opened, joins[name] - first[name]) for name in timed)})
    if origin is not None:  # right unless the two files are in different time zones
        candidates.insert(0, opened + (origin - opened + DAY / 2) % DAY - DAY / 2)

    def fits(zero: float) -> int:
        return sum(
            any(joined - 1 <= zero + time <= left + 1 for joined, left in stays[name])
            for name in timed
            for time in (first[name], last[name])
        )

    return max(candidates, key=fits)


def _joins_and_leaves(
    name: str, stays: list[Stay], first: float, last: float, end: float
) -> list[Timed]:
    """Someone's joins and leaves. Their speech shows that they were there, whatever is reported."""
    spans: list[list[float]] = []
    for joined, left in sorted(stays):
        if spans and joined <= spans[-1][1] + _RECONNECT_SECONDS:  # or a second device
            spans[-1][1] = max(spans[-1][1], left)
        else:
            spans.append([joined, left])
    if first < inf:
        spans[0][0], spans[-1][1] = min(spans[0][0], first), max(spans[-1][1], last + 1)
    timed: list[Timed] = []
    for joined, left in spans:
        if left > 0 and joined <= end:
            timed.append((joined, Join(name)))
            timed += [(left, Leave(name))] if left < end else []
    return timed


def _chats(log: ChatLog, names: _Names, origin: float | None, notes: list[str]) -> list[Timed]:
    # Someone who only ever reacted was there too, and their first reaction stands for that.
    writers = {cue.speaker for cue in log.messages if cue.text.strip()}
    reactors = {cue.speaker: cue for cue in reversed(log.reactions) if cue.speaker not in writers}
    cues: list[Cue] = sorted([*log.messages, *reactors.values()], key=lambda cue: cue.place)
    if not log.is_understood:
        notes.append("the chat file was passed over, since it is not laid out as Zoom's")
    placed = not log.wall_clock or origin is not None
    if cues and not placed:
        notes.append("the chat has times of day and the transcript has none, so it comes last")
    timed: list[Timed] = []
    for cue in cues:
        name, text = names.person(cue.speaker or ""), " ".join(cue.text.split())[:MAX_TEXT_CHARS]
        time = cue.start or 0.0
        if log.wall_clock and origin is not None:
            time = max(0.0, (time - origin + 6 * HOUR) % DAY - 6 * HOUR)
        if name and text:
            timed.append((time if placed else inf, Chat(name, text, time if placed else None)))
    return timed


def _merged(heard: list[Message], times: list[float], added: list[Timed]) -> list[Message]:
    """Each addition goes before the first utterance that is no earlier, and before the end."""
    waiting = sorted(added, key=lambda each: each[0])[::-1]
    merged: list[Message] = []
    for time, message in zip(times, heard, strict=True):
        while waiting and (waiting[-1][0] <= time or isinstance(message, End)):
            merged.append(waiting.pop()[1])
        merged.append(message)
    return merged + [message for _, message in reversed(waiting)]
