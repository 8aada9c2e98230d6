"""Finding meetings."""

import asyncio
import base64
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec

from assistant.errors import InputError
from assistant.series.usual import USUAL_MEETINGS, usual_shares
from streams.hosting.catalogue.cards import Cards
from streams.hosting.catalogue.index import SearchIndex
from streams.hosting.catalogue.listing import Found, Listing, Match, Series, date_of
from streams.hosting.catalogue.terms import query_terms
from streams.hosting.views import Views
from streams.journal import Journal, StorageError, Update
from streams.journal.records import Summary, pack
from streams.tasks import Tasks

_Key = tuple[int, str, int, str]  # a meeting's place in a list, which runs from the highest

_RANKS: dict[Match | None, int] = {"title": 2, "people": 1, "speech": 0, None: 0}
_MAX_QUERY_TERMS = 64
_FEW, _MANY = 8, 64  # cards that are behind their meetings
_PATIENCE_SECONDS = 10  # for a few
_MANY_SECONDS = 1.5  # for up to many
_LIVE_SECONDS = 60  # how old the cards of many live meetings may be


class Catalogue:
    """Titles, dates and people come from the journal's summaries, and are always current. Totals
    and speech come from cards, which are brought up to date when they are needed.
    """

    def __init__(self, journal: Journal, views: Views) -> None:
        self.cards = Cards(journal, views)
        self._journal = journal
        self._index = SearchIndex()
        self._thread = ThreadPoolExecutor(1, "search")
        self._live_refreshed = -float("inf")
        self._tasks = Tasks()
        journal.on_deleted.append(self._forget)

    async def find(
        self,
        q: str = "",
        series: str | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        ended: bool | None = None,
    ) -> Found:
        """Meetings, newest first. Those with every word of `q` in their title come before those
        that need their people to match, and those before the ones that need their speech.
        """
        last, terms = _key_in(cursor), query_terms(q)
        if len(terms) > _MAX_QUERY_TERMS:
            raise InputError("invalid_query", f"search for at most {_MAX_QUERY_TERMS} words")
        everything = await self._summaries()
        chosen = [s for s in everything if series in (None, s.series) and ended in (None, s.ended)]
        indexing, matches = 0, {}
        if q.strip():
            await self._refresh(chosen, searching=True)
            indexing = sum(self._is_unknown(summary) for summary in chosen)
            matches = await self._search(everything, terms)
            chosen = [summary for summary in chosen if summary.id in matches]

        keyed = {(_RANKS[matches.get(s.id)], date_of(s), s.started_at, s.id): s for s in chosen}
        rest = sorted((key for key in keyed if last is None or key < last), reverse=True)
        page = [keyed[key] for key in rest[:limit]]
        if not q.strip():
            await self._refresh(page)
            indexing = sum(self._is_unknown(summary) for summary in page)
        listings = [self._listing(summary, matches.get(summary.id)) for summary in page]
        further = _cursor_at(rest[len(page) - 1]) if 0 < len(page) < len(rest) else None
        return Found(listings, further, len(chosen), indexing)

    async def listing(self, meeting: str) -> Listing | None:
        if (summary := await self._journal.summary(meeting)) is None:
            return None
        await self.cards.load()
        await self._refresh([summary])
        return self._listing(summary)

    async def series(self) -> list[Series]:
        """Every series, the one that met last first."""
        dates = defaultdict(list)
        for summary in await self._journal.summaries():
            if summary.series:
                dates[summary.series].append(date_of(summary))
        found = (Series(name, len(days), min(days), max(days)) for name, days in dates.items())
        return sorted(found, key=lambda series: series.last, reverse=True)

    async def usual_shares(self, series: str, until: str | None) -> dict[str, float]:
        """People's mean shares of the acts, in those of a series' latest meetings that they were
        at. Only meetings that have ended count, and none dated after `until`.
        """
        earlier = [
            summary
            for summary in await self._summaries()
            if summary.series == series and summary.ended and summary.utterances
            if until is None or date_of(summary) <= until
        ]
        earlier = sorted(earlier, key=lambda s: (date_of(s), s.started_at))[-USUAL_MEETINGS:]
        await self.cards.refresh(earlier, _PATIENCE_SECONDS)
        cards = filter(None, map(self.cards.of, earlier))
        return usual_shares(
            [{p.name: p.share for p in card.totals.people if p.in_group} for card in cards]
        )

    def hear(self, update: Update) -> None:
        """Make a meeting's card while this server still has it in memory."""
        if update.summary.ended:
            self.cards.refresh_later(update.summary.id, restart=True)

    async def run(self) -> None:
        """Runs for as long as the server does. First it builds the index, and finds the meetings
        that have no card, as after an upgrade.
        """
        try:
            with suppress(StorageError):
                summaries = await self._summaries()
                for summary in reversed(summaries):
                    if summary.ended and self.cards.is_behind(summary):
                        self.cards.refresh_later(summary.id)
                await self._search(summaries, [])
            await self.cards.work()
        finally:
            self._thread.submit(self._index.close)
            await self._tasks.finish()

    async def _summaries(self) -> list[Summary]:
        await self.cards.load()
        return await self._journal.summaries()

    async def _refresh(self, summaries: list[Summary], *, searching: bool = False) -> None:
        """Wait for cards that are behind, unless they are many. Those are made in the background.

        A live meeting's card is always falling behind, so only a search waits for more than a few.
        """
        behind = [summary for summary in summaries if self.cards.is_behind(summary)]
        ended = [summary for summary in behind if summary.ended]
        live = [summary for summary in behind if not summary.ended]
        now, later = ([], ended) if len(ended) > _MANY else (ended, [])
        if len(live) <= (_MANY if searching else _FEW):
            now += live
        elif time.monotonic() - self._live_refreshed > _LIVE_SECONDS:
            self._live_refreshed, later = time.monotonic(), later + live
        await self.cards.refresh(now, _PATIENCE_SECONDS if len(now) <= _FEW else _MANY_SECONDS)
        for summary in reversed(now + later):
            if self.cards.is_behind(summary):
                self.cards.refresh_later(summary.id)

    async def _search(self, everything: list[Summary], terms: list[str]) -> dict[str, Match]:
        speech = {s.id: card.terms for s in everything if (card := self.cards.of(s))}

        def search() -> dict[str, Match]:
            self._index.update(everything, speech)
            return self._index.search(terms)

        return await asyncio.get_running_loop().run_in_executor(self._thread, search)

    def _is_unknown(self, summary: Summary) -> bool:
        return self.cards.of(summary) is None and self.cards.is_behind(summary)

    def _listing(self, summary: Summary, matched: Match | None = None) -> Listing:
        card = self.cards.of(summary)
        return Listing.of(summary, card.totals if card else None, matched)

    def _forget(self, meeting: str) -> None:
        self.cards.forget(meeting)
        self._tasks.start(self._reindex())

    async def _reindex(self) -> None:
        with suppress(StorageError):
            await self._search(await self._summaries(), [])


def _cursor_at(key: _Key) -> str:
    return base64.urlsafe_b64encode(pack(key)).decode().rstrip("=")


def _key_in(cursor: str | None) -> _Key | None:
    if not cursor:
        return None
    try:
        return msgspec.msgpack.decode(base64.urlsafe_b64decode(cursor + "=="), type=_Key)
    except (ValueError, msgspec.DecodeError):
        raise InputError("invalid_query", "`cursor` is not one that this server gave") from None
