import itertools
import os
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from assistant import InputError
from streams.journal import DamagedError, StorageError, open_journal
from streams.journal.sqlite.erasing import Eraser
from tests.streams.journal.pages import everything_in, page, read, store
from tests.streams.servers import eventually
from tests.support import need


async def test_only_the_owner_can_read_the_journal(tmp_path):
    async with open_journal(tmp_path / "new", serving=True) as journal:
        await journal.append(await journal.claim("m"), page("m", 0))
        paths = [tmp_path / "new", *(tmp_path / "new").iterdir()]
        assert len(paths) >= 5
        assert [path.name for path in paths if path.stat().st_mode & 0o077] == []


async def test_a_folder_takes_one_server(tmp_path):
    async with open_journal(tmp_path, serving=True):
        with pytest.raises(InputError, match="another server"):
            async with open_journal(tmp_path, serving=True):
                pass


async def test_a_later_format_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal.sqlite3")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / "journal.sqlite3").read_bytes()
    with pytest.raises(InputError, match="format 99"):
        async with open_journal(tmp_path):
            pass
    assert (tmp_path / "journal.sqlite3").read_bytes() == before


@pytest.mark.parametrize("seed", range(2))
async def test_deleting_leaves_no_text_in_any_file(tmp_path, seed):
    """Meetings share pages, and deleting one moves the others' rows about."""
    rng = random.Random(seed)
    meetings = [f"m{number}" for number in range(12)]
    async with open_journal(tmp_path, serving=True) as journal:
        claims = {meeting: await journal.claim(meeting) for meeting in meetings}
        for seq in range(400):
            meeting = rng.choice(meetings)
            text = f"<said in {meeting}>".encode() * rng.choice([1, 3, 10, 40, 100, 250])
            await journal.append(claims[meeting], page(meeting, seq, message=text))
        for meeting in meetings:
            assert f"<said in {meeting}>".encode() in everything_in(tmp_path)
            await journal.delete(meeting)
            assert f"<said in {meeting}>".encode() not in everything_in(tmp_path)


async def test_a_journal_cut_to_nothing_is_not_taken_for_an_empty_one(tmp_path):
    (tmp_path / "journal.sqlite3").touch()
    (tmp_path / "journal.sqlite3-wal").write_bytes(b"the latest speech")
    for options in ({"serving": True}, {"read_only": True}):
        with pytest.raises(InputError, match="cut to nothing"):
            async with open_journal(tmp_path, **options):
                pass
    assert (tmp_path / "journal.sqlite3-wal").read_bytes() == b"the latest speech"


async def test_a_deletion_that_was_cut_short_is_finished(tmp_path, monkeypatch):
    async def killed(eraser):
        raise KeyboardInterrupt

    async with open_journal(tmp_path) as journal:
        await store(journal, "m", [b"old secret"] * 20)
        with monkeypatch.context() as patch:
            patch.setattr(Eraser, "overwrite_removed", killed)
            with pytest.raises(KeyboardInterrupt):
                await journal.delete("m")
        await store(journal, "m", [b"anew"])
        assert [found.entries[0].message for found in await read(journal, "m")] == [b"anew"]
    assert b"old secret" in everything_in(tmp_path)
    async with open_journal(tmp_path, serving=True) as journal:
        await eventually(lambda: b"old secret" not in everything_in(tmp_path))
        assert len(await read(journal, "m")) == 1


# MEETING_SMALL_DISK names a folder on a file system of 10 to 50 MB, which the test fills.
@pytest.fixture(params=["limit", *filter(None, [os.environ.get("MEETING_SMALL_DISK")])])
def small_disk(request, tmp_path):
    if request.param != "limit":
        with TemporaryDirectory(dir=request.param) as folder:
            yield Path(folder)
        return
    need(sys.platform != "win32", "limiting files takes a Unix")
    from resource import RLIMIT_FSIZE, getrlimit, setrlimit

    before = getrlimit(RLIMIT_FSIZE)
    setrlimit(RLIMIT_FSIZE, (1_500_000, before[1]))
    yield tmp_path
    setrlimit(RLIMIT_FSIZE, before)


