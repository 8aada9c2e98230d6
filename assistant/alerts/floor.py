"""Who has had the floor in the last few windows, and who has not had it for longer."""

from collections import Counter, deque
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from assistant.events import WindowEvent
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment

_KEPT_WINDOWS = 8


class _Tally(NamedTuple):
    acts: Counter[str]
    words: Counter[str]
    turns: list[tuple[str, str, int]]
    start: float | None
    group_size: int


class Stretch:
    """The latest few windows taken together."""

    def __init__(self, tallies: list[_Tally], now: float | None) -> None:
        self._tallies = tallies
        self.acts = len(tallies) * WINDOW_ACTS
        self.seconds = _elapsed(tallies[0].start, now)
        self.group_size = min(tally.group_size for tally in tallies)  # there throughout
        self._acts: Counter[str] = Counter()
        self._words: Counter[str] = Counter()
        for tally in tallies:
            self._acts.update(tally.acts)
            self._words.update(tally.words)

    def act_share(self, *people: str) -> float:
        return sum(self._acts[person] for person in people) / self.acts

    def word_share(self, person: str) -> float:
        return self._words[person] / self._words.total()

    def wordiest(self, count: int) -> list[str]:
        return [person for person, _ in self._words.most_common(count)]

    def turns_among(self, people: Collection[str]) -> int:
        turns = (turn for tally in self._tallies for turn in tally.turns)
        return sum(n for a, b, n in turns if a != b and a in people and b in people)


@dataclass(slots=True)
class Silence:
    """Someone's run of whole windows without a word."""

    since: float | None
    windows: int = 0
    # Acts by anyone but each window's main speaker. Listening to a presentation adds few.
    openings: int = 0


class Floor:
    """Follows fragments and windows, in constant memory."""

    def __init__(self) -> None:
        self.silences: dict[str, Silence] = {}  # of everyone on the roster
        self._now: float | None = None
        self._words: Counter[str] = Counter()
        self._tallies: deque[_Tally] = deque(maxlen=_KEPT_WINDOWS)
        self._stretches: dict[int, Stretch] = {}

    def update(self, fragment: Fragment) -> None:
        self._words[fragment.speaker] += len(fragment.words)

    def close(self, window: WindowEvent) -> None:
        self._now = window.start if window.end is None else window.end
        acts = +Counter(window.counts)
        openings = WINDOW_ACTS - max(acts.values())
        before, self.silences = self.silences, {}
        for person in window.counts:
            if person in self._words:
                silence = Silence(self._now)
            else:
                # Someone new may have come at the window's very end.
                silence = before.get(person) or Silence(self._now, -1, -openings)
                silence.windows += 1
                silence.openings += openings
            self.silences[person] = silence
        tally = _Tally(acts, self._words, list(window.turns), window.start, window.group_size)
        self._tallies.append(tally)
        self._words = Counter()
        self._stretches.clear()

    def last(self, windows: int) -> Stretch:
        """The latest `windows` windows, or as many as there have been."""
        if windows not in self._stretches:
            self._stretches[windows] = Stretch(list(self._tallies)[-windows:], self._now)
        return self._stretches[windows]

    def seconds_of(self, silence: Silence) -> float | None:
        return _elapsed(silence.since, self._now)

    def rename(self, old: str, to: str) -> None:
        counters = [self._words]
        for tally in self._tallies:
            counters += tally.acts, tally.words
            tally.turns[:] = [
                (to if a == old else a, to if b == old else b, n) for a, b, n in tally.turns
            ]
        for counter in counters:
            if old in counter:
                counter[to] += counter.pop(old)
        if silence := self.silences.pop(old, None):
            other = self.silences.get(to, silence)
            self.silences[to] = min(silence, other, key=lambda each: each.windows)


def _elapsed(start: float | None, end: float | None) -> float | None:
    return None if start is None or end is None or end < start else end - start
