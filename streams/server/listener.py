"""uvicorn, run inside a program that has its own signals and its own order of stopping."""

import asyncio
import logging
import ssl
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp
from uvicorn.server import ServerState

from assistant.errors import InputError
from streams.protocol import MAX_FRAME_BYTES
from streams.server.connections.protocols import HttpProtocol, WebSocketProtocol

_LAST_ANSWER_SECONDS = 2
_KEEP_ALIVE_SECONDS = 75  # longer than a proxy's or a client's, so that they close first


class Listener:
    def __init__(self, server: asyncio.Server, state: ServerState) -> None:
        self._server = server
        self._state = state
        self.port: int = server.sockets[0].getsockname()[1]

    @classmethod
    async def open(
        cls, app: ASGIApp, host: str, port: int, tls: ssl.SSLContext | None
    ) -> "Listener":
        config = uvicorn.Config(
            app,
            http=HttpProtocol,
            ws=WebSocketProtocol,
            ws_max_size=MAX_FRAME_BYTES,
            ws_per_message_deflate=False,  # or events could not be framed once for everyone
            ws_ping_timeout=None,  # a slowed publisher's pongs wait behind its messages
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            proxy_headers=False,
            access_log=False,
            log_config=None,
            log_level=logging.WARNING,  # below it, uvicorn logs queries, which hold names
        )
        state = ServerState()
        try:
            server = await asyncio.get_running_loop().create_server(
                lambda: HttpProtocol(config, state, {}), host, port, ssl=tls, backlog=2048
            )
        except OSError as error:
            raise InputError(
                "cannot_listen", f"cannot listen on {host} port {port}: {error.strerror}"
            ) from None
        return cls(server, state)

    def stop_accepting(self) -> None:
        self._server.close()

    async def close(self) -> None:
        """Give requests a moment to be answered, then drop every connection."""
        if self._state.tasks:
            await asyncio.wait(self._state.tasks, timeout=_LAST_ANSWER_SECONDS)
        for connection in list(self._state.connections):
            connection.transport.abort()
        for task in list(self._state.tasks):
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        await asyncio.sleep(0)  # transports close their sockets on the loop's next turn
