"""What every translator does: count once, name speakers, and keep the meeting's time."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.limits import MAX_SECONDS
from assistant.messages import End, Join, Leave, Message, Rename, Utterance, to_message
from streams.sources.people import People
from streams.sources.stamp import Stamp, digest
from streams.sources.timeline import Timeline

Fields = dict[str, Any]
Messages = Iterator[Message]
Seconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS)]
Milliseconds = Annotated[float, msgspec.Meta(ge=0, le=MAX_SECONDS * 1000)]

_T = TypeVar("_T")
_OUR_TYPES = ("join", "leave", "rename", "end")
_MOST_KEYS = 100_000  # beyond these, the meeting's own check of ids is left to catch a repeat
_MOST_SESSIONS = 1_000


class Translator(ABC):
    """Turns one connection's frames into one meeting's messages.

    First `recall` whatever the meeting already holds. Then `read` each frame, and `flush` when
    `due` comes and when the connection closes. `now` is a Unix time in seconds.

    >>> from streams.sources.jitsi import Jitsi
    >>> frame = {"endpointId": "9f3a", "text": "Ship it.", "timestamp": 1790000042600}
    >>> jitsi = Jitsi()
    >>> [(said.speaker, said.text, said.start) for said in jitsi.read(frame, now=0)]
    [('9f3a', 'Ship it.', 0.0)]
    >>> list(jitsi.read(frame, now=1))
    []
    """

    name: ClassVar[str]
    in_order: ClassVar[bool] = False  # whether finals come in the order in which they were spoken
    names_calls: ClassVar[bool] = False  # whether `call_of` has anything to say

    def __init__(self) -> None:
        self.due: float | None = None  # while words are held back: when to give up on more
        self._now = 0.0
        self._session = ""
        self._sessions: dict[str, int] = {}  # each one's number, from 1
        self._keys: OrderedDict[str, float | None] = OrderedDict()  # with the time of each
        self._untimed = 0
        self._people = People()
        self._timeline = Timeline()

    def read(self, frame: object, now: float) -> Messages:
        """The messages that a frame of decoded JSON gives rise to.

        Raises:
            InputError: The frame is malformed. Messages already yielded stand, and reading goes on.
        """
        self._now = now
        if not isinstance(frame, dict):
            raise InputError("invalid_message", "a message must be a JSON object")
        if frame.get("type") in _OUR_TYPES:
            message = to_message(frame)
            yield from self._release()
            yield message
        else:
            yield from self._translate(frame)

    def flush(self) -> Messages:
        """Give up any words that are held back."""
        return self._release()

    def recall(self, message: Message, at: float) -> None:
        """Take note of a message that the meeting has had, from any sender."""
        if isinstance(message, Utterance):
            self._timeline.note(message, at)
        stamp = Stamp.parse(message.id)
        if stamp and stamp.source == self.name and not isinstance(message, End):
            self._note(message, stamp)

    @staticmethod
    def call_of(frame: object) -> str:
        """What tells this call from another in the same room, if the service says."""
        return ""

    @staticmethod
    def ends_after(code: int | None, reason: str | None) -> float | None:
        """Seconds without a new connection after which this close means that the call is over."""
        return None

    @abstractmethod
    def _translate(self, frame: Fields) -> Messages: ...

    def _release(self) -> Messages:
        yield from ()

    def _note(self, message: Utterance | Join | Leave | Rename, stamp: Stamp) -> None:
        self._session = stamp.session
        self._sessions.setdefault(stamp.session, len(self._sessions) + 1)
        self._keys[stamp.key] = stamp.time
        if len(self._keys) > _MOST_KEYS:
            self._keys.popitem(last=False)
        self._untimed += stamp.time is None
        self._people.note(message, stamp.who, stamp.time)
        if isinstance(message, Utterance) and stamp.time is not None and message.start is not None:
            self._timeline.align(stamp.session, stamp.time, message.start)

    def _key(self, time: float | None, *content: object) -> str:
        """Without a time, "Yes." said again cannot be told from a repeat, so it counts."""
        return digest(self._session, self._untimed if time is None else float(time), *content)

    def _say(self, speech: Utterance, key: str, who: str | None = None) -> Messages:
        """Count speech, which has the service's name and times, unless its key is known."""
        if key in self._keys:
            return
        yield from self._open_session()
        who = who or digest(self._session, speech.speaker)
        if person := self._people.by_id.get(who):
            label: str | None = person.label
        else:
            label = speech.speaker and self._people.label_for(who, speech.speaker)
        start, end = self._timeline.place(self._session, speech, self._now, in_order=self.in_order)
        yield self._stamped(Utterance(label, speech.text, start, end), who, speech.start, key)

    def _open_session(self) -> Messages:
        """Ids and labels mean nothing outside their session, so a new one starts with nobody."""
        if self._session in self._sessions:
            return
        if len(self._sessions) >= _MOST_SESSIONS:
            raise InputError("invalid_message", f"a meeting holds {_MOST_SESSIONS:,} sessions")
        for who, person in list(self._people.by_id.items()):
            if person.here_as == who:
                yield self._stamped(Leave(person.label), who, None, self._key(None, who))

    def _stamped(self, message: Message, who: str, time: float | None, key: str) -> Message:
        message = replace(message, id=str(Stamp(self.name, self._session, who, time, key)))
        self.recall(message, self._now)
        return message


def shaped(fields: object, shape: type[_T]) -> _T:
    """Check decoded JSON against the fields that are needed. Any others are ignored."""
    try:
        return msgspec.convert(fields, shape, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InputError("invalid_message", ascii(str(error))[1:-1][-200:]) from None


def spoken(speaker: str | None, text: str, start: float | None, end: float | None) -> Utterance:
    """Valid speech on the service's clock, to the millisecond. A backward end is left out."""
    start, end = (None if time is None else round(time, 3) for time in (start, end))
    return Utterance(
        speaker if speaker and speaker.strip() else None,
        text.strip(),
        start,
        None if start is None or end is None or end < start else end,
    )
