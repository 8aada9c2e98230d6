"""Recognised utterances against what was really said."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.optimize import linear_sum_assignment

from assistant.messages import Message, Utterance

_FILLERS = frozenset("uh um mm hmm mhm mmhmm uhhuh er erm ah eh".split())
_NEAR = 1.0  # seconds between a word's estimated time and the turn that it belongs to


class Score(NamedTuple):
    """Shares of the recognised words, but for `word_errors`, which is of the true ones."""

    right: float
    unknown: float
    worst_share: float  # the largest error in anyone's share of the words
    word_errors: float
    words: int


def words(text: str) -> list[str]:
    """
    >>> words("Um, the T_V_'s well-made.")
    ['the', "tv's", 'well', 'made']
    """
    found = re.findall(r"[\w']+", text.lower().replace("_", "").replace("m-h", "mh"))
    return [word for word in found if word not in _FILLERS]


def word_errors(truth: Iterable[str], heard: Iterable[str]) -> float:
    true_words = words(" ".join(truth))
    return Levenshtein.distance(true_words, words(" ".join(heard))) / max(1, len(true_words))


def overlap(turns: Sequence[Utterance]) -> float:
    """The share of people's speaking time in which someone else speaks too.

    >>> overlap([Utterance("Ana", "So, as I said", 0, 3), Utterance("Bo", "Yes", 2, 3)])
    0.5
    """
    speaking = np.zeros(round(100 * max(turn.end or 0 for turn in turns)))
    for turn in turns:
        speaking[round(100 * (turn.start or 0)) : round(100 * (turn.end or 0))] += 1
    return float(speaking[speaking > 1].sum() / speaking.sum())


def as_first_sent(messages: Iterable[Message]) -> list[Utterance]:
    return [message for message in messages if isinstance(message, Utterance)]


def score(truth: Sequence[Utterance], heard: Sequence[Utterance], named: bool) -> Score:
    """Unless speakers are `named`, each label stands for the one person that it fits best."""
    heard = sorted(heard, key=lambda utterance: utterance.start or 0)
    turns = [(turn, set(words(turn.text))) for turn in truth]
    agree: Counter[tuple[str | None, str | None]] = Counter()
    said: Counter[str | None] = Counter()
    for utterance in heard:
        said[utterance.speaker] += len(words(utterance.text))
        for speakers in true_speakers(utterance, turns):
            agree.update((utterance.speaker, person) for person in speakers)

    people = sorted({str(turn.speaker) for turn in truth})
    label_of = {person: person for person in people}
    if not named:
        labels = [label for label in said if label]
        table = np.array([[agree[label, person] for label in labels] for person in people])
        pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
        label_of = {people[row]: labels[column] for row, column in pairs}

    true_words = Counter(turn.speaker for turn in truth for _ in words(turn.text))
    known = max(1, said.total() - said[None])
    shares = {person: said[label] / known for person, label in label_of.items()}
    errors = [abs(shares.get(p, 0) - true_words[p] / true_words.total()) for p in people]
    errors += [n / known for label, n in said.items() if label and label not in label_of.values()]
    total = max(1, said.total())
    return Score(
        sum(agree[label, person] for person, label in label_of.items()) / total,
        said[None] / total,
        max(errors),
        word_errors((turn.text for turn in truth), (utterance.text for utterance in heard)),
        said.total(),
    )


def true_speakers(
    utterance: Utterance, turns: Sequence[tuple[Utterance, set[str]]]
) -> list[set[str | None]]:
    """Who said each word: whoever's turn near that time has it, or else whoever was speaking."""
    start, end, spoken = utterance.start or 0, utterance.end or 0, words(utterance.text)
    speakers = []
    for index, word in enumerate(spoken):
        at = start + (end - start) * (index + 0.5) / len(spoken)
        costs = [
            (away + (_NEAR if word not in vocabulary else 0), turn.speaker)
            for turn, vocabulary in turns
            if (away := max(0, (turn.start or 0) - at, at - (turn.end or 0))) < _NEAR
        ]
        least = min((cost for cost, _ in costs), default=0)
        speakers.append({speaker for cost, speaker in costs if cost == least})
    return speakers
