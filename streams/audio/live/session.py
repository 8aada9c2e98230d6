"""One meeting's listening, on the server's side."""

import asyncio
import itertools
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from assistant.messages import Correct, Describe, Join, Message, Retract
from assistant.state.types import Person
from streams.audio.live import commands
from streams.audio.live.names import Names
from streams.audio.live.stream import Stream
from streams.audio.live.submitter import Submit, Submitter
from streams.audio.protocol import Error, Pause, People, Resume, Status, StreamStatus, Tap
from streams.audio.settings import BYTES_PER_SECOND
from streams.journal.records import Refusal

MAX_BACKLOG_BYTES = 3600 * BYTES_PER_SECOND  # past this, senders have to wait
_IN_FLIGHT_SECONDS = 0.3
_numbers = itertools.count(1)


class MeetingSoFar(NamedTuple):
    """How a meeting stands when listening begins, and the way into it."""

    id: str
    submit: Submit
    time: float
    people: list[Person]
    language: str | None


class _Unsettled(NamedTuple):
    number: int
    at: float
    size: int


class Session:
    def __init__(self, meeting: MeetingSoFar, send: Callable[[commands.Command], None]) -> None:
        self.meeting = meeting.id
        self.number = next(_numbers)
        self.streams: dict[str, Stream] = {}
        self.names = Names(meeting.people)
        self.language = meeting.language
        self.notice: str | None = None
        self.finishing: asyncio.Task[None] | None = None
        self.over = False
        self.error: Error | None = None  # why it is over, unless the meeting ended
        self.last_used = time.monotonic()
        self._send = send
        self._submitter = Submitter(meeting.submit, self._refused)
        self._origin = time.monotonic() - meeting.time
        self._people: int | None = None
        self._paused = False
        self._sent = self._backlog = 0
        self._unsettled: deque[_Unsettled] = deque()
        self._progress = asyncio.Event()
        self._heard = commands.Heard(self.number, 0, [], None, None, None)
        self._begin()

    @property
    def lag(self) -> float:
        return time.monotonic() - self._unsettled[0].at if self._unsettled else 0

    @property
    def status(self) -> Status:
        streams = [
            StreamStatus(
                stream.speaker and self.names.name(stream.speaker), stream.source, stream.state
            )
            for stream in self.streams.values()
        ]
        listening = not self._paused and any(stream.state == "live" for stream in streams)
        trouble, tapped = self._submitter.trouble, self._heard.tapped
        waiting = trouble and f"Speech is waiting to be stored: {trouble.message}"
        status = Status(
            listening=listening,
            lag=int(self.lag),
            streams=streams,
            notice=waiting or self.notice or self._heard.notice,
            people=self._people,
            tapped=tapped and self.names.name(tapped),
            language=self._heard.language or self.language,
        )
        if self.finishing or (not streams and self._unsettled):
            status.state = "finishing"
        elif streams:
            status.state = "listening" if listening else "paused"
        return status

    def begin_again(self) -> None:
        """The recogniser has crashed, and taken the sound under way and the voiceprints with it."""
        self.notice = (
            f"Speech recognition stopped and was started again. Up to {self.lag + 12:.0f} "
            "seconds of speech were lost, and voices need naming again."
        )
        for stream in self.streams.values():
            if stream.peer:
                stream.peer.write(Error("audio_lost", self.notice))
        self._unsettled.clear()
        self._backlog = 0
        self._wake()
        self._begin()

    def _begin(self) -> None:
        prefix = f"heard-{secrets.token_hex(4)}-"
        self._tell(commands.Begin(self._origin, prefix, frozenset(self.names.taken)))
        self._tell(commands.Language(self.language))
        self._tell(People(self._people))
        for stream in self.streams.values():
            self._tell(commands.Open(stream.id, stream.speaker, stream.source))

    def open(self, stream: Stream) -> None:
        self.streams[stream.id] = stream
        self._tell(commands.Open(stream.id, stream.speaker, stream.source))
        if stream.speaker:
            self._submitter.add([Join(stream.speaker)])

    def close(self, stream: Stream) -> None:
        if not stream.closed:
            stream.closed = True
            del self.streams[stream.id]
            self._tell(commands.Halt(stream.id, closed=True))
            if not self.streams:
                self._tell(commands.Review())

    async def add(self, stream: Stream, frame: bytes) -> None:
        pcm = stream.whole_samples(frame)
        stream.paused = False
        if pcm and not (stream.closed or self._paused):
            self._tell(commands.Sound(stream.id, pcm), len(pcm) + 200)  # a frame's own weight
        while self._backlog > MAX_BACKLOG_BYTES and not self.over:
            await self._progress.wait()

    def control(self, control: Pause | Resume | Tap | People, stream: Stream | None = None) -> None:
        """Without a `stream`, a pause is for all of them."""
        match control:
            case Tap(name):
                self._tell(Tap(name and self.names.label(name)))
            case People(count):
                self._people = count
                self._tell(control)
            case _:
                pause = isinstance(control, Pause)
                if stream:
                    stream.paused = pause
                else:
                    self._paused = pause
                for each in self.streams.values():
                    if pause and stream in (None, each):
                        self._tell(commands.Halt(each.id, closed=False))

    def set_language(self, code: str) -> None:
        if code != self.language:
            self._submitter.add([Describe(language=code)])
            self.observe(Describe(language=code))

    def observe(self, message: Message) -> None:
        """Learn from what others send to the meeting."""
        if self._submitter.submitting:
            return
        if label := self.names.observe(message):
            self._tell(commands.Named(label, self.names.merged))
        match message:
            case Correct(speaker=str() | None as name):
                self._submitter.corrected_by_others.add(message.utterance)
                label = name and self.names.label(name, message.by_label)
                self._tell(commands.Pin(message.utterance, label))
            case Retract():
                self._submitter.corrected_by_others.add(message.utterance)
                self._tell(commands.Pin(message.utterance, None))
            case Describe(language=str() | None as code):
                self.language = code
                self._tell(commands.Language(code))

    def take(self, heard: commands.Heard) -> None:
        self._heard = heard._replace(messages=[])
        for message in heard.messages:
            self.names.observe(message)
            if isinstance(message, Correct) and isinstance(message.speaker, str):
                self.names.label(message.speaker, by_label=True)
        self._submitter.add(heard.messages)
        while self._unsettled and self._unsettled[0].number <= heard.settled:
            self._backlog -= self._unsettled.popleft().size
        self._wake()

    async def settled(self) -> None:
        """Wait until all that has been heard so far is stored."""
        number = self._sent
        while self._unsettled and self._unsettled[0].number <= number and not self.over:
            await self._progress.wait()
        await self._submitter.empty.wait()

    async def finish(self) -> None:
        """Close the streams, once sound that is still arriving in a rush has come, and wait."""
        streams = list(self.streams.values())
        while streams:
            before = [stream.received for stream in streams]
            await asyncio.sleep(_IN_FLIGHT_SECONDS)
            most = max(s.received - size for s, size in zip(streams, before, strict=True))
            if (most < BYTES_PER_SECOND and self._backlog <= MAX_BACKLOG_BYTES) or self.over:
                break
        for stream in streams:
            self.close(stream)
        self._tell(commands.Review())
        await self.settled()
        for stream in streams:
            stream.dismiss(self.error)
        self.stop()

    def stop(self, error: Error | None = None) -> None:
        """Drop the sound, the voiceprints and whatever has not been stored."""
        self._tell(commands.Forget())
        self.over, self.error = True, self.error or error
        for stream in self.streams.values():
            stream.closed = True
            stream.dismiss(error)
        self.streams.clear()
        self._submitter.abandon()
        self._wake()

    def _refused(self, refusal: Refusal) -> None:
        if refusal.code.startswith("meeting_"):
            self.stop(Error(refusal.code, refusal.message))
        else:
            self.notice = f"Some speech was not stored: {refusal.message}"

    def _tell(self, action: commands.Action, size: int = 0) -> None:
        if not self.over:
            self._sent += 1
            self._backlog += size
            self.last_used = time.monotonic()
            self._unsettled.append(_Unsettled(self._sent, self.last_used, size))
            self._send(commands.Command(self.number, self._sent, self.last_used, action))

    def _wake(self) -> None:
        self._progress.set()
        self._progress = asyncio.Event()
