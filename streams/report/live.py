"""A meeting in progress: as one screen that redraws, or as lines for a pipe or a log."""

from collections import deque
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.table import Table
from rich.text import Text

from assistant.events import (
    AlertEvent,
    Event,
    ForecastEvent,
    JoinedEvent,
    LeftEvent,
    Outlook,
    RenamedEvent,
    UtteranceEvent,
    WindowEvent,
)
from assistant.limits import WINDOW_ACTS
from streams.report import widgets
from streams.report.digest import Digest
from streams.report.widgets import clock, columns, name_of, percent, plain

_LINES_KEPT = 100
_FIGURES_WIDTH = 42  # of the table of people, without its names and sparklines
_UNKNOWN = "Unknown speaker"


class LiveView:
    """A rich renderable that fills the screen. The transcript takes whatever room is left."""

    def __init__(self, meeting: str) -> None:
        self.digest = Digest()
        self.seq = 0
        self.connected: bool | None = None  # None until the first attempt has an outcome
        self._meeting = meeting
        self._said: deque[UtteranceEvent] = deque(maxlen=_LINES_KEPT)
        self._window: WindowEvent | None = None

    def update(self, event: Event) -> None:
        self.seq = event.seq
        self.digest.update(event)
        if isinstance(event, UtteranceEvent):
            self._said.append(event)
        elif isinstance(event, WindowEvent):
            self._window = event
        elif isinstance(event, RenamedEvent):
            for said in self._said:
                if said.speaker == event.speaker:
                    said.speaker = event.to

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Group]:
        height = options.size.height
        top = Group(*self._top(options.max_width, most_people=max(3, height // 2)))
        room = height - len(console.render_lines(top, options.update(height=None))) - 1
        recent = list(self._said)[-room:] if room > 0 else []
        yield Group(top, *map(self._speech, recent))

    def _top(self, width: int, most_people: int) -> Iterator[RenderableType]:
        digest = self.digest
        facts = widgets.facts(digest) if digest.meeting else "Waiting for the meeting to begin"
        yield Text.assemble((self._meeting, "bold"), "  ", self._state(), "  ", (facts, "dim"))
        yield ""
        if digest.people:
            yield self._people(width, most_people)
            yield ""
        if active := [episode for episode in digest.alerts.values() if episode.active]:
            yield widgets.alert_table(active)
            yield ""
        if self._window and self._window.topics:
            words = " · ".join(", ".join(topic.words) for topic in self._window.topics[:2])
            yield Text.assemble(("Topics  ", "dim"), plain(words))
            yield ""

    def _state(self) -> Text:
        if self.connected:
            return Text("● Live" if self.digest.meeting else "● Connected", "green")
        return Text("○ Connecting" if self.connected is None else "○ Reconnecting", "yellow")

    def _people(self, width: int, most: int) -> Table:
        digest = self.digest
        names, room = widgets.divide(width - _FIGURES_WIDTH, digest)
        windows = range(max(0, digest.windows - room), digest.windows)
        # A participant's stream holds only their own speech, which is no whole to take a share of.
        is_partial = self._window is not None and self._window.group_size > len(digest.people)
        acts = digest.windows * WINDOW_ACTS if is_partial else digest.acts
        headings = "So far", "Lately", f"Last {WINDOW_ACTS}", f"Next {WINDOW_ACTS}"
        table = columns("", *headings, right=[1, 3])
        people = sorted(digest.people.values(), key=lambda person: -person.acts)
        for person in sorted(people[:most], key=lambda person: person.number):
            table.add_row(
                name_of(person, names),
                percent(person.counts.total() if is_partial else person.acts, acts),
                widgets.sparkline((person.counts[w] for w in windows), widgets.colour(person)),
                str(person.counts[windows[-1]]) if windows else "",
                _expected(person.outlook) if person.outlook else "",
            )
        if len(people) > most:
            table.add_row(Text(f"  and {len(people) - most} more", "dim"))
        return table

    def _speech(self, said: UtteranceEvent) -> Text:
        person = self.digest.people.get(said.speaker or "")
        name = plain(said.speaker or _UNKNOWN, widgets.colour(person) if person else "dim")
        name.truncate(14, overflow="ellipsis", pad=True)
        when = clock(self.digest.since_start(said.start))
        return Text.assemble(
            (when and f"{when:>7}  ", "dim"), name, " ", plain(said.text[:500]),
            no_wrap=True, overflow="ellipsis",
        )  # fmt: skip


def _expected(outlook: Outlook) -> Text:
    about = "under 1" if outlook.acts < 0.5 else f"about {int(outlook.acts + 0.5)}"
    return Text.assemble(about, (f" ({outlook.low} to {outlook.high})", "dim"))


def line(event: Event) -> Text:
    """The event as one line."""
    match event:
        case UtteranceEvent():
            text = f"{event.speaker or _UNKNOWN}: {event.text}"
        case WindowEvent():
            counts = ", ".join(f"{name} {acts}" for name, acts in event.counts.items())
            text = f"[last {WINDOW_ACTS} remarks] {counts}"
        case ForecastEvent():
            each = (f"{name} {_expected(ahead[0])}" for name, ahead in event.speakers.items())
            text = f"[next {WINDOW_ACTS} remarks] {', '.join(each)}"
        case AlertEvent():
            text = f"[alert {event.state}] {event.message}"
        case JoinedEvent() | LeftEvent():
            text = f"[{event.type}] {event.speaker}"
        case RenamedEvent():
            text = f"[renamed] {event.speaker} is now {event.to}"
        case _:
            text = "[ended]"
    return plain(text)
