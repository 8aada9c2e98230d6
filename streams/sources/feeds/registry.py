"""All of a server's feeds: handing over from one connection to the next, and ending calls."""

import asyncio
from contextlib import suppress
from functools import partial

from websockets.frames import CloseCode

from assistant.messages import End
from streams.hosting.intake import Intake
from streams.journal import Journal, StorageError
from streams.sources.feeds.calls import Target
from streams.sources.feeds.feed import Feed, FeedServices, Sender
from streams.sources.feeds.translations import Translations
from streams.tasks import Tasks

_POLL_SECONDS = 0.02


class Feeds:
    """`end_after` is the silence after which the server ends a meeting."""

    def __init__(self, journal: Journal, intake: Intake, end_after: float) -> None:
        self._services = FeedServices(journal, intake, Translations(journal), end_after)
        self._running: dict[Feed, asyncio.Event] = {}  # each is set when its feed has finished
        self._endings = Tasks()
        self._latest_ending: dict[str, object] = {}  # for each meeting, the one that may end it
        journal.on_deleted.append(self._deleted)

    async def run(self, target: Target, sender: Sender) -> None:
        """Store what the sender brings, until it closes."""
        earlier = self._sharing(target)
        feed = Feed(target, sender, self._services)
        finished = self._running[feed] = asyncio.Event()
        try:
            meeting = await feed.run(partial(self._settled, earlier))
            if meeting and sender.ends_after is not None:
                self._endings.start(self._end_later(target, meeting, sender.ends_after))
        finally:
            del self._running[feed]
            finished.set()

    async def finish(self, timeout: float) -> None:
        """Before the server stops: send the services away, and store what they had sent."""
        waits = [finished.wait() for finished in self._running.values()]
        closes = [feed.sender.close(CloseCode.SERVICE_RESTART) for feed in self._running]
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*closes, *waits), timeout)
        await self._endings.finish()

    def _deleted(self, meeting: str) -> None:
        self._services.translations.forget(meeting)
        self._latest_ending.pop(meeting, None)
        for feed in self._running:
            feed.stop_if_feeding(meeting)

    def _sharing(self, target: Target) -> list[Feed]:
        return [feed for feed in self._running if feed.target == target]

    async def _settled(self, earlier: list[Feed]) -> None:
        """A new connection's frames come after all that the one before brought."""
        for feed in earlier:
            while feed in self._running and not feed.settled:  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)

    async def _end_later(self, target: Target, meeting: str, wait: float) -> None:
        """If this fails, the meeting still ends as an abandoned one."""
        journal, ending = self._services.journal, object()
        self._latest_ending[meeting] = ending
        try:
            before = await journal.status(meeting)
            await asyncio.sleep(wait)
            # A connection that has yet to say anything may be the service come back.
            while silent := [feed for feed in self._sharing(target) if feed.meeting is None]:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._running[silent[0]].wait(), wait)
                await asyncio.sleep(wait)
            after = await journal.summary(meeting)
            is_back = any(feed.meeting == meeting for feed in self._sharing(target))
            if is_back or self._latest_ending.get(meeting) is not ending:
                return
            # More speech means that it is back on another server.
            if after and before.summary and after.utterances <= before.summary.utterances:
                self._services.intake.submit(meeting, End(), incarnation=before.incarnation)
        except StorageError:
            pass
        finally:
            if self._latest_ending.get(meeting) is ending:
                del self._latest_ending[meeting]
