import asyncio
from types import SimpleNamespace

import pytest

from assistant import InputError, Leave, Utterance, as_recorded
from streams.hosting.importer import Imported
from streams.journal import Journal, StorageError
from streams.journal.sqlite import SqliteJournal
from tests.streams.brokers import nats_nodes
from tests.streams.hosting.hosts import hosting, short
from tests.streams.journal.pages import everything_in
from tests.streams.servers import assert_same_events, undisturbed
from tests.support import invented_utterances

FILE = [
    SimpleNamespace(id="first", messages=short("Ana: A quokka.")),
    SimpleNamespace(id="second", messages=as_recorded(invented_utterances(70))),
]


async def assert_nothing_is_left(host, folder):
    assert await host.found() == await host.journal.unfinished_imports() == []
    assert b"quokka" not in everything_in(folder)
    assert (await host.journal.claim_new("first")).incarnation == 0


async def test_a_file_is_stored_under_free_ids_and_recognised_the_second_time(tmp_path):
    progress = []
    async with hosting(tmp_path) as host:
        await host.send("first", [Utterance("Bo", "Mine.")])
        stored, again = await asyncio.gather(
            host.importer.store(FILE, lambda *done: progress.append(done)),
            host.importer.store(FILE),
        )
        assert sorted([stored, again]) == [
            [Imported("first-2", known), Imported("second", known)] for known in (False, True)
        ]
        events = [event async for event in host.journal.events("second")]
        assert_same_events(events, undisturbed("second", FILE[1].messages))
        assert await host.found("quokka") == ["first-2"]
        assert (await host.journal.summary("first")).utterances == 1
    assert progress == sorted(progress)


@pytest.mark.parametrize("mishap", ["cancelled", "deleted", "full disk", "refused"])
async def test_an_import_that_goes_wrong_leaves_nothing(tmp_path, monkeypatch, mishap):
    append, reached, go_on = SqliteJournal.append, asyncio.Event(), asyncio.Event()

    async def held(journal, claim, page):
        if page.summary.id == "second" and page.summary.ended:
            reached.set()
            await go_on.wait()
            if mishap == "full disk":
                raise StorageError("storage_full", "full")
        await append(journal, claim, page)

    monkeypatch.setattr(SqliteJournal, "append", held)
    bad = [SimpleNamespace(id="third", messages=[Leave("Nobody")])] * (mishap == "refused")
    async with hosting(tmp_path) as host:
        storing = asyncio.create_task(host.importer.store(FILE + bad))
        await reached.wait()
        assert await host.found() == await host.found("quokka") == []
        assert (await host.intake.submit("first", Utterance("Bo", "Hi."))).code == (
            "meeting_importing"
        )
        if mishap == "cancelled":
            storing.cancel()
        elif mishap == "deleted":
            assert await host.journal.delete("first")
        go_on.set()
        with pytest.raises(asyncio.CancelledError if mishap == "cancelled" else InputError):
            await storing
        await assert_nothing_is_left(host, tmp_path)


async def test_an_import_that_was_killed_is_erased_at_the_next_start(tmp_path, monkeypatch):
    async def killed(*_):
        raise StorageError("storage_unavailable", "nothing more is done")

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "finish_import", killed)
        patch.setattr(Journal, "undo_import", killed)
        async with hosting(tmp_path) as host:
            with pytest.raises(StorageError):
                await host.importer.store(FILE)
    assert b"quokka" in everything_in(tmp_path)
    async with hosting(tmp_path) as host:
        assert await host.found() == []
        while await host.journal.unfinished_imports():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await assert_nothing_is_left(host, tmp_path)


async def test_other_servers_see_an_import_only_when_it_is_done(tmp_path, monkeypatch):
    finish, seen = Journal.finish_import, []

    async def looking_first(*arguments):
        seen.append((await other.found(), await other.journal.summary("first")))
        await finish(*arguments)

    monkeypatch.setattr(Journal, "finish_import", looking_first)
    with nats_nodes(tmp_path) as (_, url):
        async with hosting(nats=url) as host, hosting(nats=url) as other:
            await host.importer.store(FILE)
            assert seen == [([], None)]
            assert await other.found("quokka") == ["first"]
            assert all(each.known for each in await other.importer.store(FILE))
