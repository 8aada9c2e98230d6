"""A publisher's connection: messages in, and one reply to each, in order."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

import msgspec
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from assistant.errors import InputError
from assistant.limits import MAX_ID_CHARS
from assistant.messages import Utterance, parse_json, to_message
from streams import metrics
from streams.hosting.intake import Answer, Intake, answered
from streams.journal.records import Refusal
from streams.protocol import Ack, Error
from streams.server.wire import Wire, framed

_IN_FLIGHT = 128  # beyond this a publisher is not read from, which slows it down

Submitted = tuple[str | None, Answer]  # a message's id, and its answer to come


async def frames_of(connection: ServerConnection) -> AsyncIterator[str | bytes]:
    """Everything received, however the connection ends."""
    with suppress(ConnectionClosed):
        async for frame in connection:
            yield frame


def submit_frame(intake: Intake, meeting: str, frame: str | bytes, *, speech: bool) -> Submitted:
    """Submit one frame as a message. `speech` says whether the sender may send utterances."""
    fields = None
    try:
        if isinstance(frame, bytes):
            raise InputError("invalid_json", "send JSON in text frames, not binary ones")
        fields = parse_json(frame)
        message = to_message(fields)
        if isinstance(message, Utterance) and not speech:
            raise InputError("forbidden", "only a publisher may send utterances")
    except InputError as error:
        return _id_in(fields), answered(Refusal.of(error))
    return message.id, intake.submit(meeting, message)


async def reply_to(submissions: AsyncIterator[Submitted], wire: Wire) -> None:
    """Reply to each submission as its answer comes. What was received counts even after a close."""
    waiting: asyncio.Queue[Submitted | None] = asyncio.Queue(_IN_FLIGHT)

    async def send_replies() -> None:
        while submitted := await waiting.get():
            message_id, answer = submitted
            refusal = answer.result() if answer.done() else await asyncio.shield(answer)
            metrics.replies.labels(refusal.code if refusal else "ack").inc()
            wire.write(reply_frame(message_id, refusal))
            await wire.drain()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(send_replies())
        async for submitted in submissions:
            await waiting.put(submitted)
        await waiting.put(None)


def reply_frame(message_id: str | None, refusal: Refusal | None) -> bytes:
    reply = Error(message_id, refusal.code, refusal.message) if refusal else Ack(message_id)
    return framed([msgspec.json.encode(reply)])


def _id_in(fields: object) -> str | None:
    """The id of a message that was refused, if it can be sent back."""
    found = fields.get("id") if isinstance(fields, dict) else None
    if isinstance(found, str) and len(found) <= MAX_ID_CHARS:
        return found.encode(errors="replace").decode()
    return None
