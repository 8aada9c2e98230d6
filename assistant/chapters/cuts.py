"""Where chapters begin: decided once as the meeting goes on, and again with hindsight."""

from bisect import bisect, bisect_left
from typing import NamedTuple

from assistant.chapters.features import AHEAD
from assistant.chapters.lines import Lines
from assistant.chapters.model import Model, model_for

# All in seconds of speech at a usual pace.
_SHORTEST = 90.0
_SHORTEST_OPENING = 15.0
_SHORTEST_CLOSING = 30.0
_NEARBY = 40.0  # lines this close share the chance of one boundary
_STEP = 40.0  # lines are scored this much at a time, which is far cheaper than one by one
_PATIENCE = 15.0  # for a likelier line to follow

_SURE_ENOUGH = 0.32
_NEGLIGIBLE = 0.01


class Cut(NamedTuple):
    line: int  # counted over all lines
    position: float
    chance: float


class Cuts:
    """Follows `Lines`. `live` only ever grows, about a minute and a half behind the speech."""

    def __init__(self, lines: Lines, encoder: str, model: Model | None = None) -> None:
        self.live: list[Cut] = []
        self._lines = lines
        self._encoder = encoder
        self._model = model
        self._chances: list[float] = []  # of the full lines that have enough speech after them
        self._due = AHEAD + _STEP
        self._undecided = 0  # the first full line that may yet become a live cut

    def update(self) -> None:
        lines = self._lines
        if lines.position < self._due:
            return
        self._due = lines.position + _STEP
        scored_to = lines.position - AHEAD
        self._chances += self._score(bisect(lines.positions, scored_to))
        decided = bisect(lines.positions, scored_to - _PATIENCE)
        for index in range(self._undecided, decided):
            if cut := self._live_cut(index):
                self.live.append(cut)
        self._undecided = decided

    def final(self) -> list[Cut]:
        """The likeliest lines first, wherever there is still room for a chapter."""
        chances = self._chances + self._score(len(self._lines.positions))
        latest = self._lines.position - _SHORTEST_CLOSING
        cuts: list[Cut] = []
        for index in sorted(range(len(chances)), key=lambda index: -chances[index]):
            cut = self._candidate(index, chances)
            if cut and cut.position <= latest:
                at = bisect(cuts, cut)
                neighbours = cuts[max(0, at - 1) : at + 1]
                if all(abs(other.position - cut.position) >= _SHORTEST for other in neighbours):
                    cuts.insert(at, cut)
        return cuts

    def _live_cut(self, index: int) -> Cut | None:
        cut = self._candidate(index, self._chances)
        if cut is None or (self.live and cut.position - self.live[-1].position < _SHORTEST):
            return None
        rivals = self._chances[index : bisect(self._lines.positions, cut.position + _NEARBY)]
        return cut if self._chances[index] == max(rivals) else None

    def _candidate(self, index: int, chances: list[float]) -> Cut | None:
        positions = self._lines.positions
        position = positions[index]
        if chances[index] < _NEGLIGIBLE or position < _SHORTEST_OPENING:
            return None
        low = bisect_left(positions, max(position - _NEARBY, _SHORTEST_OPENING))
        high = bisect_left(positions, position + _NEARBY)
        chance = min(sum(chances[low:high]), 1.0)
        return Cut(self._lines.numbers[index], position, chance) if chance >= _SURE_ENOUGH else None

    def _score(self, last: int) -> list[float]:
        if last <= len(self._chances):
            return []
        model = self._model or model_for(self._encoder, len(self._lines.vectors[0]))
        return model.chances(self._lines, len(self._chances), last)
