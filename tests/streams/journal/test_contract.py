"""What every journal promises."""

import asyncio
import random

import pytest

from streams.journal import FencedError, open_journal
from streams.journal.records import Entry, Page, Receipt, Summary
from tests.streams.brokers import nats_nodes
from tests.streams.servers import eventually


@pytest.fixture(params=["sqlite", "nats"])
def where(request, tmp_path):
    if request.param == "sqlite":
        yield {"data": tmp_path}
    else:
        with nats_nodes(tmp_path) as (_, url):
            yield {"nats": url}


@pytest.fixture
async def journal(where):
    async with open_journal(**where, serving=True) as opened:
        yield opened


def page(meeting, after, count=1, message=b"{}", started_at=1, **facts):
    events = [b"%d" % seq for seq in range(after + 1, after + count + 1)]
    summary = Summary(meeting, False, started_at, 2, after + count, 0, [], **facts)
    return Page(
        summary, "model", [Entry(2, message, b"\0" * 8, events)], Receipt("s", after, [None])
    )


async def read(journal, *arguments):
    return [found async for found in journal.read(*arguments)]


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
