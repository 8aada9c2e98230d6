"""The interface that every journal keeps."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from assistant.errors import InputError
from assistant.events import Event, decode_event
from streams.journal.records import Page, Summary


class StorageError(InputError):
    """The journal cannot be used just now."""


class FencedError(Exception):
    """The meeting was claimed by another writer or deleted, so this claim no longer writes."""


@dataclass(eq=False)
class WriteClaim:
    """The right to append to one meeting, for as long as its journal still ends at `position`."""

    meeting: str
    position: int


@dataclass(eq=False)
class Update:
    """Word that a meeting's events after seq `after` are stored. Without `events`, read them."""

    summary: Summary
    after: int
    events: list[bytes] | None

    @classmethod
    def of(cls, page: Page) -> "Update":
        events = page.events
        return cls(page.summary, page.summary.seq - len(events), events)


class Journal(ABC):
    """Every meeting's messages and events, durably and in order, and a few small notes.

    Any method may raise StorageError.
    """

    def __init__(self) -> None:
        self.on_update: list[Callable[[Update], None]] = []
        self.on_deleted: list[Callable[[str], None]] = []

    @abstractmethod
    async def claim(self, meeting: str) -> WriteClaim:
        """Become the meeting's only writer. Earlier claims are fenced from here on."""

    @abstractmethod
    async def append(self, claim: WriteClaim, page: Page) -> None:
        """Return once the page is durable, or raise FencedError."""

    @abstractmethod
    async def check(self, claim: WriteClaim) -> None:
        """Raise FencedError if `append` would."""

    @abstractmethod
    def read(self, meeting: str, after: int = -1) -> AsyncIterator[Page]:
        """The meeting's pages in order, from the first that reaches beyond seq `after`."""

    @abstractmethod
    async def summary(self, meeting: str) -> Summary | None: ...

    @abstractmethod
    async def summaries(self) -> list[Summary]:
        """Every meeting, newest first."""

    @abstractmethod
    async def delete(self, meeting: str) -> bool:
        """Erase a meeting and tell every server. Returns whether there was one."""

    @abstractmethod
    async def watch(self, meeting: str | None) -> None:
        """Make sure that `on_update` hears of this meeting, or with None of all."""

    @abstractmethod
    async def unwatch(self, meeting: str | None) -> None: ...

    @abstractmethod
    async def note(self, key: str, default: bytes | None = None) -> bytes | None:
        """A note's value. Where there is none, `default` is stored first."""

    @abstractmethod
    async def set_note(self, key: str, value: bytes | None) -> None:
        """Replace a note, or with None remove it."""

    @abstractmethod
    async def note_keys(self) -> list[str]: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def events(self, meeting: str) -> AsyncIterator[Event]:
        async for page in self.read(meeting):
            for event in page.events:
                yield decode_event(event)

    def _announce(self, news: Update) -> None:
        for listener in self.on_update:
            listener(news)

    def _announce_deleted(self, meeting: str) -> None:
        for listener in self.on_deleted:
            listener(meeting)
