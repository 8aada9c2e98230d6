"""The Python client. It reconnects, resends and resumes by itself."""

import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from functools import partial
from urllib.parse import urlencode

from websockets.exceptions import ConnectionClosed

from assistant.events import Event, decode_event
from assistant.messages import check_meeting_id
from streams.client.link import ClientError, Link
from streams.client.publisher import Publisher, publishing

__all__ = ["Client", "ClientError", "Publisher"]


class Client:
    """A way to one server, or to a load balancer in front of several.

    Args:
        url: The server's address: ws, wss, http or https.
        token: An access token, where the server asks for one.
        patience: Seconds to keep trying after losing the server; None for ever. A server that
            was never reached, and a refusal, raise ClientError at once.
        tls: For a certificate that the system does not trust.
    """

    def __init__(
        self,
        url: str = "ws://127.0.0.1:8765",
        token: str | None = None,
        *,
        patience: float | None = 300,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._link = partial(Link, url, token, patience, tls)

    def publisher(self, meeting: str) -> AbstractAsyncContextManager[Publisher]:
        """Send messages inside this block. Leaving it waits until all of them are stored."""
        return publishing(self._link(), f"/v1/meetings/{check_meeting_id(meeting)}/ingest")

    async def events(
        self,
        meeting: str,
        *,
        after: int = 0,
        types: Iterable[str] | None = None,
        on_connection: Callable[[bool], None] = lambda connected: None,
    ) -> AsyncIterator[Event]:
        """A meeting's events after seq `after`, with no gap or repeat, until it ends."""
        link = self._link()
        path = f"/v1/meetings/{check_meeting_id(meeting)}/events"
        wanted = {} if types is None else {"types": ",".join(types)}
        while True:
            connection = await link.connect(f"{path}?{urlencode({'after': after, **wanted})}")
            on_connection(True)
            try:
                while True:
                    event = decode_event(await connection.recv(decode=False))
                    after = event.seq
                    yield event
            except ConnectionClosed as closed:
                if link.is_finished(closed):
                    return
                on_connection(False)
                link.backoff.reset()
                await link.backoff.wait_out(ClientError("unreachable", "the connection was lost"))
            finally:
                connection.transport.abort()  # a polite close would wait behind unread events
