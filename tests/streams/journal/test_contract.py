"""What every journal promises."""

import asyncio
import random
import re

import pytest

from assistant import InputError
from streams.journal import FencedError, open_journal
from streams.journal.base import IMPORT_NOTE
from tests.streams.journal.pages import everything_in, page, read, store
from tests.streams.servers import eventually


async def test_pages_come_back_in_order_from_any_seq(journal):
    rng, pages, seq = random.Random(0), [], 0
    claim, other = await journal.claim("a.b"), await journal.claim("a")
    for number in range(25):
        pages.append(page("a.b", seq, rng.choice([0, 1, 1, 4]), b"%d" % number))
        seq = pages[-1].summary.seq
        await asyncio.gather(
            journal.append(claim, pages[-1]), journal.append(other, page("a", number))
        )
        if number % 7 == 0:
            claim = await journal.claim("a.b")
    assert await read(journal, "a.b") == pages
    for after in range(1, seq + 2):
        assert await read(journal, "a.b", after) == [p for p in pages if p.summary.seq > after]
    assert await journal.summary("a.b") == pages[-1].summary


async def test_a_page_of_several_megabytes(journal):
    claim = await journal.claim("m")
    pages = [page("m", 0), page("m", 1, 3, random.Random(0).randbytes(3_000_000)), page("m", 4)]
    for each in pages:
        await journal.append(claim, each)
    assert await read(journal, "m") == pages
    assert await read(journal, "m", 2) == pages[1:]


async def test_a_new_claim_fences_the_old_one(journal):
    old = await journal.claim("m")
    await journal.append(old, page("m", 0))
    new = await journal.claim("m")
    with pytest.raises(FencedError):
        await journal.append(old, page("m", 1, message=b"late"))
    with pytest.raises(FencedError):
        await journal.check(old)
    await journal.check(new)
    await journal.append(new, page("m", 1))
    assert await read(journal, "m") == [page("m", 0), page("m", 1)]


async def test_a_claim_alone_makes_no_meeting(journal):
    await journal.claim("m")
    assert await journal.summaries() == await read(journal, "m") == []
    assert not await journal.delete("m")


async def test_everything_outlives_the_journal_that_wrote_it(where):
    async with open_journal(**where) as journal:
        for meeting, started_at in (("old", 1), ("new", 5)):
            await journal.append(
                await journal.claim(meeting), page(meeting, 0, started_at=started_at)
            )
        assert await journal.note("a/b.c", b"first") == b"first"
    async with open_journal(**where) as journal:
        assert [summary.id for summary in await journal.summaries()] == ["new", "old"]
        assert await journal.note("a/b.c", b"second") == b"first"
        assert "a/b.c" in await journal.note_keys()
        await journal.set_note("a/b.c", None)
        assert await journal.note("a/b.c") is None
        assert "a/b.c" not in await journal.note_keys()


async def test_watchers_hear_of_appends(journal):
    heard = []
    journal.on_update.append(heard.append)
    await journal.watch("m")
    await journal.append(await journal.claim("m"), page("m", 0, 2))
    await eventually(lambda: heard)
    assert (heard[0].after, heard[0].events) == (0, [b"1", b"2"])


async def test_deleting_from_outside_fences_tells_and_frees_the_id(journal, where):
    deleted = []
    journal.on_deleted.append(deleted.append)
    claim, other = await journal.claim("m"), await journal.claim("kept")
    for seq in range(3):
        await journal.append(claim, page("m", seq))
        await journal.append(other, page("kept", seq))
    async with open_journal(**where) as outside:
        assert await outside.delete("m")
        assert not await outside.delete("m")
    with pytest.raises(FencedError):
        await journal.append(claim, page("m", 3))
    await eventually(lambda: deleted == ["m"])
    assert [summary.id for summary in await journal.summaries()] == ["kept"]
    assert len(await read(journal, "kept")) == 3

    await journal.append(await journal.claim("m"), page("m", 0, message=b"anew"))
    assert await read(journal, "m") == [page("m", 0, message=b"anew")]


