"""Reading a meeting's stored events, in batches and in turns."""

import asyncio
from collections.abc import AsyncIterator
from weakref import WeakValueDictionary

from streams.journal import DamagedError, Journal, Update
from streams.journal.records import Page

_BATCH_BYTES = 2**16

# A meeting's readers go one at a time, or hundreds of them would crowd out all other meetings'.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def stored_updates(journal: Journal, meeting: str, after: int) -> AsyncIterator[Update]:
    """The stored events after a seq. Those before any damage come before its error."""
    pages, turn = journal.read(meeting, after), _turns.setdefault(meeting, asyncio.Lock())
    is_full = True
    while is_full:
        batch: list[Page] = []
        try:
            async with turn:
                is_full = await _fill(batch, pages)
        except DamagedError:
            if batch:
                yield _as_one(batch)
            raise
        if batch:
            yield _as_one(batch)


async def _fill(batch: list[Page], pages: AsyncIterator[Page]) -> bool:
    """Returns False once the pages have run out."""
    size = 0
    async for page in pages:
        batch.append(page)
        size += sum(len(event) for entry in page.entries for event in entry.events)
        if size >= _BATCH_BYTES:
            return True
    return False


def _as_one(pages: list[Page]) -> Update:
    summary, events = pages[-1].summary, [event for page in pages for event in page.events]
    return Update(summary, summary.seq - len(events), events)
