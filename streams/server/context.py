"""One request, as an endpoint sees it."""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import TypeVar

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from assistant.errors import InputError
from assistant.fields import check_meeting_id, converted, parse_json
from assistant.messages import Message
from streams.access.authority import OtherMeetingError, meeting_deleted
from streams.access.gate import LOCAL_USER, chosen_subprotocol
from streams.access.holder import TokenHolder
from streams.access.tokens import Grant, Role
from streams.journal import Status
from streams.journal.records import Summary
from streams.protocol import MAX_FRAME_BYTES, Header
from streams.server.connections.event_stream import EventStream
from streams.server.connections.protocols import PROTOCOL
from streams.server.connections.registry import RECONNECT_SECONDS, Terms
from streams.server.connections.websocket import Socket
from streams.server.services import Services

_T = TypeVar("_T")


class _Reconnection(msgspec.Struct):
    incarnation: int | None = None


class RequestContext:
    def __init__(self, services: Services, scope: Scope, receive: Receive, send: Send) -> None:
        self.services = services
        self.request = HTTPConnection(scope)
        self.headers = self.request.headers
        self.path: dict[str, str] = scope["path_params"]
        self.grant: Grant | None = None  # None until authorized
        self.connection: Socket | EventStream | None = None  # once one is opened
        self._terms = Terms()
        self._statuses: dict[str, Status] = {}
        self._scope, self._receive, self._send = scope, receive, send
        if "meeting" in self.path:
            check_meeting_id(self.path["meeting"])

    @property
    def meeting(self) -> str:
        return self.path["meeting"]

    @property
    def role(self) -> Role | None:
        return self.grant.role if self.grant else None

    @property
    def params(self) -> Mapping[str, str]:
        return self.request.query_params

    @property
    def incarnation(self) -> int:
        """For an endpoint that `writes`: the one to submit messages with."""
        return self._statuses[self.meeting].incarnation

    async def status(self, meeting: str | None = None) -> Status:
        """How a meeting stood when this request first asked. The path's, unless given."""
        meeting = meeting or self.meeting
        if meeting not in self._statuses:
            self._statuses[meeting] = await self.services.journal.status(meeting)
        return self._statuses[meeting]

    async def summary(self) -> Summary:
        status = await self.status()
        if status.summary is None:
            missing = InputError("not_found", f"there is no meeting {self.meeting}")
            is_awaited = self.grant and self.grant.meeting  # its token is newer than any deletion
            raise meeting_deleted() if status.deleted and not is_awaited else missing
        return status.summary

    async def identify(self, token: str | None = None, *, room: bool = False) -> Grant:
        """Find out who is asking. A `token` stands in for the one in the headers."""
        authority = self.services.authority
        token = self.services.gate.token_in(self.headers) if token is None else token
        grant = LOCAL_USER if token is None else await authority.verify(token)
        if grant.meeting and not room:
            status = await self.status(grant.meeting)
            if grant.incarnation != status.incarnation:
                outdated = InputError("invalid_token", "this token's meeting was deleted")
                raise outdated if status.summary else meeting_deleted()
        self.grant = grant
        if token is not None:
            self._terms.grant, self._terms.secret = grant, authority.signer.secret
        return grant

    async def authorize(self, roles: tuple[Role, ...], token: str | None = None) -> Grant:
        """Refuse all but an admin, and these roles in the path's meeting or room."""
        grant = await self.identify(token, room=self._scope["path"].startswith("/v1/rooms/"))
        if grant.role != "admin":
            if grant.meeting != self.path.get("meeting", self.path.get("room")):
                raise OtherMeetingError(grant)
            if grant.role not in roles:
                raise InputError("forbidden", f"this {grant.role} token does not allow that")
        return grant

    async def holder(self) -> TokenHolder | None:
        """The participant who is asking, as of now. None for any other role."""
        if self.grant is None or self.grant.role != "participant":
            return None
        summary = await self.services.journal.summary(self.grant.meeting or "")
        return await self.services.authority.holder(self.grant, summary)

    async def speaker(self) -> str | None:
        """The present name of the participant who is asking. None for any other role."""
        holder = await self.holder()
        return holder.name if holder else None

    async def check_incarnation(self, meeting: str | None = None) -> Status:
        """Refuse a client that says it was following a meeting which has since been deleted."""
        status = await self.status(meeting)
        if self.query(_Reconnection).incarnation not in (None, status.incarnation):
            raise meeting_deleted()
        return status

    async def admit_publisher(self, meeting: str | None = None) -> int:
        """Refuse a publisher that would bring a deleted meeting back. Returns the incarnation.

        Most clients do not say that they are reconnecting. So once a deletion has cut one off, a
        new meeting needs a sign that it is meant: `?new`, a fresh token, or a minute's rest.
        """
        meeting, connections = meeting or self.meeting, self.services.connections
        status = await self.check_incarnation(meeting)
        is_meant = "new" in self.params or (self.grant and self.grant.incarnation)
        if status.deleted and status.summary is None and not is_meant:
            is_recent = time.time() - status.deleted.at / 1000 < RECONNECT_SECONDS
            was_posting = self._scope["type"] == "http" and status.deleted.live and is_recent
            if was_posting or connections.is_cut_off(meeting):
                connections.cut_off(meeting)
                raise InputError(
                    "meeting_deleted", "the meeting was deleted: to use its id again, add ?new"
                )
        self.feeds(meeting)
        return status.incarnation

    def feeds(self, meeting: str | None) -> None:
        """Have the connection closed if this meeting is deleted."""
        self._terms.feeds = meeting

    async def store(self, messages: Sequence[Message], meeting: str | None = None) -> None:
        """Submit messages and wait until they are stored. Raises the first refusal."""
        meeting = meeting or self.meeting
        incarnation = (await self.status(meeting)).incarnation
        answers = [self.services.intake.submit(meeting, each, incarnation) for each in messages]
        for refusal in filter(None, await asyncio.shield(asyncio.gather(*answers))):
            raise InputError(refusal.code, refusal.message)

    def query(self, kind: type[_T]) -> _T:
        query: _T = converted(dict(self.params), kind, "invalid_query", strict=False)
        return query

    async def json(self, kind: type[_T]) -> _T:
        """The body, whatever its content type. An empty one is an object with no fields."""
        body = await self.body(MAX_FRAME_BYTES)
        value: _T = converted(parse_json(body.strip() or b"{}"), kind, "invalid_body")
        return value

    async def body(self, most: int) -> bytes:
        too_large = InputError("body_too_large", f"the request's body is over {most:,} bytes")
        return b"".join([chunk async for chunk in self.chunks(most, too_large)])

    async def chunks(self, most: int, too_large: InputError) -> AsyncIterator[bytes]:
        """The body as it arrives. One that says it is too large is refused unread."""
        if int(self.headers.get("content-length", 0)) > most:
            raise too_large
        async for chunk in Request(self._scope, self._receive).stream():
            most -= len(chunk)
            if most < 0:
                raise too_large
            yield chunk

    async def state_headers(self, meeting: str) -> dict[str, str]:
        """Tell a publisher in the handshake which meeting it feeds, and how that stands."""
        return {Header.ID: meeting, **(await self.status(meeting)).headers()}

    async def accept(self, headers: Mapping[str, str] | None = None) -> Socket:
        """Complete a WebSocket's handshake."""
        self.services.connections.check_room()
        socket = Socket(self._scope[PROTOCOL], self.services.settings.stall_after)
        fields = [(name.encode(), value.encode()) for name, value in (headers or {}).items()]
        websocket = WebSocket(self._scope, self._receive, self._send)
        await websocket.accept(chosen_subprotocol(self._scope["subprotocols"]), fields)
        self.connection = socket
        self.services.connections.add(socket, self._terms)
        return socket

    async def stream_events(self, incarnation: int) -> EventStream:
        """Begin a response of server-sent events."""
        self.services.connections.check_room()
        transport, stall_after = self._scope[PROTOCOL].transport, self.services.settings.stall_after
        # The second header keeps nginx from holding events back.
        headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        stream = EventStream(transport, self._receive, self._send, stall_after, incarnation)
        self.connection = stream
        self.services.connections.add(stream, self._terms)
        return stream
