"""One SQLite connection on a thread of its own."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock

from assistant.errors import InputError
from streams.journal.errors import DamagedError, StorageError
from streams.journal.sqlite import schema

_T = TypeVar("_T")

_BUSY_SECONDS = 30
_LOG_ENTRY_HEADER_BYTES = 24
_LOG_PAGES = 8000  # after so many, the log is moved into the file and begins again
_SETTINGS = f"""
PRAGMA page_size = {schema.PAGE_BYTES};
PRAGMA wal_autocheckpoint = {_LOG_PAGES};
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;
PRAGMA secure_delete = ON;
"""
_NO_SPACE = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}


def is_damage(error: sqlite3.Error) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_CORRUPTFS"))


def is_full(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorname", None) in _NO_SPACE


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn every SQLite failure into a StorageError."""
    try:
        yield
    except sqlite3.Error as error:
        if is_full(error):
            raise StorageError(
                "storage_full", "the journal's disk is full or refuses writes: nothing was stored"
            ) from None
        if is_damage(error):
            raise DamagedError(
                "journal_damaged", f"{path} is damaged or is no journal ({error})"
            ) from None
        raise StorageError("storage_unavailable", f"cannot use {path.name}: {error}") from None


def connect(path: Path, *, read_only: bool) -> sqlite3.Connection:
    """A connection with the present format's tables."""
    if not path.stat().st_size:  # SQLite would take it for a new one, and discard its log
        raise InputError(
            "journal_damaged",
            f"{path} has been cut to nothing: restore a backup with `meetings restore`, "
            "or remove the file to start with no meetings",
        )
    return _reading(path) if read_only else _writing(path)


def create(path: Path) -> None:
    """Make a private journal unless there is one. It appears whole, so an empty file is damage."""
    if path.exists():
        return
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_name("create.lock"), mode=0o600):
        if not path.exists():
            draft = path.with_suffix(".new")
            remove(draft)
            draft.touch(mode=0o600)
            fill(draft)
            remove(path)  # a log left by an earlier journal would be applied to this one
            draft.replace(path)


def fill(empty: Path) -> None:
    """Make an empty file a journal with no meetings."""
    with explained(empty):
        _writing(empty).close()


def remove(path: Path) -> None:
    """Remove a database with the files that SQLite keeps beside it."""
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _open(path: Path, query: str) -> sqlite3.Connection:
    return sqlite3.connect(
        f"{path.absolute().as_uri()}?{query}",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )


def _writing(path: Path) -> sqlite3.Connection:
    path.chmod(0o600)  # SQLite gives the files beside it the same mode
    db = _open(path, "mode=rw")
    try:
        schema.format_of(db, path)  # so that a later format is refused untouched
        db.executescript(_SETTINGS)
        schema.migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _reading(path: Path) -> sqlite3.Connection:
    # Where nothing may be written and there is no log, SQLite must not try to make one.
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    is_frozen = not is_writable and not Path(f"{path}-wal").exists()
    db = _open(path, "immutable=1" if is_frozen else "mode=ro")
    try:
        db.execute("PRAGMA temp_store = MEMORY")
        schema.stand_in(db, path)
    except BaseException:
        db.close()
        raise
    return db


class Database:
    def __init__(self, path: Path, *, read_only: bool) -> None:
        self.path = path
        with explained(path):
            self._db = connect(path, read_only=read_only)
        self._thread = ThreadPoolExecutor(1, "journal")

    async def run(self, work: Callable[..., _T], *arguments: object) -> _T:
        """Call `work(connection, *arguments)` off the event loop."""
        loop = asyncio.get_running_loop()
        with explained(self.path):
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

    def lay_out_log(self) -> None:
        """Give the log its full size now: syncing a file that grows takes a quarter longer.

        SQLite ignores whatever follows its last valid entry. Call it before any other method.
        """
        size = _LOG_PAGES * (schema.PAGE_BYTES + _LOG_ENTRY_HEADER_BYTES)
        with suppress(OSError, sqlite3.Error), self._db:
            self._db.execute("BEGIN IMMEDIATE")  # so that no command writes meanwhile
            with Path(f"{self.path}-wal").open("rb+") as log:
                log.write(bytes(max(0, size - log.seek(0, os.SEEK_END))))
                log.flush()
                os.fsync(log.fileno())

    async def empty_log(self) -> None:
        """Empty the write-ahead log, which holds old copies of deleted rows."""
        deadline = time.monotonic() + _BUSY_SECONDS
        while not await self.run(_checkpoint):
            if time.monotonic() > deadline:
                raise StorageError(
                    "storage_unavailable",
                    "another program is reading the journal, so deleted text may remain in its "
                    "log: close that program and delete again",
                )
            await asyncio.sleep(0.05)

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()


def _checkpoint(db: sqlite3.Connection) -> bool:
    # No meeting can be written while this waits for a reader, such as a backup.
    db.execute("PRAGMA busy_timeout = 20")
    try:
        return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        db.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
