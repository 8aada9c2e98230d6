"""A recogniser's words, regrouped into utterances. Files and live sources both do it here."""

from collections.abc import Iterable
from typing import NamedTuple

from assistant.speech.words import joined

_SENTENCE_ENDS = tuple(".?!。？！")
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
    for word in words:
        if not word.text.strip():
            continue
        if groups and len(groups[-1]) < _MOST_WORDS and _goes_on(groups[-1][-1], word, sentences):
            groups[-1].append(word)
        else:
            groups.append([word])
    whole = transcript.strip() if len(groups) == 1 else ""
    return [
        Word(
            group[0].speaker,
            whole or joined(word.text for word in group),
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


def _goes_on(last: Word, word: Word, sentences: bool) -> bool:
    if last.speaker != word.speaker:
        return False
    if word.speaker is not None or not sentences:
        return True
    paused = word.start and last.end and word.start - last.end > _PAUSE_SECONDS
    return not (paused or last.text.rstrip().endswith(_SENTENCE_ENDS))
