"""Pieces that the terminal summary and the live view share.

Users' words reach rich only through `plain`, as text that is never read as markup.
"""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from assistant.limits import WINDOW_ACTS
from assistant.state import State
from assistant.state.headline import attendees
from assistant.state.phrases import clock, counted, people
from streams.report.charts import colour_number
from streams.terminal import printable

# The dashboard's hues, at a lightness that reads on both dark and light terminals.
_COLOURS = (
    "#3b8fd4", "#d99100", "#12a37a", "#d9622b", "#c878a8",
    "#45aedb", "#8878e0", "#9a9a35", "#c04a78", "#8a8f98",
)  # fmt: skip
_NAME_WIDTH = 22
_LEVELS = "▁▂▃▄▅▆▇█"


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def colours(state: State) -> dict[str, str]:
    return {person.name: _COLOURS[colour_number(person)] for person in state.people}


def divide(width: int, names: Iterable[str]) -> tuple[int, int]:
    """Share some columns of the screen between people's names and their sparklines."""
    for_names = min(max(plain(name).cell_len for name in names), _NAME_WIDTH, max(8, width - 9))
    return for_names, max(1, width - for_names)


def badge(name: str, colour: str, width: int = _NAME_WIDTH, *, present: bool = True) -> Text:
    text = plain(name, "bold" if present else "dim")
    text.truncate(width, overflow="ellipsis")
    return Text.assemble(("● ", colour), text)


def facts(state: State) -> str:
    size = counted(state.acts, "remark") if state.acts else counted(state.utterances, "line")
    group = people(max(state.group_size, len(attendees(state))))
    return " · ".join(filter(None, [state.date, clock(state.time), group, size]))


def sparkline(acts: Iterable[float], style: str) -> Text:
    """One character a window: a dot for silence, and full height from three quarters of it."""
    line = Text()
    for value in acts:
        level = min(len(_LEVELS) - 1, int(value / (0.75 * WINDOW_ACTS) * (len(_LEVELS) - 1)))
        line.append(*((_LEVELS[level], style) if value else ("·", "dim")))
    return line


def columns(*headings: str, right: Iterable[int] = ()) -> Table:
    """A borderless table. Only its last column wraps; `right` lists those that hold numbers."""
    table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(headings))
    for index, heading in enumerate(headings):
        last = index == len(headings) - 1
        table.add_column(heading, justify="right" if index in right else "left", no_wrap=not last)
    return table
