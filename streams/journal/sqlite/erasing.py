"""Deleting a meeting, also where the disk is full or the meeting is damaged."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from streams.journal.errors import DamagedError, StorageError
from streams.journal.records import Deletion, pack
from streams.journal.sqlite import pages
from streams.journal.sqlite.database import Database
from streams.journal.sqlite.repair import repair

_T = TypeVar("_T")

_RESERVE_BYTES = 8 * 2**20  # enough to move a full log into the journal, and then to write a step
_STEP_BYTES = 2**17


class Reserve:
    """A file that holds some of the disk. Overwriting a meeting takes space before it gives any."""

    def __init__(self, journal: Path) -> None:
        self._path = journal.with_name("reserve")

    def release(self) -> None:
        self._path.unlink(missing_ok=True)

    def refill(self) -> None:
        """Take back as much as leaves some space for new messages."""
        with suppress(OSError):
            self._path.touch(mode=0o600)
            held = self._path.stat().st_size
            space = held + shutil.disk_usage(self._path).free
            with self._path.open("ab") as file:
                file.write(bytes(max(0, min(_RESERVE_BYTES, space * 9 // 10) - held)))


class Eraser:
    """One small transaction removes a meeting. Its pages are then overwritten in small steps,
    between which other meetings are written, and which go on after a kill.
    """

    def __init__(self, writer: Database, reserve: Reserve) -> None:
        self._writer = writer
        self._reserve = reserve

    async def remove(self, meeting: str, *, was_shown: bool) -> bool:
        try:
            return await self.transact(_remove, meeting, was_shown)
        except DamagedError:
            await self._writer.run(repair, self._writer.path)
        return await self.transact(_remove, meeting, was_shown)

    async def overwrite_removed(self) -> None:
        try:
            while await self.transact(_erase_some):
                pass
        except DamagedError:
            await self._writer.run(repair, self._writer.path)
        try:
            await self._writer.empty_log()
        except StorageError as error:
            await self._make_space(error)
        await self._writer.run(lambda _: self._reserve.refill())

    async def transact(self, work: Callable[..., _T], *arguments: object) -> _T:
        """A transaction that may use the reserve."""
        try:
            return await self._writer.transact(work, *arguments)
        except StorageError as error:
            await self._make_space(error)
        return await self._writer.transact(work, *arguments)

    async def _make_space(self, error: StorageError) -> None:
        if error.code != "storage_full":
            raise error
        self._reserve.release()
        await self._writer.empty_log()


def _remove(db: sqlite3.Connection, meeting: str, was_shown: bool) -> bool:
    if was_shown:
        db.execute("DELETE FROM meeting_notes WHERE meeting = ?", (meeting,))
    if not (position := pages.last_position(db, meeting)):
        return False
    if was_shown:
        summary = pages.summaries(db, meeting).get(meeting) or pages.unknown_summary(db, meeting)
        note = Deletion.key(meeting), pack(Deletion.of(summary, pages.deletion(db, meeting)))
        db.execute("REPLACE INTO notes (key, value) VALUES (?, ?)", note)
        db.execute("INSERT INTO deletions VALUES (?)", (meeting,))
    db.execute("DELETE FROM meetings WHERE id = ?", (meeting,))
    db.execute("DELETE FROM rosters WHERE id = ?", (meeting,))
    db.execute("REPLACE INTO erasures VALUES (?, ?)", (meeting, position))
    return True


def _erase_some(db: sqlite3.Connection) -> bool:
    """Returns whether there may be more."""
    erasure = db.execute("SELECT meeting, position FROM erasures").fetchone()
    if erasure is None:
        return False
    found = db.execute(
        "SELECT position, length(page) FROM pages WHERE meeting = ? AND position <= ? LIMIT 64",
        erasure,
    ).fetchall()
    size = 0
    for position, length in found:
        if pages.column(db, "page", position) == b"" and length:
            # Following a damaged row's pointers could free, and zero, another meeting's blocks.
            raise DamagedError.of(erasure[0])
        db.execute("DELETE FROM pages WHERE position = ?", (position,))
        if (size := size + length) > _STEP_BYTES:
            break
    if not found:
        db.execute("DELETE FROM erasures WHERE meeting = ?", erasure[:1])
    return True
