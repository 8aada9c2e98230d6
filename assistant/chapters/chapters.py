"""One meeting's chapters."""

from collections import Counter
from itertools import islice, pairwise

from assistant.analysis.attendance import Attendance
from assistant.chapters.chapter import Chapter
from assistant.chapters.cuts import Cut, Cuts
from assistant.chapters.lines import Line, Lines
from assistant.chapters.titles import Titles
from assistant.events import UtteranceEvent
from assistant.speech.fragment import Vector


class Chapters:
    """Hears every line. What it answers depends on the lines alone, not on when it was asked.

    Args:
        encoder: The name of the model that makes the vectors.
    """

    def __init__(self, attendance: Attendance, encoder: str, language: str | None) -> None:
        self._attendance = attendance
        self._lines = Lines()
        self._cuts = Cuts(self._lines, encoder)
        self._titles = Titles(self._lines.all, language)
        self._others: set[str] = set()
        self._people = 0  # whom the titles have been told of
        self._titled: dict[tuple[int, int, int, int], str] = {}
        self._answer: tuple[tuple[bool, int, int], list[Chapter]] | None = None

    def update(self, said: UtteranceEvent, vector: Vector) -> None:
        self._lines.add(said.speaker, said.text, said.start, said.end, vector)
        self._cuts.update()

    def exclude(self, name: str) -> None:
        """Keep out of the titles a name that is not in the attendance, as from the chat."""
        self._others.add(name)

    @property
    def cuts(self) -> list[Cut]:
        """Where each live chapter but the first begins."""
        return self._cuts.live

    @property
    def lines(self) -> list[Line]:
        return self._lines.all

    @property
    def position(self) -> float:
        """The seconds that all words so far take at a usual pace, as in a `Cut`."""
        return self._lines.position

    def chapters(self, final: bool = False) -> list[Chapter]:
        """The chapters so far or, if `final`, cut and titled afresh for a meeting that is over."""
        asked = (final, len(self.lines), len(self._attendance.everyone) + len(self._others))
        if self._answer is None or self._answer[0] != asked:
            self._answer = asked, self._chapters(final) if self.lines else []
        return self._answer[1]

    def _chapters(self, final: bool) -> list[Chapter]:
        everyone, total = self._attendance.everyone, len(self.lines)
        names = self._titles.catch_up(
            [*islice(everyone, self._people, None), *sorted(self._others)]
        )
        self._people = len(everyone)
        cuts = self._cuts.final() if final else self.cuts
        titled, self._titled = self._titled, {}
        chapters: list[Chapter] = []
        for first, last in pairwise([0, *(cut.line for cut in cuts), total]):
            # A growing chapter is retitled in steps, which is cheaper and keeps its title calm.
            until = last if final or last < total else first + _rounded_down(last - first)
            key = (first, until, total if final else until, names)
            self._titled[key] = titled[key] if key in titled else self._titles.title(*key[:3])
            lines = self.lines[first:last]
            chapters.append(_chapter(len(chapters) + 1, first, lines, self._titled[key]))
        return chapters


def _chapter(number: int, first: int, lines: list[Line], title: str) -> Chapter:
    words: Counter[str] = Counter()
    for line in lines:
        if line.speaker is not None and line.words:
            words[line.speaker] += line.words
    total = words.total()
    shares = {speaker: count / total for speaker, count in words.most_common()}
    start = next((line.start for line in lines if line.start is not None), None)
    ends = (line.start if line.end is None else line.end for line in lines)
    end = max((time for time in ends if time is not None), default=None)
    return Chapter(number, start, end, first, title, next(iter(shares), None), shares)


def _rounded_down(count: int) -> int:
    """To its three leading binary digits."""
    dropped = max(0, count.bit_length() - 3)
    return count >> dropped << dropped
