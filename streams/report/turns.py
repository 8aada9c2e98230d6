"""The longest stretches for which one person held the floor."""

import re
from dataclasses import dataclass
from heapq import nlargest

from assistant.events import UtteranceEvent

_KEPT = 5
_ASIDE_WORDS = 2  # a listener's "Yeah, right." does not take the floor
_OPENING_CHARS = 140


@dataclass
class Turn:
    speaker: str
    start: float | None
    end: float | None = None
    words: int = 0
    text: str = ""  # only as much as `opening` needs

    @property
    def opening(self) -> str:
        if len(self.text) <= _OPENING_CHARS:
            return self.text
        return re.sub(r"[ ,.]+\S{0,20}$", "", self.text) + "…"

    @property
    def seconds(self) -> float | None:
        return None if self.start is None or self.end is None else max(0.0, self.end - self.start)


class Turns:
    """Keeps the few turns with the most words."""

    def __init__(self) -> None:
        self._finished: list[Turn] = []
        self._current: Turn | None = None

    @property
    def longest(self) -> list[Turn]:
        turns = [*self._finished, self._current] if self._current else []
        return nlargest(_KEPT, turns, key=lambda turn: turn.words)

    def update(self, said: UtteranceEvent) -> None:
        if said.speaker is None or not said.words:
            return
        turn = self._current
        if turn is None or turn.speaker != said.speaker:
            if turn and said.words <= _ASIDE_WORDS:
                return
            self._finished = self.longest
            turn = self._current = Turn(said.speaker, said.start)
        turn.end = said.end
        turn.words += said.words
        turn.text = f"{turn.text} {said.text}".lstrip()[: _OPENING_CHARS + 1]

    def rename(self, old: str, to: str) -> None:
        for turn in (*self._finished, self._current):
            if turn and turn.speaker == old:
                turn.speaker = to
