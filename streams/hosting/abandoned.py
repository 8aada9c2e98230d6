"""Ending the meetings that nobody ended."""

import asyncio
from contextlib import suppress

from assistant.messages import End
from streams.hosting.batch import BatchRouter
from streams.hosting.intake import Intake, now_ms
from streams.journal import Journal, StorageError


async def end_abandoned(
    journal: Journal, router: BatchRouter, intake: Intake, after: float
) -> None:
    """For as long as the server runs, end meetings that have had no message for `after` seconds."""
    await asyncio.sleep(after)  # the server's own downtime is not the meeting's silence
    while True:
        with suppress(StorageError):
            for listed in await journal.summaries():
                if listed.ended or now_ms() - listed.updated_at < after * 1000:
                    continue
                # A long sweep gives a meeting time to wake, so look again before ending it.
                if (
                    await router.looks_after(listed.id)
                    and await journal.summary(listed.id) == listed
                ):
                    await asyncio.shield(intake.submit(listed.id, End()))
        await asyncio.sleep(after / 10)
