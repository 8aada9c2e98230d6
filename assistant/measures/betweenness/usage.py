"""Who used which word how often: the counts from which paths are counted."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.measures.betweenness.lanes import Lanes, row
from assistant.measures.betweenness.sparse import (
    Indices,
    Sparse,
    add,
    cells,
    combine,
    starts,
    tally,
)
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Flags, Floats, Integers, Tokens

Counts = NDArray[np.int32]


class Usage(NamedTuple):
    """Acts are numbered anew here, so that each speaker's acts lie together."""

    first_act: Indices  # of each speaker, and one past the last
    length: Floats  # [a]
    words_of_act: Sparse  # uses(a, x), by a
    acts_of_word: Sparse  # uses(a, x), by x
    speakers_of_word: Sparse  # uses(s, x), by x
    uses: Counts  # [s, x]
    meet_act: Counts  # [s, a]
    meet_speaker: Counts  # [s, t]
    in_circle: Flags  # [s]


def usage_of(tokens: Tokens) -> Usage:
    speaker_of_act = np.empty(tokens.acts, np.int64)
    speaker_of_act[tokens.act] = tokens.speaker
    renumbered = np.empty_like(speaker_of_act)
    renumbered[np.argsort(speaker_of_act, kind="stable")] = np.arange(tokens.acts)
    act = renumbered[tokens.act]
    usage = Usage(
        first_act=starts(speaker_of_act),
        length=np.bincount(act).astype(np.float64),
        words_of_act=tally(act, tokens.word),
        acts_of_word=tally(tokens.word, act),
        speakers_of_word=tally(tokens.word, tokens.speaker),
        uses=np.zeros((tokens.speakers, tokens.words), np.int32),
        meet_act=np.zeros((tokens.speakers, tokens.acts), np.int32),
        meet_speaker=np.zeros((tokens.speakers, tokens.speakers), np.int32),
        in_circle=np.zeros(tokens.speakers, np.bool_),
    )
    _count_meetings(usage)
    usage.in_circle[_circle(usage.meet_speaker > 0, np.bincount(tokens.speaker))] = True
    return usage


@kernel
def _count_meetings(usage: Usage) -> None:
    for x in range(usage.uses.shape[1]):
        for s, times in cells(usage.speakers_of_word, x):
            usage.uses[s, x] = times
            for a, in_act in cells(usage.acts_of_word, x):
                usage.meet_act[s, a] += times * in_act
            for t, by_other in cells(usage.speakers_of_word, x):
                usage.meet_speaker[s, t] += times * by_other


def _circle(share_a_word: Flags, sizes: Integers) -> list[int]:
    """Speakers of whom any two share a word or have no path between them, largest first."""
    component = np.arange(len(sizes))
    for speaker, sharing in enumerate(share_a_word):
        joined = np.bincount(component[sharing], minlength=len(sizes)) > 0
        component[joined[component]] = speaker
    near_or_apart = share_a_word | (component != component[:, None])

    circle, fits = [], np.ones(len(sizes), np.bool_)
    for speaker in np.argsort(-sizes, kind="stable").tolist():
        if fits[speaker]:
            circle.append(speaker)
            fits &= near_or_apart[speaker]
    return circle


@helper
def onward(usage: Usage, x: int, by_speaker: Floats, by_act: Floats) -> Lanes:
    """The paths from word x, given those from each speaker and act: one step longer."""
    return combine(usage.speakers_of_word, x, by_speaker) + combine(usage.acts_of_word, x, by_act)


@helper
def credit_third_speakers(
    usage: Usage, t: int, worth: Floats, by_speaker: Floats, credit: Floats
) -> None:
    """Credit the first speaker on the `onward` paths from each word that t never said."""
    for x in range(len(worth)):
        if not usage.uses[t, x]:
            for u, times in cells(usage.speakers_of_word, x):
                add(credit, u, times * row(worth, x) * row(by_speaker, u))
