"""A corpus meeting as it might have reached the assistant from somewhere else.

Users' transcripts are cut, tidied and attended in more ways than the corpora's, so the forecaster
also learns from, and is scored on, these versions.
"""

import codecs
import re
from collections import Counter, deque
from itertools import groupby
from random import Random

from msgspec.structs import replace

from assistant.messages import Join, Message, Utterance

Speech = list[Utterance]

_PUNCTUATION = re.compile(r"[^\w\s']+")
_FILLER = re.compile(r"\b(?:u[mh]|mm|hmm|uhhuh|huh)\b[-,.?]?", re.IGNORECASE)


def subgroup(speech: Speech, people: int, rng: Random) -> Speech:
    """What a random few of the group said."""
    speakers = _speakers(speech)
    kept = rng.sample(speakers, min(people, len(speakers)))
    return [said for said in speech if said.speaker in kept]


def with_listeners(speech: Speech, rng: Random) -> list[Message]:
    """With 1 to 400 more people, who join and never speak. Small numbers are the likelier."""
    listeners = (f"listener {number}" for number in range(round(400 ** rng.random())))
    return [*map(Join, (*_speakers(speech), *listeners)), *speech]


def shuffled(speech: Speech, rng: Random) -> Speech:
    """The turns in a random order, so that everyone's share holds throughout."""
    turns = [list(run) for _, run in groupby(speech, lambda said: said.speaker)]
    rng.shuffle(turns)
    return _retimed(turns, rng)


def in_rounds(speech: Speech, rng: Random) -> Speech:
    """As in a debate or an interview: people take turns in order, each at their own length."""
    ranked = Counter(said.speaker for said in speech).most_common(rng.randint(2, 6))
    waiting = {name: deque(said for said in speech if said.speaker == name) for name, _ in ranked}
    per_round = rng.uniform(8, 50) / sum(count for _, count in ranked)
    turns = []
    while all(waiting.values()):
        for name, count in ranked:
            length = min(
                round(count * per_round * rng.lognormvariate(-0.2, 0.6)), len(waiting[name])
            )
            turns.append([waiting[name].popleft() for _ in range(length)])
    return _retimed([turn for turn in turns if turn], rng)


def recast(speech: Speech, rng: Random) -> Speech:
    """A few of the group, who swap parts now and then, so that no share holds for long."""
    ranked = Counter(said.speaker for said in speech).most_common(rng.randint(2, 6))
    people = [name for name, _ in ranked]
    words_per_part = rng.choice([500, 1000, 2000])
    player, moved = {name: name for name in people}, []
    for name, run in groupby(speech, lambda said: said.speaker):
        if name in player:
            turn = [replace(said, speaker=player[name]) for said in run]
            moved += turn
            if rng.random() < sum(len(said.text) / 5 for said in turn) / words_per_part:
                player = dict(zip(people, rng.sample(people, len(people)), strict=True))
    return moved


def crowded(speech: Speech, rng: Random) -> list[Message]:
    """A group of 10 to 30: each part but the largest is shared out, and some only listen."""
    ranked = [name for name, _ in Counter(said.speaker for said in speech).most_common()]
    size = max(rng.randint(10, 30), len(ranked))
    casts = {name: [f"{name}"] for name in ranked}
    for number in range(rng.randint(0, size - len(ranked))):
        rng.choice([casts[name] for name in ranked[1:] or ranked]).append(f"guest {number}")
    people = [name for cast in casts.values() for name in cast]
    people += [f"listener {number}" for number in range(size - len(people))]

    messages: list[Message] = [Join(name) for name in people]
    playing: dict[str | None, tuple[str, int]] = {}  # each part's player, and its latest line
    for line, said in enumerate(speech):
        cast = casts[said.speaker]
        player, last_line = playing.get(said.speaker, (cast[0], -100))
        if line - last_line > 12:
            player = rng.choices(cast, [1 / rank for rank in range(1, len(cast) + 1)])[0]
        playing[said.speaker] = player, line
        messages.append(replace(said, speaker=player))
    return messages


def as_turns(speech: Speech) -> Speech:
    """Whole turns, each lasting until the next, as in a transcript made for reading."""
    runs = [list(run) for _, run in groupby(speech, lambda said: said.speaker)]
    return [
        Utterance(
            run[0].speaker,
            " ".join(said.text for said in run),
            run[0].start,
            following[0].start and max(following[0].start, run[0].start or 0),
        )
        for run, following in zip(runs, runs[1:] + runs[-1:], strict=True)
    ]


def as_captions(speech: Speech, rng: Random) -> Speech:
    """Lines of a few words that pay no heed to sentences, each sent when it is complete."""
    most = rng.randint(6, 14)
    captions = []
    for _, run in groupby(speech, lambda said: said.speaker):
        words = [word for said in run for word in _timed_words(said)]
        for first in range(0, len(words), most):
            line = words[first : first + most]
            text = " ".join(word.text for word in line)
            end = max(word.end or 0 for word in line)
            captions.append(Utterance(line[0].speaker, text, line[0].start, end))
    if all(said.start is None for said in speech):
        return untimed(captions)
    return sorted(captions, key=lambda caption: caption.end or 0)


def tidied(speech: Speech) -> Speech:
    """Without the ums and mm-hmms that most transcribers drop."""
    return _reworded(speech, [_FILLER.sub("", said.text) for said in speech])


def unpunctuated(speech: Speech) -> Speech:
    return _reworded(speech, [_PUNCTUATION.sub(" ", said.text).lower() for said in speech])


def foreign(speech: Speech) -> Speech:
    """In a cipher, which hides every English cue as another language does."""
    return _reworded(speech, [codecs.encode(said.text, "rot13") for said in speech])


def untimed(speech: Speech) -> Speech:
    return [replace(said, start=None, end=None) for said in speech]


def _retimed(turns: list[Speech], rng: Random) -> Speech:
    """One utterance after another, each as long as it was."""
    moved, now = [], 0.0
    for said in (said for turn in turns for said in turn):
        shift = now - (said.start or 0)
        start, end = (None if t is None else max(t + shift, 0) for t in (said.start, said.end))
        moved.append(replace(said, start=start, end=end))
        now = (end or now) + rng.uniform(-0.3, 1)
    return moved


def _speakers(speech: Speech) -> list[str]:
    return list(dict.fromkeys(said.speaker for said in speech if said.speaker is not None))


def _reworded(speech: Speech, texts: list[str]) -> Speech:
    pairs = zip(speech, texts, strict=True)
    return [replace(said, text=text.strip()) for said, text in pairs if text.strip()]


def _timed_words(said: Utterance) -> Speech:
    words = said.text.split()
    start = said.start or 0.0
    each = ((said.end or start) - start) / max(len(words), 1)
    return [
        Utterance(said.speaker, word, start + index * each, start + (index + 1) * each)
        for index, word in enumerate(words)
    ]
