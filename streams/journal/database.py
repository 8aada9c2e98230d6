"""One SQLite connection on a thread of its own."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from streams.journal.base import StorageError
from streams.journal.records import FORMAT_VERSION, check_format

_T = TypeVar("_T")

PAGE_BYTES = 512
_SETTINGS = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA wal_autocheckpoint = 8000;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;
"""
_NO_ROOM = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}


class Database:
    """A private, durable database file. Every SQLite failure becomes a StorageError."""

    def __init__(self, path: Path, schema: str) -> None:
        self._path = path
        if not path.exists():  # closing a second handle would drop SQLite's locks on the file
            path.touch(mode=0o600)
        path.chmod(0o600)  # SQLite gives the files beside it the same mode
        with self._explained():
            self._db = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            (version,) = self._db.execute("PRAGMA user_version").fetchone()
            check_format(version or FORMAT_VERSION, path.parent)
            self._db.executescript(_SETTINGS)
            if not version:
                self._db.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
                )
        self._thread = ThreadPoolExecutor(1, "journal")

    async def run(self, work: Callable[..., _T], *arguments: object) -> _T:
        """Call `work(connection, *arguments)` off the event loop."""
        loop = asyncio.get_running_loop()
        with self._explained():
            return await loop.run_in_executor(self._thread, work, self._db, *arguments)

    async def transact(self, work: Callable[..., _T], *arguments: object) -> _T:
        def atomically(db: sqlite3.Connection) -> _T:
            with db:
                db.execute("BEGIN IMMEDIATE")
                return work(db, *arguments)

        return await self.run(atomically)

    async def query(self, sql: str, *values: object) -> list[Any]:
        rows: list[Any] = await self.run(lambda db: db.execute(sql, values).fetchall())
        return rows

    async def scrub(self) -> None:
        """Empty the write-ahead log, which holds old copies of deleted rows."""
        [(busy, _, _)] = await self.query("PRAGMA wal_checkpoint(TRUNCATE)")
        if busy:
            raise StorageError(
                "storage_unavailable",
                "another program is reading the journal, so deleted text may remain in its log: "
                "close that program and delete again",
            )

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorname", None) in _NO_ROOM:
                raise StorageError(
                    "storage_full",
                    "the journal's disk is full or refuses writes: nothing was stored",
                ) from None
            raise StorageError(
                "storage_unavailable", f"cannot use {self._path.name}: {error}"
            ) from None
