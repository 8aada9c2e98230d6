"""What the forecaster remembers of a meeting: the latest acts, and fading sums of the rest."""

import math
from collections import deque
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.attendance import Attendance
from assistant.forecast.cues import CUES, MOST_WORDS, cues_of
from assistant.forecast.mentions import Mentions
from assistant.forecast.steadiness import Steadiness
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment

Floats = NDArray[np.floating]

ORDER = (
    "turn", "takes_floor", "answer", "monologue", "breaks_in", "opening",
    "gap", "long_gap", "expected",
)  # fmt: skip
TIMING = ("after_pause", "overlapping")
CHANNELS = CUES + ORDER + TIMING  # the numbers that describe one act
CHANNEL = {name: index for index, name in enumerate(CHANNELS)}
HALF_LIVES = (1.5, 3, 6, 12, 25, 50, 100, 250, math.inf)  # in acts
RECENT = 100  # acts that are always kept one by one

_SPARE = 20  # acts that are folded into the sums at a time
_KEPT = RECENT + _SPARE
_POINTS = 12  # acts of substance that show who has been holding the floor
_MONOLOGUE = 10  # of those
_FADING = 0.5 ** (np.arange(_KEPT)[::-1] / np.array(HALF_LIVES)[:, None])
_UNHEARD = 0, -RECENT  # the tally of someone who has not spoken
_NOTHING = np.zeros((len(HALF_LIVES), len(CHANNELS)))
_SUBSTANCE, _QUESTION = CHANNEL["substance"], CHANNEL["question"]


class View(NamedTuple):
    """The history as one roster sees it. Recent acts come latest first.

    People of whom nothing is known are all alike, so one row stands for them, however many.
    """

    rows: dict[str, int]  # of those with a row of their own; the others share the last
    copies: Floats  # person: how many people the row stands for
    acts: int  # in the whole meeting
    sums: Floats  # person, half-life, channel
    own: NDArray[np.bool_]  # person, recent act
    recent: Floats  # recent act, channel
    times: Floats  # recent act, start and end; NaN where not given
    mentions: Floats  # person, field of `Mention`
    fitted: Floats  # person, horizon: shares as `Steadiness` expects them
    steadiness: Floats
    usual: Floats  # person: their share in earlier meetings, or NaN


