"""Sending messages so that each counts exactly once."""

import asyncio
import itertools
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from urllib.parse import unquote

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed

from assistant.errors import InputError
from assistant.messages import Message
from streams.client.connector import ClientError, Connector, gone, with_query
from streams.protocol import (
    MAX_FRAME_BYTES,
    PASSING_ERRORS,
    Error,
    Header,
    Reply,
)

_IN_FLIGHT = 128
_decode_reply: msgspec.json.Decoder[Reply] = msgspec.json.Decoder(Reply)


class Publisher:
    """Keeps each message until it is acknowledged, and sends it again after a reconnection.

    `send` does not wait for the reply, so a refusal is raised by a later `send` or by `flush`.
    It concerns that one message: catch it, and the publisher goes on. Or set `on_refusal`.

    Attributes:
        is_new, already_ended, utterances: How the meeting stood when the publisher connected.
        recording: The fingerprint of the recording that it was made from, if any.
        on_refusal: Is given each refusal as it comes. Only `meeting_ended` is then still raised.
    """

    def __init__(self, connector: Connector, path: str, connection: ClientConnection) -> None:
        self.acknowledged = 0
        self.on_refusal: Callable[[ClientError], None] | None = None
        # Repeats are acknowledged even after the end, so nothing else would tell.
        headers = connection.response.headers if connection.response else Headers()
        self.already_ended = headers.get(Header.STATE) == "ended"
        self.is_new = headers.get(Header.STATE) == "new"
        self.utterances = int(headers.get(Header.UTTERANCES, 0))
        self.recording = unquote(headers.get(Header.RECORDING, "")) or None
        self.meeting = headers.get(Header.ID, "")
        self._connector = connector
        self._path = path
        prefix = secrets.token_hex(6)
        self._ids = (f"{prefix}-{number}" for number in itertools.count(1))
        self._unsent: deque[bytes] = deque()
        self._unanswered: deque[bytes] = deque()
        self._refusals: deque[ClientError] = deque()
        self._more = asyncio.Event()
        self._answered = asyncio.Event()
        self._task = asyncio.create_task(self._run(connection))
        self._task.add_done_callback(lambda _: self._answered.set())

    @property
    def failed(self) -> bool:
        """Whether the server is lost for good, as opposed to having refused one message."""
        return self._task.done()

    def check_open(self) -> None:
        if self.already_ended:
            raise InputError("meeting_ended", f"meeting {self.meeting} has already ended")

    async def send(self, message: Message) -> None:
        """Queue a message, giving it an id if it has none. Waits while too many are unanswered."""
        if message.id is None:
            message = msgspec.structs.replace(message, id=next(self._ids))
        await self.send_frame(msgspec.json.encode(message))

    async def send_frame(self, frame: bytes) -> None:
        """Queue JSON that the server can recognise if it comes twice."""
        if len(frame) > MAX_FRAME_BYTES:  # the server would hang up on it, time after time
            raise InputError("frame_too_large", f"a message is over {MAX_FRAME_BYTES:,} bytes")
        self._unsent.append(frame)
        self._more.set()
        await self._until_waiting(_IN_FLIGHT)

    async def flush(self) -> None:
        """Wait until everything sent is stored."""
        await self._until_waiting(0)

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    async def _until_waiting(self, most: int) -> None:
        while True:
            if self._refusals:
                raise self._refusals.popleft()
            if self._task.done():
                self._task.result()
            if len(self._unsent) + len(self._unanswered) <= most:
                return
            self._answered.clear()
            await self._answered.wait()

    async def _run(self, connection: ClientConnection) -> None:
        while True:
            writing = asyncio.create_task(self._write(connection))
            try:
                problem = await self._read(connection)
            except ConnectionClosed as closed:
                self._connector.is_finished(closed)
                problem = ClientError("unreachable", "the connection keeps being lost")
                if not self._unanswered:
                    self._connector.backoff.reset()
            finally:
                writing.cancel()
                await connection.close()
            self._unsent.extendleft(reversed(self._unanswered))
            self._unanswered.clear()
            await self._connector.backoff.wait_out(problem)
            connection = await self._connector.connect(self._path)

    async def _write(self, connection: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                while self._unsent:
                    self._unanswered.append(self._unsent.popleft())
                    await connection.send(self._unanswered[-1], text=True)
                self._more.clear()
                await self._more.wait()

    async def _read(self, connection: ClientConnection) -> ClientError:
        """Take replies until one says to try again later."""
        while True:
            reply = _decode_reply.decode(await connection.recv(decode=False))
            if not isinstance(reply, Error):
                self.acknowledged += 1
            elif reply.code in PASSING_ERRORS:
                return ClientError(reply.code, reply.message)
            elif reply.code == "meeting_deleted":
                raise gone()
            else:
                refusal = ClientError(reply.code, f"{reply.message} (id {reply.id})")
                if self.on_refusal and reply.code != "meeting_ended":
                    self.on_refusal(refusal)
                else:
                    self._refusals.append(refusal)
            self._unanswered.popleft()
            self._connector.backoff.reset()
            self._answered.set()


@asynccontextmanager
async def publishing(connector: Connector, path: str) -> AsyncIterator[Publisher]:
    # `new` tells the server that this is no reconnection, so it may use a deleted meeting's id.
    publisher = Publisher(connector, path, await connector.connect(with_query(path, "new")))
    try:
        yield publisher
        await publisher.flush()
    finally:
        await publisher.close()
