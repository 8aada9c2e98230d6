"""Connecting to a server, and again when it is lost."""

import asyncio
import random
import ssl
import time

import msgspec
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus, InvalidURI
from websockets.frames import CloseCode

from assistant.errors import InputError
from streams.loopback import is_local
from streams.protocol import Close, Header

PATIENCE_SECONDS = 300
_FIRST_WAIT, _LONGEST_WAIT = 0.05, 2.0
_SCHEMES = {"ws": "ws", "wss": "wss", "http": "ws", "https": "wss"}


class ClientError(InputError):
    """The server refused something, or cannot be reached. `code` is the server's, if any."""


class _Refusal(msgspec.Struct):
    code: str
    message: str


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


class Connector:
    """Opens one publisher's or subscriber's connections. The arguments are those of `Client`."""

    def __init__(
        self,
        url: str,
        token: str | None = None,
        patience: float | None = PATIENCE_SECONDS,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        scheme, _, rest = url.rstrip("/").partition("://") if "://" in url else ("ws", "", url)
        self._url = f"{_SCHEMES.get(scheme.lower(), scheme)}://{rest}"
        self.http_url = "http" + self._url.removeprefix("ws")
        self._headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self.backoff = Backoff(patience)
        self.incarnation: int | None = None  # of the meeting, from the first handshake on
        self._tls = (tls or True) if self._url.startswith("wss:") else None

    async def connect(self, path: str) -> ClientConnection:
        """Connect. Every later call must find the same meeting, not a successor with its id."""
        if self.incarnation is not None:
            path = with_query(path, f"incarnation={self.incarnation}")
        connection = await self._connect(path)
        told = connection.response and connection.response.headers.get(Header.INCARNATION)
        if told and path.startswith("/v1/meetings/"):  # a room's meeting changes from call to call
            if self.incarnation not in (None, int(told)):
                connection.transport.abort()
                raise gone()
            self.incarnation = int(told)
        return connection

    async def _connect(self, path: str) -> ClientConnection:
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
                problem = _refusal(error.response.status_code, bytes(error.response.body))
                if error.response.status_code < 500 or problem.code == "meeting_damaged":
                    raise problem from None
            except (OSError, InvalidHandshake) as error:
                problem = _unreachable(self._url, error)
            else:
                self.backoff.reached = True
                return connection
            await self.backoff.wait_out(problem)

    async def get(self, path: str) -> bytes:
        """The body of a plain request's answer."""
        import httpx2

        url = self.http_url
        # Without TLS, no time is spent on loading certificates.
        http = httpx2.AsyncClient(
            verify=self._tls or False, trust_env=not is_local(url), timeout=60
        )
        async with http:
            try:
                response = await http.get(url + path, headers=self._headers)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                raise _unreachable(url, error) from None
        if response.status_code != 200:
            raise _refusal(response.status_code, response.content)
        return response.content

    @staticmethod
    def is_finished(closed: ConnectionClosed) -> bool:
        """Whether the server closed because all is said. Raises if reconnecting cannot help."""
        frame = closed.rcvd
        if frame and frame.code in tuple(Close):
            raise ClientError(Close(frame.code).name.lower(), frame.reason) from None
        return frame is not None and frame.code == CloseCode.NORMAL_CLOSURE


def with_query(path: str, query: str) -> str:
    return f"{path}{'&' if '?' in path else '?'}{query}"


def gone() -> ClientError:
    return ClientError("meeting_gone", "the meeting was deleted")


def _unreachable(url: str, error: Exception) -> ClientError:
    return ClientError(
        "unreachable",
        f"cannot reach {url} ({str(error) or 'no answer'}): "
        "is `meeting-assistant serve` running there?",
    )


def _refusal(status: int, content: bytes) -> ClientError:
    try:
        body = msgspec.json.decode(content, type=_Refusal)
    except msgspec.DecodeError:  # a proxy, or some other server, answered
        return ClientError("refused", f"the server answered with HTTP status {status}")
    return gone() if body.code == "meeting_deleted" else ClientError(body.code, body.message)
