"""One service's connection to the server: its frames translated, and stored in order."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from websockets.frames import CloseCode

from assistant.errors import InputError
from assistant.fields import parse_json
from assistant.messages import Describe, End, Message
from streams import metrics
from streams.hosting.intake import Intake
from streams.journal import DamagedError, Journal, StorageError
from streams.journal.records import Refusal
from streams.protocol import PASSING_ERRORS, Close
from streams.sources.feeds.backlog import Backlog
from streams.sources.feeds.calls import BREAK_SECONDS, Target
from streams.sources.feeds.translations import Translation, Translations
from streams.sources.translators.base import Messages

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.25
_MOST_LOGGED = 10  # refusals of one connection


class Sender(Protocol):
    """The service's end of a connection."""

    @property
    def open(self) -> bool: ...

    @property
    def ends_after(self) -> float | None:
        """Once closed: the seconds after which the call is over, unless the service is back."""

    def frames(self) -> AsyncIterator[str | bytes]: ...

    async def answer(self, refusals: list[Refusal | None], *, holding: bool) -> None:
        """Take the answers to the next frames. `holding`: some words are not yet stored."""

    async def close(self, code: int, reason: str = "") -> None: ...


@dataclass(frozen=True)
class FeedServices:
    """What all feeds of a server store through."""

    journal: Journal
    intake: Intake
    translations: Translations
    end_after: float  # the silence after which the server ends a meeting


class _ClosingError(Exception):
    """The feed cannot go on. The arguments are the close code and the reason."""


_DELETED = Close.MEETING_GONE, "the meeting was deleted"


