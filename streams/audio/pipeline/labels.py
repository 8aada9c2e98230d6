"""Labels for groups of speech: those that change least, and that follow the host's word."""

import itertools
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from streams.audio.models.detector import Floats

_TEACHES = 0.9  # seconds that a piece needs, to stand for a voice
_SECOND_VOICE = 0.4  # of a group, that the host must have given to someone who has a voice already


@dataclass(eq=False)
class Spoken:
    """A piece of speech at a shared microphone, which is one utterance."""

    id: str
    start: float
    end: float
    voiceprint: Floats | None
    label: str | None = None  # as the meeting has it
    pinned: bool = False  # by the host
    example: bool = False  # of its voice, when the host named that

    @property
    def seconds(self) -> float:
        return self.end - self.start


class Voice(NamedTuple):
    label: str
    members: list[Spoken]


def voice_label(number: int) -> str:
    return f"Voice {number}"


def label_voices(
    groups: list[list[Spoken]],
    pieces: list[Spoken],
    same: dict[str, str],
    taken: Container[str | None],
) -> list[Voice]:
    """Everyone whom the host has pointed out gets a voice, with a group or without.

    `same` maps the labels that the host has merged, and `taken` are not for new voices.
    """
    person = {piece: same.get(piece.label, piece.label) for piece in pieces if piece.label}
    taught: dict[str, set[Spoken]] = {}
    for piece, name in person.items():
        if (piece.pinned or piece.example) and piece.seconds >= _TEACHES:
            taught.setdefault(name, set()).add(piece)

    groups = sorted(groups, key=lambda group: min(piece.start for piece in group))
    labels = _inherited(groups, person)
    for name, examples in taught.items():
        parts = [
            sum(p.seconds for p in g if p in examples) / sum(p.seconds for p in g) for g in groups
        ]
        for index in np.argsort(parts)[::-1].tolist():
            needed = 0 if name not in labels or name in same.values() else _SECOND_VOICE
            if parts[index] > needed and labels[index] not in taught:
                labels[index] = name

    unused = (label for label in map(voice_label, itertools.count(1)) if label not in taken)
    owner = {piece: name for name, examples in taught.items() for piece in examples}
    voices = []
    for label, group in zip(labels, groups, strict=True):
        if members := [piece for piece in group if owner.get(piece, label) == label]:
            voices.append(Voice(label or next(unused), members))
    placed = {piece for voice in voices for piece in voice.members}
    for piece, name in sorted(owner.items(), key=lambda pair: pair[0].start):
        if all(voice.label != name for voice in voices):
            voices.append(Voice(name, []))
        if piece not in placed:
            next(voice for voice in voices if voice.label == name).members.append(piece)
    return voices


def _inherited(groups: list[list[Spoken]], person: dict[Spoken, str]) -> list[str | None]:
    names = sorted(set(person.values()))
    shared = np.zeros((len(groups), len(names)))
    for row, group in enumerate(groups):
        for piece in group:
            if piece in person:
                shared[row, names.index(person[piece])] += piece.seconds
    labels: list[str | None] = [None] * len(groups)
    for row, column in zip(*linear_sum_assignment(shared, maximize=True), strict=True):
        labels[row] = names[column] if shared[row, column] else None
    return labels
