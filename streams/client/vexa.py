"""Dialling Vexa, and again when it is lost. It replays nothing, so gaps are filled over HTTP."""

import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx2
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI
from websockets.uri import parse_uri

from assistant.errors import InputError
from assistant.fields import parse_json
from streams.client.connector import PATIENCE_SECONDS, Backoff, ClientError
from streams.loopback import is_local
from streams.sources.translators.frames import Fields

_KEY_HEADER = "X-API-Key"
_TIMEOUT_SECONDS = 10
_REFUSED_KEY = (401, 403, 4401, 4403)  # as an HTTP status, or a close code
_PASSING = re.compile("auth_unavailable|authorization_(unavailable|call_failed|service_error)")
_STATUS = re.compile(r"authorization_service_error:([0-9]{3})")
_OVER = ("completed", "failed")

_Fail = Callable[[str], None]


class _Direct(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        return exc  # following one would hand the key to whoever it names


class VexaCall:
    """One call on Vexa, named as in `google_meet/abc-defg-hij`."""

    def __init__(self, url: str, key: str, call: str, patience: float = PATIENCE_SECONDS) -> None:
        scheme, _, rest = url.rstrip("/").removesuffix("/ws").partition("://")
        platform, _, native_id = call.partition("/")
        if not (platform and native_id):
            raise InputError("invalid_call", "name the call as in google_meet/abc-defg-hij")
        if not (key.isascii() and key.strip().isprintable()):
            raise InputError("invalid_key", "--vexa-key holds characters that no key has")
        secure = "" if scheme.lower() in ("http", "ws") else "s"
        self._socket_url = f"ws{secure}://{rest}/ws"
        try:
            parse_uri(self._socket_url)
        except (InvalidURI, ValueError):
            raise InputError(
                "invalid_url", "--vexa-url takes one like http://localhost:18056"
            ) from None
        self._transcript_url = (
            f"http{secure}://{rest}/transcripts/{quote(platform, '')}/{quote(native_id, '')}"
        )
        self._call = {"platform": platform, "native_id": native_id}
        self._key = key.strip()
        self._retry = Backoff(patience)
        self._row: object = None  # Vexa's id for this bot's visit to the call

    async def frames(self, fail: _Fail) -> AsyncIterator[Fields]:
        """Everything said, some of it more than once, until the call is completed.

        `fail` is told of whatever may have cost some speech but does not end the call.
        """
        while True:
            try:
                async with self._connect() as socket:
                    async for frame in self._listen(socket, fail):
                        status = _status(frame)
                        if status == "failed":
                            raise InputError("bot_failed", "Vexa's bot failed: send another")
                        yield frame
                        if status == "completed":
                            return
            except (OSError, InvalidHandshake, ConnectionClosed) as error:
                await self._retry.wait_out(_trouble(error))

    def _connect(self) -> connect:
        return _Direct(
            self._socket_url,
            additional_headers={_KEY_HEADER: self._key},
            proxy=None if is_local(self._socket_url) else True,
            open_timeout=_TIMEOUT_SECONDS,
            close_timeout=1,
            max_size=2**24,
        )

    async def _listen(self, socket: ClientConnection, fail: _Fail) -> AsyncIterator[Fields]:
        with suppress(ConnectionClosed):  # what Vexa said before it hung up is still to be read
            await socket.send(json.dumps({"action": "subscribe", "meetings": [self._call]}))
        subscribed = False
        while True:
            try:
                frame = parse_json(await socket.recv())
            except InputError as error:
                fail(f"a frame from Vexa was passed over: {error}")
                continue
            if not isinstance(frame, dict):
                continue
            if not subscribed or frame.get("error") == "subscription_revoked":
                _check(frame, was_accepted=self._retry.reached)
            subscribed = subscribed or frame.get("type") == "subscribed"
            if frame.get("type") == "subscribed" or _status(frame) in _OVER:
                for missed in await self._catch_up(frame, fail):
                    yield missed
                self._retry.reached = True
                self._retry.reset()
            yield frame

    async def _catch_up(self, occasion: Fields, fail: _Fail) -> list[Fields]:
        """The call so far, as frames. Those that were already counted do no harm."""
        try:
            record = await self._fetch()
            row, status, segments = record.get("id"), record.get("status"), list(record["segments"])
        except (httpx2.HTTPError, ValueError, AttributeError, KeyError, TypeError):
            fail("Vexa gave no transcript so far, so anything said while apart is missing")
            return []
        if occasion["type"] == "subscribed" and status in _OVER and not self._retry.reached:
            raise InputError("call_over", "Vexa's last bot in that call has left: send one first")
        if self._row not in (None, row):  # ours is over, and this is the room's next call
            status, segments = "completed", []
        self._row = row
        frames: list[Fields] = [{"type": "transcript", "segment": one} for one in segments]
        return [*frames, {"type": "meeting.status", "payload": {"status": status}}]

    async def _fetch(self) -> Any:
        proxied = not is_local(self._socket_url)
        async with httpx2.AsyncClient(trust_env=proxied, timeout=_TIMEOUT_SECONDS) as client:
            reply = await client.get(self._transcript_url, headers={_KEY_HEADER: self._key})
        return parse_json(reply.raise_for_status().content)


def _status(frame: Fields) -> object:
    payload = frame.get("payload") if frame.get("type") == "meeting.status" else None
    return payload.get("status") if isinstance(payload, dict) else None


def _check(frame: Fields, *, was_accepted: bool) -> None:
    """Raise on a frame that says that no transcript will come."""
    if frame.get("type") == "error":
        said = f"{frame.get('error')} {frame.get('details') or ''}".strip()
        problem = f"Vexa answered {said[:100]}"
        # One error stands for a wrong call and for an outage. The status in it tells which.
        found = _STATUS.search(said)
        status = str(frame.get("status") or (found[1] if found else ""))
        if "authorization_service_error" in said and not status.startswith("5"):
            is_outage = was_accepted and not status.startswith("4")
        else:
            is_outage = bool(_PASSING.search(said))
        if is_outage:
            raise ConnectionError(problem)
        raise InputError("refused", f"{problem}: check the call's id, and --vexa-key")
    if frame.get("type") == "subscribed" and frame.get("meetings") == []:
        raise InputError("refused", "Vexa knows no such call for this key: send a bot first")


def _trouble(error: Exception) -> ClientError:
    """The trouble to wait out. Raises if waiting cannot help."""
    code = None
    if isinstance(error, InvalidStatus):
        code = error.response.status_code
    elif isinstance(error, ConnectionClosed) and error.rcvd:
        code = error.rcvd.code
    if code in _REFUSED_KEY:
        raise InputError("refused", "Vexa refused the key: check --vexa-key") from None
    return ClientError("unreachable", f"cannot reach Vexa ({str(error) or 'no answer'})")