async def test_a_listener_that_raises_costs_nobody_their_answer(journal):
    heard = []
    journal.on_update += [lambda update: 1 / 0, heard.append]
    await asyncio.wait_for(asyncio.gather(*(store(journal, m, [b"1", b"2"]) for m in "abc")), 60)
    assert {(update.summary.id, update.after) for update in heard} == {
        (meeting, after) for meeting in "abc" for after in (0, 1)
    }


async def test_a_reused_id_is_another_incarnation(journal):
    assert (await journal.status("m")).incarnation == 0
    assert not await journal.delete("m")
    await store(journal, "m", [b"old"] * 5)
    first = await journal.status("m")
    assert [first.accepts_cursor(after) for after in (0, 5, 6)] == [True, True, False]

    await journal.delete("m")
    between = await journal.status("m")
    assert (between.summary, between.incarnation, between.deleted.live) == (None, 1, True)
    assert (await store(journal, "m", [b"new"] * 8)).incarnation == 1
    second = await journal.status("m")
    assert [second.accepts_cursor(after) for after in (0, 3, 5, 6)] == [True, False, False, True]
    assert [second.accepts_cursor(3, incarnation) for incarnation in (0, 1)] == [False, True]


async def test_the_roster_follows_every_change_and_is_not_stored_with_each_page(journal):
    rng, speakers = random.Random(0), []
    claim = await journal.claim("m")
    for seq in range(60):
        speakers = speakers + [f"person {seq}.{n}" for n in range(rng.choice([0, 1, 1, 20]))]
        if seq % 13 == 12:
            speakers[rng.randrange(len(speakers))] = f"renamed {seq}"
        if seq % 17 == 16:
            claim = await journal.claim("m")
            assert (await journal.summary("m")).seq == seq
        await journal.append(claim, page("m", seq, speakers=speakers))
        assert (await journal.summary("m")).speakers == speakers
    assert [summary.speakers for summary in await journal.summaries()] == [speakers]
    assert await read(journal, "m") == [page("m", seq) for seq in range(60)]
    assert await read(journal, "m", 41) == [page("m", seq) for seq in range(41, 60)]


async def test_a_meetings_notes_go_with_it(journal, tmp_path):
    await journal.set_meeting_note("a.b", "link/x y", b"Replaced Name")  # before it begins
    await store(journal, "a.b", [b"{}"])
    await journal.set_meeting_note("a.b", "link/x y", b"Private Name", 0)
    await journal.set_meeting_note("other", "link/x y", b"kept")
    assert await journal.meeting_note("a.b", "once", b"first") == b"first"
    assert await journal.meeting_note("a.b", "once", b"second") == b"first"
    assert await journal.meeting_notes("a.b", "link/") == {"link/x y": b"Private Name"}
    assert await journal.notes_named("link/x y") == {"a.b": b"Private Name", "other": b"kept"}
    await journal.set_meeting_note("a.b", "once", None)
    assert await journal.meeting_note("a.b", "once") is None

    await journal.delete("a.b")
    await journal.set_meeting_note("a.b", "late", b"Late Name", 0)
    assert await journal.meeting_notes("a.b") == {}
    assert await journal.meeting_note("other", "link/x y") == b"kept"
    await eventually(
        lambda: not re.search(rb"(Replaced|Private|Late) Name", everything_in(tmp_path))
    )


@pytest.mark.parametrize("finished", [True, False])
async def test_an_import_is_hidden_until_it_is_finished(journal, finished):
    heard = []
    journal.on_update.append(heard.append)
    await journal.set_note(IMPORT_NOTE + "job", b"0")
    for meeting in "ab":
        await store(journal, meeting, [b"{}"], job="job")
    assert await journal.summaries() == await read(journal, "a") == heard == []
    assert await journal.summary("a") is await journal.claim_new("a") is None
    with pytest.raises(InputError, match="being imported"):
        await journal.claim("a")

    if finished:
        await journal.finish_import("job", [page("a", 0).summary])
        await journal.undo_import("job")  # too late
        assert [(update.after, update.events) for update in heard] == [(0, None)]
        assert len(await journal.summaries()) == 2
        assert len(await read(journal, "a")) == 1
    else:
        await journal.undo_import("job")
        assert await journal.summaries() == await journal.unfinished_imports() == []
        assert (await journal.claim_new("a")).incarnation == 0
