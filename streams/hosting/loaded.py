"""A meeting read back from its journal."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from assistant.meeting import Meeting
from assistant.messages import decode_message
from streams.hosting.shared_models import SharedModels
from streams.journal import Journal
from streams.journal.records import Page, Receipt, Summary

_T = TypeVar("_T")

STORED_FLOAT = np.dtype("<f4")
_ENTRIES_PER_TURN = 500  # on a worker thread


def restore_page(meeting: Meeting, page: Page) -> None:
    for entry in page.entries:
        vector = np.frombuffer(entry.vector, STORED_FLOAT) if entry.vector else None
        meeting.restore(decode_message(entry.message), vector, entry.events, page.encoder)


class LoadedMeeting:
    """One caller at a time. After any exception from `catch_up`, load another instead."""

    def __init__(self, meeting: str, journal: Journal, models: SharedModels) -> None:
        self.summary: Summary | None = None  # of the latest page
        self._journal = journal
        self._models = models
        self._meeting = models.meeting(meeting)
        self._messages = 0
        self._receipts: dict[str, Receipt] = {}  # the latest from each sender

    async def catch_up(self) -> None:
        """Take in the pages that were stored since the last time."""
        known = self.summary
        pages: list[Page] = []
        entries = 0
        # From one seq earlier, since a page need not have events.
        async for page in self._journal.read(self._meeting.id, known.seq - 1 if known else -1):
            if known and page.summary.version <= known.version:
                continue
            pages.append(page)
            if (entries := entries + len(page.entries)) >= _ENTRIES_PER_TURN:
                await self._models.run(self._meeting.id, self._restore, pages)
                pages, entries = [], 0
        if pages:
            await self._models.run(self._meeting.id, self._restore, pages)

    async def read(self, reader: Callable[..., _T], *arguments: object) -> _T:
        """Call `reader(meeting, *arguments)` off the event loop."""
        meeting = self._meeting
        return await self._models.run(meeting.id, reader, meeting, *arguments, heavy=meeting.stale)

    def _restore(self, pages: list[Page]) -> None:
        for page in pages:
            restore_page(self._meeting, page)
            self._remember(page)

    def _remember(self, page: Page) -> None:
        self.summary = page.summary
        self._messages += len(page.entries)
        self._receipts[page.receipt.sender] = page.receipt
