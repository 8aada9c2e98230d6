"""Pieces that the terminal summary and the live view share.

Users' words reach rich only through `plain`, as text that is never read as markup.
"""

from collections.abc import Iterable

from rich.table import Table
from rich.text import Text

from assistant.limits import WINDOW_ACTS
from streams.report.digest import Digest, Episode, Person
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


def colour(person: Person) -> str:
    return _COLOURS[person.number % len(_COLOURS)]


def divide(width: int, digest: Digest) -> tuple[int, int]:
    """Share some columns of the screen between people's names and their sparklines."""
    longest = max(plain(name).cell_len for name in digest.people)
    names = min(longest, _NAME_WIDTH, max(8, width - 9))
    return names, max(1, width - names)


def name_of(person: Person, width: int = _NAME_WIDTH) -> Text:
    name = plain(person.name, "bold" if person.present else "dim")
    name.truncate(width, overflow="ellipsis")
    return Text.assemble(("● ", colour(person)), name)


def clock(seconds: float | None) -> str:
    """A moment of the meeting, or nothing where it has no times.

    >>> clock(75.9), clock(3725), clock(None)
    ('1:15', '1:02:05', '')
    """
    if seconds is None:
        return ""
    hours, minutes = divmod(int(seconds) // 60, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{int(seconds) % 60:02}"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def percent(part: float, whole: float) -> str:
    share = 100 * part / whole if whole else 0
    return "<1%" if 0 < share < 1 else f"{int(share + 0.5)}%"


def facts(digest: Digest) -> str:
    people = counted(len(digest.people), "person", "people")
    size = counted(digest.acts, "remark") if digest.acts else counted(digest.utterances, "line")
    return " · ".join(filter(None, [clock(digest.time), people, size]))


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


def alert_table(episodes: Iterable[Episode]) -> Table:
    table = columns("", "", right=[0])
    for episode in episodes:
        when = clock(episode.time) or f"remark {(episode.alert.window + 1) * WINDOW_ACTS}"
        table.add_row(Text(when, "yellow"), plain(episode.alert.message))
    return table
