"""Ending the meetings that nobody ended."""

import asyncio
from contextlib import suppress

from assistant.messages import End
from streams.hosting.batch import BatchRouter
from streams.hosting.intake import Intake
from streams.journal import Journal, StorageError
from streams.journal.records import Summary, now_ms

_PREPARED_SECONDS = 30 * 24 * 3600  # for a meeting that was set up ahead, and has not begun


async def end_abandoned(
    journal: Journal, router: BatchRouter, intake: Intake, after: float
) -> None:
    """For as long as the server runs, end meetings that have had no message for `after` seconds."""
    await asyncio.sleep(after)  # the server's own downtime is not the meeting's silence
    while True:
        with suppress(StorageError):
            for listed in await journal.summaries():
                if not _is_abandoned(listed, after):
                    continue
                # A long sweep gives a meeting time to wake, so look again before ending it.
                if (
                    await router.looks_after(listed.id)
                    and await journal.summary(listed.id) == listed
                ):
                    await asyncio.shield(intake.submit(listed.id, End(), listed.incarnation))
        await asyncio.sleep(after / 10)


def _is_abandoned(summary: Summary, after: float) -> bool:
    is_described = summary.title or summary.series or summary.date or not summary.seq
    if is_described and not summary.utterances:
        after = max(after, _PREPARED_SECONDS)
    return not summary.ended and now_ms() - summary.updated_at >= after * 1000
