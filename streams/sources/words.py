"""Regrouping a recogniser's words into utterances."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from assistant.messages import Utterance
from assistant.speech.words import joined
from streams.sources.base import Translator, spoken


class Word(NamedTuple):
    speaker: str | None
    text: str
    start: float
    end: float


class Recogniser(Translator):
    """A service that hears only audio, and labels voices afresh in each session."""

    in_order = True

    def _runs(self, words: Sequence[Word], transcript: str) -> list[Utterance]:
        """Each run of one speaker's words. `transcript` is the service's own spelling of all."""
        worded = (word for word in words if word.text.strip())
        runs = [list(run) for _, run in groupby(worded, lambda word: word.speaker)]
        whole = transcript.strip() if len(runs) == 1 else ""
        return [
            spoken(
                self._voice(run[0].speaker),
                whole or joined(word.text for word in run),
                run[0].start,
                run[-1].end,
            )
            for run in runs
        ]

    def _voice(self, label: str | None) -> str | None:
        """The second session's `A` may be anyone, so it must not add to the first one's."""
        number = self._sessions.get(self._session, len(self._sessions) + 1)
        return f"{label} ({number})" if label and number > 1 else label
