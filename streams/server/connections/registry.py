"""All open connections, so that they can be counted, and closed for a reason of the server's."""

import asyncio
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from websockets.frames import CloseCode

from assistant.errors import InputError
from streams import metrics
from streams.access.authority import Authority, link_withdrawn, meeting_deleted
from streams.access.holder import TokenHolder, link_ended
from streams.access.tokens import Grant
from streams.journal import Journal, StorageError
from streams.protocol import Close
from streams.server.connections.base import Connection
from streams.tasks import Tasks

RECONNECT_SECONDS = 60  # longer than clients wait between two tries

_GOODBYE_SECONDS = 2
_LINK_CHECK_SECONDS = 3


@dataclass
class Terms:
    """What a connection was admitted on."""

    grant: Grant | None = None  # only where it came from a token, which can lapse
    secret: bytes = b""  # the one that signed the token
    feeds: str | None = None  # the meeting that it writes to
    checked: bool = False  # whether its link was seen to work since the handshake


class OpenConnections:
    def __init__(self, journal: Journal, authority: Authority, most: int) -> None:
        self._journal = journal
        self._authority = authority
        self._most = most
        self._open: dict[Connection, Terms] = {}
        self._cut_off: dict[str, float] = {}  # deleted meetings, and when a publisher last tried
        self._closing = Tasks()
        journal.on_deleted.append(self._close_publishers)
        metrics.connections.set_function(lambda: len(self._open))

    def check_room(self) -> None:
        if len(self._open) >= self._most:
            raise InputError("too_many_connections", f"this server holds {self._most} connections")

    def add(self, connection: Connection, terms: Terms) -> None:
        self._open[connection] = terms

    def remove(self, connection: Connection) -> None:
        self._open.pop(connection, None)

    def cut_off(self, meeting: str) -> None:
        """Note that a publisher of a deleted meeting was sent away, and may well come back."""
        self._cut_off[meeting] = time.monotonic()

    def is_cut_off(self, meeting: str) -> bool:
        return meeting in self._cut_off

    async def close_lapsed(self) -> None:
        """For as long as the server runs, close connections whose token expired or was revoked."""
        signer = self._authority.signer
        while True:
            await asyncio.sleep(1)
            with suppress(StorageError):
                await signer.refresh()
            now, long_ago = time.time(), time.monotonic() - RECONNECT_SECONDS
            self._cut_off = {meeting: at for meeting, at in self._cut_off.items() if at > long_ago}
            for connection, terms in self._open.items():
                if terms.grant and (terms.grant.exp <= now or terms.secret != signer.secret):
                    self._lapse(connection, terms, "the token has expired or was revoked")

    async def close_ended_links(self) -> None:
        """For as long as the server runs, find the links that stopped without a word here.

        One may have been withdrawn on another server or during its handshake, and a microphone's
        connection hears of no renames.
        """
        while True:
            await asyncio.sleep(_LINK_CHECK_SECONDS)
            for meeting, connections in self._participants().items():
                unsure = [each for each in connections if each[1].feeds or not each[1].checked]
                if due := connections if self._journal.shared else unsure:
                    with suppress(StorageError):
                        await self._check_links(meeting, due)

    async def check_links(self, meeting: str) -> None:
        """Close the connections of one meeting's links that have stopped working."""
        await self._check_links(meeting, self._participants()[meeting])

    async def close_all(self) -> None:
        await asyncio.gather(*(_dismiss(each, CloseCode.GOING_AWAY, "") for each in self._open))

    def _participants(self) -> defaultdict[str, list[tuple[Connection, Terms]]]:
        found = defaultdict(list)
        for connection, terms in self._open.items():
            if terms.grant and terms.grant.role == "participant":
                found[terms.grant.meeting or ""].append((connection, terms))
        return found

    async def _check_links(self, meeting: str, connections: list[tuple[Connection, Terms]]) -> None:
        valid = {link.id for link in await self._authority.links.of(meeting)}
        status = await self._journal.status(meeting)
        changes = await self._authority.name_changes.of(status.summary)
        for connection, terms in connections:
            grant, terms.checked = terms.grant, True
            if grant is None or grant.incarnation != status.incarnation:
                continue  # it is being closed already
            if grant.link is not None and grant.link not in valid:
                self._lapse(connection, terms, link_withdrawn().message)
            elif changes and TokenHolder(grant, changes).name is None:
                self._lapse(connection, terms, link_ended().message)

    def _lapse(self, connection: Connection, terms: Terms, reason: str) -> None:
        terms.grant = None
        self._closing.start(_dismiss(connection, Close.TOKEN_LAPSED, reason))

    def _close_publishers(self, meeting: str) -> None:
        reason = meeting_deleted().message
        for connection, terms in self._open.items():
            if terms.feeds == meeting:
                self.cut_off(meeting)
                self._closing.start(_dismiss(connection, Close.MEETING_GONE, reason))


async def _dismiss(connection: Connection, code: int, reason: str) -> None:
    try:
        async with asyncio.timeout(_GOODBYE_SECONDS):
            await connection.close(code, reason)
    except TimeoutError:
        connection.transport.abort()
