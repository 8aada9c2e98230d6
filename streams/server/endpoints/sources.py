"""Transcription services' own messages, sent to a meeting or to a recurring room."""

import time
from collections import deque
from functools import partial

from assistant.errors import InputError
from assistant.fields import clean_language
from streams.access.signature import check_zoom_signature
from streams.journal.records import Refusal
from streams.server.connections.websocket import Socket
from streams.server.context import RequestContext
from streams.server.endpoint import ANYONE, WEBSOCKET, Endpoint
from streams.server.ingest import reply_frame
from streams.sources.feeds import Target
from streams.sources.translators import TRANSLATORS, Translator

_MOST_OWED = 100  # acknowledgements kept back with held words: fewer than a client has in flight
_MOST_WEBHOOK_BYTES = 2**16


class _SocketSender:
    """Only with `acks` is each frame answered, and a sender dropped for not reading."""

    def __init__(self, socket: Socket, source: type[Translator], *, acks: bool) -> None:
        self.frames = socket.frames
        self.close = socket.close
        self._socket = socket
        self._source = source
        self._acks = acks
        self._answered = 0
        self._owed: deque[bytes] = deque()

    @property
    def open(self) -> bool:
        return self._socket.open

    @property
    def ends_after(self) -> float | None:
        return self._source.ends_after(self._socket.close_code, self._socket.close_reason)

    async def answer(self, refusals: list[Refusal | None], *, holding: bool) -> None:
        for refusal in refusals:
            self._answered += 1
            if self._acks:
                self._owed.append(reply_frame(str(self._answered), refusal))
            elif refusal and self._socket.ready:
                self._socket.write(reply_frame(str(self._answered), refusal))
        # A frame whose words are still held back is not yet safe, and may have to come again.
        while len(self._owed) > (_MOST_OWED if holding else 0):
            self._socket.write(self._owed.popleft())
            await self._socket.drain()


async def feed(source: type[Translator], is_room: bool, request: RequestContext) -> None:
    services, acks = request.services, "acks" in request.params
    await _admit(source, request)
    # Jitsi's proxy has one address for all of its conferences, and adds which this is.
    session = request.params.get("sessionId", "") if is_room else ""
    language, is_new = _language(request), "new" in request.params
    target = Target(source, request.meeting, is_room, session, language=language, is_new=is_new)
    if not is_room:
        await request.check_incarnation()
    headers = None
    if acks and not (is_room and source.names_calls):  # or only a frame can tell
        headers = await request.state_headers(await target.meeting(services.journal, time.time()))
    socket = await request.accept(headers)
    await services.feeds.run(target, _SocketSender(socket, source, acks=acks))


async def zoom_webhook(request: RequestContext) -> object:
    if (zoom := request.services.zoom) is None:
        raise InputError("not_found", "this server has no Zoom app: see --zoom-client-id")
    body = await request.body(_MOST_WEBHOOK_BYTES)
    # Before validation too, whose answer would otherwise sign any text for anyone.
    check_zoom_signature(zoom.secret_token, request.headers, body, time.time())
    return zoom.take(body, request.path.get("meeting"), _language(request))


async def _admit(source: type[Translator], request: RequestContext) -> None:
    """Recall.ai sets no header of ours. Its bots sign, and its Desktop SDK has only an address."""
    signature = request.services.recall_signature
    if source.name == "recall" and (token := request.params.get("token")):
        await request.authorize(("publisher",), token)
    elif source.name == "recall" and signature:
        signature.check(request.headers, time.time())
    else:
        await request.authorize(("publisher",))


def _language(request: RequestContext) -> str | None:
    language = request.params.get("language")
    return clean_language(language) if language else None


ENDPOINTS = [
    Endpoint("POST", "/v1/sources/zoom", zoom_webhook, ANYONE),
    Endpoint("POST", "/v1/rooms/{meeting}/sources/zoom", zoom_webhook, ANYONE),
    *(
        Endpoint(
            WEBSOCKET,
            f"/v1/{kind}/{{meeting}}/sources/{name}{slash}",
            partial(feed, source, kind == "rooms"),
            ANYONE,
        )
        for kind in ("meetings", "rooms")
        for name, source in TRANSLATORS.items()
        for slash in ("", "/")
    ),
]
