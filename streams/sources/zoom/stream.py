"""One of Zoom's streams: a signalling socket and a media socket, dialled again when lost."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import msgspec
from websockets.exceptions import WebSocketException

from assistant.errors import InputError
from streams.journal.records import Refusal
from streams.sources.translators.frames import Fields, shaped
from streams.sources.translators.zoom import CHANGES, EVENT, TRANSCRIPT
from streams.sources.zoom.sockets import HANDSHAKE_SECONDS, Kind, StreamAddress, ZoomSocket, dial

log = logging.getLogger(__name__)

_SUBSCRIBE, _READY, _STREAM_STATE = 5, 7, 8  # values of `msg_type`
_MEDIA_INTERRUPTED = 7  # an `event_type`
_TERMINATED = 4  # a stream's `state`

_FIRST_WAIT, _LONGEST_WAIT = 3.0, 30.0
_PATIENCE_SECONDS = 90  # Zoom keeps an interrupted stream for about a minute
_MOST_WAITING = 1_000  # frames; beyond that the sockets are not read


class ZoomStream:
    """A feed's sender. Its frames end when the stream has stopped, or cannot be had."""

    ends_after = None

    def __init__(self, address: StreamAddress, client_id: str, client_secret: str) -> None:
        self.address = address
        self.stop_reason: int | None = None  # as Zoom gave it
        self.closed_with: int | None = None  # the code, where the server closed it
        self._credentials = client_id, client_secret
        self._waiting: asyncio.Queue[str | None] = asyncio.Queue(_MOST_WAITING)
        self._sockets: set[ZoomSocket] = set()
        self._change = asyncio.Event()  # set when it is to stop, or to dial again at once
        self._over = False
        self._flowed_at = time.monotonic()

    @property
    def open(self) -> bool:
        return not self._over

    async def frames(self) -> AsyncIterator[str]:
        task = asyncio.create_task(self._stay_connected())
        try:
            while (frame := await self._waiting.get()) is not None:
                yield frame
        finally:
            task.cancel()

    async def answer(self, refusals: list[Refusal | None], *, holding: bool) -> None:
        """Zoom takes none."""

    async def close(self, code: int, reason: str = "") -> None:
        self.closed_with = code
        self.stop(None)

    def stop(self, reason: int | None) -> None:
        self.stop_reason = reason if self.stop_reason is None else self.stop_reason
        self._over = True
        self._change.set()

    def redial(self, server_urls: str) -> None:
        """Zoom says that the stream was interrupted, or has moved."""
        if server_urls:
            self.address = msgspec.structs.replace(self.address, server_urls=server_urls)
        self._flowed_at = time.monotonic()
        self._change.set()

    async def _stay_connected(self) -> None:
        wait = _FIRST_WAIT
        try:
            while not self._over:
                self._change.clear()
                began = time.monotonic()
                await self._connect()
                if time.monotonic() - self._flowed_at > _PATIENCE_SECONDS and not self._over:
                    raise InputError("unreachable", "it cannot be reached")
                wait = _FIRST_WAIT if self._flowed_at > began else min(2 * wait, _LONGEST_WAIT)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._change.wait(), wait)
        except InputError as error:
            log.error("a Zoom stream was given up: %s", error)
        except Exception:
            log.exception("a Zoom stream failed")
        self._over = True
        await self._waiting.put(None)

    async def _connect(self) -> None:
        """Follow the stream until it is lost, or there is a change."""
        following = asyncio.create_task(self._follow())
        changed = asyncio.create_task(self._change.wait())
        try:
            await asyncio.wait([following, changed], return_when=asyncio.FIRST_COMPLETED)
            # Closing, unlike cancelling, lets what has already arrived be read.
            await asyncio.gather(*(socket.close() for socket in self._sockets))
            await asyncio.wait([following], timeout=HANDSHAKE_SECONDS if self._sockets else 0)
            if following.done():
                following.result()
        except (OSError, WebSocketException) as error:  # a timeout is an OSError
            if not self._change.is_set():
                log.warning("a Zoom stream is interrupted (%s)", type(error).__name__)
        finally:
            following.cancel()
            changed.cancel()

    async def _follow(self) -> None:
        async with self._dial("signalling", self.address.server_urls) as signalling:
            events = [{"event_type": kind, "subscribe": True} for kind in CHANGES]
            await signalling.send({"msg_type": _SUBSCRIBE, "events": events})
            interrupted = asyncio.Event()
            media = asyncio.create_task(self._follow_media(signalling, interrupted))
            try:
                async for frame in signalling.frames():
                    await self._pass_on(frame)
                    if _is_media_interrupted(frame):
                        interrupted.set()
                    elif _is_terminated(frame):
                        self.stop(shaped(frame.get("reason") or 0, int))
            except BaseException:
                media.cancel()
                raise
            interrupted.set()
            await media

    async def _follow_media(self, signalling: ZoomSocket, interrupted: asyncio.Event) -> None:
        """Dial again for as long as the signalling socket is there, and close that on failure."""
        ready = {"msg_type": _READY, "rtms_stream_id": self.address.rtms_stream_id}
        try:
            while signalling.open and not self._change.is_set():
                interrupted.clear()
                async with self._dial("media", signalling.media_urls) as media:
                    await signalling.send(ready)
                    closing = asyncio.create_task(_close_on(interrupted, media))
                    try:
                        async for frame in media.frames():
                            await self._pass_on(frame)
                    finally:
                        closing.cancel()
                        self._flowed_at = time.monotonic()
                with suppress(TimeoutError):
                    await asyncio.wait_for(interrupted.wait(), _FIRST_WAIT)
        finally:
            await signalling.close()

    @asynccontextmanager
    async def _dial(self, kind: Kind, urls: str) -> AsyncIterator[ZoomSocket]:
        async with dial(kind, urls, self.address, *self._credentials) as socket:
            self._sockets.add(socket)
            try:
                yield socket
            finally:
                self._sockets.remove(socket)

    async def _pass_on(self, frame: Fields) -> None:
        if frame.get("msg_type") in (EVENT, TRANSCRIPT):
            stream = {"rtms_stream_id": self.address.rtms_stream_id}
            await self._waiting.put(json.dumps(frame | stream))


async def _close_on(event: asyncio.Event, socket: ZoomSocket) -> None:
    await event.wait()
    await socket.close()


def _is_terminated(frame: Fields) -> bool:
    return frame.get("msg_type") == _STREAM_STATE and frame.get("state") == _TERMINATED


def _is_media_interrupted(frame: Fields) -> bool:
    event = frame.get("event") if frame.get("msg_type") == EVENT else None
    return isinstance(event, dict) and event.get("event_type") == _MEDIA_INTERRUPTED
