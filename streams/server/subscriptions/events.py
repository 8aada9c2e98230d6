"""One subscriber's place in the events.

A subscriber is a cursor, not a queue. While it keeps up, it is written each batch as it is stored.
When it falls behind it is written nothing, and reads on from the journal at its own pace.
"""

import asyncio
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from websockets.frames import CloseCode

from assistant.events import Event, decode_event, encode_event, type_of
from streams.access.authority import meeting_deleted
from streams.access.holder import TokenHolder, link_ended
from streams.access.participant import shown_to
from streams.hosting.shared_models import SharedModels
from streams.journal import DamagedError, Journal, StorageError, Update
from streams.protocol import Close
from streams.server.connections.base import Connection, Encode
from streams.server.subscriptions.stored import stored_updates

_ENDED_REMEMBERED = 1000  # in a cluster the same update can come twice
_RETRY_SECONDS = 0.5
_LARGE_EVENT_BYTES = 8192


class Selection(NamedTuple):
    """Which events a subscriber wants, and how much of them it may see."""

    types: frozenset[str] | None
    holder: TokenHolder | None  # of a participant's token

    def of(self, update: Update, skip: int) -> Iterator[bytes]:
        events: Iterable[bytes] = (update.events or [])[skip:]
        if holder := self.holder:
            shown = (shown_to(holder, _decoded(event)) for event in events)
            events = (encode_event(event) for event in shown if event)
        return (event for event in events if self.types is None or type_of(event) in self.types)


class EventSubscription:
    """The events of one meeting or, where `meeting` is None, of all."""

    def __init__(
        self,
        meeting: str | None,
        selection: Selection,
        *,
        incarnation: int = 0,
        keep_open: bool = False,
    ) -> None:
        self.meeting = meeting
        self.closing: tuple[int, str] | None = None
        self._selection = selection
        self._incarnation = incarnation
        self._keep_open = keep_open
        self._connection: Connection | None = None  # none until the handshake is over
        self._sent: dict[str, int] = {}  # the last seq dealt with, by meeting
        self._behind: dict[str, None] = {}  # an ordered set
        self._ended: dict[str, None] = {}
        self._latest = 0  # of a single meeting, as far as is known
        self._filtering = False  # a thread is using the selection
        self._wake = asyncio.Event()

    def start_after(self, meeting: str, seq: int) -> None:
        self._sent[meeting] = seq
        self._fall_behind(meeting)

    def offer(self, update: Update) -> None:
        """Send what is new to this subscriber, or note that there is reading to do."""
        summary, connection = update.summary, self._connection
        if self._is_of_successor(update):
            self.deleted(summary.id)
            return
        sent = self._sent.get(summary.id, update.after)
        if sent < summary.seq:
            is_next = update.events is not None and sent >= update.after
            if not (is_next and connection and connection.ready) or self._filtering:
                self._latest = max(self._latest, summary.seq)
                self.start_after(summary.id, sent)
                return
            encode = _encoded if self._selection.holder else _encoded_once
            connection.write(
                encode(update, sent - update.after, self._selection, connection.encode)
            )
            sent = self._sent[summary.id] = summary.seq
        if self._selection.holder and self._selection.holder.name is None:
            self.close(Close.TOKEN_LAPSED, link_ended().message)
        if not summary.ended:
            return
        if self.meeting is None:
            self._ended[summary.id] = None
            if len(self._ended) > _ENDED_REMEMBERED:
                self._forget(next(iter(self._ended)))
        elif sent >= self._latest and not self._keep_open:  # corrections may follow the end
            self.close(CloseCode.NORMAL_CLOSURE, "the meeting has ended")

    def deleted(self, meeting: str) -> None:
        self._forget(meeting)
        if self.meeting:
            self.close(Close.MEETING_GONE, meeting_deleted().message)

    def close(self, code: int, reason: str) -> None:
        self.closing = self.closing or (code, reason)
        self._wake.set()

    async def run(self, connection: Connection, journal: Journal, models: SharedModels) -> None:
        """Send events until either end closes."""
        self._connection = connection
        async with asyncio.TaskGroup() as tasks:
            sending = tasks.create_task(self._send(connection, journal, models))
            await connection.wait_closed()
            sending.cancel()

    async def _send(self, connection: Connection, journal: Journal, models: SharedModels) -> None:
        """Catch up whenever behind, until it is time to close."""
        while connection.open and not self.closing:
            if not self._behind:
                self._wake.clear()
                await self._wake.wait()
                continue
            meeting = next(iter(self._behind))
            del self._behind[meeting]
            try:
                await self._catch_up(connection, journal, models, meeting)
            except DamagedError as error:
                self._forget(meeting)
                if self.meeting:
                    self.close(CloseCode.INTERNAL_ERROR, error.message)
            except StorageError:
                self._fall_behind(meeting)
                await asyncio.sleep(_RETRY_SECONDS)
        await connection.drain()
        await connection.close(*self.closing or ())

    async def _catch_up(
        self, connection: Connection, journal: Journal, models: SharedModels, meeting: str
    ) -> None:
        await connection.drain()  # first, so that a stalled subscriber holds no pages in memory
        if meeting not in self._sent:
            return
        async for update in stored_updates(journal, meeting, self._sent[meeting]):
            await connection.drain()
            if not connection.open or self.closing or meeting not in self._sent:
                return
            skip = self._sent[meeting] - update.after
            is_new = self._sent[meeting] < update.summary.seq and not self._is_of_successor(update)
            if self._selection.holder and is_new:
                # Each event has to be decoded, which would hold up the event loop.
                work = update, skip, self._selection, connection.encode
                self._filtering = True
                try:
                    connection.write(await models.run(meeting, _encoded, *work, heavy=True))
                finally:
                    self._filtering = False
                self._sent[meeting] = update.summary.seq
            self.offer(update)

    def _is_of_successor(self, update: Update) -> bool:
        """Word of a deletion can be missed, as during a handshake or while NATS is away."""
        return self.meeting is not None and update.summary.incarnation != self._incarnation

    def _forget(self, meeting: str) -> None:
        for kept in (self._sent, self._behind, self._ended):
            kept.pop(meeting, None)

    def _fall_behind(self, meeting: str) -> None:
        self._behind[meeting] = None
        self._wake.set()


def _encoded(update: Update, skip: int, selection: Selection, encode: Encode) -> bytes:
    return encode(selection.of(update, skip))


_encoded_once = lru_cache(maxsize=8)(_encoded)  # however many subscribers want the same
_decoded_once = lru_cache(maxsize=32)(decode_event)


def _decoded(event: bytes) -> Event:
    """A window or forecast of many people is large, and each of them wants their part of it."""
    return _decoded_once(event) if len(event) > _LARGE_EVENT_BYTES else decode_event(event)
