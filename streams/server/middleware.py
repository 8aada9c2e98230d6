"""What every request passes through before it is routed."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assistant.errors import InputError
from streams.access.gate import Gate
from streams.server.responses import refuse

PAGE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_DEFAULT_HEADERS = {
    b"cache-control": b"no-store",
    b"content-security-policy": PAGE_POLICY.encode(),
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
}


class SiteCheck:
    """Refuses requests that another site's pages make."""

    def __init__(self, app: ASGIApp, gate: Gate) -> None:
        self._app = app
        self._gate = gate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        try:
            self._gate.check_site(Headers(scope=scope), scope.get("method", "GET"))
        except InputError as error:
            app = refuse(error)
        await app(scope, receive, send)


class SecurityHeaders:
    """Keeps responses out of caches and frames, unless an endpoint sets the header itself."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = list((_DEFAULT_HEADERS | dict(message["headers"])).items())
            await send(message)

        await self._app(scope, receive, send_with_headers)
