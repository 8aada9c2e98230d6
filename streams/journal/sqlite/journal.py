"""A journal in one SQLite file, committed in groups."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import BaseFileLock, FileLock, Timeout

from assistant.errors import InputError
from streams.journal.base import Journal, MeetingNote, Update, WriteClaim
from streams.journal.errors import DamagedError, FencedError, StorageError
from streams.journal.records import Page, Summary
from streams.journal.sqlite import database, pages
from streams.journal.sqlite.database import Database
from streams.journal.sqlite.erasing import Eraser, Reserve

FILE_NAME = "journal.sqlite3"

_NOTE = "INTO notes (key, value) VALUES (?, ?)"
_MEETING_NOTE = "INTO meeting_notes (meeting, key, value) VALUES (?, ?, ?)"
_POLL_SECONDS = 0.5


@dataclass(eq=False)
class _Claim(WriteClaim):
    speakers: list[str] | None = None  # as last stored under this claim


_Waiting = tuple[_Claim, Page, asyncio.Future[None]]


def lock_folder(path: Path) -> BaseFileLock:
    """Keep every other server from a journal, until the lock is released."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(path.with_name("server.lock"), mode=0o600, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            "folder_in_use", f"another server is using {path.parent}: stop it, or choose --data"
        ) from None
    return lock


