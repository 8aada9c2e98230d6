"""Cutting utterances into sentence-like acts."""

from assistant.events import UtteranceEvent
from assistant.speech.fragment import Fragment, Vector
from assistant.speech.words import words_of


class ActSplitter:
    """Numbers a meeting's acts."""

    def __init__(self) -> None:
        self._acts = 0

    def split(self, said: UtteranceEvent, vector: Vector, *, whole: bool) -> list[Fragment]:
        """The utterance's fragments, in order. `whole` makes it exactly one act."""
        words = words_of(said.text)
        if said.speaker is None or not words:
            return []
        self._acts += 1
        return [
            Fragment(
                self._acts - 1, True, said.speaker, said.text, words,
                said.start, said.end, said.id, vector, said.forward_flow,
            )
        ]  # fmt: skip

    def rename(self, old: str, to: str) -> None:
        """Let `to` continue a sentence that `old` began."""
