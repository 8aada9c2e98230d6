"""A recogniser's words, regrouped into utterances. Files and live sources both do it here."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from assistant.speech.words import joined

SENTENCE_ENDS = tuple(".?!…。？！؟۔।")
_PAUSE_SECONDS = 2.0
_MOST_WORDS = 2_000


class Word(NamedTuple):
    """A word, or a run of them. Times are seconds."""

    speaker: str | None
    text: str
    start: float | None
    end: float | None


def runs(words: Iterable[Word], transcript: str = "", *, sentences: bool = False) -> list[Word]:
    """Each run of one speaker's words.

    Args:
        words: In the order spoken.
        transcript: The service's own spelling of them all, which is used if they make one run.
        sentences: Whether a sentence's end, or a pause, also ends a run that has no speaker.

    >>> [run.text for run in runs([Word("A", "Hi", 0, 1), Word("A", "all.", 1, 2)])]
    ['Hi all.']
    """
    groups: list[list[Word]] = []
    spoken = (word for word in words if word.text.strip())
    for speaker, run in groupby(spoken, attrgetter("speaker")):
        turn = list(run)
        parts = _sentences(turn) if sentences and speaker is None else [turn]
        groups += (p[at : at + _MOST_WORDS] for p in parts for at in range(0, len(p), _MOST_WORDS))
    whole = transcript.strip() if len(groups) == 1 else ""
    return [
        Word(
            group[0].speaker,
            whole or joined([word.text for word in group]),
            next((word.start for word in group if word.start is not None), None),
            next((word.end for word in reversed(group) if word.end is not None), None),
        )
        for group in groups
    ]


def channel_label(channel: int, channels: int, speaker: object) -> str | None:
    """A speaker's label where each channel numbers its own speakers from 0."""
    if channels > 1:
        return f"channel {channel}" + ("" if speaker is None else f" speaker {speaker}")
    return None if speaker is None else str(speaker)


def _sentences(words: Iterable[Word]) -> list[list[Word]]:
    sentences: list[list[Word]] = []
    last = None
    for word in words:
        paused = last and word.start and last.end and word.start - last.end > _PAUSE_SECONDS
        if not last or paused or last.text.rstrip().endswith(SENTENCE_ENDS):
            sentences.append([])
        sentences[-1].append(last := word)
    return sentences
