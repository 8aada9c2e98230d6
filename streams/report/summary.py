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
from assistant.state import History, State
from assistant.state.findings import findings
from assistant.state.headline import attendees
from assistant.state.phrases import clock, counted, percent
from assistant.state.turns import longest_turns
from streams.report import widgets
from streams.report.widgets import badge, columns, plain

_FIGURES_WIDTH = 32  # of the table of shares, without its names and sparklines
_MOST_SILENT_NAMED = 50


def summary(state: State, history: History | None, width: int) -> RenderableType:
    """A participant has no history, and gets their own review."""
    name = plain(state.title or state.meeting, "bold")
    parts: list[RenderableType] = [Text.assemble(name, "  ", (widgets.facts(state), "dim"))]
    own = [("Your part", plain(" ".join(state.review)))]
    for heading, body in _sections(state, history, width) if history else own:
        parts += ["", plain(heading, "bold"), Padding(body, (0, 0, 0, 2), expand=False)]
    return Group(*parts)


def _sections(state: State, history: History, width: int) -> Iterator[tuple[str, RenderableType]]:
    facts, advice = findings(state, history)
    yield state.headline, Group(*map(plain, [*facts, *([f"To try: {advice}"] if advice else [])]))
    if any(chapter.title for chapter in state.chapters):
        yield "Chapters", _chapters(state)
    if state.words:
        yield "Share of the floor", _shares(state, history, width)
        yield "Longest turns", _turns(state, history)
    if alerts := [episode for episode in history.alerts if episode.alert.kind != "topic_shift"]:
        table = columns("", "", right=[0])
        for episode in alerts:
            when = clock(episode.raised_time) or f"line {episode.raised_line}"
            table.add_row(Text(when, "yellow"), plain(episode.afterwards))
        yield "Alerts", table
    if state.mean_flow is not None:
        scale = "on average (0 repeats what came before; 1 is unrelated to it)"
        yield "Forward flow", Text.assemble(f"{state.mean_flow:.2f} ", (scale, "dim"))
    yield "Forecasts", Text(_forecasts(state))


def _chapters(state: State) -> Table:
    table, colours = columns("", "", "", right=[0]), widgets.colours(state)
    for chapter in state.chapters:
        lead = badge(chapter.lead, colours[chapter.lead]) if chapter.lead else ""
        start = Text(clock(chapter.start) or str(chapter.number), "dim")
        table.add_row(start, lead, plain(chapter.title))
    return table


def _shares(state: State, history: History, width: int) -> RenderableType:
    group, colours = attendees(state), widgets.colours(state)
    speakers = [person for person in group if person.words]
    names, room = widgets.divide(width - _FIGURES_WIDTH, (person.name for person in speakers))
    time, over_time = (
        "Time" * (speakers[0].time_share is not None),
        "Over time" * bool(state.windows),
    )
    table = columns("", "Remarks", "Words", time, over_time, right=[1, 2, 3])
    for person in speakers:
        acts = [window.counts.get(person.name, 0) for window in history.windows]
        table.add_row(
            badge(person.name, colours[person.name], names),
            percent(person.share),
            percent(person.word_share),
            "" if person.time_share is None else percent(person.time_share),
            widgets.sparkline(_squeezed(acts, room), colours[person.name]),
        )
    silent = [person.name for person in group if not person.words]
    if len(silent) > _MOST_SILENT_NAMED:
        silent[_MOST_SILENT_NAMED:] = [f"and {len(silent) - _MOST_SILENT_NAMED:,} more"]
    return Group(table, plain(f"Not heard: {', '.join(silent)}", "dim")) if silent else table


def _squeezed(acts: list[int], room: int) -> list[float]:
    """Acts in each window, with neighbours averaged so that the whole meeting fits."""
    edges = [*range(0, len(acts), ceil(len(acts) / room) or 1), len(acts)]
    return [fmean(acts[first:last]) for first, last in pairwise(edges)]


def _turns(state: State, history: History) -> Table:
    table, colours = columns("", "", "", "", right=[0, 2]), widgets.colours(state)
    for turn in longest_turns(history.lines, 3):
        opening = plain(turn.opening, "dim")
        opening.no_wrap, opening.overflow = True, "ellipsis"
        who = badge(turn.speaker, colours[turn.speaker])
        table.add_row(Text(clock(turn.start), "dim"), who, counted(turn.words, "word"), opening)
    return table


def _forecasts(state: State) -> str:
    accuracy = state.accuracy
    if state.utterances and not state.words:
        return "None: the transcript does not say who is speaking."
    if accuracy is None:
        return f"None to check yet: that takes {2 * WINDOW_ACTS} remarks."
    return (
        f"A speaker's part in the next {WINDOW_ACTS} remarks fell within the forecast range "
        f"{percent(accuracy.within_range / accuracy.forecasts)} of the time. The typical miss "
        f"(root mean square) was {accuracy.error:.1f} remarks, against "
        f"{accuracy.error_of_share_so_far:.1f} for guessing their share so far."
    )
