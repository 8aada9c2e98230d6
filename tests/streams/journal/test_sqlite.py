import random
import sqlite3
from contextlib import closing

import pytest

from assistant import InputError
from streams.journal import open_journal
from tests.streams.journal.test_contract import page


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


@pytest.mark.parametrize("seed", range(3))
async def test_deleting_leaves_no_text_in_any_file(tmp_path, seed):
    """Meetings share pages, and deleting one moves the others' rows about."""
    rng = random.Random(seed)
    meetings = [f"m{number}" for number in range(12)]
    async with open_journal(tmp_path, serving=True) as journal:
        claims = {meeting: await journal.claim(meeting) for meeting in meetings}
        for seq in range(1200):
            meeting = rng.choice(meetings)
            text = f"<said in {meeting}>".encode() * rng.choice([1, 3, 10, 40, 100, 400])
            await journal.append(claims[meeting], page(meeting, seq, message=text))
        for meeting in meetings:
            assert f"<said in {meeting}>".encode() in everything_in(tmp_path)
            await journal.delete(meeting)
            assert f"<said in {meeting}>".encode() not in everything_in(tmp_path)


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())
