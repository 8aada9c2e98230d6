"""MEETING_BACKUP_MB=200 runs the long form of the backup under traffic."""

import asyncio
import itertools
import os
import random
import shutil
import sqlite3
import time
from contextlib import closing, nullcontext

import pytest

from assistant import InputError
from streams.journal import DamagedError, open_journal
from streams.journal.backup import back_up, restore
from tests.streams.brokers import nats_nodes
from tests.streams.journal.pages import page, read, store
from tests.streams.servers import ServerProcess, eventually
from tests.support import invented_utterances, run_command

MEGABYTES = int(os.environ.get("MEETING_BACKUP_MB", "3"))


async def test_a_busy_server_is_backed_up_killed_and_restored(tmp_path):
    server, file, acknowledged = ServerProcess(tmp_path), tmp_path / "backup", {}
    async with open_journal(server.data) as journal:
        rng = random.Random(0)
        await store(journal, "bulk", (rng.randbytes(250_000) for _ in range(4 * MEGABYTES)))

    async def speak(meeting):
        async with server.client(patience=0).publisher(meeting) as publisher:
            for said in itertools.cycle(invented_utterances(15)):
                await publisher.send(said)
                await publisher.flush()
                acknowledged[meeting] = publisher.acknowledged
                await asyncio.sleep(0.1)

    def meetings(*arguments):
        return asyncio.to_thread(run_command, "meetings", *arguments, "--data", server.data)

    with server:
        speaking = [asyncio.create_task(speak(f"m{number}")) for number in range(10)]
        await eventually(lambda: len(acknowledged) == 10)
        before, began = dict(acknowledged), time.monotonic()
        assert "Backed up 11 meetings" in (await meetings("backup", file)).stderr
        print(f"{file.stat().st_size / 1e6:.0f} MB in {time.monotonic() - began:.1f} s")
        assert not any(task.done() for task in speaking)
        assert "another server" in (await meetings("restore", file)).stderr
        at_kill = dict(acknowledged)
    await asyncio.gather(*speaking, return_exceptions=True)
    assert file.stat().st_mode & 0o777 == 0o600
    assert (server.data / "journal.sqlite3-wal").stat().st_size

    assert "Restored 11 meetings" in (await meetings("restore", file)).stderr
    [replaced] = server.data.glob("replaced-*")
    for place, counts in ((server.data, before), (replaced, at_kill)):
        async with open_journal(place, read_only=True) as journal:
            assert len(await read(journal, "bulk")) == 4 * MEGABYTES
            for meeting, count in counts.items():
                assert sum(len(each.entries) for each in await read(journal, meeting)) >= count


async def test_a_backup_moves_meetings_between_sqlite_and_nats(tmp_path):
    people = [f"person {number}" for number in range(40)]
    async with open_journal(tmp_path / "first") as journal:
        await store(journal, "m", [b"deleted"])
        await journal.delete("m")
        await store(journal, "m", [b"a", b"b"], speakers=people, title="Weekly")
        await journal.set_note("token-secret", b"secret")
        await journal.set_meeting_note("m", "link", b"Ana")
        expected = await journal.status("m"), await read(journal, "m")
    with nats_nodes(tmp_path) as (_, url):
        assert await back_up(tmp_path / "there", tmp_path / "first") == 1
        assert await restore(tmp_path / "there", nats=url) == (1, None)
        with pytest.raises(InputError, match="already holds"):
            await restore(tmp_path / "there", nats=url)
        assert await back_up(tmp_path / "back", nats=url) == 1
    assert await restore(tmp_path / "back", tmp_path / "second") == (1, None)
    async with open_journal(tmp_path / "second") as journal:
        assert (await journal.status("m"), await read(journal, "m")) == expected
        assert await journal.note("token-secret") == b"secret"
        assert await journal.meeting_notes("m") == {"link": b"Ana"}


async def test_nothing_good_is_replaced_by_mistake(tmp_path):
    data, file, notes = tmp_path / "data", tmp_path / "backup", tmp_path / "notes.txt"
    async with open_journal(data) as journal:
        await store(journal, "m", [b"." * 2000] * 50)
    notes.write_text("Not a backup.")
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    for target in (notes, other, data / "journal.sqlite3", tmp_path / "missing" / "backup"):
        with pytest.raises(InputError):
            await back_up(target, data)
    await back_up(file, data)
    await back_up(file, data)
    shutil.copy(file, tmp_path / "cut")
    os.truncate(tmp_path / "cut", 40_000)
    (tmp_path / "empty").touch()
    for source in (notes, tmp_path / "cut", tmp_path / "empty", data / "journal.sqlite3"):
        with pytest.raises(InputError):
            await restore(source, data)
    assert notes.read_text() == "Not a backup."
    async with open_journal(data, read_only=True) as journal:
        assert (await read(journal, "m"))[-1] == page("m", 49, message=b"." * 2000)


@pytest.mark.parametrize("on_nats", [False, True])
async def test_a_damaged_meeting_does_not_replace_its_last_good_copy(tmp_path, on_nats):
    data, file = tmp_path / "data", tmp_path / "nightly"
    with nats_nodes(tmp_path) if on_nats else nullcontext((None, None)) as (_, url):
        async with open_journal(data, url) as journal:
            await store(journal, "hurt", [b"first", b"<second>", b"third"])
        await back_up(file, data, url)
        async with open_journal(data, url) as journal:
            await store(journal, "later", [b"new"])
            if on_nats:
                await journal.connection.js.publish("meeting-assistant.journal.hurt", b"\xc1")
        if not on_nats:
            stored = data / "journal.sqlite3"
            stored.write_bytes(stored.read_bytes().replace(b"<second>", b"<s3cond>"))
        with pytest.raises(DamagedError, match=r"damaged on disk: hurt\..*nightly\.damaged"):
            await back_up(file, data, url)
    async with open_journal(file, read_only=True) as earlier:
        assert len(await read(earlier, "hurt")) == 3
    async with open_journal(tmp_path / "nightly.damaged", read_only=True) as latest:
        assert len(await read(latest, "later")) == 1


async def test_a_restore_into_nats_does_not_pass_over_damage(tmp_path):
    async with open_journal(tmp_path / "data") as journal:
        await store(journal, "hurt", [b"first", b"<second>", b"third"])
    await back_up(file := tmp_path / "backup", tmp_path / "data")
    file.write_bytes(file.read_bytes().replace(b"<second>", b"<s3cond>"))
    with nats_nodes(tmp_path) as (_, url), pytest.raises(DamagedError, match="hurt"):
        await restore(file, nats=url)
