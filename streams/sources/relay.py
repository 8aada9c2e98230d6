"""Passing a service's frames on to the server, which translates them."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable

from websockets.asyncio.client import ClientConnection

from assistant.errors import InputError
from streams.client.link import Link
from streams.client.publisher import Publisher
from streams.protocol import MAX_FRAME_BYTES

MEETING_HEADER = "Meeting-Id"  # in the handshake of a source that asks for acknowledgements
_IN_FLIGHT = 128


class Relay(Publisher):
    """Keeps each frame until its speech is stored, and sends it again after a reconnection."""

    def __init__(self, link: Link, path: str, connection: ClientConnection) -> None:
        super().__init__(link, path, connection)
        self.meeting = connection.response.headers[MEETING_HEADER] if connection.response else ""

    async def forward(self, fields: object) -> None:
        frame = json.dumps(fields).encode()
        if len(frame) > MAX_FRAME_BYTES:  # the server would hang up on it, time after time
            raise InputError("frame_too_large", f"a message is over {MAX_FRAME_BYTES:,} bytes")
        self._unsent.append(frame)
        self._more.set()
        await self._until_waiting(_IN_FLIGHT)


async def relay_all(
    link: Link,
    path: str,
    frames: AsyncIterator[object],
    announce: Callable[[str], None],
    fail: Callable[[str], None],
) -> None:
    """Forward every frame, and wait until all are stored. One bad frame does not end a feed."""
    path += "?acks"
    relay = Relay(link, path, await link.connect(path))

    async def succeeds(step: Awaitable[None]) -> bool:
        try:
            await step
        except InputError as error:
            if relay.failed or error.code == "meeting_ended":
                raise
            fail(str(error))
            return False
        return True

    async def flush() -> None:
        while not await succeeds(relay.flush()):
            pass

    try:
        if relay.already_ended:
            raise InputError("meeting_ended", f"meeting {relay.meeting} has already ended")
        announce(relay.meeting)
        try:
            async for frame in frames:
                await succeeds(relay.forward(frame))
        finally:
            await flush()  # even if the service was lost, what it had sent counts
    finally:
        await relay.close()
