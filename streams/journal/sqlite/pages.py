"""Writing and reading pages and summaries. Each function runs on a connection's thread."""

import sqlite3
from typing import Any

from streams.journal.records import (
    UNREADABLE,
    Deletion,
    Page,
    Summary,
    pack,
    pack_page,
    unpack_deletion,
    unpack_names,
    unpack_page,
    unpack_summary,
    without_speakers,
)
from streams.journal.sqlite.database import is_damage

Cursor = tuple[int, int]  # a page's seq and position

_READ_BYTES = 2**18
_SUMMARIES = """
SELECT id, summary, speakers FROM meetings JOIN pages USING (position) LEFT JOIN rosters USING (id)
"""


def last_position(db: sqlite3.Connection, meeting: str) -> int:
    row = db.execute("SELECT position FROM meetings WHERE id = ?", (meeting,)).fetchone()
    return row[0] if row else 0


def deletion(db: sqlite3.Connection, meeting: str) -> Deletion | None:
    row = db.execute("SELECT value FROM notes WHERE key = ?", (Deletion.key(meeting),)).fetchone()
    return unpack_deletion(row[0]) if row else None


def incarnation(db: sqlite3.Connection, meeting: str) -> int:
    deleted = deletion(db, meeting)
    return deleted.count if deleted else 0


def insert(db: sqlite3.Connection, page: Page, *, with_speakers: bool) -> int | None:
    summary = page.summary
    row = db.execute(
        "INSERT INTO pages (meeting, seq, summary, page) VALUES (?, ?, ?, ?)",
        (summary.id, summary.seq, pack(without_speakers(summary)), pack_page(page)),
    )
    db.execute("REPLACE INTO meetings VALUES (?, ?)", (summary.id, row.lastrowid))
    if with_speakers:
        values = summary.id, pack(summary.speakers)
        db.execute("REPLACE INTO rosters (id, speakers) VALUES (?, ?)", values)
    return row.lastrowid


def read_after(
    db: sqlite3.Connection, meeting: str, cursor: Cursor
) -> tuple[list[Page | None], Cursor]:
    """Some of a meeting's next pages, with None for a damaged one, and where to go on."""
    found = heads(
        db,
        "seq, position",
        "meeting = ? AND (seq, position) > (?, ?) ORDER BY seq, position LIMIT 128",
        meeting,
        *cursor,
    )
    pages, size = [], 0
    for cursor in found:
        data = column(db, "page", cursor[1])
        pages.append(unpack_page(data))
        if (size := size + len(data)) > _READ_BYTES:
            break
    return pages, cursor


def heads(db: sqlite3.Connection, columns: str, where: str, *values: object) -> list[Any]:
    """Pages' positions, meetings or seqs, less those being erased. Both the index and the table
    have them, so damage to either does no harm.
    """
    sql = (
        f"SELECT {columns} FROM pages {{}} WHERE position > coalesce("
        f"(SELECT position FROM erasures WHERE erasures.meeting = pages.meeting), 0) AND {where}"
    )
    try:
        return db.execute(sql.format("INDEXED BY pages_in_order"), values).fetchall()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    return db.execute(sql.format("NOT INDEXED"), values).fetchall()


def column(db: sqlite3.Connection, name: str, position: int) -> bytes:
    """One of a page's values, or no bytes where SQLite cannot reach it."""
    try:
        row = db.execute(f"SELECT {name} FROM pages WHERE position = ?", (position,)).fetchone()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return b""
    return row[0] if row and isinstance(row[0], bytes) else b""


def summaries(db: sqlite3.Connection, meeting: str | None = None) -> dict[str, Summary | None]:
    """Every meeting's summary, or one's. It is None where it is damaged."""
    where, values = ("", ()) if meeting is None else ("WHERE id = ?", (meeting,))
    try:
        rows = db.execute(_SUMMARIES + where, values).fetchall()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        if meeting is not None:
            return {meeting: None}
        ids = db.execute("SELECT id FROM meetings").fetchall()
        return {each: summaries(db, each).get(each) for (each,) in ids}
    return {each: _summary(summary, speakers) for each, summary, speakers in rows}


def unknown_summary(db: sqlite3.Connection, meeting: str) -> Summary:
    """Stands for a damaged summary, so that its meeting can still be listed and deleted."""
    (seq,) = db.execute("SELECT max(seq) FROM pages WHERE meeting = ?", (meeting,)).fetchone()
    return Summary(meeting, True, 0, 0, seq or 0, 0, [], incarnation(db, meeting))


def _summary(packed: bytes, speakers: bytes | None) -> Summary | None:
    try:
        summary = unpack_summary(packed)
        if speakers is not None:  # format 1 kept them in each summary
            summary.speakers = unpack_names(speakers)
    except UNREADABLE:
        return None
    return summary
