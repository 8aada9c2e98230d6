"""One request, as an endpoint sees it."""

from collections.abc import AsyncIterator, Mapping
from typing import TypeVar

import msgspec
from starlette.requests import HTTPConnection, Request
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

from assistant.errors import InputError
from assistant.messages import check_meeting_id, parse_json
from streams.access.gate import LOCAL_USER, chosen_subprotocol
from streams.access.participant import ParticipantView
from streams.access.tokens import Grant, Role
from streams.journal.records import Summary
from streams.protocol import MAX_FRAME_BYTES, MEETING_HEADER, STATE_HEADER
from streams.server.connections.event_stream import EventStream
from streams.server.connections.protocols import PROTOCOL
from streams.server.connections.registry import Terms
from streams.server.connections.websocket import Socket
from streams.server.services import Services

_T = TypeVar("_T")


class RequestContext:
    def __init__(self, services: Services, scope: Scope, receive: Receive, send: Send) -> None:
        self.services = services
        self.request = HTTPConnection(scope)
        self.headers = self.request.headers
        self.path: dict[str, str] = scope["path_params"]
        self.grant: Grant | None = None  # None until authorized
        self.connection: Socket | EventStream | None = None  # once one is opened
        self._terms = Terms()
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

    async def authorize(self, roles: tuple[Role, ...], token: str | None = None) -> Grant:
        """Refuse all but an admin and these roles. A `token` stands in for the headers' one."""
        gate, signer = self.services.gate, self.services.signer
        grant = gate.identify(self.headers) if token is None else signer.verify(token)
        if not grant.allows(roles, self.path.get("meeting")):
            raise InputError("forbidden", f"this {grant.role} token does not allow that")
        self.grant = grant
        if grant is not LOCAL_USER:
            self._terms.grant, self._terms.secret = grant, signer.secret
        return grant

    async def speaker(self) -> str | None:
        """The present name of the participant who is asking. None for any other role."""
        if self.grant is None or self.grant.role != "participant":
            return None
        return (await ParticipantView.open(self.grant, self.services.journal)).name

    async def summary(self) -> Summary:
        summary = await self.services.journal.summary(self.meeting)
        if summary is None:
            raise InputError("not_found", f"there is no meeting {self.meeting}")
        return summary

    def query(self, kind: type[_T]) -> _T:
        return _converted(dict(self.params), kind, "invalid_query", strict=False)

    async def json(self, kind: type[_T]) -> _T:
        """The body, whatever its content type. An empty one is an object with no fields."""
        body = await self.body(MAX_FRAME_BYTES)
        return _converted(parse_json(body.strip() or b"{}"), kind, "invalid_body", strict=True)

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

    def feeds(self, meeting: str | None) -> None:
        """Have the connection closed if this meeting is deleted."""
        self._terms.feeds = meeting

    async def state_headers(self, meeting: str) -> dict[str, str]:
        """Tell a publisher in the handshake which meeting it feeds, and whether that is over."""
        summary = await self.services.journal.summary(meeting)
        state = "new" if summary is None else "ended" if summary.ended else "live"
        return {MEETING_HEADER: meeting, STATE_HEADER: state}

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

    async def stream_events(self) -> EventStream:
        """Begin a response of server-sent events."""
        self.services.connections.check_room()
        transport, stall_after = self._scope[PROTOCOL].transport, self.services.settings.stall_after
        # The second header keeps nginx from holding events back.
        headers = [(b"content-type", b"text/event-stream"), (b"x-accel-buffering", b"no")]
        await self._send({"type": "http.response.start", "status": 200, "headers": headers})
        stream = self.connection = EventStream(transport, self._receive, self._send, stall_after)
        self.services.connections.add(stream, self._terms)
        return stream


def _converted(fields: object, kind: type[_T], code: str, *, strict: bool) -> _T:
    try:
        return msgspec.convert(fields, kind, strict=strict)
    except UnicodeError:
        raise InputError(code, "a field holds half of a Unicode surrogate pair") from None
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        # The end names the field; the start may quote a value of any length.
        raise InputError(code, str(error).replace("`$.", "`")[-200:]) from None
