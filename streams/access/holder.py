"""Whom a participant's token is for, as people are renamed, merged and parted.

A token names someone at the time it is made, and follows them through renames. But a rename can
also mean "that was someone else". Where the two cannot be told apart, the token stops working.
"""

import asyncio
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field

from assistant.errors import InputError
from assistant.events import (
    CorrectedEvent,
    Event,
    RenamedEvent,
    UnmergedEvent,
    decode_event,
    type_of,
)
from streams.access.tokens import Grant
from streams.journal import Journal
from streams.journal.records import Summary

NameChange = RenamedEvent | UnmergedEvent

_MEETINGS_REMEMBERED = 2000
_NAMING = {"utterance", "joined", "corrected", "renamed", "unmerged"}


def link_ended() -> InputError:
    return InputError("link_ended", "names were changed, so this link stopped: ask for a new one")


class TokenHolder:
    """`name` is the person's present name, or None while it is not sure who they are."""

    def __init__(self, grant: Grant, changes: list[NameChange]) -> None:
        earlier = [change for change in changes if _precedes(change, grant)]
        name, self._named_by_host = _name_after(earlier, grant.speaker or "")
        self.name: str | None = name
        # _names[i] holds the person's names up to the change at _seqs[i]; the last, those since.
        self._seqs = [change.seq for change in earlier]
        self._names = _names_before(earlier, name)
        self._taken_in: dict[str, int] = {}  # names renamed to theirs, and where in `_names`
        self._merged_as: str | None = None  # their own name, while merged into someone else
        self.follow(changes[len(earlier) :])

    def names_at(self, seq: int) -> set[str]:
        """The names under which the event `seq` speaks of them."""
        return self._names[bisect_left(self._seqs, seq)]

    def name_after(self, seq: int) -> str | None:
        """Their name in a state that includes the event `seq`, which follows the token's making."""
        return next(iter(self.names_at(seq + 1)), None)

    def follow(self, changes: Iterable[NameChange]) -> None:
        for change in changes:
            if not self._seqs or change.seq > self._seqs[-1]:
                if isinstance(change, RenamedEvent):
                    self._rename(change)
                else:
                    self._unmerge(change)
                self._seqs.append(change.seq)
                self._names.append({self.name} if self.name else set())

    def _rename(self, change: RenamedEvent) -> None:
        if change.speaker != self.name:
            if change.to == self.name:
                self._taken_in[change.speaker] = len(self._names)
        elif change.merged:
            self.name, self._merged_as = None, self.name
        elif self._named_by_host or self._taken_in:
            # The host put this name to a voice, and may now be saying that it was the wrong one.
            self.name = change.to if _is_respelling(change.speaker, change.to) else None
        else:
            self.name = change.to

    def _unmerge(self, change: UnmergedEvent) -> None:
        if change.speaker == self._merged_as:
            self.name, self._merged_as = change.speaker, None
        elif (since := self._taken_in.pop(change.speaker, None)) is not None:
            self._names[since:] = [set() for _ in self._names[since:]]  # not all of it was theirs


def _precedes(change: NameChange, grant: Grant) -> bool:
    return (change.at or 0) <= grant.iat * 1000 if grant.seq is None else change.seq <= grant.seq


def _name_after(changes: list[NameChange], label: str) -> tuple[str, bool]:
    """The present name of whoever is or was called `label`, and whether a rename gave it."""
    name, given = label, set[str]()
    for change in changes:
        if isinstance(change, RenamedEvent):
            # A name that was put on a voice and taken off again does not lead to that voice.
            was_mistaken = name == label in given and not _is_respelling(name, change.to)
            if (change.speaker == name and not was_mistaken) or change.to == label:
                name = change.to
            given.add(change.to)
        elif change.speaker == label:
            name = label
    return name, name in given


def _names_before(changes: list[NameChange], name: str) -> list[set[str]]:
    """Work back from a present name. While a wrong merge stood, its events were nobody's own."""
    timeline = [{name}]
    undone: dict[str, tuple[bool, bool]] = {}  # whether the part, and the rest, are this person
    for change in reversed(changes):
        names = timeline[-1]
        if isinstance(change, UnmergedEvent):
            undone[change.speaker] = change.speaker in names, change.parted_from in names
            names = names - {change.speaker, change.parted_from}
        elif change.merged and change.speaker in undone:
            sides = zip((change.speaker, change.to), undone.pop(change.speaker), strict=True)
            names = names | {side for side, is_theirs in sides if is_theirs}
        elif change.to in names:
            names = (names if change.merged else names - {change.to}) | {change.speaker}
        else:
            names = names - {change.speaker}  # until then it was someone else's
        timeline.append(names)
    return timeline[::-1]


def _is_respelling(old: str, new: str) -> bool:
    """Whether one name only adds words to the other, or changes its case.

    >>> _is_respelling("ana", "Ana Roe"), _is_respelling("Ana Roe", "Bo Roe")
    (True, False)
    """
    first, second = (set(re.findall(r"\w+", name.casefold())) for name in (old, new))
    return bool(first and second) and (first <= second or second <= first)


@dataclass
class _Known:
    incarnation: int
    seq: int = 0
    changes: list[NameChange] = field(default_factory=list)
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)
    names: set[str | None] = field(default_factory=set)  # that someone has now

    def hear(self, event: Event) -> None:
        if isinstance(event, CorrectedEvent) and event.speaker and event.speaker not in self.names:
            # The host has put a new name to some speech, which may be as mistaken as a rename.
            event = RenamedEvent(
                speaker="", to=event.speaker, merged=False, seq=event.seq, at=event.at
            )
        if isinstance(event, NameChange):
            self.changes.append(event)
        if isinstance(event, RenamedEvent):
            self.names.discard(event.speaker)
            self.names.add(event.to)
        else:
            self.names.add(getattr(event, "speaker", None))


class NameChanges:
    """Each meeting's renames, read from the journal once for all of its participants."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._known: dict[str, _Known] = {}  # the least recently used first
        journal.on_deleted.append(self._forget)

    async def of(self, summary: Summary | None) -> list[NameChange]:
        """At least those up to the summary's seq."""
        if summary is None:
            return []
        known = self._known.pop(summary.id, None)
        if known is None or known.incarnation != summary.incarnation:
            known = _Known(summary.incarnation)
        self._known[summary.id] = known
        if len(self._known) > _MEETINGS_REMEMBERED:
            self._forget(next(iter(self._known)))
        if known.seq < summary.seq:
            async with known.reading:
                if known.seq < summary.seq:
                    await self._read_on(summary.id, known)
        return known.changes

    async def _read_on(self, meeting: str, known: _Known) -> None:
        async for page in self._journal.read(meeting, known.seq):
            for encoded in page.events:
                if type_of(encoded) in _NAMING:
                    known.hear(decode_event(encoded))
            known.seq = page.summary.seq

    def _forget(self, meeting: str) -> None:
        self._known.pop(meeting, None)
