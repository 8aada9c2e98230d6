"""What every translator does: count once, name speakers, pass on revisions, and keep time."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import (
    Chat,
    Correct,
    Join,
    Leave,
    Message,
    Rename,
    Retract,
    Utterance,
    to_message,
)
from streams.sources.translators.frames import Fields
from streams.sources.translators.origin import Origin, digest
from streams.sources.translators.people import People
from streams.sources.translators.timeline import Timeline

_OUR_TYPES = ("join", "leave", "rename", "unmerge", "role", "correct", "retract", "end")
_MOST_SESSIONS = 1_000


class Translated(NamedTuple):
    message: Message
    origin: Origin | None = None  # None for a message of our own that came between the frames


Messages = Iterator[Translated]


@dataclass(eq=False)
class Said:
    """An utterance that was counted, as the service last gave it. Times are on its clock."""

    id: str
    label: str | None
    text: str
    start: float | None
    end: float | None
    revisions: int = 0
    retracted: bool = False


class Translator(ABC):
    """Turns one service's frames into one meeting's messages, over any number of connections.

    First `restore` whatever the meeting already holds. Then `read` each frame, and `flush` when
    `due` comes and when a connection closes. `now` is a Unix time in seconds.

    >>> from streams.sources.translators.jitsi import Jitsi
    >>> frame = {"endpointId": "9f3a", "text": "Ship it.", "timestamp": 1790000042600}
    >>> jitsi = Jitsi()
    >>> [(said.speaker, said.text, said.start) for said, _ in jitsi.read(frame, now=0)]
    [('9f3a', 'Ship it.', 0.0)]
    >>> list(jitsi.read(frame, now=1))
    []
    """

    name: ClassVar[str]
    in_order: ClassVar[bool] = False  # whether finals come in the order in which they were spoken
    names_calls: ClassVar[bool] = False  # whether `call_of` has anything to say
    redials: ClassVar[bool] = False  # whether it comes back by itself, however it is closed

    def __init__(self) -> None:
        self.due: float | None = None  # while words are held back: when to give up on more
        self._now = 0.0
        self._session = ""
        self._sessions: dict[str, int] = {}  # each one's number, from 1
        self._keys: dict[str, float | None] = {}  # with the time of each
        self._said: dict[str, Said | None] = {}  # by message id; None where it is no utterance
        self._by_ref: dict[str, list[Said]] = {}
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
            yield Translated(message)
        else:
            yield from self._translate(frame)

    def flush(self) -> Messages:
        """Give up any words that are held back."""
        return self._release()

    def restore(self, message: Message, origin: Origin | None, at: float) -> None:
        """Take note of a message that the meeting has had, from any sender. Twice does no harm."""
        if message.id in self._said:
            return
        if isinstance(message, Utterance):
            self._timeline.note(message, at)
        if origin and origin.source == self.name and message.id:
            self._said[message.id] = None
            self._note(message, origin)

    @staticmethod
    def call_of(frame: object) -> str:
        """What tells this call from another in the same room, if the service says."""
        return ""

    @staticmethod
    def ends_after(code: int, reason: str) -> float | None:
        """Seconds without a new connection after which this close means that the call is over."""
        return None

    @abstractmethod
    def _translate(self, frame: Fields) -> Messages: ...

    def _release(self) -> Messages:
        yield from ()

    def _note(self, message: Message, origin: Origin) -> None:
        if isinstance(message, Correct | Retract):
            self._note_revision(message, origin)
        elif isinstance(message, Utterance | Chat | Join | Leave | Rename):
            self._session = origin.session
            self._sessions.setdefault(origin.session, len(self._sessions) + 1)
            self._keys[origin.key] = origin.time
            self._untimed += origin.time is None
            self._people.note(message, origin.who, origin.time)
        if isinstance(message, Utterance) and message.id:
            start, end = origin.time, None
            if start is not None and message.start is not None:
                self._timeline.align(origin.session, start, message.start)
                end = None if message.end is None else round(start + message.end - message.start, 3)
            said = Said(message.id, message.speaker, message.text, start, end)
            self._said[message.id] = said
            if origin.ref:
                self._by_ref.setdefault(origin.ref, []).append(said)

    def _note_revision(self, message: Correct | Retract, origin: Origin) -> None:
        if not (said := self._said.get(message.utterance)):
            return
        said.revisions += 1
        if isinstance(message, Retract):
            said.retracted = True
            return
        if message.text is not UNSET:
            said.text = message.text
        if message.speaker is not UNSET:
            said.label = message.speaker
            self._people.note(Utterance(said.label, said.text), origin.who, origin.time)

    def _key(self, time: float | None, *content: object) -> str:
        """Without a time, "Yes." said again cannot be told from a repeat, so it counts."""
        return digest(self._session, self._untimed if time is None else float(time), *content)

    def _speaker(self, name: str | None, who: str | None = None) -> tuple[str, str | None]:
        """Someone's id and label. Without an id of the service's, namesakes are one person."""
        if who is None:
            return digest(self._session, name), name and self._people.label_of(name)
        person = self._people.by_id.get(who)
        return who, person.label if person else name and self._people.label_for(who, name)

    def _say(self, speech: Utterance, key: str, who: str | None = None, ref: str = "") -> Messages:
        """Count speech, which has the service's name and times, unless its key is known."""
        if key in self._keys:
            return
        yield from self._open_session()
        who, label = self._speaker(speech.speaker, who)
        start, end = self._timeline.place(self._session, speech, self._now, in_order=self.in_order)
        yield self._ours(Utterance(label, speech.text, start, end), who, speech.start, key, ref)

    def _chat(self, typed: Utterance, key: str, who: str | None = None) -> Messages:
        """Like `_say`, for what was typed. Without a sender, it shows nobody to be there."""
        if key in self._keys or typed.speaker is None:
            return
        yield from self._open_session()
        who, label = self._speaker(typed.speaker, who)
        assert label is not None
        start, _ = self._timeline.place(self._session, typed, self._now, in_order=False)
        yield self._ours(Chat(label, typed.text, start), who, typed.start, key)

    def _revise(self, said: Said, name: str | None, text: str, who: str | None = None) -> Messages:
        """Correct only what the service has changed, so that a host's other corrections stand.

        A service that no longer knows who spoke does not make the speaker unknown.
        """
        who, label = self._speaker(name, who)
        same_speaker = label is None or self._people.are_one(label, said.label)
        if said.retracted or (same_speaker and text == said.text):
            return
        correct = Correct(
            said.id,
            speaker=UNSET if same_speaker else label,
            text=UNSET if text == said.text else text,
            by_label=True,
        )
        yield self._ours(correct, who, said.start, digest(said.id, said.revisions))

    def _retract(self, said: Said) -> Messages:
        if not said.retracted:
            yield self._ours(Retract(said.id), "", said.start, digest(said.id, said.revisions))

    def _latest(self, ref: str) -> Said | None:
        return self._by_ref[ref][-1] if ref in self._by_ref else None

    def _open_session(self) -> Messages:
        """Ids and labels mean nothing outside their session, so a new one starts with nobody."""
        if self._session in self._sessions:
            return
        if len(self._sessions) >= _MOST_SESSIONS:
            raise InputError("invalid_message", f"a meeting holds {_MOST_SESSIONS:,} sessions")
        for who, person in list(self._people.by_id.items()):
            if person.here_as == who:
                yield self._ours(Leave(person.label), who, None, self._key(None, who))

    def _ours(
        self, message: Message, who: str, time: float | None, key: str, ref: str = ""
    ) -> Translated:
        """The id comes from the key, so that the meeting too knows a repeat."""
        origin = Origin(self.name, self._session, who, time, key, ref)
        message = replace(message, id=f"{self.name}-{key}")
        self.restore(message, origin, self._now)
        return Translated(message, origin)
