"""One service's connection to the server: its frames translated, and stored in order."""

import asyncio
import logging
import time
from collections import deque
from dataclasses import dataclass

from websockets.frames import CloseCode

from assistant.errors import InputError
from assistant.messages import End, Message, decode_message, parse_json
from streams import metrics
from streams.hosting.intake import Intake
from streams.journal import Journal, StorageError
from streams.journal.records import Refusal
from streams.protocol import PASSING_ERRORS
from streams.server.connections.websocket import Socket
from streams.server.feeds.backlog import Backlog
from streams.server.feeds.calls import BREAK_SECONDS, meeting_for
from streams.server.ingest import reply_frame
from streams.sources import Translator
from streams.sources.base import Messages

log = logging.getLogger(__name__)

_RETRY_SECONDS = 0.25
_MOST_OWED = 100  # acknowledgements kept back with held words: fewer than a client has in flight
_MOST_LOGGED = 10  # refusals a connection


@dataclass(frozen=True)
class Target:
    """Where a service's speech is to go: a meeting, or whichever call is going on in a room."""

    source: type[Translator]
    name: str
    is_room: bool
    session: str = ""
    end_after: float = BREAK_SECONDS  # the silence after which the server ends a meeting

    async def meeting(self, journal: Journal, call: str = "") -> str:
        if not self.is_room:
            return self.name
        return await meeting_for(journal, self.name, self.session, call, time.time())


class _ShuttingDownError(Exception):
    """The server takes nothing more."""


class Feed:
    """Most services read no replies and resend nothing. So a passing refusal is waited out here,
    and only with `acks` is each frame answered and a sender dropped for not reading.
    """

    def __init__(
        self, target: Target, journal: Journal, intake: Intake, socket: Socket, *, acks: bool
    ) -> None:
        self.target = target
        self.meeting: str | None = None  # known from the first frame until the meeting's end
        self.connection = socket
        self._journal = journal
        self._intake = intake
        self._acks = acks
        self._translator = target.source()
        self._backlog = Backlog()
        self._waiting = False
        self._spoke_at = time.time()
        self._frames = 0
        self._refusals = 0
        self._owed: deque[bytes] = deque()

    @property
    def settled(self) -> bool:
        """Whether the connection is open, with all that it has brought in the journal."""
        idle = self._waiting and not self._backlog and self._translator.due is None
        return idle and self.connection.open

    async def run(self, turn: asyncio.Future[None]) -> None:
        """Read from the start, and translate once `turn` has come, until the connection closes."""
        reading = asyncio.create_task(self._backlog.fill(self.connection.frames()))
        try:
            await turn
            await self._work()
        except _ShuttingDownError:
            log.error("meeting %s: stopped with speech still to store", self.meeting)
            await self.connection.close(CloseCode.SERVICE_RESTART)
        finally:
            reading.cancel()

    async def _work(self) -> None:
        backlog = self._backlog
        while backlog or not backlog.closed:
            self._waiting = True
            await backlog.wait(until=self._translator.due)
            self._waiting = False
            if backlog:
                await self._take(*backlog.take())
            else:
                await self._store_all(self._translator.flush())
            await self._acknowledge()
        await self._store_all(self._translator.flush())

    async def _take(self, frame: str | bytes, at: float) -> None:
        self._frames += 1
        refusal: Refusal | None
        try:
            fields = parse_json(frame)
        except InputError as error:
            refusal = self._reported(Refusal.of(error))
        else:
            if await self._is_next_call(at):
                self.meeting = None
            while self.meeting is None:
                await self._open(self.target.source.call_of(fields))
            refusal = await self._store_all(self._translator.read(fields, at))
        if self._acks:
            self._owed.append(reply_frame(str(self._frames), refusal))
        elif refusal and self.connection.ready:
            self.connection.write(reply_frame(str(self._frames), refusal))

    async def _is_next_call(self, at: float) -> bool:
        """A room's microphone may stay on from one call to the next. But those who end a meeting
        and talk on do not want that kept, so only a long silence starts another.
        """
        if self.meeting is None or not self.target.is_room:
            return False
        is_break = at - self._spoke_at > min(BREAK_SECONDS, self.target.end_after)
        return is_break and await self._has_ended(self.meeting)

    async def _open(self, call: str) -> None:
        """Find the meeting, and bring a new translator up to date with it."""
        translator = self.target.source()
        try:
            meeting = await self.target.meeting(self._journal, call)
            async for page in self._journal.read(meeting):
                for entry in page.entries:
                    translator.recall(decode_message(entry.message), entry.at / 1000)
        except StorageError:
            await asyncio.sleep(_RETRY_SECONDS)
        else:
            log.info("meeting %s is fed by %s", meeting, translator.name)
            self.meeting, self._translator = meeting, translator

    async def _store_all(self, messages: Messages) -> Refusal | None:
        """Returns the first refusal, if there is one."""
        first = None
        try:
            for message in messages:
                refusal = await self._store(message)
                first = first or refusal
        except InputError as error:
            first = first or Refusal.of(error)
        return first and self._reported(first)

    async def _store(self, message: Message) -> Refusal | None:
        assert self.meeting is not None
        meeting, self._spoke_at = self.meeting, time.time()
        if isinstance(message, End):
            self.meeting = None  # in a room, whatever follows is the next call
            if await self._has_ended(meeting, or_not_begun=True):
                return None  # sent again, it must not make an empty meeting of the next call
        while refusal := await asyncio.shield(self._intake.submit(meeting, message)):
            if refusal.code == "shutting_down":
                raise _ShuttingDownError
            if refusal.code not in PASSING_ERRORS:
                # Ids come from the service's identities, so a conflict is a revised repeat.
                return None if refusal.code == "id_conflict" else refusal
            await asyncio.sleep(_RETRY_SECONDS)
        return None

    async def _has_ended(self, meeting: str, *, or_not_begun: bool = False) -> bool:
        try:
            summary = await self._journal.summary(meeting)
        except StorageError:
            return False
        return summary.ended if summary else or_not_begun

    async def _acknowledge(self) -> None:
        """A frame whose words are still held back is not yet safe, and may have to come again."""
        while len(self._owed) > (0 if self._translator.due is None else _MOST_OWED):
            self.connection.write(self._owed.popleft())
            await self.connection.drain()

    def _reported(self, refusal: Refusal) -> Refusal:
        metrics.replies.labels(refusal.code).inc()
        self._refusals += 1
        if self._refusals <= _MOST_LOGGED:
            where = self.meeting or self.target.name, self._frames, self.target.source.name
            log.warning("meeting %s: frame %d from %s was refused: %s", *where, refusal.code)
        return refusal