async def test_deleting_makes_room_on_a_full_disk(small_disk):
    rng = random.Random(0)

    async def fill(journal, meeting):
        speech = (f"<{meeting}>".encode() + rng.randbytes(3000) for _ in itertools.count())
        with pytest.raises(StorageError, match="disk is full"):
            await store(journal, meeting, speech)
        return (await journal.summary(meeting)).seq

    async with open_journal(small_disk, serving=True) as journal:
        await store(journal, "kept", [b"{}"] * 3)
        first = await fill(journal, "first")
        assert await journal.delete("first")
        assert b"<first>" not in everything_in(small_disk)
        await store(journal, "second", [b"<second>" + rng.randbytes(3000)] * (first // 2))
        if small_disk.parent.match(os.environ.get("MEETING_SMALL_DISK", "none")):
            await fill(journal, "third")
        async with open_journal(small_disk) as command:
            assert await command.delete("second")
        assert b"<second>" not in everything_in(small_disk)
        assert len(await read(journal, "kept")) == 3


@pytest.mark.parametrize("fill", [b"\0", b"\xff"], ids=["zeros", "ones"])
@pytest.mark.parametrize("place", [b"<hurt 20>", b"hurt's title 39"], ids=["page", "summary"])
async def test_a_damaged_meeting_is_reported_salvaged_and_deleted(tmp_path, fill, place):
    async with open_journal(tmp_path) as journal:
        claims = {meeting: await journal.claim(meeting) for meeting in ("hurt", "whole")}
        for seq, (meeting, claim) in itertools.product(range(40), claims.items()):
            text = b"." * 1200 + f"<{meeting} {seq}>".encode() + b"." * 1200
            title = f"{meeting}'s title {seq}"
            await journal.append(claim, page(meeting, seq, message=text, title=title))
    with (tmp_path / "journal.sqlite3").open("rb+") as file:
        file.seek(file.read().index(place) // 512 * 512)
        file.write(fill * 512)

    async with open_journal(tmp_path, serving=True) as journal:
        assert {summary.id for summary in await journal.summaries()} == {"hurt", "whole"}
        with pytest.raises(DamagedError, match="meeting hurt is damaged"):
            await read(journal, "hurt")
        assert journal.damaged == {"hurt"}
        assert len(await read(journal, "hurt", salvage=True)) == 39

        claim = await journal.claim("whole")
        async with open_journal(tmp_path) as command:
            assert await command.delete("hurt")
        await eventually(lambda: not journal.damaged)
        assert b"<hurt" not in everything_in(tmp_path)
        await journal.append(claim, page("whole", 40))
        assert len(await read(journal, "whole")) == 41
    with closing(sqlite3.connect(tmp_path / "journal.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize(
    "table", ["pages", "pages_in_order", "meetings", "rosters", "meeting_notes", "notes"]
)
async def test_deleting_gets_past_a_damaged_block_of_any_table(tmp_path, table):
    async with open_journal(tmp_path) as journal:
        for meeting in ("hurt", "whole"):
            await store(journal, meeting, [f"<{meeting}>".encode()] * 3, speakers=["Ana"])
        await journal.set_meeting_note("hurt", "link", b"<hurt>")
    with closing(sqlite3.connect(tmp_path / "journal.sqlite3")) as db:
        sql = "SELECT min(pageno) FROM dbstat WHERE name = ? AND pagetype = 'leaf'"
        (block,) = db.execute(sql, (table,)).fetchone()
    with (tmp_path / "journal.sqlite3").open("rb+") as file:
        file.seek((block - 1) * 512)
        file.write(b"\xff" * 512)
    async with open_journal(tmp_path) as journal:
        assert await journal.delete("hurt")
        assert b"<hurt>" not in everything_in(tmp_path)
        await journal.append(await journal.claim("whole"), page("whole", 3))
        assert len(await read(journal, "whole")) == 4
