"""The Python client. It reconnects, resends and resumes by itself."""

import ssl
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from assistant.events import EVENT_TYPES, Event, decode_event
from assistant.fields import check_meeting_id
from streams.client.connector import PATIENCE_SECONDS, ClientError, Connector
from streams.client.publisher import Publisher, publishing

if TYPE_CHECKING:
    from assistant.state import History, State

__all__ = ["Client", "ClientError", "Publisher"]


class _Heading(msgspec.Struct):
    type: str
    seq: int = 0


_decode_heading = msgspec.json.Decoder(_Heading).decode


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
        patience: float | None = PATIENCE_SECONDS,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._connector = partial(Connector, url, token, patience, tls)

    def publisher(self, meeting: str) -> AbstractAsyncContextManager[Publisher]:
        """Send messages inside this block. Leaving it waits until all of them are stored."""
        return publishing(self._connector(), f"/v1/meetings/{check_meeting_id(meeting)}/ingest")

    async def state(self, meeting: str) -> "State | None":
        """How a meeting stands, after every correction. None if it has not begun."""
        from assistant.state import State

        try:
            found = await self._connector().get(f"/v1/meetings/{check_meeting_id(meeting)}/state")
        except ClientError as error:
            if error.code != "not_found":
                raise
            return None
        return msgspec.json.decode(found, type=State)

    async def history(self, meeting: str, lines_from: int = 0, windows_from: int = 0) -> "History":
        """A meeting's corrected lines and its windows, each from a position on, and its alerts."""
        from assistant.state import History

        query = urlencode({"lines_from": lines_from, "windows_from": windows_from})
        path = f"/v1/meetings/{check_meeting_id(meeting)}/history?{query}"
        return msgspec.json.decode(await self._connector().get(path), type=History)

    async def events(
        self,
        meeting: str,
        *,
        after: int = 0,
        types: Iterable[str] | None = None,
        incarnation: int | None = None,
        keep_open: bool = False,
        on_connection: Callable[[bool], None] = lambda connected: None,
    ) -> AsyncIterator[Event]:
        """A meeting's events after seq `after`, with no gap or repeat, until it ends.

        Events of a type that a later release has added are skipped.

        Args:
            incarnation: That of the meeting which `after` comes from, as in its description.
                It is needed only where a deleted meeting had the same id.
            keep_open: Go on after the end, for corrections.
        """
        connector = self._connector()
        connector.incarnation = incarnation
        path = f"/v1/meetings/{check_meeting_id(meeting)}/events"
        types = [types] if isinstance(types, str) else types
        wanted = {} if types is None else {"types": ",".join(types)}
        wanted |= {"keep_open": "true"} if keep_open else {}
        failed_at = None
        while True:
            connection = await connector.connect(f"{path}?{urlencode({'after': after, **wanted})}")
            on_connection(True)
            try:
                while True:
                    frame = await connection.recv(decode=False)
                    heading = _decode_heading(frame)
                    after = heading.seq or after
                    if heading.type in EVENT_TYPES:
                        yield decode_event(frame)
            except ConnectionClosed as closed:
                if connector.is_finished(closed):
                    return
                if closed.rcvd and closed.rcvd.code == CloseCode.INTERNAL_ERROR:
                    if failed_at == after:  # twice at one place, as where the meeting is damaged
                        raise ClientError("internal_error", closed.rcvd.reason) from None
                    failed_at = after
                on_connection(False)
                connector.backoff.reset()
                await connector.backoff.wait_out(
                    ClientError("unreachable", "the connection was lost")
                )
            finally:
                connection.transport.abort()  # a polite close would wait behind unread events
