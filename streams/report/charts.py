"""The reports' charts, as SVG paths in a box of 100 by 100 that the page stretches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, count
from math import ceil
from statistics import fmean

from assistant.state import Line, Person, State
from assistant.state.phrases import clock

_MOST_BARS, _MOST_TICKS = 60, 6
_ROUND_SECONDS = 10, 15, 30, 60, 120, 300, 600, 900, 1800
_ROUND_REMARKS = 5, 10, 20, 50


def colour_number(person: Person) -> int:
    """Which of the ten colours is theirs. As on the dashboard, a merge of others leaves it."""
    return (int(person.id.removeprefix("p")) - 1) % 10


def bars(heights: Sequence[float | None], top: float = 1) -> str:
    """One bar for each height. The least above zero is still seen."""
    width = 100 / (len(heights) or 1)
    return "".join(
        f"M{(place + 0.08) * width:.2f} 100"
        f"v-{max(6, 100 * height / top):.0f}h{0.84 * width:.2f}V100z"
        for place, height in enumerate(heights)
        if height
    )


def dots(marked: Sequence[bool]) -> str:
    places = (place for place, is_marked in enumerate(marked) if is_marked)
    return "".join(f"M{(place + 0.5) * 100 / len(marked):.2f} 50h0" for place in places)


def curve(values: Sequence[float | None], low: float, high: float) -> str:
    points = [
        f"{(place + 0.5) * 100 / len(values):.2f} {100 - 100 * (value - low) / (high - low):.1f}"
        for place, value in enumerate(values)
        if value is not None
    ]
    return "M" + "L".join(points) if len(points) > 1 else ""


class Timeline:
    """A meeting cut into equal stretches of time or, where it has no times, of remarks."""

    def __init__(self, state: State, lines: Sequence[Line]) -> None:
        self.timed = (
            bool(state.time) and sum(line.time is not None for line in lines) > len(lines) / 2
        )
        self._lines = lines
        self._spans = list(_in_time(lines) if self.timed else _in_remarks(lines))
        extent = max((end for _, end in self._spans), default=0) or 1
        self.step = self._round_above(extent / _MOST_BARS)
        self._bars = ceil(extent / self.step)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """Labels, each with its place in percent."""
        extent = self._bars * self.step
        marks = range(0, extent + 1, self._round_above(extent / _MOST_TICKS))
        return [(100 * mark / extent, clock(mark) if self.timed else f"{mark:,}") for mark in marks]

    def floor(self) -> dict[str, str]:
        """Each speaker's share of the words in each stretch."""
        words: dict[str, list[float]] = defaultdict(lambda: [0.0] * self._bars)
        totals = [0.0] * self._bars
        for line, (start, end) in zip(self._lines, self._spans, strict=True):
            if line.speaker is not None and line.words:
                for bar, part in self._parts(start, end):
                    words[line.speaker][bar] += part * line.words
                    totals[bar] += part * line.words
        return {
            name: bars([own[bar] / (total or 1) for bar, total in enumerate(totals)])
            for name, own in words.items()
        }

    def flow(self) -> list[float | None]:
        """The mean forward flow in each stretch and its neighbours."""
        flows: list[list[float]] = [[] for _ in range(self._bars)]
        for line, (start, _) in zip(self._lines[1:], self._spans[1:], strict=True):
            flows[self._bar(start)].append(line.forward_flow)
        near = (
            [v for some in flows[max(0, bar - 1) : bar + 2] for v in some]
            for bar in range(self._bars)
        )
        return [fmean(values) if values else None for values in near]

    def _bar(self, moment: float) -> int:
        return min(int(moment // self.step), self._bars - 1)

    def _parts(self, start: float, end: float) -> Iterable[tuple[int, float]]:
        if end <= start:
            return [(self._bar(start), 1.0)]
        return [
            (bar, (min(end, (bar + 1) * self.step) - max(start, bar * self.step)) / (end - start))
            for bar in range(self._bar(start), self._bar(end) + 1)
        ]

    def _round_above(self, least: float) -> int:
        *small, last = _ROUND_SECONDS if self.timed else _ROUND_REMARKS
        large = (last * 2**doublings for doublings in count())
        return next((step for step in small if step >= least), 0) or next(
            s for s in large if s >= least
        )


def _in_time(lines: Sequence[Line]) -> Iterable[tuple[float, float]]:
    start = end = 0.0
    for line in lines:
        if line.time is not None:
            start, end = line.time if line.start is None else line.start, line.time
        yield start, end


def _in_remarks(lines: Sequence[Line]) -> Iterable[tuple[float, float]]:
    sizes = [line.acts for line in lines] if any(line.acts for line in lines) else [1] * len(lines)
    return ((end - size, end) for size, end in zip(sizes, accumulate(sizes), strict=True))
