"""Passing a service's frames on to the server, which translates them."""

import json
from collections.abc import AsyncIterator, Callable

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

    def refused(error: InputError) -> None:
        if error.code != "service_error":  # whoever reads the frames has reported that already
            fail(str(error))

    async with publishing(connector, path) as relay:
        relay.check_open()
        relay.on_refusal = refused
        announce(relay.meeting)
        try:
            async for frame in frames:
                try:
                    await relay.send_frame(json.dumps(frame).encode())
                except InputError as error:
                    if error.code != "frame_too_large":
                        raise
                    refused(error)
        finally:
            await relay.flush()  # even if the service was lost, what it had sent counts
