"""What is kept of each utterance, to cut chapters by."""

import math
from array import array
from collections import Counter
from typing import NamedTuple

import msgspec

from assistant.speech.chairing import announces, concludes, invites, starts_item
from assistant.speech.fragment import Vector
from assistant.speech.pace import speaking_time
from assistant.speech.words import words_of

_FEWEST_WORDS = 3  # in a line that can begin a chapter; "Okay." says nothing of a subject
_HEAVIEST = 16.0  # seconds; one vector says no more of a longer line
_LONGEST_PAUSE = 30.0
_LONG_WORD = 6  # letters
_JUST_NOW, _LONG_AGO = 90.0, 300.0


# A server keeps millions of lines, which the garbage collector must not have to visit.
class Line(msgspec.Struct, gc=False):
    speaker: str | None
    text: str
    start: float | None
    end: float | None
    words: int


class Traits(NamedTuple):
    """What a line shows by itself, and by what came before it."""

    weight: float
    announces: float
    starts_item: float
    invites: float
    concludes: float
    asks: float
    fresh_words: float  # long words that have not been said for a while
    repeated_words: float  # long words that have just been said
    takes_turn: float
    share_of_turns: float  # the speaker's so far, which is high for a chair
    share_of_announcements: float
    stranger: float  # how long the speaker had been silent
    short_lines_before: float
    pause: float
    is_timed: float


TRAITS = len(Traits._fields)


class Lines:
    """Every line, and more about the full ones: those of three words or more.

    A line's `position` is the seconds that all earlier words take at a usual pace. Chapters are cut
    by that and not by timestamps, so a transcript without any is cut the same way.
    """

    def __init__(self) -> None:
        self.all: list[Line] = []
        self.position = 0.0  # of the next line
        # One entry for each full line:
        self.numbers: list[int] = []  # in `all`
        self.positions: list[float] = []
        self.speakers: list[str | None] = []
        self.vectors: list[Vector] = []
        self.traits = array("f")  # one `Traits` after another

        self._turns: Counter[str | None] = Counter()
        self._announcements: Counter[str | None] = Counter()
        self._turn_count = self._announcement_count = 0
        self._last_spoke: dict[str | None, float] = {}
        self._last_said: dict[str, float] = {}
        self._short_lines = 0
        self._pause = 0.0  # the longest since the last full line
        self._silent_since: float | None = None

    def add(
        self, speaker: str | None, text: str, start: float | None, end: float | None, vector: Vector
    ) -> None:
        words = words_of(text)
        seconds = speaking_time(words)
        is_timed = start is not None and end is not None
        if start is not None and end is not None:
            if self._silent_since is not None:
                self._pause = max(self._pause, start - self._silent_since)
            self._silent_since = max(end, self._silent_since or end)
        if len(words) < _FEWEST_WORDS:
            self._short_lines += 1
        else:
            self.traits.extend(self._traits(speaker, text, words, seconds, is_timed))
            self.numbers.append(len(self.all))
            self.positions.append(self.position)
            self.speakers.append(speaker)
            self.vectors.append(vector)
            self._short_lines, self._pause = 0, 0.0
        self.all.append(Line(speaker, text, start, end, len(words)))
        self.position += seconds

    def _traits(
        self, speaker: str | None, text: str, words: list[str], seconds: float, is_timed: bool
    ) -> Traits:
        takes_turn = not self.speakers or self.speakers[-1] != speaker
        is_announcement = announces(text)
        self._turns[speaker] += takes_turn
        self._turn_count += takes_turn
        self._announcements[speaker] += is_announcement
        self._announcement_count += is_announcement
        silent = self.position - self._last_spoke.get(speaker, -math.inf)
        self._last_spoke[speaker] = self.position + seconds
        long_words = {word for word in words if len(word) >= _LONG_WORD}
        ages = [self.position - self._last_said.get(word, -math.inf) for word in long_words]
        self._last_said.update(dict.fromkeys(long_words, self.position))
        return Traits(
            weight=min(seconds, _HEAVIEST),
            announces=is_announcement,
            starts_item=is_announcement and starts_item(text),
            invites=invites(text),
            concludes=concludes(text),
            fresh_words=sum(age > _LONG_AGO for age in ages) / (len(ages) + 1),
            repeated_words=sum(age < _JUST_NOW for age in ages) / (len(ages) + 1),
            asks="?" in text or "？" in text,
            takes_turn=takes_turn,
            share_of_turns=self._turns[speaker] / (self._turn_count + 2),
            share_of_announcements=self._announcements[speaker] / (self._announcement_count + 1),
            stranger=math.log1p(min(max(silent, 0.0), 600.0)),
            short_lines_before=min(self._short_lines, 5),
            pause=math.log1p(min(self._pause, _LONGEST_PAUSE)) if is_timed else 0.0,
            is_timed=is_timed,
        )
