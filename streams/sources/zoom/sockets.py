"""A socket to Zoom: its signed handshake, and its keep-alives."""

import asyncio
import hmac
import json
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from assistant.errors import InputError
from assistant.fields import parse_json
from streams.loopback import is_local
from streams.sources.translators.frames import Fields, shaped

Kind = Literal["signalling", "media"]

HANDSHAKE_SECONDS = 10
_SILENCE_SECONDS = 65  # keep-alives come every ten seconds

# Values of `msg_type`. A reply has the next number.
_SIGNALLING_HANDSHAKE, _MEDIA_HANDSHAKE, _KEEP_ALIVE = 1, 3, 12
_TRANSCRIPTS = 8  # a `media_type`
_DUPLICATES = (8, 15, 16)  # `status_code`: Zoom has yet to notice that the last socket is gone
_BAD_SIGNATURE = 3


class StreamAddress(msgspec.Struct, frozen=True):
    meeting_uuid: str
    rtms_stream_id: str
    server_urls: str = ""


class _MediaUrls(msgspec.Struct):
    all: str = ""
    transcript: str = ""


class _MediaServer(msgspec.Struct):
    server_urls: _MediaUrls


class _Reply(msgspec.Struct):
    status_code: int
    media_server: _MediaServer | None = None


class ZoomSocket:
    def __init__(self, connection: ClientConnection) -> None:
        self.media_urls = ""  # where a signalling socket's handshake says that transcripts are
        self._connection = connection

    @property
    def open(self) -> bool:
        return self._connection.close_code is None

    async def send(self, frame: Fields) -> None:
        await self._connection.send(json.dumps(frame))

    async def close(self) -> None:
        await self._connection.close()

    async def frames(self) -> AsyncIterator[Fields]:
        """Everything but keep-alives, until the socket is closed or falls silent."""
        while True:
            try:
                async with asyncio.timeout(_SILENCE_SECONDS):
                    frame = parse_json(await self._connection.recv())
            except InputError:
                continue
            except (ConnectionClosed, TimeoutError):
                await self.close()
                return
            if not isinstance(frame, dict):
                continue
            if frame.get("msg_type") != _KEEP_ALIVE:
                yield frame
                continue
            with suppress(ConnectionClosed):
                await self.send({"msg_type": _KEEP_ALIVE + 1, "timestamp": frame.get("timestamp")})

    async def shake_hands(self, greeting: Fields) -> None:
        """Raises an OSError where another try may do better, and an InputError where not."""
        await self.send(greeting)
        async for frame in self.frames():
            if frame.get("msg_type") != greeting["msg_type"] + 1:
                continue
            reply = shaped(frame, _Reply)
            if reply.status_code in _DUPLICATES:
                break
            if reply.status_code == _BAD_SIGNATURE:
                raise InputError("refused", "check --zoom-client-id and --zoom-client-secret")
            if reply.status_code:
                raise InputError("refused", f"Zoom refused it with status {reply.status_code}")
            if server := reply.media_server:
                self.media_urls = server.server_urls.transcript or server.server_urls.all
            return
        raise ConnectionError


@asynccontextmanager
async def dial(
    kind: Kind, urls: str, stream: StreamAddress, client_id: str, client_secret: str
) -> AsyncIterator[ZoomSocket]:
    """A socket whose handshake Zoom has accepted."""
    signed = f"{client_id},{stream.meeting_uuid},{stream.rtms_stream_id}"
    greeting: Fields = {
        "protocol_version": 1,
        "meeting_uuid": stream.meeting_uuid,
        "rtms_stream_id": stream.rtms_stream_id,
        "signature": hmac.new(client_secret.encode(), signed.encode(), "sha256").hexdigest(),
    }
    if kind == "signalling":
        greeting |= {"msg_type": _SIGNALLING_HANDSHAKE, "sequence": secrets.randbelow(10**9)}
    else:
        greeting |= {"msg_type": _MEDIA_HANDSHAKE, "media_type": _TRANSCRIPTS}
        greeting["payload_encryption"] = False  # TLS does that
    url = _choose(urls)
    async with connect(
        url, proxy=None if is_local(url) else True, ping_interval=None, close_timeout=1
    ) as connection:
        socket = ZoomSocket(connection)
        async with asyncio.timeout(HANDSHAKE_SECONDS):
            await socket.shake_hands(greeting)
        yield socket


def _choose(urls: str) -> str:
    """Zoom may list several, as in `wss://a/ws,srt://a:1`. Speech never travels unencrypted."""
    for url in map(str.strip, urls.split(",")):
        with suppress(ValueError):
            if url.startswith("wss://") or (url.startswith("ws://") and is_local(url)):
                return url
    raise InputError("invalid_url", "Zoom gave no wss:// address")
