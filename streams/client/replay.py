"""Sending a recording at the pace at which it was spoken."""

import asyncio
import time
from collections.abc import Sequence

from assistant.messages import Message
from streams.client.publisher import Publisher
from streams.transcripts import pace


async def replay_messages(publisher: Publisher, messages: Sequence[Message], speed: float) -> None:
    """`speed` is a factor on the meeting's own pace, and may be infinite."""
    began = time.monotonic()
    for offset, message in zip(pace(messages), messages, strict=True):
        if (early := began + offset / speed - time.monotonic()) > 0:
            await asyncio.sleep(early)
        await publisher.send(message)
