"""The tables of a journal file, and bringing an older file up to date."""

import sqlite3
from pathlib import Path

from assistant.errors import InputError
from streams.journal.records import FORMAT_VERSION, check_format

PAGE_BYTES = 512

# SQLite zeroes what it deletes, but not the copies that it leaves when it moves a row. Only a row's
# head, less than one page, ever moves. So private columns come after a page's worth of padding.
_PADDING = f"padding BLOB NOT NULL DEFAULT (zeroblob({PAGE_BYTES}))"

# What each format added. `{temp}` lets a connection that may not write have the tables, empty.
_ADDED = {
    1: [
        f"""CREATE TABLE pages (
            position INTEGER PRIMARY KEY AUTOINCREMENT,
            meeting TEXT NOT NULL,
            seq INTEGER NOT NULL,
            {_PADDING},
            summary BLOB NOT NULL, -- the page's own, so that a list of meetings need not read pages
            page BLOB NOT NULL
        )""",
        "CREATE INDEX pages_in_order ON pages (meeting, seq)",
        "CREATE TABLE meetings (id TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID",
        # Those that a server has yet to hear of.
        "CREATE TABLE deletions (meeting TEXT NOT NULL)",
        f"CREATE TABLE notes (key TEXT PRIMARY KEY, {_PADDING}, value BLOB NOT NULL)",
    ],
    2: [
        f"CREATE {{temp}} TABLE rosters (id TEXT PRIMARY KEY, {_PADDING}, speakers BLOB NOT NULL)",
        f"""CREATE {{temp}} TABLE meeting_notes (
            meeting TEXT NOT NULL, key TEXT NOT NULL, {_PADDING}, value BLOB NOT NULL,
            PRIMARY KEY (meeting, key), UNIQUE (key, meeting)
        )""",
        # A deleted meeting's pages up to `position`, until they are all overwritten.
        "CREATE {temp} TABLE erasures (meeting TEXT PRIMARY KEY, position INTEGER NOT NULL)",
    ],
}


def format_of(db: sqlite3.Connection, path: Path) -> int:
    """The file's format, or 0 where it has no tables yet."""
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version:
        check_format(version, path.parent)
    elif db.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise InputError("no_journal", f"{path} is a database, but not a journal of meetings")
    return version


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """Add what the file's format lacks, in one transaction. No stored row changes."""
    if format_of(db, path) == FORMAT_VERSION:
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        add_tables(db, since=format_of(db, path))
        db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def stand_in(db: sqlite3.Connection, path: Path) -> None:
    """Let a connection read an older format without changing the file."""
    if not (version := format_of(db, path)):
        raise InputError("no_journal", f"{path} is a database, but not a journal of meetings")
    add_tables(db, since=version, temp="TEMP")


def add_tables(db: sqlite3.Connection, since: int, temp: str = "") -> None:
    for later in range(since + 1, FORMAT_VERSION + 1):
        for statement in _ADDED[later]:
            db.execute(statement.format(temp=temp))
