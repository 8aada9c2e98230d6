"""The longest stretches for which one person held the floor."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest

from assistant.state.types import Line

_ASIDE_WORDS = 2  # a listener's "Yeah, right." does not take the floor
_PAUSE_SECONDS = 60  # but a break does end a turn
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

    def goes_on_with(self, line: Line) -> bool:
        paused = self.end is not None and (line.start or 0) - self.end > _PAUSE_SECONDS
        return line.speaker == self.speaker and not paused


def longest_turns(lines: Iterable[Line], count: int = 5) -> list[Turn]:
    """The turns with the most words."""
    turns: list[Turn] = []
    for line in lines:
        if line.speaker is None or not line.words:
            continue
        if turns and line.speaker != turns[-1].speaker and line.words <= _ASIDE_WORDS:
            continue
        if not (turns and turns[-1].goes_on_with(line)):
            turns.append(Turn(line.speaker, line.start))
        turn = turns[-1]
        turn.end = line.end
        turn.words += line.words
        turn.text = f"{turn.text} {line.text}".lstrip()[: _OPENING_CHARS + 1]
    return nlargest(count, turns, key=lambda turn: turn.words)
