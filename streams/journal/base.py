"""The interface that every journal keeps, and the rules that are the same for all of them."""

import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from assistant.errors import InputError
from assistant.events import Event, decode_event
from streams.journal.errors import DamagedError, FencedError
from streams.journal.records import Deletion, Page, Summary, unpack_deletion
from streams.journal.status import Status

log = logging.getLogger(__name__)

_T = TypeVar("_T")

IMPORT_NOTE = "import/"  # and a job's id. While that note exists, the job's meetings are hidden


@dataclass(eq=False)
class WriteClaim:
    """The right to append to one meeting, for as long as its journal still ends at `position`."""

    meeting: str
    position: int
    incarnation: int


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


class MeetingNote(NamedTuple):
    meeting: str
    key: str
    value: bytes


def tell(listeners: Iterable[Callable[[_T], None]], what: _T) -> None:
    """Call each listener. One that fails harms neither the others nor the caller."""
    for listener in list(listeners):
        try:
            listener(what)
        except Exception:
            log.exception("a listener failed")


class Journal(ABC):
    """Every meeting's messages and events, durably and in order, and small notes.

    Any method may raise StorageError.
    """

    shared = False  # by several servers

    def __init__(self) -> None:
        self.on_update: list[Callable[[Update], None]] = []
        self.on_deleted: list[Callable[[str], None]] = []
        self.damaged: set[str] = set()  # the meetings that were found to be
        self._finished_jobs: set[str] = set()

    async def claim(self, meeting: str) -> WriteClaim:
        """Become the meeting's only writer. Earlier claims are fenced from here on."""
        summary = await self._summary(meeting)
        if summary and await self._is_hidden(summary):
            raise InputError("meeting_importing", f"a file is being imported as meeting {meeting}")
        return await self._claim(meeting)

    async def claim_new(self, meeting: str) -> WriteClaim | None:
        """Like `claim`, or None if the meeting has begun."""
        if await self._summary(meeting):
            return None
        claim = await self._claim(meeting)
        return None if await self._summary(meeting) else claim

    @abstractmethod
    async def append(self, claim: WriteClaim, page: Page) -> None:
        """Return once the page is durable, or raise FencedError."""

    async def check(self, claim: WriteClaim) -> None:
        """Raise FencedError if `append` would."""
        if not await self._holds(claim):
            raise FencedError

    async def read(
        self, meeting: str, after: int = -1, *, salvage: bool = False
    ) -> AsyncIterator[Page]:
        """The meeting's pages in order, from the first that reaches beyond seq `after`.

        A page that cannot be read puts the meeting in `damaged`. It raises DamagedError too,
        unless `salvage` says to go on without it.
        """
        async for page in self._pages(meeting, after):
            if page is None:
                self._found_damaged(meeting)
                if not salvage:
                    raise DamagedError.of(meeting)
            elif await self._is_hidden(page.summary):
                return
            else:
                yield page

    async def events(self, meeting: str) -> AsyncIterator[Event]:
        async for page in self.read(meeting):
            for event in page.events:
                yield decode_event(event)

    async def summary(self, meeting: str) -> Summary | None:
        summary = await self._summary(meeting)
        return None if summary is None or await self._is_hidden(summary) else summary

    async def status(self, meeting: str) -> Status:
        summary = await self.summary(meeting)
        is_first = summary is not None and not summary.incarnation
        return Status(summary, None if is_first else await self._deletion(meeting))

    async def summaries(self) -> list[Summary]:
        """Every meeting, newest first."""
        # Before and after, since an import may begin or be undone meanwhile.
        jobs = await self.unfinished_imports()
        summaries = await self._summaries()
        jobs += await self.unfinished_imports()
        shown = (summary for summary in summaries if summary.job not in jobs)
        return sorted(shown, key=lambda summary: -summary.started_at)

    async def delete(self, meeting: str) -> bool:
        """Erase a meeting with its notes, and tell every server. Returns whether there was one."""
        summary = await self._summary(meeting)
        was_shown = summary is None or not await self._is_hidden(summary)
        existed = await self._delete(meeting, was_shown=was_shown)
        self.damaged.discard(meeting)
        return existed

    async def unfinished_imports(self) -> list[str]:
        keys = await self.note_keys(IMPORT_NOTE)
        return [key.removeprefix(IMPORT_NOTE) for key in keys]

    async def finish_import(self, job: str, summaries: list[Summary]) -> None:
        """Show all of a job's meetings, by a single write."""
        await self.set_note(IMPORT_NOTE + job, None)
        for summary in summaries:
            tell(self.on_update, Update(summary, 0, None))

    async def undo_import(self, job: str) -> None:
        for summary in await self._summaries():
            if summary.job == job and await self._is_hidden(summary):
                await self._delete(summary.id, was_shown=False)
        await self.set_note(IMPORT_NOTE + job, None)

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
    async def note_keys(self, prefix: str = "") -> list[str]: ...

    async def meeting_note(
        self, meeting: str, key: str, default: bytes | None = None
    ) -> bytes | None:
        """Like `note`, for one that is erased with a meeting. That need not have begun."""
        found = await self.find_notes(meeting, key)
        if not found and default is not None:
            await self._add_meeting_note(meeting, key, default)
            found = await self.find_notes(meeting, key)
        return found[0].value if found else None

    @abstractmethod
    async def set_meeting_note(
        self, meeting: str, key: str, value: bytes | None, incarnation: int | None = None
    ) -> None:
        """Given an `incarnation`, the note is not kept if that meeting has been deleted."""

    async def meeting_notes(self, meeting: str, prefix: str = "") -> dict[str, bytes]:
        notes = await self.find_notes(meeting, None)
        return {note.key: note.value for note in notes if note.key.startswith(prefix)}

    async def notes_named(self, key: str) -> dict[str, bytes]:
        """The notes under one key, by their meetings."""
        return {note.meeting: note.value for note in await self.find_notes(None, key)}

    @abstractmethod
    async def find_notes(self, meeting: str | None, key: str | None) -> list[MeetingNote]:
        """Meetings' notes. None stands for any."""

    @abstractmethod
    async def close(self) -> None: ...

    # What each kind of journal supplies. These see the meetings of unfinished imports too.

    @abstractmethod
    async def _claim(self, meeting: str) -> WriteClaim: ...

    @abstractmethod
    async def _holds(self, claim: WriteClaim) -> bool: ...

    @abstractmethod
    def _pages(self, meeting: str, after: int) -> AsyncIterator[Page | None]:
        """None for a page that is damaged."""

    @abstractmethod
    async def _summary(self, meeting: str) -> Summary | None: ...

    @abstractmethod
    async def _summaries(self) -> list[Summary]: ...

    @abstractmethod
    async def _delete(self, meeting: str, *, was_shown: bool) -> bool:
        """Unless it `was_shown`, nobody is told, and the id stays as if it had not been used."""

    @abstractmethod
    async def _add_meeting_note(self, meeting: str, key: str, value: bytes) -> None:
        """Store a note unless it exists."""

    async def _deletion(self, meeting: str) -> Deletion | None:
        note = await self.note(Deletion.key(meeting))
        return unpack_deletion(note) if note else None

    async def _is_hidden(self, summary: Summary) -> bool:
        if summary.job is None or summary.job in self._finished_jobs:
            return False
        if await self.note(IMPORT_NOTE + summary.job) is not None:
            return True
        self._finished_jobs.add(summary.job)
        return False

    def _found_damaged(self, meeting: str) -> None:
        if meeting not in self.damaged:
            self.damaged.add(meeting)
            log.error("meeting %s is damaged on disk", meeting)

    def _announce(self, update: Update) -> None:
        if update.summary.job is None or update.summary.job in self._finished_jobs:
            tell(self.on_update, update)

    def _announce_deleted(self, meeting: str) -> None:
        self.damaged.discard(meeting)
        tell(self.on_deleted, meeting)
