"""Who spoke into the shared microphones: a first guess, and corrections as evidence grows."""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from assistant.messages import Correct, Utterance
from streams.audio.models.detector import Floats
from streams.audio.pipeline.clustering import Indices, Voiceprints, find_voices
from streams.audio.pipeline.labels import Spoken, Voice, label_voices
from streams.audio.pipeline.matching import chances
from streams.audio.pipeline.taps import Taps

_SURE, _SURE_TO_CHANGE, _DISPROVED = 0.5, 0.7, 0.1  # probabilities
_CORRECT_EVERY = 10.0  # seconds, as each round of corrections makes the meeting analyse anew
_CLOSE = 0.5  # seconds between two pieces
_EXAMPLES = 3  # pieces that keep a name with its voice


class Speakers:
    """Labels are those that messages carry. Unless `live`, all is decided at the end."""

    def __init__(self, voices: bool, taken: Iterable[str] = (), live: bool = True) -> None:
        self._has_voices, self._live = voices, live
        self._pieces: dict[str, Spoken] = {}
        self._hosts = set(taken)  # labels that the host has used or renamed, and older ones
        self._same: dict[str, str] = {}
        self._untouchable: set[str] = set()
        self._people: int | None = None
        self._taps = Taps()
        self._voices: list[Voice] = []
        self._grouped = 0  # how many pieces there were when they were last grouped
        self._corrected_at = 0.0
        self._changed = self._urgent = False
        self._outgoing: list[Correct] = []

    @property
    def tapped(self) -> str | None:
        return self._taps.current

    def tap(self, label: str | None, at: float) -> None:
        self._taps.add(label, at)
        self._hosts.update([label] if label else [])

    def count_people(self, people: int | None) -> None:
        self._people = people
        self._learnt()

    def pin(self, utterance: str, label: str | None) -> None:
        self._untouchable.add(utterance)
        if piece := self._pieces.get(utterance):
            self._pin(piece, label)

    def named(self, label: str, same: dict[str, str]) -> None:
        """The host has renamed a label. Its longest pieces keep the name with the voice."""
        self._same = same
        self._hosts.update([label, *same.values()])
        for each in {label, self._person(label)}:
            theirs = [piece for piece in self._pieces.values() if piece.label == each]
            for piece in sorted(theirs, key=lambda piece: -piece.seconds)[:_EXAMPLES]:
                piece.example = True
        self._learnt()

    def release(self, utterance: str) -> bool:
        """Forget an utterance that was another microphone's. False if the host has a say in it."""
        piece = self._pieces.get(utterance)
        if utterance in self._untouchable or (piece and piece.pinned):
            return False
        if self._pieces.pop(utterance, None):
            self._grouped = 0
        return True

    def name(self, utterances: list[Utterance], voiceprints: list[Floats | None]) -> None:
        """Fill in the speakers of a span's utterances."""
        self._late_tap(utterances[0].start or 0)
        fresh = []
        for utterance, voiceprint in zip(utterances, voiceprints, strict=True):
            piece = Spoken(str(utterance.id), utterance.start or 0, utterance.end or 0, voiceprint)
            self._pieces[piece.id] = piece
            fresh.append(piece)
            if label := self._taps.claim(piece.end):
                self._pin(piece, label)
            elif not self._has_voices:
                piece.label = self._taps.holding
        self._changed = True
        if self._has_voices and self._live:
            self._guess(fresh)
        for utterance, piece in zip(utterances, fresh, strict=True):
            utterance.speaker = piece.label

    def corrections(self, now: float, busy: bool, final: bool) -> list[Correct]:
        """`busy` says that speech before `now` is still to be named."""
        if not busy:
            self._late_tap(math.inf if final else now)
        due = (
            self._live
            and self._changed
            and (self._urgent or now - self._corrected_at > _CORRECT_EVERY)
        )
        if self._has_voices and (due or final):
            self._corrected_at, self._changed, self._urgent = now, False, False
            self._group(force=final)
            for piece, label in self._better_labels(list(self._pieces.values()), final):
                self._correct(piece, label)
        outgoing, self._outgoing = self._outgoing, []
        return outgoing

    def _guess(self, fresh: list[Spoken]) -> None:
        latest = [*itertools.islice(reversed(self._pieces.values()), len(fresh) + 1)][::-1]
        for force in (False, True):
            self._group(force)
            for piece, label in self._better_labels(latest, final=False):
                piece.label = label if piece in fresh else piece.label
            if all(piece.label or piece.seconds < 2 for piece in fresh):
                break  # otherwise it may be someone new
        speaking = self._person(fresh[-1].label)
        if not self._taps.pending and speaking not in (None, self._person(self.tapped)):
            self._taps.current = None

    def _late_tap(self, silent_until: float) -> None:
        last = next(reversed(self._pieces.values()), None)
        if last and not last.pinned and (label := self._taps.late(last.end, silent_until)):
            self._correct(last, label)
            self._pin(last, label)

    def _pin(self, piece: Spoken, label: str | None) -> None:
        piece.label, piece.pinned = label, True
        self._hosts.update([label] if label else [])
        self._learnt()

    def _learnt(self) -> None:
        self._grouped, self._changed, self._urgent = 0, True, True

    def _correct(self, piece: Spoken, label: str | None) -> None:
        piece.label, piece.example = label, False
        self._outgoing.append(Correct(piece.id, speaker=label, by_label=True))

    def _person(self, label: str | None) -> str | None:
        return label and self._same.get(label, label)

    def _group(self, force: bool) -> None:
        """Find the voices anew, which in a long meeting is seldom needed."""
        if len(self._pieces) <= self._grouped * (1 if force else 1.03):
            return
        self._grouped = len(self._pieces)
        pieces = [
            p
            for p in self._pieces.values()
            if p.voiceprint is not None and (p.label or not p.pinned)
        ]
        groups = find_voices(_prints(pieces), self._people) if pieces else []
        taken = {*self._hosts, *(piece.label for piece in self._pieces.values())}
        members = [[pieces[row] for row in rows] for rows in groups]
        self._voices = label_voices(members, pieces, self._same, taken)

    def _better_labels(self, pieces: list[Spoken], final: bool) -> list[tuple[Spoken, str | None]]:
        if not (self._voices and pieces):
            return []
        everyone = [*pieces, *(piece for _, members in self._voices for piece in members)]
        ends = itertools.accumulate(
            (len(members) for _, members in self._voices), initial=len(pieces)
        )
        rows: list[Indices] = [np.arange(*pair) for pair in itertools.pairwise(ends)]
        prints = _prints(everyone)
        follows = np.array(
            [False] + [b.start - a.end < _CLOSE for a, b in itertools.pairwise(pieces)]
        )
        table = chances(prints.take(np.arange(len(pieces))), prints.pooled(rows), follows)
        changes: list[tuple[Spoken, str | None]] = []
        for piece, row in zip(pieces, table.tolist(), strict=True):
            by_label: dict[str | None, float] = {}
            for (label, _), chance in zip(self._voices, row, strict=False):
                by_label[label] = by_label.get(label, 0) + chance
            best = max(by_label, key=by_label.__getitem__)
            present = self._person(piece.label)
            stands = present is not None and by_label.get(present, 0) > _DISPROVED
            if piece.pinned or best == present:
                continue
            if by_label[best] >= (_SURE_TO_CHANGE if stands and not final else _SURE):
                changes.append((piece, best))
            elif present and not stands:
                changes.append((piece, None))
        return changes


def _prints(pieces: list[Spoken]) -> Voiceprints:
    """A piece too short for a voiceprint counts as one that says nothing."""
    blank = np.ones_like(next(p.voiceprint for p in pieces if p.voiceprint is not None))
    vectors = [blank if piece.voiceprint is None else piece.voiceprint for piece in pieces]
    seconds = [1e-4 if piece.voiceprint is None else piece.seconds for piece in pieces]
    return Voiceprints.of(np.stack(vectors), np.array(seconds))
