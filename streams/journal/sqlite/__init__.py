"""The journal of a single server: one SQLite file."""

from streams.journal.sqlite.journal import SqliteJournal

__all__ = ["SqliteJournal"]
