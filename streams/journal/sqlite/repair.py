"""Rebuilding a journal from what can be read of it.

SQLite can neither delete a damaged row nor drop its table. So the tables are struck from the file's
list and made anew, in one transaction, and other connections go on as they were.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from streams.journal.sqlite import database, pages, schema

# Each with the columns by which its rows can also be found, should the table itself not list them.
_SMALL_TABLES = {
    "notes": "key",
    "meeting_notes": "meeting, key",
    "rosters": "id",
    "deletions": "rowid",
}


def repair(db: sqlite3.Connection, path: Path) -> None:
    """Pages that are being erased are left out. A damaged page is kept as an empty one, so that
    its meeting is still reported.
    """
    # Read apart, since a transaction that has met damage may not write.
    with closing(database.connect(path, read_only=True)) as old, db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("PRAGMA writable_schema = ON")
        db.execute("DELETE FROM sqlite_master WHERE tbl_name != 'sqlite_sequence'")
        (changes,) = db.execute("PRAGMA schema_version").fetchone()
        db.execute(f"PRAGMA schema_version = {changes + 1}")
        db.execute("PRAGMA writable_schema = RESET")
        schema.add_tables(db, since=0)
        for head in sorted(pages.heads(old, "position, meeting, seq", "1")):
            db.execute(
                "INSERT INTO pages (position, meeting, seq, summary, page) VALUES (?, ?, ?, ?, ?)",
                (*head, pages.column(old, "summary", head[0]), pages.column(old, "page", head[0])),
            )
        db.execute("INSERT INTO meetings SELECT meeting, max(position) FROM pages GROUP BY meeting")
        for table, key in _SMALL_TABLES.items():
            for row in _readable_rows(old, table, key):
                db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    db.execute("VACUUM")  # drops the blocks that no table leads to any more


def _readable_rows(db: sqlite3.Connection, table: str, key: str) -> Iterator[tuple[Any, ...]]:
    found: set[tuple[int]] = set()
    for order in ("rowid", key):
        with _until_damage():
            found.update(db.execute(f"SELECT rowid FROM {table} ORDER BY {order}"))
    for rowid in sorted(found):
        with _until_damage():
            yield from db.execute(f"SELECT * FROM {table} WHERE rowid = ?", rowid).fetchall()


@contextmanager
def _until_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not database.is_damage(error):
            raise
