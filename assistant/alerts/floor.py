"""Who is speaking, who has been, and for how long. Each fragment costs the same in any group."""

from collections import Counter, deque
from dataclasses import dataclass, field

import msgspec

from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment
from assistant.speech.pace import speaking_time

SUBSTANTIAL = 4  # words; fewer are agreement or a greeting

_KEPT_WINDOWS = 8
_UNTIMED_ACT = 3.0  # seconds, at least
_LONGEST_PAUSE = 5.0  # seconds that count; waiting for latecomers is nobody's turn
_TAKEOVER = 70  # words by others, less half of the holder's since, that end a hold
_HELD, _HELD_SHARE = 30.0, 0.7  # seconds and share of the words at which the others are listening
_LEAD_IN = 12  # fragments


class Moment(msgspec.Struct, frozen=True, gc=False):
    clock: float  # seconds of talk
    time: float | None  # by the timestamps
    acts: int
    words: int


class Said(msgspec.Struct, frozen=True, gc=False):
    speaker: str
    text: str
    words: int


@dataclass(slots=True)
class Hold:
    """One person's long turn, which others' brief remarks do not end."""

    person: str
    start: Moment
    lead_in: list[Said]  # what came just before it
    opening: list[Said] = field(default_factory=list)  # its own first fragments, by anyone
    words: int = 0
    acts: int = 0
    challenge: float = 0.0  # see _TAKEOVER


class Floor:
    """Follows fragments.

    Attributes:
        clock: Seconds of talk: by the timestamps without long pauses, or else by the words.
        openings: Changes of speaker, but for those during one person's long turn.
    """

    def __init__(self) -> None:
        self.clock = 0.0
        self.time: float | None = None
        self.acts = self.words = self.openings = 0
        self.speaker: str | None = None
        self.hold: Hold | None = None  # the strongest one
        self.recent: deque[Said] = deque(maxlen=_KEPT_WINDOWS * WINDOW_ACTS)  # one per act
        self.words_by: Counter[str] = Counter()
        self._window_starts: deque[Moment] = deque([self.now], maxlen=_KEPT_WINDOWS + 1)
        self._first_time: float | None = None
        self._holds: dict[str, Hold] = {}
        self._latest: deque[Said] = deque(maxlen=_LEAD_IN)

    @property
    def now(self) -> Moment:
        return Moment(self.clock, self.time, self.acts, self.words)

    @property
    def is_held(self) -> bool:
        hold = self.hold
        if hold is None or self.clock - hold.start.clock < _HELD:
            return False
        return hold.words >= _HELD_SHARE * (self.words - hold.start.words)

    def seconds_since(self, moment: Moment) -> float | None:
        """By the timestamps, if there were any then and since."""
        then = moment.time if moment.acts else self._first_time
        return None if then is None or self.time is None or self.time <= then else self.time - then

    def windows_ago(self, count: int) -> Moment | None:
        """The start of the latest `count` whole windows, if there have been as many."""
        return self._window_starts[-count - 1] if count < len(self._window_starts) else None

    def close_window(self) -> None:
        self._window_starts.append(self.now)

    def update(self, fragment: Fragment) -> None:
        said = Said(fragment.speaker, fragment.text, len(fragment.words))
        self._pause(fragment.start)
        if not self.acts:
            self._first_time = self.time
        hold = self._holds.get(said.speaker)
        # A hold that others have mostly filled starts afresh.
        if said.words >= SUBSTANTIAL and (
            not hold or 2 * hold.words < self.words - hold.start.words
        ):
            time = self.time if fragment.start is None else fragment.start
            start = Moment(self.clock, time, self.acts, self.words)
            self._holds[said.speaker] = Hold(said.speaker, start, list(self._latest))
        self._speak(fragment)
        self.openings += said.speaker != self.speaker and not self.is_held
        self.speaker = said.speaker
        self.acts += fragment.opens
        self.words += said.words
        self.words_by[said.speaker] += said.words
        self._latest.append(said)
        if fragment.opens:
            self.recent.append(said)
        elif self.recent and self.recent[-1].speaker == said.speaker:
            self.recent[-1] = Said(said.speaker, said.text, self.recent[-1].words + said.words)
        self._contest(said, fragment.opens)

    def _pause(self, start: float | None) -> None:
        if start is None:
            return
        if self.time is not None:
            self.clock += min(max(start - self.time, 0.0), _LONGEST_PAUSE)
        self.time = start if self.time is None else max(self.time, start)

    def _speak(self, fragment: Fragment) -> None:
        usual = speaking_time(fragment.words)
        if fragment.start is None or fragment.end is None or self.time is None:
            self.clock += max(usual, _UNTIMED_ACT * fragment.opens)
            if fragment.end is not None:
                self.time = max(self.time or 0.0, fragment.end)
        else:
            # Some transcripts end each cue where the next begins, however much later that is.
            self.clock += min(max(fragment.end - self.time, 0.0), 3 * usual + _LONGEST_PAUSE)
            self.time = max(self.time, fragment.end)

    def _contest(self, said: Said, opens: bool) -> None:
        self.hold = None
        for hold in list(self._holds.values()):
            if hold.person == said.speaker:
                hold.words += said.words
                hold.acts += opens
                hold.challenge = max(0.0, hold.challenge - max(said.words / 2, 2))
            else:
                hold.challenge += max(said.words, 2)
            if len(hold.opening) < 2 * _LEAD_IN:
                hold.opening.append(said)
            if hold.challenge >= _TAKEOVER:
                del self._holds[hold.person]
            elif self.hold is None or hold.words > self.hold.words:
                self.hold = hold
