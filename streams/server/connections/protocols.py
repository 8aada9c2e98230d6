"""uvicorn's protocols, with what ASGI leaves out.

ASGI frames each message for each client and hides whether a client is reading. So these classes
put themselves in the request's scope, under `PROTOCOL`.
"""

import asyncio
import sys
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode

PROTOCOL = "meeting_assistant.protocol"

_HEAD_SECONDS = 60
_HEAD_BYTES = 2**18


class HttpProtocol(HttpToolsProtocol):
    """Also bounds what a request's head can cost, and upgrades only to a WebSocket."""

    _deadline: asyncio.TimerHandle | None = None
    _head_bytes = 0
    _resume_at: int | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._expect_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._got_head()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        if self._resume_at is not None:
            rest, self._resume_at = data[self._resume_at :], None
            self._read_again_without_upgrade(rest)
        elif self._deadline:
            self._head_bytes += len(data)
            if self._head_bytes > 2 * _HEAD_BYTES:  # one read may end with the start of a head
                self.send_400_response("The request's headers are too long.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope[PROTOCOL] = self  # type: ignore[literal-required]
        self._expect_head()

    def on_headers_complete(self) -> None:
        self._got_head()
        super().on_headers_complete()

    def _should_upgrade(self) -> bool:
        return self._get_upgrade() is not None

    def handle_websocket_upgrade(self) -> None:
        """Java's client offers HTTP/2 with each request, and the parser stops at any such offer."""
        if self._get_upgrade() == b"websocket":
            super().handle_websocket_upgrade()
        else:
            stop = sys.exception()
            assert isinstance(stop, httptools.HttpParserUpgrade)
            self._resume_at = stop.args[0]

    def _read_again_without_upgrade(self, rest: bytes) -> None:
        head = [b"%s %s HTTP/1.1" % (self.scope["method"].encode(), self.url)]
        head += [b"%s: %s" % field for field in self.headers if field[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.data_received(b"\r\n".join([*head, b"", rest]))

    def _expect_head(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(_HEAD_SECONDS, self.transport.abort)

    def _got_head(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline, self._head_bytes = None, 0


class WebSocketProtocol(WebSocketsSansIOProtocol):
    """Also keeps every message that came before a close, and lets the reason reach the client."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.gone = asyncio.Event()
        self._discarding = False

    async def run_asgi(self) -> None:
        self.scope[PROTOCOL] = self  # type: ignore[literal-required]
        await super().run_asgi()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self.gone.set()

    def start_close(self, code: int, reason: str) -> None:
        """Unlike `websocket.close`, go on delivering what the client sent before it heard."""
        self.stop_keepalive()
        self.conn.send_close(code, reason.encode()[:123].decode(errors="ignore"))
        self.transport.write(b"".join(self.conn.data_to_send()))

    def discard_messages(self) -> None:
        """Read on without keeping anything, so as to reach the client's closing frame."""
        self._discarding = True
        if self.read_paused and not self.transport.is_closing():
            self.read_paused = False
            self.transport.resume_reading()

    def send_receive_event_to_app(self) -> None:
        if self._discarding:
            self.frames = []
            return
        if self.curr_msg_data_type == "text":
            try:
                b"".join(self.frames).decode()
            except UnicodeDecodeError:  # the client's fault, which uvicorn would log as ours
                self.conn.fail(CloseCode.INVALID_DATA, "a text frame was not UTF-8")
                self.handle_parser_exception()
                return
        super().send_receive_event_to_app()

    def handle_parser_exception(self) -> None:
        if self.close_sent:
            return
        self.handle_events()
        self.close_sent = True
        self.stop_keepalive()
        self.queue.put_nowait({"type": "websocket.disconnect", "code": CloseCode.ABNORMAL_CLOSURE})
        # Closing with unread data would reset the connection, and lose the close frame.
        self.transport.write(b"".join(self.conn.data_to_send()))
        if self.transport.can_write_eof():
            self.transport.write_eof()
        self.close_timer = self.loop.call_later(self.close_timeout, self.transport.abort)
