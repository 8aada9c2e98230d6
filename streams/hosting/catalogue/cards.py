"""Each meeting's totals and spoken terms, kept so that no list or search needs a replay."""

import asyncio
import logging
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from assistant.errors import InputError
from assistant.meeting import Meeting
from streams.hosting.catalogue.listing import PersonTotals, Totals
from streams.hosting.catalogue.terms import terms_of
from streams.hosting.views import Views
from streams.journal import Journal, StorageError
from streams.journal.records import UNREADABLE, Summary, pack
from streams.tasks import Tasks

log = logging.getLogger(__name__)

NOTE = "catalogue"
EDITION = 1  # raise it when totals or terms change meaning: every card is then made anew
_QUIET_SECONDS = 0.5  # after an ended meeting's latest correction

Contents = tuple[Totals, bytes]


class Card(msgspec.Struct, gc=False):
    """An ended meeting's card is one of its notes in the journal, and is erased with it."""

    edition: int
    version: tuple[int, int, int]
    totals: Totals
    terms: bytes  # compressed, with spaces between


_unpack_card = msgspec.msgpack.Decoder(Card).decode


def contents_of(meeting: Meeting) -> Contents:
    state = meeting.state()
    people = msgspec.convert(state.people, list[PersonTotals], from_attributes=True)
    totals = Totals(state.acts, state.words, state.time, state.gini, state.balance, people)
    terms = terms_of(" ".join(line.text for line in meeting.history().lines))
    return totals, zlib.compress(" ".join(sorted(terms)).encode(), 1)


class Cards:
    def __init__(self, journal: Journal, views: Views) -> None:
        self.by_meeting: dict[str, Card] = {}
        self._journal = journal
        self._views = views
        self._loading = asyncio.Lock()
        self._loaded = False
        self._making: dict[str, asyncio.Event] = {}
        self._failed: dict[str, tuple[int, ...]] = {}  # the version that no card could be made of
        self._backlog: dict[str, float] = {}  # when each is due
        self._more = asyncio.Event()
        self._tasks = Tasks()

    async def load(self) -> None:
        """Read the stored cards, once."""
        async with self._loading:
            if not self._loaded:
                notes = await self._journal.notes_named(NOTE)
                self.by_meeting = await asyncio.to_thread(_cards_in, notes) | self.by_meeting
                self._loaded = True

    def of(self, summary: Summary) -> Card | None:
        """The meeting's card, which may be behind it."""
        card = self.by_meeting.get(summary.id)
        return card if card and card.version[0] == summary.incarnation else None

    def is_behind(self, summary: Summary) -> bool:
        card, version = self.by_meeting.get(summary.id), summary.version
        return (card is None or card.version < version) and self._failed.get(summary.id) != version

    async def refresh(self, summaries: Iterable[Summary], patience: float) -> None:
        """Bring cards up to date. The work goes on if it takes longer than `patience` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                for summary in summaries:
                    await self._refresh(summary)

    def refresh_later(self, meeting: str, *, restart: bool = False) -> None:
        """With `restart` the wait begins again, so that many corrections cost one card."""
        if restart or meeting not in self._backlog:
            self._backlog[meeting] = time.monotonic() + _QUIET_SECONDS
            self._more.set()

    def keep(self, summary: Summary, contents: Contents) -> None:
        card = self.by_meeting[summary.id] = Card(EDITION, summary.version, *contents)
        if summary.ended:
            self._tasks.start(self._store(summary, card))

    def forget(self, meeting: str) -> None:
        for kept in (self.by_meeting, self._failed, self._backlog):
            kept.pop(meeting, None)

    async def work(self) -> None:
        """Runs for as long as the server does, making one card at a time."""
        try:
            while True:
                await self._more.wait()
                now = time.monotonic()
                # The latest first, since somebody is more likely to be waiting for those.
                meeting = next(
                    (m for m, due in reversed(self._backlog.items()) if due <= now), None
                )
                if meeting is None:
                    if not self._backlog:
                        self._more.clear()
                    await asyncio.sleep(_QUIET_SECONDS / 5)
                    continue
                del self._backlog[meeting]
                with suppress(StorageError):
                    if summary := await self._journal.summary(meeting):
                        await self._refresh(summary)
        finally:
            await self._tasks.finish()

    async def _refresh(self, summary: Summary) -> None:
        if made := self._making.get(summary.id):
            await made.wait()
        if self.is_behind(summary):
            if summary.id not in self._making:
                self._making[summary.id] = asyncio.Event()
                self._tasks.start(self._make(summary))
            await self._making[summary.id].wait()

    async def _store(self, summary: Summary, card: Card) -> None:
        with suppress(StorageError):  # then it is made again after a restart
            await self._journal.set_meeting_note(summary.id, NOTE, pack(card), summary.incarnation)

    async def _make(self, summary: Summary) -> None:
        meeting = summary.id
        try:
            if summary.ended and self._journal.shared:  # another server may have made it
                note = await self._journal.meeting_note(meeting, NOTE)
                self.by_meeting |= _cards_in({meeting: note or b""})
            if self.is_behind(summary):
                self.keep(summary, await self._views.read(meeting, contents_of))
        except InputError as error:
            if error.code == "meeting_damaged":
                self._failed[meeting] = summary.version
        except Exception:
            log.exception("meeting %s could not be catalogued", meeting)
            self._failed[meeting] = summary.version
        finally:
            self._making.pop(meeting).set()


def _cards_in(notes: dict[str, bytes]) -> dict[str, Card]:
    cards = {}
    for meeting, note in notes.items():
        with suppress(*UNREADABLE):
            card = _unpack_card(note)
            zlib.decompress(card.terms)  # for its checksum
            if card.edition == EDITION:
                cards[meeting] = card
    return cards
