"""Sending sound to a meeting, across losses of the connection."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlencode

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from assistant.fields import check_meeting_id
from streams.audio.protocol import Ack, AudioQuery, Done, Error, Ready, Reply, Status, Stop
from streams.audio.settings import BYTES_PER_SECOND
from streams.client.connector import ClientError, Connector

_FRAME_BYTES = BYTES_PER_SECOND // 2
_REFUSALS = range(4000, 5000)  # close codes


class AudioSender:
    """Holds sound until the server has acknowledged it. Call `add` on the event loop."""

    def __init__(self, connector: Connector, meeting: str, query: AudioQuery) -> None:
        fields = msgspec.structs.asdict(query) | {"stream": secrets.token_hex(16)}
        given = urlencode({name: value for name, value in fields.items() if value is not None})
        self._path = f"/v1/meetings/{check_meeting_id(meeting)}/audio?{given}"
        self._connector = connector
        self._held = bytearray()
        self._offset = 0  # of the first byte held, as the server counts
        self._stopping = False
        self._added = asyncio.Event()

    def add(self, pcm: bytes) -> None:
        if not self._stopping:
            self._held += pcm
            self._added.set()

    def stop(self) -> None:
        """Have `run` return once all that was added has been recognised and stored."""
        self._stopping = True
        self._added.set()

    async def run(self, report: Callable[[Status | Error], None]) -> None:
        """Returns after `stop`, or when the meeting ends. A refusal raises ClientError."""
        while True:
            connection = await self._connector.connect(self._path)
            problem = Error("unreachable", "the connection was lost")
            sending: asyncio.Task[None] | None = None
            try:
                while True:
                    match msgspec.json.decode(await connection.recv(), type=Reply):
                        case Ready(received):
                            self._connector.backoff.reset()
                            self._release(received)
                            sending = asyncio.create_task(self._send(connection))
                        case Ack(received):
                            self._release(received)
                        case Done():
                            return
                        case Error() as problem:
                            pass
                        case Status() as status:
                            report(status)
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code in _REFUSALS:
                    raise ClientError(problem.code, closed.rcvd.reason or problem.message) from None
                report(problem)
            finally:
                if sending:
                    sending.cancel()
                await connection.close()
            await self._connector.backoff.wait_out(ClientError(problem.code, problem.message))

    def _release(self, received: int) -> None:
        del self._held[: max(0, received - self._offset)]  # less, if the server has restarted
        self._offset = received

    async def _send(self, connection: ClientConnection) -> None:
        sent = self._offset
        with suppress(ConnectionClosed):
            while True:
                start = sent - self._offset
                if frame := bytes(self._held[start : start + _FRAME_BYTES]):
                    sent += len(frame)
                    await connection.send(frame)
                elif self._stopping:
                    await connection.send(msgspec.json.encode(Stop()), text=True)
                    return
                else:
                    self._added.clear()
                    await self._added.wait()
