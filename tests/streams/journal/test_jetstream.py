"""What is particular to NATS. MEETING_RACES=1000 runs the long form of the race."""

import asyncio
import os
import random
from contextlib import AsyncExitStack

import pytest

from assistant import InputError
from streams.journal import DamagedError, FencedError, open_journal
from streams.journal.jetstream.stream import Stream
from tests.streams.brokers import nats_nodes
from tests.streams.journal.pages import everything_in, page, read, store
from tests.streams.servers import eventually

RACES = int(os.environ.get("MEETING_RACES", "30"))


async def test_racing_to_make_a_note_gives_everyone_the_same(tmp_path):
    with nats_nodes(tmp_path, 1) as (_, url):
        async with open_journal(nats=url, serving=True) as journal:
            notes = await asyncio.gather(*(journal.note("key", b"%d" % n) for n in range(8)))
    assert len(set(notes)) == 1


async def test_racing_owners_lose_and_double_nothing(tmp_path):
    """In each round three servers, on three nodes, claim one meeting and write at once."""
    rng, acknowledged, fenced = random.Random(0), {}, 0

    async def write(journal, claim, seq, name):
        await journal.append(claim, page(claim.meeting, seq, message=name))
        acknowledged.setdefault(claim.meeting, []).append((seq + 1, name))

    async def own(journal, meeting, name, former):
        nonlocal fenced
        await asyncio.sleep(rng.choice([0, 0, 0.001, 0.003]))
        try:
            claim, seq = former.pop(journal, None) or (await journal.claim(meeting), None)
            if seq is None:
                seq = summary.seq if (summary := await journal.summary(meeting)) else 0
            for turn in range(2):
                await write(journal, claim, seq + turn, name + b".%d" % turn)
            former[journal] = claim, seq + 2  # it goes on next time, as if it had been paused
        except FencedError:
            fenced += 1

    with nats_nodes(tmp_path, 3) as (_, urls):
        async with AsyncExitStack() as stack:
            journals = [
                await stack.enter_async_context(open_journal(nats=url, serving=True))
                for url in urls.split(",")
            ]
            former = {}
            for race in range(RACES):
                meeting = f"m{race // 10}"
                if race % 10 == 0:
                    former.clear()
                await asyncio.gather(
                    *(own(j, meeting, b"%d.%d" % (race, n), former) for n, j in enumerate(journals))
                )
            for meeting, expected in acknowledged.items():
                pages = await read(journals[0], meeting)
                stored = [(each.summary.seq, each.entries[0].message) for each in pages]
                assert [seq for seq, _ in stored] == list(range(1, len(stored) + 1))
                assert stored == sorted(expected)
    total = sum(map(len, acknowledged.values()))
    print(f"{RACES} races: {total} messages acknowledged, {fenced} owners fenced")
    assert total >= RACES / 2 <= fenced


async def test_a_cluster_that_can_store_a_message_twice_is_refused(tmp_path):
    refused = pytest.raises(InputError, match="upgrade every node")
    with nats_nodes(tmp_path, 3, old=True) as (_, urls), refused:
        async with open_journal(nats=urls, serving=True):
            pass


async def test_tls_is_never_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr("streams.journal.jetstream.connection._CONNECT_SECONDS", 1)
    with nats_nodes(tmp_path) as (_, url), pytest.raises(InputError, match="cannot connect"):
        async with open_journal(nats=url.replace("nats://", "tls://")):
            pass


@pytest.mark.parametrize("later", [0, 2], ids=["last", "middle"])
async def test_a_damaged_record_is_reported_salvaged_and_deleted(tmp_path, later):
    with nats_nodes(tmp_path) as (_, url):
        async with open_journal(nats=url) as journal:
            claim = await store(journal, "m", [b"{}"] * 3)
            stored = await journal.connection.js.publish("meeting-assistant.journal.m", b"\xc1")
            claim.position = stored.seq
            for seq in range(3, 3 + later):
                await journal.append(claim, page("m", seq))
            with pytest.raises(DamagedError):
                await read(journal, "m")
            assert len(await read(journal, "m", salvage=True)) == 3 + later
            assert await journal.delete("m")
            assert (await journal.summaries(), journal.damaged) == ([], set())


async def test_a_deletion_that_was_cut_short_is_finished(tmp_path, monkeypatch):
    with nats_nodes(tmp_path) as (_, url):
        async with open_journal(nats=url) as journal:
            await store(journal, "m", [b"old secret"] * 5)
            with monkeypatch.context() as patch:
                patch.setattr(Stream, "erase", lambda *_: 1 / 0)
                with pytest.raises(ZeroDivisionError):
                    await journal.delete("m")
            await store(journal, "m", [b"anew"])
        await eventually(lambda: b"old secret" in everything_in(tmp_path))
        async with open_journal(nats=url, serving=True) as journal:
            await eventually(lambda: b"old secret" not in everything_in(tmp_path))
            assert [found.entries[0].message for found in await read(journal, "m")] == [b"anew"]
