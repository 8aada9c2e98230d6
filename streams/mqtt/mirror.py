"""What the broker has been told of one meeting."""

from collections.abc import Awaitable, Callable, Iterable

import msgspec

from assistant.events import AlertEvent, Event, decode_event
from streams.journal import Journal, Update
from streams.mqtt.topics import MeetingTopics, Publication

_NOTE = "mqtt/"

Publish = Callable[[Iterable[Publication]], Awaitable[None]]


class _Progress(msgspec.Struct, frozen=True):
    """Kept in the journal, so that it outlives the connection and the server."""

    started_at: int = 0  # tells a meeting from a deleted one of the same id
    alerts_sent: int = 0  # up to this seq
    retained: frozenset[str] = frozenset()  # topics that the broker may be holding


async def unfinished(journal: Journal) -> list[str]:
    """The meetings for which the broker is owed something, or holds something."""
    return [key.removeprefix(_NOTE) for key in await journal.note_keys() if key.startswith(_NOTE)]


async def mark_unfinished(journal: Journal, meeting: str) -> None:
    await journal.note(_NOTE + meeting, msgspec.json.encode(_Progress()))


class Mirror:
    """Good for one connection to the broker. After any failure, begin with a new one."""

    def __init__(self, journal: Journal, meeting: str, topics: MeetingTopics) -> None:
        self._journal = journal
        self._meeting = meeting
        self._topics = topics
        self._progress: _Progress | None = None
        self._published: dict[str, bytes] = {}

    def continues_with(self, backlog: list[Update]) -> bool:
        """Whether the backlog holds all that has happened since the last update."""
        ends = [self._topics.seq, *(news.summary.seq for news in backlog)]
        return bool(backlog) and [news.after for news in backlog] == ends[:-1]

    async def update(self, backlog: list[Update], publish: Publish) -> bool:
        """Bring the broker up to date. Returns whether the meeting is still live.

        A new mirror reads the journal where the backlog does not reach back to the beginning. Of
        what it finds there, it sends undelivered alerts and the ending, but no old flow.
        """
        progress = self._progress = self._progress or await self._read_progress()
        if self.continues_with(backlog):
            events = [decode_event(event) for news in backlog for event in news.events or []]
        else:
            events = [event async for event in self._journal.events(self._meeting)]
        fresh = backlog[0].after if backlog else float("inf")
        messages = [
            message
            for event in events
            if (message := self._topics.update(event))
            and event.seq > (fresh if message.qos == 0 else progress.alerts_sent)
        ]

        wanted = self._topics.retained()
        messages += [
            Publication(topic, b"", retain=True) for topic in progress.retained - {*wanted}
        ]
        messages += [
            Publication(topic, payload, retain=True)
            for topic, payload in wanted.items()
            if self._published.get(topic) != payload
        ]
        # Noted before they are published, so that no crash leaves a topic that nobody clears.
        await self._save(progress.alerts_sent, progress.retained.union(wanted))
        await publish(messages)
        self._published = wanted
        if wanted:
            await self._save(_last_alert(events) or progress.alerts_sent, frozenset(wanted))
        else:
            await self._journal.set_note(_NOTE + self._meeting, None)
        return bool(wanted)

    async def _read_progress(self) -> _Progress:
        note = await self._journal.note(_NOTE + self._meeting)
        progress = msgspec.json.decode(note, type=_Progress) if note else _Progress()
        summary = await self._journal.summary(self._meeting)
        if summary and summary.started_at != progress.started_at:
            return _Progress(summary.started_at, 0, progress.retained)
        return progress

    async def _save(self, alerts_sent: int, retained: frozenset[str]) -> None:
        assert self._progress
        progress = _Progress(self._progress.started_at, alerts_sent, retained)
        if progress != self._progress:
            await self._journal.set_note(_NOTE + self._meeting, msgspec.json.encode(progress))
            self._progress = progress


def _last_alert(events: list[Event]) -> int:
    return max((event.seq for event in events if isinstance(event, AlertEvent)), default=0)
