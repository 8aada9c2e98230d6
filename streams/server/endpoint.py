"""An address that the server answers: who may call it, what it takes and what it gives."""

from collections.abc import Awaitable, Callable
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import msgspec
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope, Send
from websockets.frames import CloseCode

from assistant.errors import InputError
from streams.access.tokens import Role
from streams.protocol import Close
from streams.server.connections.websocket import Socket
from streams.server.context import RequestContext
from streams.server.responses import respond_json

WEBSOCKET = "WEBSOCKET"  # in place of a method
ANYONE = None  # in place of roles: no token is asked for
READERS: tuple[Role, ...] = ("host", "participant")

Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]


@dataclass(frozen=True)
class Endpoint:
    """An ASGI application around one handler, whose docstring describes it in the OpenAPI document.

    Args:
        handler: Returns a Response or a value to send as JSON, unless it has opened a connection.
        roles: Who may call it besides an admin.
        query: The type of its query, for the document.
        body: The type of its body, or a media type, for the document.
        returns: The type of its answer, or media types. Without it the document leaves it out.
        writes: Whether it feeds the meeting in its path, and so must stop if that is deleted.
    """

    method: str
    path: str
    handler: Callable[[RequestContext], Awaitable[object]]
    roles: tuple[Role, ...] | None
    _: KW_ONLY
    query: Any = None
    body: Any = None
    returns: Any = None
    status: int = 200
    writes: bool = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = RequestContext(scope["app"].state.services, scope, receive, send)
        if self.roles is not ANYONE:
            await request.authorize(self.roles)
        closing: tuple[int, str] = CloseCode.INTERNAL_ERROR, ""
        try:
            if self.writes:
                await request.admit_publisher()
            result = await self.handler(request)
            closing = CloseCode.NORMAL_CLOSURE, ""
        except ClientDisconnect:
            result = Response(status_code=400)
        except InputError as error:
            is_gone = error.code == "meeting_deleted"
            if is_gone and self.method == WEBSOCKET and request.connection is None:
                await request.accept()  # a browser can read a close code, but no status
            if request.connection is None:
                raise
            closing = Close.MEETING_GONE if is_gone else CloseCode.TRY_AGAIN_LATER, error.message
        finally:
            if request.connection:
                request.services.connections.remove(request.connection)
            if isinstance(request.connection, Socket):
                await request.connection.finish(*closing)
        if request.connection is None:
            response = result if isinstance(result, Response) else respond_json(result, self.status)
            await response(scope, receive, send)
