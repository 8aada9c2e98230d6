"""All open connections, so that they can be counted, and closed for a reason of the server's."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from websockets.frames import CloseCode

from assistant.errors import InputError
from streams import metrics
from streams.access.tokens import Grant, Signer
from streams.journal import StorageError
from streams.protocol import Close
from streams.server.connections.base import Connection
from streams.tasks import Tasks

_GOODBYE_SECONDS = 2


@dataclass
class Terms:
    """What a connection was admitted on."""

    grant: Grant | None = None  # only where it came from a token, which can lapse
    secret: bytes = b""  # the one that signed the token
    feeds: str | None = None  # the meeting that it writes to


class OpenConnections:
    def __init__(self, signer: Signer, most: int) -> None:
        self._signer = signer
        self._most = most
        self._open: dict[Connection, Terms] = {}
        self._closing = Tasks()
        metrics.connections.set_function(lambda: len(self._open))

    def check_room(self) -> None:
        if len(self._open) >= self._most:
            raise InputError("too_many_connections", f"this server holds {self._most} connections")

    def add(self, connection: Connection, terms: Terms) -> None:
        self._open[connection] = terms

    def remove(self, connection: Connection) -> None:
        self._open.pop(connection, None)

    async def close_lapsed(self) -> None:
        """For as long as the server runs, close connections whose token expired or was revoked."""
        while True:
            await asyncio.sleep(1)
            with suppress(StorageError):
                await self._signer.refresh()
            now = time.time()
            for connection, terms in self._open.items():
                if terms.grant and (terms.grant.exp <= now or terms.secret != self._signer.secret):
                    terms.grant = None
                    reason = "the token has expired or was revoked"
                    self._closing.start(_dismiss(connection, Close.TOKEN_LAPSED, reason))

    async def close_all(self) -> None:
        await asyncio.gather(*(_dismiss(each, CloseCode.GOING_AWAY, "") for each in self._open))


async def _dismiss(connection: Connection, code: int, reason: str) -> None:
    try:
        async with asyncio.timeout(_GOODBYE_SECONDS):
            await connection.close(code, reason)
    except TimeoutError:
        connection.transport.abort()