class Feed:
    """Most services read no replies and resend nothing, so a passing refusal is waited out here."""

    def __init__(self, target: Target, sender: Sender, services: FeedServices) -> None:
        self.target = target
        self.sender = sender
        self._services = services
        self._journal = services.journal
        self._backlog = Backlog()
        self._translation: Translation | None = None  # from the first frame until the meeting's end
        self._expected: str | None = None  # the meeting that a first frame would go to
        self._descriptions: list[Describe] = []  # to be sent before anything else
        self._deleted: str | None = None
        self._waiting = False
        self._spoke_at = time.time()
        self._frames = 0
        self._refusals = 0

    @property
    def meeting(self) -> str | None:
        return self._translation.meeting if self._translation else None

    @property
    def settled(self) -> bool:
        """Whether the connection is open, with all that it has brought in the journal."""
        return self._waiting and not self._backlog and self._due is None and self.sender.open

    def stop_if_feeding(self, deleted: str) -> None:
        if deleted == (self.meeting or self._expected):
            self._deleted = deleted
            self._backlog.interrupt()

    async def run(self, turn: Callable[[], Awaitable[None]]) -> str | None:
        """Read from the start, and translate once `turn` has come, until the connection closes.

        Returns the meeting that the service has left open, if any.
        """
        reading = asyncio.create_task(self._backlog.fill(self.sender.frames()))
        try:
            await turn()
            await self._work()
        except _ClosingError as closing:
            if self._translation:
                self._translation.reusable = False
            # A program of the user's own is kept out only for a while, or it might be for ever.
            if self._deleted and (self._translation or self.target.source.redials):
                with suppress(StorageError):
                    await self.target.keep_out(self._journal, self._deleted, time.time())
            await self.sender.close(*closing.args)
            return None
        else:
            return self.meeting
        finally:
            reading.cancel()
            self._leave()

    @property
    def _due(self) -> float | None:
        return self._translation.translator.due if self._translation else None

    async def _work(self) -> None:
        backlog = self._backlog
        if not (self.target.is_room and self.target.source.names_calls):
            with suppress(StorageError):
                self._expected = await self.target.going_on(self._journal, time.time())
                await self._check_admitted(self.target, self._expected)
        while backlog or not backlog.closed:
            self._waiting = True
            await backlog.wait(until=self._due)
            self._waiting = False
            if self._deleted:
                raise _ClosingError(*_DELETED)
            answers = [await self._take(*backlog.take())] if backlog else await self._flush()
            await self.sender.answer(answers, holding=self._due is not None)
        await self._flush()

    async def _take(self, frame: str | bytes, at: float) -> Refusal | None:
        self._frames += 1
        try:
            fields = parse_json(frame)
        except InputError as error:
            return self._reported(Refusal.of(error))
        if await self._is_next_call(at):
            self._leave()
        translation = self._translation or await self._join(self.target.source.call_of(fields))
        return await self._store_all(translation, translation.translator.read(fields, at))

    async def _flush(self) -> list[Refusal | None]:
        if translation := self._translation:
            await self._store_all(translation, translation.translator.flush())
        return []

    async def _is_next_call(self, at: float) -> bool:
        """A room's microphone may stay on from one call to the next. But those who end a meeting
        and talk on do not want that kept, so only a long silence starts another.
        """
        if self.meeting is None or not self.target.is_room:
            return False
        is_break = at - self._spoke_at > min(BREAK_SECONDS, self._services.end_after)
        return is_break and await self._has_ended(self.meeting)

    async def _join(self, call: str) -> Translation:
        target = replace(self.target, call=call) if call else self.target
        while self._translation is None:
            try:
                meeting = await target.meeting(self._journal, time.time())
                await self._check_admitted(target, meeting)
                self._translation = await self._services.translations.join(meeting, target.source)
            except DamagedError as error:
                raise _ClosingError(CloseCode.INTERNAL_ERROR, error.code) from None
            except StorageError:
                await asyncio.sleep(_RETRY_SECONDS)
        log.info("meeting %s is fed by %s", self.meeting, target.source.name)
        self._descriptions = target.descriptions
        return self._translation

    def _leave(self) -> None:
        if self._translation:
            self._services.translations.leave(self._translation)
        self._translation = self._expected = None

    async def _check_admitted(self, target: Target, meeting: str | None) -> None:
        if meeting and await target.is_shut_out(self._journal, meeting, time.time()):
            self._deleted = meeting
        if self._deleted:
            raise _ClosingError(*_DELETED)

    async def _store_all(self, translation: Translation, messages: Messages) -> Refusal | None:
        """Returns the first refusal, if there is one."""
        first = None
        async with translation.turn:
            try:
                for message, origin in messages:
                    packed = origin.pack() if origin else None
                    refusal = await self._store(translation, message, packed)
                    first = first or refusal
            except InputError as error:
                first = first or Refusal.of(error)
        return first and self._reported(first)

    async def _store(
        self, translation: Translation, message: Message, origin: bytes | None
    ) -> Refusal | None:
        self._spoke_at = time.time()
        if isinstance(message, End):
            translation.reusable = False
            self._leave()  # in a room, whatever follows is the next call
            if await self._has_ended(translation.meeting, or_not_begun=True):
                return None  # sent again, it must not make an empty meeting of the next call
        while self._descriptions:
            await self._submit(translation, self._descriptions.pop(0), None)
        refusal = await self._submit(translation, message, origin)
        if refusal and origin:
            # Another server's translator was first, or the host has retracted what is revised.
            if refusal.code in ("id_conflict", "unknown_utterance"):
                return None
            translation.reusable = False
        return refusal

    async def _submit(
        self, to: Translation, message: Message, origin: bytes | None
    ) -> Refusal | None:
        while True:
            answer = self._services.intake.submit(
                to.meeting, message, origin=origin, incarnation=to.incarnation
            )
            refusal = await asyncio.shield(answer)
            if refusal and refusal.code == "meeting_deleted":
                self._deleted = to.meeting
                raise _ClosingError(*_DELETED)
            if refusal and refusal.code == "shutting_down":
                log.error("meeting %s: stopped with speech still to store", to.meeting)
                raise _ClosingError(CloseCode.SERVICE_RESTART)
            if not (refusal and refusal.code in PASSING_ERRORS):
                return refusal
            await asyncio.sleep(_RETRY_SECONDS)

    async def _has_ended(self, meeting: str, *, or_not_begun: bool = False) -> bool:
        try:
            summary = await self._journal.summary(meeting)
        except StorageError:
            return False
        return summary.ended if summary else or_not_begun

    def _reported(self, refusal: Refusal) -> Refusal:
        metrics.replies.labels(refusal.code).inc()
        self._refusals += 1
        if self._refusals <= _MOST_LOGGED:
            where = self.meeting or self.target.name, self._frames, self.target.source.name
            log.warning("meeting %s: frame %d from %s was refused: %s", *where, refusal.code)
        return refusal
