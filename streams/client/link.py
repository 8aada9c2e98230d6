"""Connecting to a server, and again when it is lost."""

import asyncio
import random
import ssl
import time
from urllib.parse import urlsplit

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI
from websockets.frames import CloseCode

from assistant.errors import InputError
from streams.protocol import Close

_FIRST_WAIT, _LONGEST_WAIT = 0.05, 2.0
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


class ClientError(InputError):
    """The server refused something, or cannot be reached. `code` is the server's, if any."""


class Backoff:
    """Waiting longer between tries, for as long as patience lasts. None is for ever."""

    def __init__(self, patience: float | None) -> None:
        self.reached = False  # until then, a failure is more likely a wrong address than an outage
        self._patience = patience
        self.reset()

    def reset(self) -> None:
        """Things went well, so the next trouble starts with full patience."""
        self._failing_since: float | None = None
        self._wait = _FIRST_WAIT

    async def wait_out(self, problem: ClientError) -> None:
        """Pause before another try, or raise the problem if it has gone on too long."""
        self._failing_since = self._failing_since or time.monotonic()
        waited = time.monotonic() - self._failing_since
        if not self.reached or (self._patience is not None and waited >= self._patience):
            raise problem from None
        await asyncio.sleep(self._wait * random.uniform(0.5, 1))
        self._wait = min(2 * self._wait, _LONGEST_WAIT)


class Link:
    def __init__(
        self, url: str, token: str | None, patience: float | None, tls: ssl.SSLContext | None
    ) -> None:
        scheme, _, rest = url.rstrip("/").partition("://") if "://" in url else ("ws", "", url)
        self._url = f"{_SCHEMES.get(scheme.lower(), scheme)}://{rest}"
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self.backoff = Backoff(patience)
        self._tls = (tls or True) if self._url.startswith("wss:") else None

    async def connect(self, path: str) -> ClientConnection:
        while True:
            try:
                connection = await connect(
                    self._url + path,
                    additional_headers=self._headers,
                    ssl=self._tls,
                    proxy=None if is_local(self._url) else True,
                    compression=None,
                    max_size=None,
                    open_timeout=10,
                    ping_interval=3,  # a frozen server is given up within seconds
                    ping_timeout=4,
                    close_timeout=0.5,
                )
            except (InvalidURI, ValueError) as error:
                raise ClientError("invalid_url", f"cannot use {self._url}: {error}") from None
            except InvalidStatus as error:
                if error.response.status_code < 500:
                    raise _refusal(error) from None
                problem = _refusal(error)
            except (OSError, InvalidHandshake) as error:
                problem = ClientError(
                    "unreachable",
                    f"cannot reach {self._url} ({str(error) or 'no answer'}): "
                    "is `meeting-assistant serve` running there?",
                )
            else:
                self.backoff.reached = True
                return connection
            await self.backoff.wait_out(problem)

    @staticmethod
    def is_finished(closed: ConnectionClosed) -> bool:
        """Whether the server closed because all is said. Raises if reconnecting cannot help."""
        frame = closed.rcvd
        if frame and frame.code in tuple(Close):
            raise ClientError(Close(frame.code).name.lower(), frame.reason) from None
        return frame is not None and frame.code == CloseCode.NORMAL_CLOSURE


def is_local(url: str) -> bool:
    """Speech for this machine must not go by way of a proxy that the environment names."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _refusal(error: InvalidStatus) -> ClientError:
    try:
        body = msgspec.json.decode(error.response.body, type=dict[str, str])
        return ClientError(body["code"], body["message"])
    except (msgspec.DecodeError, KeyError):  # a proxy, or some other server, answered
        return ClientError("refused", str(error))
