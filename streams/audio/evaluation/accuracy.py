"""The tables that `evaluate` shows for listening."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.errors import InputError
from assistant.evaluation.tables import Table, cells
from assistant.messages import Message, Utterance
from streams.audio.evaluation import simulation
from streams.audio.evaluation.excerpts import real_meetings
from streams.audio.evaluation.scoring import Score, as_first_sent, overlap, score
from streams.audio.models.detector import Floats
from streams.audio.models.loading import load
from streams.audio.models.whisper import Recognised, Request
from streams.audio.pipeline import Models, Pipeline
from streams.audio.pipeline.speakers import Speakers
from streams.audio.settings import BYTES_PER_SECOND, AudioSettings
from streams.audio.transcriber import corrected, hear


class Layout(NamedTuple):
    """Which held-out readers speak, and the stretch of an AMI meeting that gives their turns."""

    readers: range
    meeting: str
    start: float
    seconds: float


# Stretches in which every reader gets to speak.
TWO = Layout(range(2), "ES2002a", 300, 160)
FOUR = Layout(range(2, 6), "ES2002a", 700, 220)
FOUR_INTERRUPTING = Layout(range(2, 6), "TS3005d", 900, 220)
EIGHT = Layout(range(6, 14), "ES2013d", 900, 300)

_CHUNK_BYTES = BYTES_PER_SECOND * 2 // 5
_HEADER = (
    "Right, live",
    "Unknown, live",
    "Right, at the end",
    "Worst share, points",
    "Word errors",
    "Words",
)


def held_out_meeting(corpora: Path, layout: Layout) -> simulation.Simulated:
    voices = simulation.Voices(corpora)
    readers = [voices.held_out[index] for index in layout.readers]
    return voices.meeting(readers, layout.meeting, layout.start, layout.seconds)


def tables(corpora: Path, settings: AudioSettings | None = None) -> Iterator[Table]:
    """It takes about six minutes on two cores."""
    loaded = load(settings or AudioSettings(), lambda progress: None)
    if loaded.voice is None:
        raise InputError("no_model", str(loaded.no_voices))
    yield from measure(corpora, _remembering(Models(loaded.words, loaded.voice)))


def measure(corpora: Path, models: Models) -> Iterator[Table]:
    meetings = {}
    for layout in (TWO, FOUR, FOUR_INTERRUPTING, EIGHT):
        meeting = held_out_meeting(corpora, layout)
        meetings[f"{len(meeting.voices)} simulated, {overlap(meeting.turns):.0%} overlap"] = meeting
    rows = []
    for name, meeting in meetings.items():
        messages = listen(models, dict(simulation.own_microphones(meeting).items()))
        rows.append(_row(name, [_scores(meeting.turns, messages, named=True)]))
    yield Table("Words given to the right person: own microphones", ["People", *_HEADER], rows)

    sets: dict[str, list[tuple[list[Utterance], NDArray[Any]]]] = {
        name: [(m.turns, simulation.shared_microphone(m))] for name, m in meetings.items()
    }
    sets["Real excerpts"] = list(real_meetings(corpora))
    rows = []
    for name, cases in sets.items():
        for counted in (False, True):
            scores = []
            for turns, sound in cases:
                count = len({turn.speaker for turn in turns}) if counted else None
                scores.append(_scores(turns, listen(models, {None: sound}, count), named=False))
            rows.append(_row(f"{name}{', head count given' * counted}", scores))
    yield Table(
        "Words given to the right person: one shared microphone", ["People", *_HEADER], rows
    )

    invented = as_first_sent(listen(models, {None: simulation.no_speech(600)}))
    rows = [["Ten minutes of silence, hum and typing", str(len(invented))]]
    yield Table("Utterances where nobody speaks", ["Sound", "Utterances"], rows)


def listen(
    models: Models, sounds: Mapping[str | None, NDArray[Any]], people: int | None = None
) -> list[Message]:
    """The messages that a live meeting would get from these microphones."""
    speakers = Speakers(voices=bool(models.voice))
    speakers.count_people(people)
    streams = [
        [pcm[start : start + _CHUNK_BYTES] for start in range(0, len(pcm), _CHUNK_BYTES)]
        for pcm in map(simulation.pcm, sounds.values())
    ]
    batches = hear(Pipeline(models, speakers, "u"), list(sounds), streams, batch=4)
    return [message for batch in batches for message in batch]


def _scores(turns: list[Utterance], messages: list[Message], named: bool) -> tuple[Score, Score]:
    return score(turns, as_first_sent(messages), named), score(turns, corrected(messages), named)


def _row(name: str, scores: list[tuple[Score, Score]]) -> list[str]:
    """Several meetings are weighted by their words."""
    weights = [last.words for _, last in scores]
    live, last = (Score(*np.average(side, 0, weights)) for side in zip(*scores, strict=True))
    return [
        name,
        *cells([live.right, live.unknown, last.right], ".1%"),
        *cells([100 * last.worst_share], ".1f"),
        *cells([last.word_errors], ".1%"),
        f"{sum(weights):,}",
    ]


def _remembering(models: Models) -> Models:
    """The same sound is heard twice: with and without a head count."""
    heard: dict[bytes, Recognised] = {}
    prints: dict[bytes, Floats] = {}

    def words(requests: Sequence[Request]) -> list[Recognised]:
        new = [request for request in requests if _key(request.samples) not in heard]
        heard.update(
            zip((_key(request.samples) for request in new), models.words(new), strict=True)
        )
        return [heard[_key(request.samples)] for request in requests]

    def voice(samples: Floats) -> Floats:
        assert models.voice
        if _key(samples) not in prints:
            prints[_key(samples)] = models.voice(samples)
        return prints[_key(samples)]

    return Models(words, voice)


def _key(samples: Floats) -> bytes:
    return hashlib.sha256(samples.tobytes()).digest()
