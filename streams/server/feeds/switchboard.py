"""All of a server's feeds: handing over from one connection to the next, and ending calls."""

import asyncio
from contextlib import suppress

from websockets.frames import CloseCode

from assistant.messages import End
from streams.hosting.intake import Intake
from streams.journal import Journal, StorageError
from streams.server.feeds.feed import Feed, Target
from streams.tasks import Tasks

_POLL_SECONDS = 0.02


class Switchboard:
    def __init__(self, journal: Journal, intake: Intake) -> None:
        self._journal = journal
        self._intake = intake
        self._running: dict[Feed, asyncio.Event] = {}  # each is set when its feed has finished
        self._endings = Tasks()

    async def run(self, feed: Feed) -> None:
        turn = asyncio.create_task(self._settled(self._sharing(feed.target)))
        finished = self._running[feed] = asyncio.Event()
        try:
            await feed.run(turn)
            closed = feed.connection
            wait = feed.target.source.ends_after(closed.close_code, closed.close_reason)
            if feed.meeting and wait == 0:
                await self._end(feed.meeting)
            elif feed.meeting and wait:
                self._endings.start(self._end_later(feed, wait))
        finally:
            del self._running[feed]
            finished.set()

    async def finish(self, timeout: float) -> None:
        """Before the server stops: send the services away, and store what they had sent."""
        await self._endings.finish()
        waits = [finished.wait() for finished in self._running.values()]
        closes = [feed.connection.close(CloseCode.SERVICE_RESTART) for feed in self._running]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*closes, *waits), timeout)

    def _sharing(self, target: Target) -> list[Feed]:
        return [feed for feed in self._running if feed.target == target]

    async def _settled(self, earlier: list[Feed]) -> None:
        """A new connection reads the journal, which must hold all that the one before brought."""
        for feed in earlier:
            while feed in self._running and not feed.settled:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)

    async def _end_later(self, gone: Feed, wait: float) -> None:
        meeting = gone.meeting
        assert meeting is not None
        with suppress(StorageError):
            before = await self._journal.summary(meeting)
            await asyncio.sleep(wait)
            # The service may be back here, or on another server.
            is_back = any(feed.meeting in (meeting, None) for feed in self._sharing(gone.target))
            if not is_back and await self._journal.summary(meeting) == before:
                await self._end(meeting)

    async def _end(self, meeting: str) -> None:
        """If this fails, the meeting still ends as an abandoned one."""
        with suppress(StorageError):
            if await self._journal.summary(meeting):
                await asyncio.shield(self._intake.submit(meeting, End()))
