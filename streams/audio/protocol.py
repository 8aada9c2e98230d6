"""The text frames of the audio WebSocket."""

from typing import Annotated, Literal

import msgspec

from assistant.errors import InputError
from assistant.fields import clean_name
from streams.audio.settings import MAX_PEOPLE

Source = Literal["microphone", "tab"]
HeadCount = Annotated[int, msgspec.Meta(ge=1, le=MAX_PEOPLE)]


class AudioQuery(msgspec.Struct):
    """Without `speaker`, people share the microphone. `stream` names it, for resuming."""

    speaker: str | None = None
    source: Source = "microphone"
    stream: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{8,64}$")] | None = None
    people: HeadCount | None = None
    language: str | None = None


class _Frame(msgspec.Struct, tag_field="type", tag=str.lower):
    pass


class Pause(_Frame):
    """Stop listening for now."""


class Resume(_Frame):
    """Listen again."""


class Stop(_Frame):
    """No more sound follows."""


class Tap(_Frame):
    """This person is speaking now. Null ends a tap."""

    speaker: str | None

    def __post_init__(self) -> None:
        if self.speaker is not None:
            self.speaker = clean_name("speaker", self.speaker)


class People(_Frame):
    """How many people speak into the shared microphones. Null is unknown."""

    count: HeadCount | None


Control = Pause | Resume | Stop | Tap | People


class Ready(_Frame):
    """Send the stream from this many bytes on."""

    received: int


class Ack(_Frame):
    """The server has this many bytes of the stream."""

    received: int


class Done(_Frame):
    """All that was heard is stored."""


class Error(_Frame):
    code: str
    message: str


class Loading(msgspec.Struct):
    what: str
    done: float
    total: float


class StreamStatus(msgspec.Struct):
    speaker: str | None
    source: Source
    state: Literal["live", "paused", "lost"]


class Status(_Frame):
    """Whether a meeting is listening, and how well. `lag` is in seconds."""

    listening: bool = False
    state: Literal["off", "loading", "listening", "paused", "finishing"] = "off"
    loading: Loading | None = None
    lag: int = 0
    streams: list[StreamStatus] = []
    voices: bool = True
    notice: str | None = None
    people: int | None = None
    tapped: str | None = None
    language: str | None = None


Reply = Ready | Ack | Done | Error | Status


def read_control(text: str | bytes) -> Control:
    try:
        control: Control = msgspec.json.decode(text, type=Control)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(
            "invalid_message",
            f"{str(error)[-200:]}: text is pause, resume, stop, tap or people, and sound is binary",
        ) from None
    return control
