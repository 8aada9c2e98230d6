"""Backups. Whichever journal it comes from, a backup is one private SQLite file."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from assistant.errors import InputError
from streams.journal import DamagedError, Journal, journal_file, open_journal
from streams.journal.base import IMPORT_NOTE
from streams.journal.sqlite import database
from streams.journal.sqlite.journal import lock_folder

_SQLITE_MARK = b"SQLite format 3\0"
_OWN_NOTES = ("format", "erasing/", IMPORT_NOTE)  # about a journal itself, not about its meetings


async def back_up(file: Path, data: Path | None = None, nats: str | None = None) -> int:
    """Write a backup with all that was acknowledged by now, and return its number of meetings.

    Servers go on meanwhile. An earlier backup is replaced only once the new one is whole.

    Raises:
        DamagedError: Some meetings are damaged. An earlier backup may be their last good copy, so
            it stays, and the new one gets another name.
    """
    _check_replaceable(file, journal_file(data))
    async with open_journal(data, nats, read_only=True) as journal:
        with _draft_of(file) as draft:
            if nats:
                database.fill(draft)
                async with open_journal(draft) as copy:
                    await _copy_meetings(journal, copy, salvage=True)
                await asyncio.to_thread(_make_single_file, draft)
            else:
                await asyncio.to_thread(_copy_file, journal_file(data), draft)
            if damaged := sorted(journal.damaged | await _damaged_in(draft)):
                _publish(draft, aside := file.with_name(f"{file.name}.damaged"))
                raise DamagedError(
                    "meeting_damaged",
                    f"these meetings are damaged on disk: {', '.join(damaged)}. So {file} was left "
                    f"as it was, and the backup is {aside}. Export what you need, and delete them",
                )
            return await _count(draft)


async def restore(
    file: Path, data: Path | None = None, nats: str | None = None
) -> tuple[int, Path | None]:
    """Make a backup the journal. Returns its number of meetings, and where the journal that it
    replaced has been put. A server must not be using the folder, and NATS must hold no meetings.
    """
    await asyncio.to_thread(_check_whole, file)
    meetings = await _count(file)
    if not nats:
        return meetings, await asyncio.to_thread(_replace_journal, file, journal_file(data))
    async with open_journal(file, read_only=True) as backup, open_journal(nats=nats) as journal:
        if await journal.summaries():
            raise InputError(
                "journal_not_empty", "NATS already holds meetings: restore into a new account"
            )
        await _copy_meetings(backup, journal, salvage=False)
    return meetings, None


async def _count(file: Path) -> int:
    async with open_journal(file, read_only=True) as journal:
        return len(await journal.summaries())


async def _damaged_in(file: Path) -> set[str]:
    async with open_journal(file, read_only=True) as journal:
        for summary in await journal.summaries():
            async for _ in journal.read(summary.id, salvage=True):
                pass
        return journal.damaged


async def _copy_meetings(source: Journal, target: Journal, *, salvage: bool) -> None:
    for key in await source.note_keys():
        if not key.startswith(_OWN_NOTES):
            await target.set_note(key, await source.note(key))
    for summary in await source.summaries():
        claim = await target.claim(summary.id)
        async for page in source.read(summary.id, salvage=salvage):
            if page.summary.incarnation != summary.incarnation:
                break  # deleted and begun anew meanwhile
            page.summary = replace(page.summary, speakers=summary.speakers, job=None)
            await target.append(claim, page)
    for note in await source.find_notes(None, None):
        await target.set_meeting_note(*note)


def _copy_file(source: Path, target: Path) -> None:
    with (
        database.explained(source),
        closing(database.connect(source, read_only=True)) as reading,
        closing(sqlite3.connect(target)) as writing,
    ):
        # In one step, and so from one snapshot. In several, each write would start it again.
        reading.backup(writing, pages=-1)
    _make_single_file(target)


def _make_single_file(path: Path) -> None:
    """Without a log beside it, it can be copied, and read where nothing may be written."""
    with database.explained(path), closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = DELETE")


def _replace_journal(backup: Path, path: Path) -> Path | None:
    if path.exists() and path.samefile(backup):
        raise InputError("invalid_backup", f"{backup} is the journal itself")
    lock = lock_folder(path)
    try:
        with _draft_of(path) as draft:
            _copy_file(backup, draft)
            return _put_aside(path)
    finally:
        lock.release()


def _put_aside(path: Path) -> Path | None:
    """Move a journal away with its log, which would otherwise be applied to the next one."""
    aside = path.with_name(f"replaced-{time.strftime('%Y%m%d-%H%M%S')}.sqlite3")
    while aside.exists():
        aside = aside.with_stem(f"{aside.stem}+")
    if path.exists() and path.stat().st_size:
        with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # so that a kill cannot part the two
    for suffix in ("-wal", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{suffix}").rename(f"{aside}{suffix}")
    database.remove(path)
    return aside if aside.exists() else None


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A private file that becomes `path` if the block succeeds."""
    draft = path.with_name(f".{path.name}.partial")
    database.remove(draft)
    draft.touch(mode=0o600, exist_ok=False)
    try:
        yield draft
        _publish(draft, path)
    finally:
        database.remove(draft)


def _publish(draft: Path, path: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(path)


def _check_replaceable(file: Path, journal: Path) -> None:
    if not file.parent.is_dir():
        raise InputError("invalid_backup", f"there is no folder {file.parent}")
    if not file.exists() or not file.stat().st_size:
        return
    if (journal.exists() and file.samefile(journal)) or Path(f"{file}-wal").exists():
        raise InputError("invalid_backup", f"{file} is a journal in use: choose another name")
    with file.open("rb") as existing:
        if existing.read(len(_SQLITE_MARK)) != _SQLITE_MARK:
            raise InputError("invalid_backup", f"{file} exists and is no backup: choose a new name")
    with suppress(sqlite3.Error):  # a damaged backup may go
        database.connect(file, read_only=True).close()  # refuses another program's database


def _check_whole(file: Path) -> None:
    if not file.stat().st_size:
        raise InputError("invalid_backup", f"{file} is empty")
    with database.explained(file), closing(database.connect(file, read_only=True)) as db:
        (verdict,) = db.execute("PRAGMA main.quick_check(1)").fetchone()
    if verdict != "ok":
        raise DamagedError("journal_damaged", f"{file} is damaged, so nothing was restored")
