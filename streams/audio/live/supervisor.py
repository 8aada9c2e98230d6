"""Starting and watching the recogniser's process, from the server's event loop."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from assistant.errors import InputError
from streams.audio.child import STOPPED, Child
from streams.audio.live.commands import Command, Heard, Loaded
from streams.audio.settings import AudioSettings, Progress

log = logging.getLogger(__name__)

_MOST_CRASHES, _CRASH_SECONDS = 3, 120


class Supervisor:
    """`on_failure` is told why the process is gone, and whether to start it again."""

    def __init__(
        self,
        settings: AudioSettings,
        on_heard: Callable[[Heard], None],
        on_failure: Callable[[InputError, bool], None],
    ) -> None:
        self.child: Child | None = None
        self.loading: Progress | None = None
        self.no_voices: str | None = None
        self._settings, self._on_heard, self._on_failure = settings, on_heard, on_failure
        self._crashes: list[float] = []

    def start(self) -> None:
        if self.child:
            return
        loop = asyncio.get_running_loop()

        def deliver(reply: object) -> None:
            with contextlib.suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(receive, reply)

        def receive(reply: object) -> None:
            if child is self.child:
                self._receive(reply)

        child = self.child = Child("streams.audio.live.recogniser", deliver)
        self.loading = Progress("Loading the speech model")
        child.send(self._settings)

    def stop(self) -> None:
        if self.child:
            self.child.stop()
        self.child = self.loading = None

    def send(self, command: Command) -> None:
        if self.child:
            self.child.send(command)

    def _receive(self, reply: object) -> None:
        match reply:
            case Heard():
                self._on_heard(reply)
            case Progress():
                self.loading = reply
            case Loaded(no_voices):
                self.loading, self.no_voices = None, no_voices
                if no_voices:
                    log.warning("%s", no_voices)
            case InputError():
                log.error("%s", reply)
                self.stop()
                now, crashed = time.monotonic(), reply.code == STOPPED[0]
                self._crashes = [at for at in self._crashes if now - at < _CRASH_SECONDS]
                self._crashes += [now] if crashed else []
                self._on_failure(reply, crashed and len(self._crashes) < _MOST_CRASHES)
