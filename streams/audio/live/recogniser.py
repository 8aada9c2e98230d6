"""The child process that listens to all of a server's meetings, taking them in turn."""

import contextlib
import queue
import time
from collections import deque
from dataclasses import dataclass

from assistant.messages import Message
from streams.audio.child import Inbox, Send
from streams.audio.live import commands
from streams.audio.live.commands import Command, Heard
from streams.audio.models.detector import FRAMES_PER_SECOND, frames
from streams.audio.models.loading import LoadedModels, load
from streams.audio.pipeline import Models, Pipeline
from streams.audio.pipeline.speakers import Speakers
from streams.audio.pipeline.track import Track
from streams.audio.protocol import People, Tap
from streams.audio.settings import BYTES_PER_SECOND

_STALLED, _INTERRUPTED = 1.2, 3.0  # seconds without sound: others stop waiting; its speech is cut
_LATE, _LATE_FOR = 1.5, 3.0  # seconds: a clock this far behind, for this long, has lost sound
_TURN_BYTES = 10 * BYTES_PER_SECOND  # per stream
_TURN_SEGMENTS = 6
_MOST_TRACKS = 40  # closed ones included
_IDLE = 0.2


@dataclass
class _Stream:
    track: Track
    last_sound: float
    paused: bool = True  # so its next sound is placed by the clock
    late: tuple[float, float] | None = None  # since when, and by how much then


class _Session:
    def __init__(self, begin: commands.Begin, models: LoadedModels) -> None:
        self.commands: deque[Command] = deque()
        self._knows = models.words.knows
        speakers = Speakers(voices=bool(models.voice), taken=begin.taken)
        self.pipeline = Pipeline(Models(models.words, models.voice), speakers, begin.prefix)
        self._origin = begin.origin
        self._streams: dict[str, _Stream] = {}
        self._taken = self._reported = 0  # commands' numbers
        self._before: deque[int] = deque()  # for each waiting segment, the command before its cause
        self._notice: str | None = None

    def take_turn(self, session: int) -> Heard | None:
        pipeline, before = self.pipeline, self._taken
        messages: list[Message] = []
        if len(pipeline.waiting) < _TURN_SEGMENTS:
            now = self._run_commands(messages)
            for stream in self._streams.values():
                stream.track.flowing &= now - stream.last_sound < _INTERRUPTED
            pipeline.advance(
                [s.track for s in self._streams.values() if now - s.last_sound > _STALLED]
            )
        self._before += [before] * (len(pipeline.waiting) - len(self._before))
        messages += pipeline.recognise(_TURN_SEGMENTS)
        while len(self._before) > len(pipeline.waiting):
            self._before.popleft()

        settled = self._before[0] if self._before else self._taken
        if not messages and settled == self._reported:
            return None
        self._reported = settled
        language = pipeline.language or pipeline.languages.leading
        return Heard(session, settled, messages, language, pipeline.speakers.tapped, self._notice)

    def _run_commands(self, messages: list[Message]) -> float:
        """Carry out a turn's worth of commands, and return the time that they have reached."""
        budget = _TURN_BYTES * max(1, len(self._streams))
        while self.commands:
            _, number, at, action = self.commands[0]
            if budget <= 0 or (isinstance(action, commands.Review) and self.pipeline.waiting):
                return at
            self.commands.popleft()
            self._taken = number
            match action:
                case commands.Sound(stream, pcm):
                    self._add(self._streams[stream], pcm, at)
                    budget -= len(pcm)
                case commands.Review():
                    messages += self.pipeline.review(final=True)
                case commands.Open():
                    self._open(action, at)
                case commands.Halt(stream, closed):
                    self._halt(stream, closed, at)
                case _:
                    self._configure(action, at)
        return time.monotonic()

    def _configure(self, action: commands.Action, at: float) -> None:
        speakers = self.pipeline.speakers
        match action:
            case Tap(speaker):
                shared = [s.track.end for s in self._streams.values() if not s.track.speaker]
                speakers.tap(
                    speaker, max(shared) / FRAMES_PER_SECOND if shared else at - self._origin
                )
            case People(count):
                speakers.count_people(count)
            case commands.Pin(utterance, speaker):
                speakers.pin(utterance, speaker)
            case commands.Named(label, same):
                speakers.named(label, same)
            case commands.Language(code):
                known = code is None or self._knows(code)
                self.pipeline.language = code if known else None
                self._notice = (
                    None
                    if known
                    else f"The speech model has no language {code!r}, so it guesses one."
                )

    def _open(self, action: commands.Open, at: float) -> None:
        """Someone who comes back continues their track, and what was learnt of their device."""
        in_use = [stream.track for stream in self._streams.values()]
        closed = [track for track in self.pipeline.tracks if track not in in_use]
        same = [t for t in closed if (t.speaker, t.source) == (action.speaker, action.source)]
        if closed and not same and len(self.pipeline.tracks) >= _MOST_TRACKS:
            self.pipeline.tracks.remove(closed[0])
        track = (
            same[0]
            if same
            else self.pipeline.open(action.speaker, action.source, at - self._origin)
        )
        self._streams[action.stream] = _Stream(track, at)

    def _halt(self, name: str, closed: bool, at: float) -> None:
        stream = self._streams.pop(name) if closed else self._streams[name]
        stream.paused = True
        self.pipeline.halt(stream.track)
        if not any(other.track.flowing for other in self._streams.values()):
            # After sound that came faster than life, what comes next follows it.
            end = max(track.end for track in self.pipeline.tracks)
            self._origin = min(self._origin, at - end / FRAMES_PER_SECOND)

    def _add(self, stream: _Stream, pcm: bytes, at: float) -> None:
        track, begins = stream.track, at - self._origin - len(pcm) / BYTES_PER_SECOND
        behind = begins - track.end / FRAMES_PER_SECOND
        if behind < _LATE:
            stream.late = None
        elif not stream.late or behind < stream.late[1] - 0.5 or at - stream.last_sound > _STALLED:
            stream.late = at, behind  # it may be catching up, as after a loss of network
        lost = stream.late and at - stream.late[0] > _LATE_FOR
        if stream.paused or (lost and track.end - track.decided < frames(0.5)):
            self.pipeline.resume(track, begins)
        stream.paused, stream.last_sound, track.flowing = False, at, True
        track.add(pcm)


def main(inbox: Inbox, send: Send) -> None:
    models = load(inbox.get(), send)
    send(commands.Loaded(models.no_voices))
    sessions: dict[int, _Session] = {}
    busy = False
    while True:
        for command in _arrivals(inbox, wait=0 if busy else _IDLE):
            if isinstance(command.action, commands.Begin):
                sessions[command.session] = _Session(command.action, models)
            if isinstance(command.action, commands.Forget):
                del sessions[command.session]
            else:
                sessions[command.session].commands.append(command)
        for number, session in sessions.items():
            if heard := session.take_turn(number):
                send(heard)
        busy = any(session.commands or session.pipeline.waiting for session in sessions.values())
        busy = busy or any(session.pipeline.work_ahead() for session in sessions.values())


def _arrivals(inbox: Inbox, wait: float) -> list[Command]:
    arrivals = []
    with contextlib.suppress(queue.Empty):
        arrivals.append(inbox.get(timeout=wait))
        if wait:
            time.sleep(0.02)  # for other streams' frames, as a turn costs the same for one or all
        while True:
            arrivals.append(inbox.get_nowait())
    return arrivals
