"""Running totals of a meeting's log: the one place where speech is added up."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import nlargest
from math import sqrt

from assistant.limits import QUIET_SHARE, QUIET_WINDOWS, WINDOW_ACTS
from assistant.speech.naming import only_listens
from assistant.state.log import Log
from assistant.state.types import Accuracy, Line, PastWindow, Person, Presence
from assistant.transcript.roster import Identity

_WINDOWS_KEPT = 12
_SILENCES_KEPT = 3
_SHORTEST_SILENCE = 60
_TIMED_ENOUGH = 0.9  # of the words; with fewer, shares of time would be unfair

Silence = tuple[float, float]


@dataclass(slots=True)
class _Part:
    on_roster: bool = False  # someone who has only chatted is not
    here: bool = True
    known: bool = False
    acts: int = 0
    words: int = 0
    turns: int = 0
    chats: int = 0
    seconds: float = 0.0
    flow: float = 0.0
    flows: int = 0
    windowed_acts: int = 0
    last_spoke: float | None = None
    quiet_since: float = 0.0
    quiet_since_act: int = 0
    came_at: int = 0  # the meeting's acts when they last came
    attended: int = 0  # acts, during stays that are over
    silences: list[Silence] = field(default_factory=list)

    def silences_until(self, time: float | None) -> list[Silence]:
        if time is None or not self.here or time - self.quiet_since < _SHORTEST_SILENCE:
            return self.silences
        every = [*self.silences, (self.quiet_since, time)]
        return nlargest(_SILENCES_KEPT, every, key=lambda silence: silence[1] - silence[0])


class Tally:
    """Reads a log only when asked to, so a meeting that nobody looks at pays nothing for it."""

    def __init__(self, log: Log) -> None:
        self.lines = self.unnamed = self.acts = self.words = 0
        self.time: float | None = None
        self.turns: Counter[tuple[str, str]] = Counter()
        self._windows: deque[PastWindow] = deque(maxlen=_WINDOWS_KEPT)
        self._log = log
        self._read = 0
        self._parts: dict[str, _Part] = {}
        self._recent: deque[str] = deque(maxlen=WINDOW_ACTS)
        self._timed_words = 0
        self._flow = 0.0
        self._forecasts = self._within_range = 0
        self._squared_error = self._squared_plain_error = 0.0

    def advance(self, until: int | None = None) -> None:
        """Take in the rest of the log, or what came before the line numbered `until`."""
        for entry in self._log.entries[self._read :]:
            if isinstance(entry, Line):
                if self.lines == until:
                    return
                self._hear(entry)
            elif isinstance(entry, Presence):
                self._note(entry)
            else:
                self._close(entry)
            self._read += 1

    @property
    def last_window(self) -> PastWindow | None:
        return self._windows[-1] if self._windows else None

    @property
    def mean_flow(self) -> float | None:
        """The first utterance has nothing to differ from, and is left out."""
        return self._flow / (self.lines - 1) if self.lines > 1 else None

    @property
    def accuracy(self) -> Accuracy | None:
        if not self._forecasts:
            return None
        return Accuracy(
            forecasts=self._forecasts,
            within_range=self._within_range,
            error=sqrt(self._squared_error / self._forecasts),
            error_of_share_so_far=sqrt(self._squared_plain_error / self._forecasts),
        )

    def people(self, identities: dict[str, list[Identity]]) -> Iterator[Person]:
        """`identities` holds each name's own identity first, then those merged into it."""
        recent = Counter(self._recent)
        seconds = sum(part.seconds for part in self._parts.values())
        timed = seconds > 0 and self._timed_words >= _TIMED_ENOUGH * self.words
        for name, part in self._parts.items():
            own, *merged = identities[name]
            waiting = self.time is not None and part.known and part.here
            lately = [window.counts.get(name, 0) for window in self._windows]
            # A call ends with everyone leaving, which must not take its silent people out of it.
            attended = part.on_roster and (part.here or 2 * part.attended > self.acts)
            yield Person(
                id=own.id,
                name=name,
                labels=[label for identity in (own, *merged) for label in identity.labels],
                merged=[identity.name for identity in merged],
                role=own.role,
                present=part.here,
                in_group=part.words > 0 or (attended and not only_listens(name, own.role)),
                acts=part.acts,
                words=part.words,
                turns=part.turns,
                chats=part.chats,
                seconds=part.seconds if timed else None,
                share=part.acts / (self.acts or 1),
                word_share=part.words / (self.words or 1),
                time_share=part.seconds / seconds if timed else None,
                recent_acts=recent[name],
                window_acts=lately[-1] if lately else 0,
                lately=lately,
                quiet=self._is_quiet(part, lately) and not only_listens(name, own.role),
                last_spoke=part.last_spoke,
                silent_seconds=max(0.0, (self.time or 0) - part.quiet_since) if waiting else None,
                silent_acts=self.acts - part.quiet_since_act,
                silences=part.silences_until(self.time),
                mean_flow=part.flow / part.flows if part.flows else None,
            )

    def _is_quiet(self, part: _Part, lately: list[int]) -> bool:
        acts = QUIET_WINDOWS * WINDOW_ACTS
        if not (part.known and part.here and part.on_roster) or self.acts - part.came_at < acts:
            return False
        if not self._windows:  # one long utterance has been heard, and its windows are still due
            return False
        spoke_since = part.acts - part.windowed_acts
        equal = acts / self._windows[-1].group_size
        return sum(lately[-QUIET_WINDOWS:]) + spoke_since < QUIET_SHARE * equal

    def _arrive(self, name: str, time: float | None) -> _Part:
        part = self._parts.get(name)
        if part is None or not part.here:
            part = self._parts.setdefault(name, _Part())
            part.here, part.quiet_since = True, time or 0.0
            part.came_at = part.quiet_since_act = self.acts
        return part

    def _note(self, presence: Presence) -> None:
        part = self._parts.get(presence.speaker)
        if presence.sign == "left" and not (part and part.here):
            return
        part = self._arrive(presence.speaker, self.time)
        part.known |= presence.sign != "assumed"
        part.on_roster |= presence.sign in ("assumed", "joined")
        part.chats += presence.sign == "chat"
        if presence.sign == "left":
            part.attended += self.acts - part.came_at
            part.silences, part.here = part.silences_until(self.time), False

    def _hear(self, line: Line) -> None:
        began = line.start if line.start is not None else line.end
        self.lines += 1
        self._flow += line.forward_flow
        if self.time is None and began is not None:
            for part in self._parts.values():  # nobody was silent before the first word
                part.quiet_since = began
        if line.time is not None:
            self.time = max(self.time or 0.0, line.time)
        if line.speaker is None:
            self.unnamed += 1
            return

        part = self._arrive(line.speaker, began)
        part.on_roster = part.known = True
        part.flow += line.forward_flow
        part.flows += self.lines > 1
        if line.words:
            self._count(part, line.speaker, line)
            self._time(part, line, began)

    def _count(self, part: _Part, name: str, line: Line) -> None:
        if line.acts and not (self._recent and self._recent[-1] == name):
            part.turns += 1
            if self._recent:
                self.turns[self._recent[-1], name] += 1
        self._recent.extend([name] * min(line.acts, WINDOW_ACTS))
        self.acts += line.acts
        self.words += line.words
        part.acts += line.acts
        part.words += line.words
        part.quiet_since_act = self.acts

    def _time(self, part: _Part, line: Line, began: float | None) -> None:
        if line.start is not None and line.end is not None:
            # Captions of one speaker may overlap, and nobody speaks twice at once.
            until = part.last_spoke or 0.0
            part.seconds += line.end - (until if line.start < until <= line.end else line.start)
            self._timed_words += line.words
        part.silences = part.silences_until(began)
        part.last_spoke = line.time if line.time is not None else self.time
        part.quiet_since = max(part.quiet_since, part.last_spoke or 0.0)

    def _close(self, window: PastWindow) -> None:
        earlier = self.last_window.forecast if self.last_window else {}
        for name, happened in window.counts.items():
            part = self._parts[name]
            if outlook := earlier.get(name):
                self._forecasts += 1
                self._within_range += outlook.low <= happened <= outlook.high
                self._squared_error += (outlook.acts - happened) ** 2
                self._squared_plain_error += (part.windowed_acts / window.window - happened) ** 2
            part.windowed_acts += happened
        self._windows.append(window)
