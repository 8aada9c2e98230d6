"""Which server has which meeting.

A meeting's lease names a server, and holds for as long as that server's own key does. So a server
renews one key however many meetings it has, and gives all of them up by removing it.
"""

import asyncio
import secrets
from contextlib import suppress

import nats
from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from streams.journal.jetstream.connection import NatsConnection, subject_token

LEASE_SECONDS = 4
_RENEW_SECONDS = 0.75
_STALE_SECONDS = 7 * 24 * 3600  # when the bucket forgets the keys of long-gone meetings


class Leases:
    def __init__(self, connection: NatsConnection, servers: KeyValue, meetings: KeyValue) -> None:
        self.me = secrets.token_hex(8)
        self._connection = connection
        self._servers = servers
        self._meetings = meetings
        self._revisions: dict[str, int] = {}  # of the leases that this server won

    @classmethod
    async def open(cls, connection: NatsConnection) -> "Leases":
        servers = await connection.bucket("servers", LEASE_SECONDS)
        leases = cls(connection, servers, await connection.bucket("leases", _STALE_SECONDS))
        await connection.patiently(lambda: servers.put(leases.me, b"up"))
        return leases

    def holds(self, meeting: str) -> bool:
        """Whether this server won the lease. If it has since lapsed, the journal will say so."""
        return meeting in self._revisions

    async def holder(self, meeting: str) -> tuple[str | None, int]:
        """Another live server that seems to have the meeting, and the lease's revision."""
        try:
            lease = await self._connection.patiently(
                lambda: self._meetings.get(subject_token(meeting))
            )
        except NotFoundError:
            return None, 0
        server = (lease.value or b"").decode()
        taken = server not in ("", self.me) and await self._is_up(server)
        return server if taken else None, lease.revision or 0

    async def acquire(self, meeting: str) -> str:
        """Take the lease if it seems free, and return the server to send the meeting's messages to.

        A read can only send messages elsewhere. Ownership comes from a conditional write alone.
        """
        while not self.holds(meeting):
            server, revision = await self.holder(meeting)
            if server:
                return server
            with suppress(KeyWrongLastSequenceError):
                self._revisions[meeting] = await self._write(meeting, self.me, revision)
        return self.me

    def doubt(self, meeting: str) -> int | None:
        """Stop counting on a lease, so that it must be won again. Returns its revision."""
        return self._revisions.pop(meeting, None)

    async def release(self, meeting: str, revision: int) -> None:
        with suppress(nats.errors.Error):  # then others go on sending here, which works too
            await self._meetings.update(subject_token(meeting), b"", revision)

    async def renew(self) -> None:
        """Runs for as long as this server wants meetings."""
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            with suppress(nats.errors.Error):
                await self._servers.put(self.me, b"up")

    async def resign(self) -> None:
        self._revisions.clear()
        with suppress(nats.errors.Error):
            await self._servers.delete(self.me)

    async def _write(self, meeting: str, server: str, revision: int) -> int:
        key = subject_token(meeting)
        return await self._connection.patiently(
            lambda: self._meetings.update(key, server.encode(), revision)
        )

    async def _is_up(self, server: str) -> bool:
        try:
            await self._connection.patiently(lambda: self._servers.get(server))
        except NotFoundError:
            return False
        return True
