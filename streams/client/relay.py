"""Passing a service's frames on to the server, which translates them."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable

from assistant.errors import InputError
from streams.client.connector import Connector
from streams.client.publisher import publishing


async def relay_all(
    connector: Connector,
    path: str,
    frames: AsyncIterator[object],
    announce: Callable[[str], None],
    fail: Callable[[str], None],
) -> None:
    """Forward every frame, and wait until all are stored. One bad frame does not end a feed.

    `path` is a source's address with `?acks`.
    """

    async def succeeds(step: Awaitable[None]) -> bool:
        try:
            await step
        except InputError as error:
            if relay.failed or error.code == "meeting_ended":
                raise
            if error.code != "service_error":  # which whoever reads the frames has told at once
                fail(str(error))
            return False
        return True

    async def flush() -> None:
        while not await succeeds(relay.flush()):
            pass

    async with publishing(connector, path) as relay:
        if relay.already_ended:
            raise InputError("meeting_ended", f"meeting {relay.meeting} has already ended")
        announce(relay.meeting)
        try:
            async for frame in frames:
                await succeeds(relay.send_frame(json.dumps(frame).encode()))
        finally:
            await flush()  # even if the service was lost, what it had sent counts