class History:
    """Bounded, however long the meeting lasts."""

    def __init__(self, attendance: Attendance) -> None:
        self.acts = 0
        self._attendance = attendance
        self._met = 0  # how many of the attendance have been taken in
        self._usual: dict[str, float] = {}
        self._mentions = Mentions()
        self._steadiness = Steadiness()
        self._speakers: list[str] = []  # of the kept acts, as are the next three
        self._words: list[tuple[str, ...]] = []
        self._rows = np.zeros((_KEPT, len(CHANNELS)))
        self._times = np.zeros((_KEPT, 2))
        self._older: dict[str, Floats] = {}  # sums up to the first kept act
        self._points: deque[str] = deque(maxlen=_POINTS)  # who made the latest acts of substance
        self._tallies: dict[str, tuple[int, int]] = {}  # each person's acts, and their latest
        self._ends: deque[float] = deque(maxlen=WINDOW_ACTS)  # few, so that a wrong one passes

    def update(self, fragment: Fragment) -> None:
        self._meet_newcomers()
        self._mentions.update(fragment)
        if fragment.opens:
            self._open(fragment)
        elif (place := fragment.act - self.acts + len(self._speakers)) >= 0:
            words = self._words[place] = (*self._words[place][:MOST_WORDS], *fragment.words)
            self._rows[place, : len(CUES)] = cues_of(words, fragment.text)
            self._times[place, 1] = _time(fragment.end)
        if fragment.end is not None:
            self._ends.append(fragment.end)

    def view(self, roster: list[str]) -> View:
        self._meet_newcomers()
        known = {*self._tallies, *self._mentions.of, *self._usual}
        people = [name for name in roster if name in known]
        rows = {name: row for row, name in enumerate(people)}
        copies = [1.0] * len(people)
        if others := len(roster) - len(people):
            people.append(next(name for name in roster if name not in known))
            copies.append(others)
        kept = len(self._speakers)
        own = self._ownership(people, kept)
        return View(
            rows,
            np.array(copies),
            self.acts,
            self._sums(people, own),
            own[:, ::-1][:, :RECENT],
            self._rows[:kept][::-1][:RECENT],
            self._times[:kept][::-1][:RECENT],
            self._mentions.view(people),
            *self._steadiness.view(people),
            np.array([self._usual.get(name, math.nan) for name in people]),
        )

    def _meet_newcomers(self) -> None:
        everyone = self._attendance.everyone
        if self._met < len(everyone):
            for name, attendee in islice(everyone.items(), self._met, None):
                self._mentions.names.add(name)
                if attendee.usual_share is not None:
                    self._usual[name] = attendee.usual_share
            self._met = len(everyone)

    def _open(self, fragment: Fragment) -> None:
        if len(self._speakers) == _KEPT:
            self._fold()
        start, end = _time(fragment.start), _time(fragment.end)
        cues = cues_of(fragment.words, fragment.text)
        order = self._note_order(fragment.speaker, bool(cues[_SUBSTANCE]))
        pause = start - max(self._ends, default=math.nan)
        place = len(self._speakers)
        self._rows[place] = (*cues, *order, pause > 1, pause < 0)
        self._times[place] = start, end
        self._speakers.append(fragment.speaker)
        self._words.append(tuple(fragment.words[:MOST_WORDS]))
        self._steadiness.update(fragment.speaker)
        self.acts += 1

    def _note_order(self, speaker: str, substance: bool) -> tuple[float, ...]:
        """Note a new act's place in the conversation, and give one number for each of `ORDER`."""
        holder = self._points[-1] if self._points else ""
        held_long = self._points.count(holder) >= _MONOLOGUE
        turn = self._speakers[-1:] != [speaker]
        takes_floor = substance and speaker != holder
        made, latest = self._tallies.get(speaker, _UNHEARD)
        order = (
            turn,
            takes_floor,
            turn and self._rows[len(self._speakers) - 1, _QUESTION],
            self._points.count(speaker) >= _MONOLOGUE,
            takes_floor and held_long,
            substance * 0.5 ** (self.acts / 25),  # whoever opens a meeting often chairs it
            # Summed, these count the spans of one or three windows that the person was heard in.
            min(self.acts - latest, WINDOW_ACTS) / WINDOW_ACTS,
            min(self.acts - latest, 3 * WINDOW_ACTS) / (3 * WINDOW_ACTS),
            made / (self.acts + 10),  # high on average where shares hold steady
        )
        self._tallies[speaker] = made + 1, self.acts
        if substance:
            self._points.append(speaker)
        return order

    def _fold(self) -> None:
        people = list(dict.fromkeys([*self._older, *self._speakers[:_SPARE]]))
        sums = self._sums(people, self._ownership(people, _SPARE))
        self._older = dict(zip(people, sums, strict=True))
        del self._speakers[:_SPARE], self._words[:_SPARE]
        self._rows[:RECENT] = self._rows[_SPARE:]
        self._times[:RECENT] = self._times[_SPARE:]

    def _ownership(self, people: list[str], acts: int) -> NDArray[np.bool_]:
        """Which of the first kept acts are whose."""
        number = {name: index for index, name in enumerate(people)}
        owners = np.array([number.get(speaker, -1) for speaker in self._speakers[:acts]])
        own: NDArray[np.bool_] = owners == np.arange(len(people))[:, None]
        return own

    def _sums(self, people: list[str], own: NDArray[np.bool_]) -> Floats:
        """Each person's fading sums, as of the last of the acts that `own` covers."""
        acts = own.shape[1]
        older = np.array([self._older.get(name, _NOTHING) for name in people])
        sums: Floats = older * (_FADING[:, -acts] * _FADING[:, -2])[:, None]
        heard = own.any(axis=1)  # few, even in a crowd
        sums[heard] += (own[heard, None, :] * _FADING[:, -acts:]) @ self._rows[:acts]
        return sums


def _time(seconds: float | None) -> float:
    return math.nan if seconds is None else seconds
