"""From a request to its endpoint, by way of the gate."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import parse_qsl

from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response
from websockets.typing import Subprotocol

from assistant.errors import InputError
from streams import metrics
from streams.access.gate import LOCAL_USER, SUBPROTOCOL, TOKEN_SUBPROTOCOL, Gate
from streams.access.signature import RecallSignature
from streams.journal import StorageError
from streams.protocol import Close
from streams.server.http import refuse, respond_json, share_with
from streams.server.routes import ANYONE, find_route
from streams.server.visit import Connection, Services, Visit
from streams.tasks import Tasks


class Reception:
    def __init__(self, services: Services, gate: Gate) -> None:
        self._services = services
        self._gate = gate
        secret = services.settings.recall_secret
        self._signature = None if secret is None else RecallSignature(secret)
        self.open: set[Connection] = set()
        metrics.connections.set_function(lambda: len(self.open))

    async def answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """Answer a plain request, or return None to go on with a WebSocket handshake."""
        assert isinstance(connection, Connection)
        origin = None
        try:
            origin = self._gate.check_site(request.headers)
            response = await self._route(connection, request)
        except InputError as error:
            metrics.refused_requests.labels(error.code).inc()
            response = refuse(error)
        if response and origin:
            share_with(origin, response)
        if response and request.method == "HEAD":
            response.body = b""
        return response

    async def converse(self, connection: ServerConnection) -> None:
        assert isinstance(connection, Connection)
        self.open.add(connection)
        try:
            await connection.conversation()
        finally:
            self.open.discard(connection)
            del connection.conversation  # it refers back to the connection

    async def close_lapsed(self) -> None:
        """For as long as the server runs, close connections whose token expired or was revoked."""
        signer = self._services.signer
        closing = Tasks()
        while True:
            await asyncio.sleep(1)
            with suppress(StorageError):
                await signer.refresh()
            now = time.time()
            for connection in self.open:
                grant = connection.grant
                if grant and (grant.exp <= now or connection.secret != signer.secret):
                    connection.grant = None
                    closing.start(_dismiss(connection))

    async def _route(self, connection: Connection, request: Request) -> Response | None:
        if request.method == "OPTIONS":  # a browser asking whether it may send a token
            return respond_json({})
        path, _, query = request.path.partition("?")
        route, parts = find_route("GET" if request.method == "HEAD" else request.method, path)
        grant = None
        if route.signed and self._signature:
            self._signature.check(request.headers, time.time())
        elif route.roles is not ANYONE:
            grant = self._gate.identify(request.headers)
            if not grant.allows(route.roles, parts.get("meeting")):
                raise InputError("forbidden", f"this {grant.role} token does not allow that")
        most = self._services.settings.max_connections
        if "Upgrade" in request.headers and len(self.open) >= most:
            raise InputError("too_many_connections", f"this server holds {most} connections")

        if grant is not LOCAL_USER:
            connection.grant, connection.secret = grant, self._services.signer.secret
        fields = dict(parse_qsl(query, keep_blank_values=True))
        result = await route.endpoint(Visit(self._services, connection, grant, parts, fields))
        if isinstance(result, Response):
            return result
        connection.conversation = result
        return None


def add_reply_headers(connection: ServerConnection, _: Request, response: Response) -> None:
    assert isinstance(connection, Connection)
    response.headers.update(connection.reply_headers)


def select_subprotocol(_: ServerConnection, offers: Sequence[Subprotocol]) -> Subprotocol | None:
    """A browser hangs up unless one of its offers is chosen. The token is echoed only if alone."""
    if SUBPROTOCOL in offers:
        return Subprotocol(SUBPROTOCOL)
    return next((offer for offer in offers if offer.startswith(TOKEN_SUBPROTOCOL)), None)


async def _dismiss(connection: Connection) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(1):
            await connection.close(Close.TOKEN_LAPSED, "the token has expired or was revoked")
    connection.transport.abort()
