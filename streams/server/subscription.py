"""One subscriber's place in the events.

A subscriber is a cursor, not a queue. While it keeps up, it is written each batch as it is stored.
When it falls behind it is written nothing, and reads on from the journal at its own pace.
"""

import asyncio
from collections.abc import Iterator
from functools import lru_cache

from websockets.frames import CloseCode

from assistant.events import decode_event, encode_event, type_of
from streams.access.participant import ParticipantView
from streams.journal import Journal, StorageError, Update
from streams.protocol import Close
from streams.server.wire import Wire, framed

Types = frozenset[str] | None

_ENDED_REMEMBERED = 1000  # in a cluster the same news can come twice


class Subscription:
    """The events of one meeting or, where `meeting` is None, of all."""

    def __init__(
        self, wire: Wire, meeting: str | None, types: Types, view: ParticipantView | None = None
    ) -> None:
        self.meeting = meeting
        self.wire = wire
        self._types = types
        self._view = view
        self._sent: dict[str, int] = {}  # the last seq dealt with, by meeting
        self._behind: dict[str, None] = {}  # an ordered set
        self._ended: dict[str, None] = {}
        self._wake = asyncio.Event()
        self._closing: tuple[int, str] | None = None

    def start_after(self, meeting: str, seq: int) -> None:
        self._sent[meeting] = seq
        self._fall_behind(meeting)

    def offer(self, news: Update) -> None:
        """Send what is new to this subscriber, or note that there is reading to do."""
        summary = news.summary
        sent = self._sent.get(summary.id, news.after)
        if sent < summary.seq:
            if news.events is None or sent < news.after or not self.wire.ready:
                self.start_after(summary.id, sent)
                return
            self.wire.write(self._frames(news, sent - news.after))
            self._sent[summary.id] = summary.seq
        if summary.ended and self.meeting:
            self.close(CloseCode.NORMAL_CLOSURE, "the meeting has ended")
        elif summary.ended:
            self._ended[summary.id] = None
            if len(self._ended) > _ENDED_REMEMBERED:
                self._forget(next(iter(self._ended)))

    def deleted(self, meeting: str) -> None:
        self._forget(meeting)
        if self.meeting:
            self.close(Close.MEETING_GONE, "the meeting was deleted")

    def close(self, code: int, reason: str) -> None:
        self._closing = self._closing or (code, reason)
        self._wake.set()

    @property
    def closed(self) -> bool:
        return self._closing is not None

    async def run(self, journal: Journal) -> None:
        """Catch up whenever behind, until it is time to close."""
        while self.wire.open and not self._closing:
            if not self._behind:
                self._wake.clear()
                await self._wake.wait()
                continue
            meeting = next(iter(self._behind))
            del self._behind[meeting]
            try:
                await self._catch_up(journal, meeting)
            except StorageError:
                self._fall_behind(meeting)
                await asyncio.sleep(0.5)
        await self.wire.drain()
        await self.wire.connection.close(*self._closing or ())

    async def _catch_up(self, journal: Journal, meeting: str) -> None:
        await self.wire.drain()  # first, so that a stalled subscriber holds no pages in memory
        if meeting not in self._sent:
            return
        async for page in journal.read(meeting, self._sent[meeting]):
            await self.wire.drain()
            if not self.wire.open or meeting not in self._sent:
                return
            self.offer(Update.of(page))

    def _forget(self, meeting: str) -> None:
        for kept in (self._sent, self._behind, self._ended):
            kept.pop(meeting, None)

    def _fall_behind(self, meeting: str) -> None:
        self._behind[meeting] = None
        self._wake.set()

    def _frames(self, news: Update, skip: int) -> bytes:
        if self._view is None:
            return _shared_frames(news, skip, self._types)
        shown = (self._view.show(decode_event(event)) for event in _events(news, skip, None))
        wanted = (e for e in shown if e and (self._types is None or e.type in self._types))
        return framed(map(encode_event, wanted))


@lru_cache(maxsize=8)
def _shared_frames(news: Update, skip: int, types: Types) -> bytes:
    """Framed once, however many subscribers want the same."""
    return framed(_events(news, skip, types))


def _events(news: Update, skip: int, types: Types) -> Iterator[bytes]:
    for event in (news.events or [])[skip:]:
        if types is None or type_of(event) in types:
            yield event
