"""What an endpoint is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Response

from assistant.errors import InputError
from streams.access.tokens import Grant, Signer
from streams.hosting.intake import Intake
from streams.journal import Journal
from streams.journal.records import Summary
from streams.protocol import MEETING_HEADER, STATE_HEADER
from streams.server.audience import Audience
from streams.server.feeds.switchboard import Switchboard
from streams.server.settings import Settings
from streams.server.wire import Wire

Conversation = Callable[[], Awaitable[None]]  # runs once the WebSocket is open


class Connection(ServerConnection):
    """A connection that remembers what was settled during its handshake."""

    conversation: Conversation
    reply_headers: Mapping[str, str] = {}
    grant: Grant | None = None  # only where it came from a token, which can lapse
    secret = b""  # the one that signed the token


@dataclass(frozen=True)
class Services:
    settings: Settings
    journal: Journal
    intake: Intake
    audience: Audience
    signer: Signer
    feeds: Switchboard


@dataclass(frozen=True)
class Visit:
    """A request that has passed the gate."""

    services: Services
    connection: Connection
    grant: Grant | None  # None on the routes that are open to all
    path: dict[str, str]
    query: dict[str, str]

    @property
    def meeting(self) -> str:
        return self.path["meeting"]

    def wire(self) -> Wire:
        return Wire(self.connection, self.services.settings.stall_after)

    async def tell_state(self, meeting: str) -> None:
        """Say in the handshake which meeting a publisher feeds, and whether it is over."""
        summary = await self.services.journal.summary(meeting)
        state = "new" if summary is None else "ended" if summary.ended else "live"
        self.connection.reply_headers = {MEETING_HEADER: meeting, STATE_HEADER: state}

    async def summary(self) -> Summary:
        summary = await self.services.journal.summary(self.meeting)
        if summary is None:
            raise InputError("not_found", f"there is no meeting {self.meeting}")
        return summary


Endpoint = Callable[[Visit], Awaitable[Response | Conversation]]
