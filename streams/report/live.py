"""A meeting in progress: as one screen that redraws, or as lines for a pipe or a log."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from assistant import events
from assistant.limits import WINDOW_ACTS
from assistant.state import Line, State
from assistant.state.phrases import clock, percent
from streams.report import widgets
from streams.report.widgets import badge, columns, plain

_FIGURES_WIDTH = 42  # of the table of people, without its names and sparklines
_UNKNOWN = "Unknown speaker"


class LiveView:
    """A rich renderable that fills the screen. The transcript takes whatever room is left."""

    def __init__(self, meeting: str) -> None:
        self.state: State | None = None
        self.lines: Sequence[Line] = ()  # the latest
        self.connected: bool | None = None  # None until the first attempt has an outcome
        self._meeting = meeting

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Group]:
        height = options.size.height
        top = Group(*self._top(options.max_width, most_people=max(3, height // 2)))
        room = height - len(console.render_lines(top, options.update(height=None))) - 1
        colours = widgets.colours(self.state) if self.state else {}
        yield Group(top, *(_speech(said, colours) for said in self.lines[-room:] if room > 0))

    def _top(self, width: int, most_people: int) -> Iterator[RenderableType]:
        state = self.state
        name = plain((state and state.title) or self._meeting, "bold")
        facts = widgets.facts(state) if state else "Waiting for the meeting to begin"
        yield Text.assemble(name, "  ", self._connection(), "  ", (facts, "dim"))
        yield ""
        if state is None:
            return
        if state.people:
            yield from (_people(state, width, most_people), "")
        if state.alerts:
            yield Group(*(plain(alert.message, "yellow") for alert in state.alerts), "")
        if state.chapters and state.chapters[-1].title:
            yield from (Text.assemble(("Chapter  ", "dim"), plain(state.chapters[-1].title)), "")

    def _connection(self) -> Text:
        if self.connected:
            return Text("● Live" if self.state else "● Connected", "green")
        return Text("○ Connecting" if self.connected is None else "○ Reconnecting", "yellow")


def _people(state: State, width: int, most: int) -> Table:
    colours = widgets.colours(state)
    names, room = widgets.divide(width - _FIGURES_WIDTH, colours)
    headings = "So far", "Lately", f"Last {WINDOW_ACTS}", f"Next {WINDOW_ACTS}"
    table = columns("", *headings, right=[1, 3])
    shown = {person.id for person in sorted(state.people, key=lambda person: -person.acts)[:most]}
    ahead = state.forecast.speakers if state.forecast else {}
    for person in state.people:
        if person.id in shown:
            table.add_row(
                badge(person.name, colours[person.name], names, present=person.present),
                percent(person.share),
                widgets.sparkline(person.lately[-room:], colours[person.name]),
                str(person.recent_acts),
                _expected(ahead[person.name][0]) if person.name in ahead else "",
            )
    if len(state.people) > most:
        table.add_row(Text(f"  and {len(state.people) - most} more", "dim"))
    return table


def _speech(said: Line, colours: dict[str, str]) -> Text:
    name = plain(said.speaker or _UNKNOWN, colours.get(said.speaker or "", "dim"))
    name.truncate(14, overflow="ellipsis", pad=True)
    when = clock(said.start)
    return Text.assemble(
        (when and f"{when:>7}  ", "dim"), name, " ", plain(said.text[:500]),
        no_wrap=True, overflow="ellipsis",
    )  # fmt: skip


def _expected(outlook: events.Outlook) -> Text:
    about = "under 1" if outlook.acts < 0.5 else f"about {int(outlook.acts + 0.5)}"
    return Text.assemble(about, (f" ({outlook.low} to {outlook.high})", "dim"))


def line(event: events.Event) -> Text:
    """The event as one line."""
    match event:
        case events.UtteranceEvent():
            text = f"{event.speaker or _UNKNOWN}: {event.text}"
        case events.WindowEvent():
            counts = ", ".join(f"{name} {acts}" for name, acts in event.counts.items())
            text = f"[last {WINDOW_ACTS} remarks] {counts}"
        case events.ForecastEvent():
            each = (f"{name} {_expected(ahead[0])}" for name, ahead in event.speakers.items())
            text = f"[next {WINDOW_ACTS} remarks] {', '.join(each)}"
        case events.AlertEvent():
            text = f"[alert {event.state}] {event.message}"
        case events.JoinedEvent() | events.LeftEvent() | events.ChatEvent():
            text = f"[{event.type}] {event.speaker}"
        case events.RenamedEvent():
            text = f"[renamed] {event.speaker} is now {event.to}"
        case events.UnmergedEvent():
            text = f"[unmerged] {event.speaker} is not {event.parted_from}"
        case events.RoleEvent():
            text = f"[role] {event.speaker}: {event.role or 'none'}"
        case events.CorrectedEvent():
            text = f"[corrected {event.utterance}] {event.speaker or _UNKNOWN}: {event.text}"
        case events.RetractedEvent():
            text = f"[retracted {event.utterance}]"
        case events.EndedEvent():
            text = "[ended]"
        case _:
            assert_never(event)
    return plain(text)