class SqliteJournal(Journal):
    def __init__(self, path: Path, *, serving: bool, read_only: bool) -> None:
        super().__init__()
        reserve = Reserve(path)
        with ExitStack() as opened:
            if serving:
                opened.callback(lock_folder(path).release)
            if not read_only:
                database.create(path)
            try:
                writer = Database(path, read_only=read_only)
            except StorageError as error:
                if error.code != "storage_full":
                    raise
                reserve.release()
                writer = Database(path, read_only=read_only)
            self._writer = opened.enter_context(closing(writer))
            self._reader = opened.enter_context(closing(Database(path, read_only=read_only)))
            self._opened = opened.pop_all()
        if serving:
            reserve.refill()
            self._writer.lay_out_log()
        self._eraser = Eraser(self._writer, reserve)
        self._claims: WeakValueDictionary[str, _Claim] = WeakValueDictionary()
        self._waiting: list[_Waiting] = []
        self._committer: asyncio.Task[None] | None = None
        self._listed: dict[str, Summary] | None = None  # kept by a server, which alone appends
        self._hearing = asyncio.Lock()
        self._poller = asyncio.create_task(self._poll_deletions()) if serving else None

    async def append(self, claim: WriteClaim, page: Page) -> None:
        assert isinstance(claim, _Claim)
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((claim, page, stored))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        await asyncio.shield(stored)

    async def watch(self, meeting: str | None) -> None:
        """Every append is made here, so all of them are announced anyway."""

    async def unwatch(self, meeting: str | None) -> None:
        pass

    async def note(self, key: str, default: bytes | None = None) -> bytes | None:
        rows = await self._reader.query("SELECT value FROM notes WHERE key = ?", key)
        if not rows and default is not None:
            await self._writer.query(f"INSERT OR IGNORE {_NOTE}", key, default)
            return await self.note(key)
        return rows[0][0] if rows else None

    async def set_note(self, key: str, value: bytes | None) -> None:
        if value is None:
            await self._remove("DELETE FROM notes WHERE key = ?", key)
        else:
            await self._writer.query(f"REPLACE {_NOTE}", key, value)

    async def note_keys(self, prefix: str = "") -> list[str]:
        sql = "SELECT key FROM notes WHERE key BETWEEN ?1 AND ?1 || char(1114111)"
        return [key for (key,) in await self._reader.query(sql, prefix)]

    async def set_meeting_note(
        self, meeting: str, key: str, value: bytes | None, incarnation: int | None = None
    ) -> None:
        def replace(db: sqlite3.Connection) -> None:
            if incarnation in (None, pages.incarnation(db, meeting)):
                db.execute(f"REPLACE {_MEETING_NOTE}", (meeting, key, value))

        if value is None:
            await self._remove(
                "DELETE FROM meeting_notes WHERE (meeting, key) = (?, ?)", meeting, key
            )
        else:
            await self._writer.transact(replace)

    async def find_notes(self, meeting: str | None, key: str | None) -> list[MeetingNote]:
        given = {name: v for name, v in (("meeting", meeting), ("key", key)) if v is not None}
        where = " AND ".join(f"{name} = ?" for name in given) or "1"
        sql = f"SELECT meeting, key, value FROM meeting_notes WHERE {where}"
        return [MeetingNote(*row) for row in await self._reader.query(sql, *given.values())]

    async def close(self) -> None:
        if self._poller:
            self._poller.cancel()
        if self._committer:
            await self._committer
        self._opened.close()

    async def _claim(self, meeting: str) -> WriteClaim:
        def claim(db: sqlite3.Connection) -> _Claim:
            # On the writer's thread, so that no earlier claim's page lands between the two steps.
            made = _Claim(meeting, pages.last_position(db, meeting), pages.incarnation(db, meeting))
            self._claims[meeting] = made
            return made

        return await self._writer.run(claim)

    async def _holds(self, claim: WriteClaim) -> bool:
        return await self._reader.run(self._is_current, claim)

    async def _pages(self, meeting: str, after: int) -> AsyncIterator[Page | None]:
        cursor = (after + 1, 0)
        while True:
            found, cursor = await self._reader.run(pages.read_after, meeting, cursor)
            if not found:
                return
            for page in found:
                yield page

    async def _summary(self, meeting: str) -> Summary | None:
        found = await self._reader.run(pages.summaries, meeting)
        if not found:
            await self._hear_deletions()  # so that whoever finds none is not told of it afterwards
            return None
        return found[meeting] or await self._damaged_summary(meeting)

    async def _summaries(self) -> list[Summary]:
        await self._hear_deletions()
        if (listed := self._listed) is None:
            # On the writer's thread, so that it falls between two commits.
            found = await self._writer.run(pages.summaries)
            listed = {meeting: summary for meeting, summary in found.items() if summary}
            self._listed = listed if self._poller else None
            for meeting in found.keys() - listed.keys():
                listed[meeting] = await self._damaged_summary(meeting)
        return list(listed.values())

    async def _damaged_summary(self, meeting: str) -> Summary:
        self._found_damaged(meeting)
        return await self._reader.run(pages.unknown_summary, meeting)

    async def _delete(self, meeting: str, *, was_shown: bool) -> bool:
        existed = await self._eraser.remove(meeting, was_shown=was_shown)
        if self._listed:
            self._listed.pop(meeting, None)
        await self._hear_deletions()
        await self._eraser.overwrite_removed()
        return existed

    async def _add_meeting_note(self, meeting: str, key: str, value: bytes) -> None:
        await self._writer.query(f"INSERT OR IGNORE {_MEETING_NOTE}", meeting, key, value)

    async def _remove(self, sql: str, *values: str) -> None:
        await self._eraser.transact(lambda db: db.execute(sql, values).rowcount)

    async def _commit_waiting(self) -> None:
        # Whatever arrives during one sync to disk shares the next.
        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                positions = await self._commit(group)
            except Exception as error:
                for claim, _, stored in group:
                    if isinstance(error, DamagedError):
                        self._found_damaged(claim.meeting)
                    stored.set_exception(error)
                continue
            for (claim, page, stored), position in zip(group, positions, strict=True):
                if position is None:
                    stored.set_exception(FencedError())
                    continue
                claim.position, claim.speakers = position, page.summary.speakers
                if self._listed is not None:
                    self._listed[claim.meeting] = page.summary
                stored.set_result(None)
                self._announce(Update.of(page))

    async def _commit(self, group: list[_Waiting]) -> list[int | None]:
        try:
            return await self._writer.transact(self._insert, group)
        except StorageError as error:
            # The log may have no space to grow, while deleted meetings have left some in the file.
            if error.code != "storage_full" or not await self._writer.run(_has_free_blocks):
                raise
        await self._writer.empty_log()
        return await self._writer.transact(self._insert, group)

    def _insert(self, db: sqlite3.Connection, group: list[_Waiting]) -> list[int | None]:
        return [
            pages.insert(db, page, with_speakers=page.summary.speakers != claim.speakers)
            if self._is_current(db, claim)
            else None
            for claim, page, _ in group
        ]

    def _is_current(self, db: sqlite3.Connection, claim: WriteClaim) -> bool:
        return (
            self._claims.get(claim.meeting) is claim
            and pages.last_position(db, claim.meeting) == claim.position
        )

    async def _poll_deletions(self) -> None:
        # The `meetings delete` command works on the file, beside the running server.
        with suppress(StorageError):
            if await self._reader.query("SELECT 1 FROM erasures"):  # cut short by a kill
                await self._eraser.overwrite_removed()
        while True:
            with suppress(StorageError):
                await self._hear_deletions()
            await asyncio.sleep(_POLL_SECONDS)

    async def _hear_deletions(self) -> None:
        if not self._poller:
            return
        async with self._hearing:
            if await self._reader.query("SELECT 1 FROM deletions LIMIT 1"):
                for meeting in await self._eraser.transact(_take_deletions):
                    if self._listed:
                        self._listed.pop(meeting, None)
                    self._announce_deleted(meeting)


def _has_free_blocks(db: sqlite3.Connection) -> bool:
    # A few come and go with each page. Only a deletion leaves many.
    return bool(db.execute("PRAGMA freelist_count").fetchone()[0] > 64)


def _take_deletions(db: sqlite3.Connection) -> list[str]:
    meetings = [meeting for (meeting,) in db.execute("SELECT meeting FROM deletions")]
    db.execute("DELETE FROM deletions")
    return meetings
