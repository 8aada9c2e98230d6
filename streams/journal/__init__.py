"""Where meetings are kept: SQLite for one server, NATS JetStream for several."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from assistant.errors import InputError
from streams.journal.base import FencedError, Journal, StorageError, Update, WriteClaim
from streams.journal.sqlite import SqliteJournal

__all__ = ["FencedError", "Journal", "StorageError", "Update", "WriteClaim", "open_journal"]


@asynccontextmanager
async def open_journal(
    data: Path | None = None, nats: str | None = None, *, serving: bool = False
) -> AsyncIterator[Journal]:
    """The journal on NATS if given, else in `data`, else in the user's data folder.

    One server at a time may be `serving` from a folder. Commands can open it alongside.
    """
    journal: Journal
    if nats is None:
        folder = data or user_data_path("meeting-assistant", appauthor=False)
        journal = SqliteJournal(folder, serving=serving)
    elif find_spec("nats") is None:
        raise InputError("missing_extra", "--nats needs the `nats` extra: pip install '.[nats]'")
    else:
        from streams.journal.jetstream import JetStreamJournal

        journal = await JetStreamJournal.connect(nats)
    try:
        yield journal
    finally:
        await journal.close()
