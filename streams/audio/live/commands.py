"""What the server and the recogniser's process tell each other."""

from typing import NamedTuple

from assistant.messages import Message
from streams.audio.protocol import People, Source, Tap


class Begin(NamedTuple):
    """`origin` is the monotonic time of the meeting's second 0. No new voice is called `taken`."""

    origin: float
    prefix: str
    taken: frozenset[str]


class Open(NamedTuple):
    stream: str
    speaker: str | None
    source: Source


class Sound(NamedTuple):
    stream: str
    pcm: bytes


class Halt(NamedTuple):
    """A pause, or the stream's end."""

    stream: str
    closed: bool


class Language(NamedTuple):
    code: str | None


class Pin(NamedTuple):
    """The host has said whose an utterance is."""

    utterance: str
    speaker: str | None


class Named(NamedTuple):
    """The host has renamed or parted this label. `same` maps merged labels to their person's."""

    label: str
    same: dict[str, str]


class Review(NamedTuple):
    """Make the corrections that would otherwise wait."""


class Forget(NamedTuple):
    pass


Action = Begin | Open | Sound | Halt | Language | Pin | Named | Tap | People | Review | Forget


class Command(NamedTuple):
    """Numbers rise within a session. `at` is monotonic time, which processes share."""

    session: int
    number: int
    at: float
    action: Action


class Loaded(NamedTuple):
    """`no_voices` says why there is no voice model, if there is none."""

    no_voices: str | None


class Heard(NamedTuple):
    """All that comes of the commands up to number `settled` has been sent, but for open speech."""

    session: int
    settled: int
    messages: list[Message]
    language: str | None
    tapped: str | None
    notice: str | None
