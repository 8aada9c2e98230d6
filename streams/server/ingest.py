"""A publisher's messages, and one reply to each, in order."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass

import msgspec
from msgspec import UNSET

from assistant.errors import InputError
from assistant.fields import parse_json
from assistant.limits import MAX_ID_CHARS
from assistant.messages import Chat, Describe, Utterance, to_message
from streams import metrics
from streams.hosting.intake import Answer, Intake, answered
from streams.journal.records import Refusal
from streams.protocol import Ack, Error, Reply
from streams.server.connections.websocket import Socket, framed

IN_FLIGHT = 128  # beyond this a publisher is not read from, which slows it down

Submitted = tuple[str | None, Answer]  # a message's id, and its answer to come


def series_forbidden() -> InputError:
    """A meeting learns the names and shares of its series, which its host could then read."""
    return InputError("forbidden", "a host's token cannot move its meeting to another series")


@dataclass(frozen=True)
class Publisher:
    """A sender of messages to one meeting. A host may correct it, but not speak in it."""

    intake: Intake
    meeting: str
    incarnation: int
    is_host: bool

    def submit_json(self, text: str) -> Submitted:
        try:
            fields = parse_json(text)
        except InputError as error:
            return None, answered(Refusal.of(error))
        return self.submit(fields)

    def submit(self, fields: object) -> Submitted:
        """Submit decoded JSON as a message."""
        try:
            message = to_message(fields)
            if isinstance(message, Utterance | Chat) and self.is_host:
                raise InputError("forbidden", "only a publisher may send utterances and chat")
            if isinstance(message, Describe) and message.series is not UNSET and self.is_host:
                raise series_forbidden()
        except InputError as error:
            return id_in(fields), answered(Refusal.of(error))
        return message.id, self.intake.submit(self.meeting, message, self.incarnation)


async def reply_for(submitted: Submitted) -> Reply:
    message_id, answer = submitted
    refusal = answer.result() if answer.done() else await asyncio.shield(answer)
    metrics.replies.labels(refusal.code if refusal else "ack").inc()
    return _reply(message_id, refusal)


async def reply_to(submissions: AsyncIterator[Submitted], socket: Socket) -> None:
    """Reply to each submission as its answer comes. What was received counts even after a close."""
    waiting: asyncio.Queue[Submitted | None] = asyncio.Queue(IN_FLIGHT)

    async def send_replies() -> None:
        while submitted := await waiting.get():
            reply = await reply_for(submitted)
            await socket.send(reply)
            if isinstance(reply, Error) and reply.code == "meeting_deleted":
                raise InputError(reply.code, reply.message)

    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(send_replies())
            async for submitted in submissions:
                await waiting.put(submitted)
            await waiting.put(None)
    except* InputError as refusals:
        raise refusals.exceptions[0] from None


def reply_frame(message_id: str | None, refusal: Refusal | None) -> bytes:
    return framed([msgspec.json.encode(_reply(message_id, refusal))])


def _reply(message_id: str | None, refusal: Refusal | None) -> Reply:
    return Error(message_id, refusal.code, refusal.message) if refusal else Ack(message_id)


def id_in(fields: object) -> str | None:
    """The id of a message that was refused, if it can be sent back."""
    found = fields.get("id") if isinstance(fields, dict) else None
    if isinstance(found, str) and len(found) <= MAX_ID_CHARS:
        return found.encode(errors="replace").decode()
    return None
