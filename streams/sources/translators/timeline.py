"""From a service's clock to seconds from the meeting's start."""

from assistant.messages import Utterance

UNIX_TIMES = 1e8  # no recording runs for three years
_RESTART_SECONDS = 10  # further than a recogniser's finals ever step back

_Clock = tuple[str, bool]  # a session, and whether its times are Unix times


class Timeline:
    """The first clock sets the meeting's. A later one is fitted in after what was already said."""

    def __init__(self) -> None:
        self._offsets: dict[_Clock, float] = {}
        self._latest: float | None = None  # where speech has got to in the meeting
        self._heard_at = 0.0  # when that arrived, as a Unix time

    def place(
        self, session: str, speech: Utterance, now: float, *, in_order: bool
    ) -> tuple[float | None, float | None]:
        """Start and end in the meeting. Speech `in_order` goes back only when a clock restarts."""
        if speech.start is None:
            return None, None
        offset = self._offsets.get(_clock(session, speech.start))
        length = 0.0 if speech.end is None else speech.end - speech.start
        if self._latest is None:
            offset = -speech.start if speech.start > UNIX_TIMES else 0.0
        elif offset is None or (
            in_order and speech.start + length + offset < self._latest - _RESTART_SECONDS
        ):
            offset = self._latest + max(0.0, now - self._heard_at - length) - speech.start
        offset = round(offset, 3)
        start = max(0.0, round(speech.start + offset, 3))
        return start, None if speech.end is None else max(start, round(speech.end + offset, 3))

    def note(self, said: Utterance, at: float) -> None:
        """Follow the meeting's own time, whoever sent the utterance."""
        reached = said.start if said.end is None else said.end
        if reached is not None and reached >= (self._latest or 0.0):
            self._latest, self._heard_at = reached, at

    def align(self, session: str, time: float, start: float) -> None:
        """Learn that `time` on a session's clock was placed at `start`."""
        clock = _clock(session, time)
        if start > 0 or clock not in self._offsets:  # earlier speech is cut off at 0
            self._offsets[clock] = start - time


def _clock(session: str, time: float) -> _Clock:
    return session, time > UNIX_TIMES
