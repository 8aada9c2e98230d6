"""The journal of a single server: one SQLite file, committed in groups."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary

from filelock import FileLock, Timeout

from assistant.errors import InputError
from streams.journal.base import FencedError, Journal, StorageError, Update, WriteClaim
from streams.journal.database import PAGE_BYTES, Database
from streams.journal.records import Page, Summary, pack, unpack_page, unpack_summary

# SQLite zeroes what it deletes, but not the copies that it leaves when it moves a row. Only a row's
# head, less than one page, ever moves. So private columns come after a page's worth of padding.
_PADDING = f"padding BLOB NOT NULL DEFAULT (zeroblob({PAGE_BYTES}))"
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS pages (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    meeting TEXT NOT NULL,
    seq INTEGER NOT NULL,
    {_PADDING},
    summary BLOB NOT NULL, -- the page's own, so that a list of meetings need not read pages
    page BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS pages_in_order ON pages (meeting, seq);
CREATE TABLE IF NOT EXISTS meetings (id TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS deletions (meeting TEXT NOT NULL); -- that a server has yet to hear of
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, {_PADDING}, value BLOB NOT NULL);
"""
_NOTE = "INTO notes (key, value) VALUES (?, ?)"
_READ_BYTES = 2**20
_POLL_SECONDS = 0.5

_Waiting = tuple[WriteClaim, Page, asyncio.Future[None]]


class SqliteJournal(Journal):
    def __init__(self, folder: Path, *, serving: bool) -> None:
        super().__init__()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = FileLock(folder / "server.lock", mode=0o600, blocking=False)
        try:
            if serving:
                self._lock.acquire()
        except Timeout:
            raise InputError(
                "folder_in_use", f"another server is using {folder}: stop it, or choose --data"
            ) from None
        self._writer = Database(folder / "journal.sqlite3", _SCHEMA)
        self._reader = Database(folder / "journal.sqlite3", _SCHEMA)
        self._claims: WeakValueDictionary[str, WriteClaim] = WeakValueDictionary()
        self._waiting: list[_Waiting] = []
        self._committer: asyncio.Task[None] | None = None
        self._poller = asyncio.create_task(self._poll_deletions()) if serving else None

    async def claim(self, meeting: str) -> WriteClaim:
        await self._hear_deletions()
        position = await self._writer.run(_position, meeting)
        claim = self._claims[meeting] = WriteClaim(meeting, position)
        return claim

    async def append(self, claim: WriteClaim, page: Page) -> None:
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((claim, page, stored))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_waiting())
        await asyncio.shield(stored)

    async def check(self, claim: WriteClaim) -> None:
        if not await self._reader.run(self._holds, claim):
            raise FencedError

    async def read(self, meeting: str, after: int = -1) -> AsyncIterator[Page]:
        cursor = (after + 1, 0)
        while rows := await self._reader.run(_pages_after, meeting, cursor):
            for _, _, page in rows:
                yield unpack_page(page)
            cursor = rows[-1][:2]

    async def summary(self, meeting: str) -> Summary | None:
        await self._hear_deletions()  # so that whoever finds none is not told of it afterwards
        return next(iter(await self._reader.run(_summaries, "WHERE id = ?", meeting)), None)

    async def summaries(self) -> list[Summary]:
        summaries = await self._reader.run(_summaries, "")
        return sorted(summaries, key=lambda summary: -summary.started_at)

    async def delete(self, meeting: str) -> bool:
        existed = await self._writer.transact(_delete, meeting)
        await self._writer.scrub()
        await self._hear_deletions()
        return existed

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
            await self._writer.query("DELETE FROM notes WHERE key = ?", key)
        else:
            await self._writer.query(f"REPLACE {_NOTE}", key, value)

    async def note_keys(self) -> list[str]:
        return [key for (key,) in await self._reader.query("SELECT key FROM notes")]

    async def close(self) -> None:
        if self._poller:
            self._poller.cancel()
        if self._committer:
            await self._committer
        self._reader.close()
        self._writer.close()
        self._lock.release()

    async def _commit_waiting(self) -> None:
        # Whatever arrives during one sync to disk shares the next.
        while self._waiting:
            group, self._waiting = self._waiting, []
            try:
                positions = await self._writer.transact(self._insert, group)
            except StorageError as error:
                for _, _, stored in group:
                    stored.set_exception(error)
                continue
            for (claim, page, stored), position in zip(group, positions, strict=True):
                if position is None:
                    stored.set_exception(FencedError())
                else:
                    claim.position = position
                    stored.set_result(None)
                    self._announce(Update.of(page))

    def _insert(self, db: sqlite3.Connection, group: list[_Waiting]) -> list[int | None]:
        return [_insert(db, page) if self._holds(db, claim) else None for claim, page, _ in group]

    def _holds(self, db: sqlite3.Connection, claim: WriteClaim) -> bool:
        return (
            self._claims.get(claim.meeting) is claim
            and _position(db, claim.meeting) == claim.position
        )

    async def _poll_deletions(self) -> None:
        # The `meetings delete` command works on the file, beside the running server.
        while True:
            with suppress(StorageError):
                await self._hear_deletions()
            await asyncio.sleep(_POLL_SECONDS)

    async def _hear_deletions(self) -> None:
        if self._poller and await self._reader.query("SELECT 1 FROM deletions LIMIT 1"):
            for meeting in await self._writer.transact(_take_deletions):
                self._announce_deleted(meeting)


def _position(db: sqlite3.Connection, meeting: str) -> int:
    row = db.execute("SELECT position FROM meetings WHERE id = ?", (meeting,)).fetchone()
    return row[0] if row else 0


def _insert(db: sqlite3.Connection, page: Page) -> int | None:
    meeting = page.summary.id
    values = meeting, page.summary.seq, pack(page.summary), pack(page)
    row = db.execute("INSERT INTO pages (meeting, seq, summary, page) VALUES (?, ?, ?, ?)", values)
    db.execute("REPLACE INTO meetings VALUES (?, ?)", (meeting, row.lastrowid))
    return row.lastrowid


def _pages_after(
    db: sqlite3.Connection, meeting: str, cursor: tuple[int, int]
) -> list[tuple[int, int, bytes]]:
    found = db.execute(
        "SELECT seq, position, page FROM pages WHERE meeting = ? AND (seq, position) > (?, ?)"
        " ORDER BY seq, position",
        (meeting, *cursor),
    )
    rows, size = [], 0
    for row in found:
        rows.append(row)
        if (size := size + len(row[2])) > _READ_BYTES:
            break
    found.close()
    return rows


def _summaries(db: sqlite3.Connection, where: str, *values: str) -> list[Summary]:
    rows = db.execute(f"SELECT summary FROM meetings JOIN pages USING (position) {where}", values)
    return [unpack_summary(summary) for (summary,) in rows]


def _delete(db: sqlite3.Connection, meeting: str) -> bool:
    if not db.execute("DELETE FROM meetings WHERE id = ?", (meeting,)).rowcount:
        return False
    db.execute("DELETE FROM pages WHERE meeting = ?", (meeting,))
    db.execute("INSERT INTO deletions VALUES (?)", (meeting,))
    return True


def _take_deletions(db: sqlite3.Connection) -> list[str]:
    meetings = [meeting for (meeting,) in db.execute("SELECT meeting FROM deletions")]
    db.execute("DELETE FROM deletions")
    return meetings
