"""Where meetings are kept: SQLite for one server, NATS JetStream for several."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from assistant.errors import InputError
from streams.journal.base import Journal, Update, WriteClaim
from streams.journal.errors import DamagedError, FencedError, StorageError
from streams.journal.sqlite.journal import FILE_NAME, SqliteJournal
from streams.journal.status import Status

__all__ = [
    "DamagedError",
    "FencedError",
    "Journal",
    "Status",
    "StorageError",
    "Update",
    "WriteClaim",
    "journal_file",
    "open_journal",
]


def journal_file(data: Path | None) -> Path:
    """The journal in a folder, or in the user's data folder. A file, such as a backup, is one."""
    if data and data.is_file():
        return data
    return (data or user_data_path("meeting-assistant", appauthor=False)) / FILE_NAME


@asynccontextmanager
async def open_journal(
    data: Path | None = None,
    nats: str | None = None,
    *,
    serving: bool = False,
    create: bool = True,
    read_only: bool = False,
) -> AsyncIterator[Journal]:
    """The journal on NATS if given, else in `data`, else in the user's data folder.

    One server at a time may be `serving` from a folder. Commands can open it alongside. Without
    `create`, a folder that holds no journal is an error. `read_only` changes nothing in the
    journal, not even its format.
    """
    journal: Journal
    if nats is None:
        path = journal_file(data)
        if (read_only or not create) and not path.exists():
            raise InputError("no_journal", f"there is no journal in {path.parent}: check --data")
        journal = SqliteJournal(path, serving=serving, read_only=read_only)
    elif find_spec("nats") is None:
        raise InputError("missing_extra", "--nats needs the `nats` extra: pip install '.[nats]'")
    else:
        from streams.journal.jetstream.journal import JetStreamJournal

        journal = await JetStreamJournal.connect(nats, serving=serving, read_only=read_only)
    try:
        yield journal
    finally:
        await journal.close()
