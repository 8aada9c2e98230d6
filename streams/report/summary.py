"""A finished meeting on one screen of a terminal."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil
from statistics import fmean

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from assistant.limits import WINDOW_ACTS
from streams.report import widgets
from streams.report.digest import Digest, Person
from streams.report.widgets import clock, columns, counted, name_of, percent, plain

_FIGURES_WIDTH = 32  # of the table of shares, without its names and sparklines
_TOPIC_WORDS = 12


def summary(digest: Digest, width: int) -> RenderableType:
    title = Text.assemble(plain(digest.meeting, "bold"), "  ", (widgets.facts(digest), "dim"))
    parts: list[RenderableType] = [title]
    for heading, body in _sections(digest, width):
        parts += ["", Text(heading, "bold"), Padding(body, (0, 0, 0, 2), expand=False)]
    return Group(*parts)


def _sections(digest: Digest, width: int) -> Iterator[tuple[str, RenderableType]]:
    if digest.people:
        yield "Share of the floor", _shares(digest, width)
    if digest.turns.longest:
        yield "Longest turns", _turns(digest)
    if words := digest.topic_words.most_common(_TOPIC_WORDS):
        yield "Topics", plain(", ".join(word for word, _ in words))
    if digest.alerts:
        yield "Alerts", widgets.alert_table(digest.alerts.values())
    if digest.mean_flow is not None:
        scale = "on average (0 repeats what came before; 1 is unrelated to it)"
        yield "Forward flow", Text.assemble(f"{digest.mean_flow:.2f} ", (scale, "dim"))
    yield "Forecasts", Text(_forecasts(digest))


def _shares(digest: Digest, width: int) -> Table:
    names, room = widgets.divide(width - _FIGURES_WIDTH, digest)
    acts, words, seconds = digest.acts, digest.words, digest.speaking_seconds
    over_time = "Over time" if digest.windows else ""
    table = columns("", "Remarks", "Words", "Time" if seconds else "", over_time, right=[1, 2, 3])
    for person in sorted(digest.people.values(), key=lambda person: -person.acts):
        table.add_row(
            name_of(person, names),
            percent(person.acts, acts),
            percent(person.words, words),
            percent(person.seconds, seconds) if seconds else "",
            widgets.sparkline(_squeezed(person, digest.windows, room), widgets.colour(person)),
        )
    return table


def _squeezed(person: Person, windows: int, room: int) -> list[float]:
    """Acts a window, with neighbours averaged so that the whole meeting fits."""
    edges = [*range(0, windows, ceil(windows / room) or 1), windows]
    return [fmean(person.counts[w] for w in range(*span)) for span in pairwise(edges)]


def _turns(digest: Digest) -> Table:
    table = columns("", "", "", "", right=[0, 2])
    for turn in digest.turns.longest[:3]:
        table.add_row(
            Text(clock(digest.since_start(turn.start)), "dim"),
            name_of(digest.people[turn.speaker]),
            counted(turn.words, "word"),
            _one_line(turn.opening),
        )
    return table


def _one_line(text: str) -> Text:
    line = plain(text, "dim")
    line.no_wrap, line.overflow = True, "ellipsis"
    return line


def _forecasts(digest: Digest) -> str:
    accuracy = digest.accuracy
    if digest.utterances and not digest.people:
        return "None: the transcript does not say who is speaking."
    if not accuracy.forecasts:
        return f"None to check yet: that takes {2 * WINDOW_ACTS} remarks."
    return (
        f"A person's part in the next {WINDOW_ACTS} remarks fell within the forecast range "
        f"{percent(accuracy.within_range, accuracy.forecasts)} of the time. The average miss was "
        f"{accuracy.total_miss / accuracy.forecasts:.1f} remarks, against "
        f"{accuracy.total_naive_miss / accuracy.forecasts:.1f} for guessing no change."
    )
