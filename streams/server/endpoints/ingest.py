"""Sending messages to a meeting, over a WebSocket or by POST."""

import asyncio
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterator

import msgspec
from starlette.responses import Response

from assistant.errors import InputError
from assistant.fields import parse_json
from assistant.messages import Message
from streams.hosting.intake import answered
from streams.journal.records import Refusal
from streams.protocol import PASSING_ERRORS, Error, Reply
from streams.server.context import RequestContext
from streams.server.endpoint import WEBSOCKET, Endpoint
from streams.server.ingest import (
    IN_FLIGHT,
    Publisher,
    Submitted,
    id_in,
    reply_for,
    reply_to,
)
from streams.server.responses import respond_json, status_of

_MOST_BYTES = 2**24
_MOST_MESSAGES = 100_000
_BINARY = Refusal("invalid_json", "send JSON in text frames, not binary ones")
_STOPPING = PASSING_ERRORS | {"meeting_deleted"}


class Replies(msgspec.Struct):
    """One reply per message, in order."""

    replies: list[Reply]


async def over_socket(request: RequestContext) -> None:
    socket = await request.accept(await request.state_headers(request.meeting))
    publisher = _publisher(request)
    submissions = (
        publisher.submit_json(frame) if isinstance(frame, str) else (None, answered(_BINARY))
        async for frame in socket.frames()
    )
    await reply_to(submissions, socket)


async def by_post(request: RequestContext) -> Response:
    """Send one message, a JSON array of them, or JSON lines.

    The answer comes once they are stored. Its status is 200 if all were acknowledged, and
    otherwise that of the first error.
    """
    body = await request.body(_MOST_BYTES)
    messages = _split(body) if len(body) < 2**16 else await asyncio.to_thread(_split, body)
    replies: list[Reply] = []
    waiting: deque[Submitted] = deque()
    for submitted in _submissions(request, messages, replies):
        waiting.append(submitted)
        if len(waiting) >= IN_FLIGHT:
            replies.append(await reply_for(waiting.popleft()))
            if len(replies) % IN_FLIGHT == 0:
                await asyncio.sleep(0)  # a long run of errors awaits nothing else
    replies += [await reply_for(submitted) for submitted in waiting]
    first_error = next((reply for reply in replies if isinstance(reply, Error)), None)
    return respond_json(Replies(replies), status_of(first_error.code) if first_error else 200)


def _publisher(request: RequestContext) -> Publisher:
    intake, is_host = request.services.intake, request.role == "host"
    return Publisher(intake, request.meeting, request.incarnation, is_host)


def _submissions(
    request: RequestContext, messages: list[object], replies: list[Reply]
) -> Iterator[Submitted]:
    """After passing trouble the rest are refused too, or they would overtake those to be resent."""
    publisher = _publisher(request)
    trouble: Refusal | None = None
    for message in messages:
        if replies and isinstance(last := replies[-1], Error) and last.code in _STOPPING:
            trouble = Refusal(last.code, last.message)
        if trouble:
            yield id_in(message), answered(trouble)
        elif isinstance(message, InputError):
            yield None, answered(Refusal.of(message))
        else:
            yield publisher.submit(message)


def _split(body: bytes) -> list[object]:
    """Each message's fields, or for a line that is not JSON, the error."""
    body = body.removeprefix(BOM_UTF8).strip()
    if not body:
        raise InputError("invalid_json", "the body is empty: send a message, an array or lines")
    whole = _parsed(body)
    if not isinstance(whole, InputError):
        messages = whole if isinstance(whole, list) else [whole]
    else:
        lines = [line for line in body.splitlines() if line.strip()]
        # One document over several lines gets one error, not one per line.
        is_document = body.startswith(b"[") or lines[0].strip() == b"{"
        messages = [whole] if is_document else list(map(_parsed, lines[: _MOST_MESSAGES + 1]))
    if len(messages) > _MOST_MESSAGES:
        raise InputError("body_too_large", f"send at most {_MOST_MESSAGES:,} messages at once")
    return messages


def _parsed(text: bytes) -> object:
    try:
        return parse_json(text)
    except InputError as error:
        return error


_PATH = "/v1/meetings/{meeting}/ingest"
ENDPOINTS = [
    Endpoint(WEBSOCKET, _PATH, over_socket, ("publisher", "host"), writes=True),
    Endpoint(
        "POST",
        _PATH,
        by_post,
        ("publisher", "host"),
        body=Message | list[Message],
        returns=Replies,
        writes=True,
    ),
]
