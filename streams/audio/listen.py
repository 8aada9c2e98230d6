"""Listening from a terminal: microphones in, the meeting's events out."""

import asyncio
import logging
import signal
import socket
import time
from array import array
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from msgspec import UNSET
from rich.console import Console

from assistant.errors import InputError
from assistant.fields import check_meeting_id
from assistant.messages import Describe, End
from streams.audio import microphone
from streams.audio.protocol import AudioQuery, Error, Status
from streams.audio.sender import AudioSender
from streams.audio.settings import BYTES_PER_SECOND
from streams.browser import open_page
from streams.client import Client
from streams.client.connector import Connector
from streams.loopback import is_local
from streams.report.live import line
from streams.terminal import printable

_SILENT_BYTES = 5 * BYTES_PER_SECOND
_NOTABLE_LAG = 5  # seconds


@dataclass(frozen=True, kw_only=True)
class Options:
    """As `listen --help` describes them."""

    device: str | None
    speaker: str | None
    me: str | None
    people: int | None
    meeting: str | None
    title: str | None
    series: str | None
    language: str | None
    no_browser: bool
    url: str
    token: str | None
    data: Path | None
    encoder: str | None
    model: str | None
    alerts: Path | None
    speech_model: str
    voice_model: Path | None


class _Notices:
    """Says each thing once, on standard error."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
        self._said: set[str] = set()

    def say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._console.print(printable(text))

    def report(self, news: Status | Error) -> None:
        if isinstance(news, Error):
            self.say(f"{time.strftime('%H:%M')} {news.message}. The sound is kept, and sent again.")
            return
        if step := news.loading:
            self.say(
                f"{step.what}: {10 * (10 * step.done // step.total):.0f}%"
                if step.total
                else f"{step.what}."
            )
        if news.notice:
            self.say(news.notice)
        if lag := news.lag - news.lag % _NOTABLE_LAG:
            self.say(f"{time.strftime('%H:%M')} Recognition is {lag} seconds behind.")


class _Input:
    def __init__(self, device: dict[str, Any], sender: AudioSender, notices: _Notices) -> None:
        self.device, self.sender, self._notices = device, sender, notices
        self._loop = asyncio.get_running_loop()
        self._silent: int | None = 0  # bytes since the start, until there is a sound

    def deliver(self, pcm: bytes, overflowed: bool) -> None:
        """Called on the device's thread."""
        self._loop.call_soon_threadsafe(self._take, pcm, overflowed)

    def _take(self, pcm: bytes, overflowed: bool) -> None:
        self.sender.add(pcm)
        if overflowed:
            self._notices.say(
                f"{time.strftime('%H:%M')} This computer is too busy, and missed some sound."
            )
        if self._silent is not None:
            self._silent = None if max(array("h", pcm), default=0) > 2 else self._silent + len(pcm)
        if (self._silent or 0) > _SILENT_BYTES:
            self._notices.say(
                f"{self.device['name']} is silent. Is it muted, "
                "or is this terminal not allowed to use it?"
            )


def listen_until_stopped(options: Options) -> None:
    meeting = check_meeting_id(options.meeting or time.strftime("meeting-%Y-%m-%d-%H%M%S"))
    facts = Describe(
        title=options.title or UNSET,
        series=options.series or UNSET,
        language=options.language or UNSET,
    )
    asyncio.run(_listen(options, meeting, facts, _sources(options)))


def _sources(options: Options) -> list[tuple[dict[str, Any], AudioQuery]]:
    """Each input and whose sound it has. Without PortAudio there is none, and the page listens."""
    try:
        device = microphone.find_device(options.device)
    except InputError as error:
        if error.code != "no_portaudio" or options.device or options.speaker or options.people:
            raise
        return []
    query = AudioQuery(
        options.speaker, "tab" if options.me else "microphone", people=options.people
    )
    sources = [(device, query)]
    if options.me:
        sources.append((microphone.find_device(None), AudioQuery(options.me)))
    return sources


async def _listen(
    options: Options,
    meeting: str,
    facts: Describe,
    sources: list[tuple[dict[str, Any], AudioQuery]],
) -> None:
    notices, loop = _Notices(), asyncio.get_running_loop()
    interrupted = asyncio.Event()
    async with _server(options, notices) as served:
        url = served or options.url
        client = Client(url, options.token)
        async with client.publisher(meeting) as publisher:
            await publisher.send(facts)
        connector = partial(Connector, url, options.token)
        inputs = [
            _Input(d, AudioSender(connector(), meeting, query), notices) for d, query in sources
        ]
        page = f"{connector().http_url}/meetings/{meeting}"

        def interrupt(*_: object) -> None:
            signal.signal(signal.SIGINT, signal.default_int_handler)  # the next one is at once
            loop.call_soon_threadsafe(interrupted.set)

        with ExitStack() as capture:
            for each in inputs:
                capture.enter_context(microphone.capturing(each.device, each.deliver))
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, interrupt)
            notices.say(_opening(inputs))
            notices.say(f"The dashboard is at {page}")
            if not options.no_browser:
                open_page(page)
            showing = asyncio.create_task(_show(client, meeting))
            sending = [asyncio.create_task(each.sender.run(notices.report)) for each in inputs]
            hearing = asyncio.gather(*sending or [showing])
            hearing.add_done_callback(lambda _: interrupted.set())
            await interrupted.wait()

        if not hearing.done():
            notices.say("Finishing what was heard.")
            for each in inputs:
                each.sender.stop()
            await asyncio.gather(*sending)
            if options.meeting:
                await asyncio.wait([showing], timeout=0.5)  # for the last events
                return
            async with client.publisher(meeting) as publisher:
                await publisher.send(End())
            await showing
        else:
            await hearing
            await showing
            if served:
                notices.say("The meeting has ended. Its report stays there until you press Ctrl-C.")
                interrupted.clear()
                await interrupted.wait()
        if served:
            notices.say(f"To see it again, run `meeting-assistant serve` and open {page}")


def _opening(inputs: list[_Input]) -> str:
    if not inputs:
        return (
            "Press Listen on the dashboard, and the browser will use your microphone. "
            "To have it start by itself, install PortAudio (libportaudio2). Ctrl-C stops."
        )
    devices = " and ".join(each.device["name"] for each in inputs)
    return f"Listening to {devices}. Tell everyone that you are. Ctrl-C stops."


async def _show(client: Client, meeting: str) -> None:
    console = Console()
    async for event in client.events(meeting):
        console.print(line(event), soft_wrap=True)


@asynccontextmanager
async def _server(options: Options, notices: _Notices) -> AsyncIterator[str | None]:
    """Serve here, and give the address, if the URL is this computer's and nothing answers there."""
    url = urlsplit(Connector(options.url).http_url)
    if not is_local(url.geturl()) or url.scheme != "http" or _answers(url.hostname, url.port or 80):
        yield None
        return
    from streams.server.app import running_server
    from streams.server.logs import configure_logging
    from streams.server.settings import Settings

    configure_logging()
    logging.getLogger("streams").setLevel(logging.WARNING)
    logging.getLogger("streams.audio.live.supervisor").disabled = True  # `notices` says the same
    notices.say("Starting a server.")
    settings = Settings(
        host=url.hostname or Settings.host,
        port=url.port or 80,
        data=options.data,
        encoder=options.encoder,
        model=options.model,
        alerts=options.alerts,
        speech_model=options.speech_model,
        voice_model=options.voice_model,
    )
    async with running_server(settings) as address:
        yield address


def _answers(host: str | None, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=2).close()
    except OSError:
        return False
    return True
