"""Sending a recording at the pace at which it was spoken, into a meeting that holds no other."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import aclosing

from msgspec import UNSET
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Describe, End, Message, Utterance
from streams.client import Client, ClientError, Publisher
from streams.fingerprints import (
    fingerprint_message,
    fingerprint_of,
    numbered_ids,
    without_fingerprint,
)
from streams.transcripts import pace

_TAKEN = ("id_conflict", "meeting_ended", "meeting_importing")


async def replay_messages(publisher: Publisher, messages: Sequence[Message], speed: float) -> None:
    """`speed` is a factor on the meeting's own pace, and may be infinite.

    Speech that the meeting already has, from an earlier try, is not waited for.
    """
    offsets = pace(messages)
    spoken = [at for at, said in zip(offsets, messages, strict=True) if isinstance(said, Utterance)]
    reached = min(spoken[publisher.utterances :], default=max(offsets, default=0))
    began = time.monotonic() - reached / speed
    for offset, message in zip(offsets, messages, strict=True):
        if (early := began + offset / speed - time.monotonic()) > 0:
            await asyncio.sleep(early)
        await publisher.send(message)


class Replay:
    """One recording on its way to a server. It goes on with a meeting only if that is the same
    recording, and otherwise takes the next free id.

    Args:
        named: The user chose the id, so a meeting that is set up but silent will do too.
        announce: Is told the meeting's id, once that is settled.
    """

    def __init__(
        self, client: Client, wanted: str, announce: Callable[[str], None], *, named: bool
    ) -> None:
        self._client = client
        self._wanted = wanted
        self._announce = announce
        self._named = named

    async def play(self, messages: Sequence[Message], speed: float, *, end: bool) -> int:
        """Send a whole recording, and return how many of its messages are stored."""
        async with aclosing(self._publishers(fingerprint_of(messages))) as publishers:
            meeting, publisher = await anext(publishers)
            if publisher.already_ended:
                raise _already_ended(meeting)
            self._announce(meeting)
            kept = [_for(publisher, each) for each in messages if end or not isinstance(each, End)]
            await replay_messages(publisher, kept, speed)
            await publisher.flush()
            return len(kept)

    async def pass_on(
        self, messages: AsyncIterator[Message], fail: Callable[[InputError], None]
    ) -> int:
        """Like `play`, for a recording that is still arriving. Only its first message is known, so
        it is compared with a meeting that began alike until it has caught up, or differs.
        """
        numbered = _numbered(messages)
        if (first := await anext(numbered, None)) is None:
            return 0
        read = [first]
        async with aclosing(self._publishers(fingerprint_of(read))) as publishers:
            meeting, publisher = await anext(publishers)
            while not await _repeats(publisher, read, numbered):
                meeting, publisher = await anext(publishers)
            if publisher.already_ended:
                raise _already_ended(meeting)
            self._announce(meeting)
            rest = (_for(publisher, each) async for each in _chained(read, numbered))
            return await send_each(publisher, rest, fail)

    async def _publishers(self, fingerprint: str) -> AsyncGenerator[tuple[str, Publisher], None]:
        """A publisher for each meeting that may be this recording, or has just been made it."""
        for meeting in numbered_ids(self._wanted):
            try:
                async with self._client.publisher(meeting) as publisher:
                    if await self._takes(meeting, publisher, fingerprint):
                        yield meeting, publisher
            except ClientError as error:
                if error.code in _TAKEN:
                    continue
                if meeting == self._wanted or error.code not in ("forbidden", "other_meeting"):
                    raise
                raise InputError(
                    "meeting_exists",
                    f"meeting {self._wanted} holds other speech, and the token opens no other",
                ) from None

    async def _takes(self, meeting: str, publisher: Publisher, fingerprint: str) -> bool:
        if publisher.recording == fingerprint:
            return True
        is_silent = not (publisher.recording or publisher.utterances or publisher.already_ended)
        if not (publisher.is_new or (is_silent and self._named and meeting == self._wanted)):
            return False
        await publisher.send(fingerprint_message(fingerprint))
        await publisher.flush()
        return True


async def send_each(
    publisher: Publisher, messages: AsyncIterator[Message], fail: Callable[[InputError], None]
) -> int:
    """Send messages as they come, and return how many are stored. A bad one ends no live feed."""
    publisher.on_refusal, before = fail, publisher.acknowledged
    try:
        async for message in messages:
            await publisher.send(message)
    finally:
        await publisher.flush()  # even if the input broke off, what it had brought counts
    return publisher.acknowledged - before


async def _repeats(publisher: Publisher, read: list[Message], rest: AsyncIterator[Message]) -> bool:
    """Whether the recording says what the meeting already holds. This adds nothing to the meeting,
    which acknowledges an utterance that it has and refuses one that differs.
    """
    compared = position = 0
    while compared < publisher.utterances or publisher.already_ended:
        if position == len(read):
            if (message := await anext(rest, None)) is None:
                break
            read.append(message)
        message, position = read[position], position + 1
        if isinstance(message, End):
            return compared >= publisher.utterances  # a shorter recording is another one
        if isinstance(message, Utterance):
            compared += 1
            try:
                await publisher.send(message)
                await publisher.flush()
            except ClientError as error:
                if publisher.failed:
                    raise
                if error.code in _TAKEN:
                    return False
                compared -= 1  # refused the first time too
    return True


async def _numbered(messages: AsyncIterator[Message]) -> AsyncIterator[Message]:
    """With ids that depend on position alone, as a file's messages get them."""
    seen: Counter[type] = Counter()
    async for message in messages:
        kind = type(message)
        seen[kind] += 1
        prefix = "" if kind is Utterance else f"{kind.__name__.lower()}-"
        yield message if message.id else replace(message, id=f"#{prefix}{seen[kind]}")


async def _chained(first: list[Message], rest: AsyncIterator[Message]) -> AsyncIterator[Message]:
    for message in first:
        yield message
    async for message in rest:
        yield message


def _for(publisher: Publisher, message: Message) -> Message:
    """A meeting that was there before keeps its title, date and series."""
    if isinstance(message, Describe) and not publisher.is_new:
        message = replace(message, title=UNSET, date=UNSET, series=UNSET)
    return without_fingerprint(message)


def _already_ended(meeting: str) -> InputError:
    return InputError(
        "meeting_ended",
        f"meeting {meeting} is this recording and has already ended, so nothing was sent: "
        "choose another id with --meeting, or delete it first",
    )
