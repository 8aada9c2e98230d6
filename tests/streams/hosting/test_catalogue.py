import asyncio

import pytest

from assistant import Correct, InputError, Meeting, Rename, Retract, Utterance
from assistant.messages import Describe
from streams.hosting.catalogue.cards import NOTE
from streams.hosting.catalogue.terms import query_terms, terms_of
from tests.streams.brokers import nats_nodes
from tests.streams.hosting.hosts import hosting, short
from tests.streams.journal.pages import everything_in


async def cards_stored(host, count):
    async with asyncio.timeout(60):
        while len(await host.journal.notes_named(NOTE)) < count:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


@pytest.mark.parametrize(
    ("text", "query", "matches"),
    [
        ("Weekly Sync 12 March", "weekly SYNC", True),
        ("Réunion d'équipe", "reunion equipe", True),
        ("Reunion", "RÉUNION", True),
        ("Straße in Łódź", "strasse lodz", True),
        ("İstanbul ıspanak", "istanbul ISPANAK", True),
        ("Ёлка и ΟΔΌΣ", "елка οδος", True),
        ("الاِجْتِمَاع", "الاجتماع", True),
        ("בְּרֵאשִׁית", "בראשית", True),
        ("आज की बैठक", "बैठक", True),
        ("कल", "काल", False),
        ("週次の定例会議です", "定例会議", True),
        ("週次の定例会議です", "す", True),
        ("週次の定例会議です", "会例", False),
        ("新しいAPIの設計", "api 設計", True),
        ("ｶﾞｲﾄﾞ", "ガイド", True),
        ("การประชุมประจำสัปดาห์", "ประชุม", True),
        ("주간회의를 시작합니다", "회의", True),
        ("Launch 🚀", "🚀", True),
        ("budget", "udge", False),
    ],
)
def test_what_matches(text, query, matches):
    terms, wanted = terms_of(text), query_terms(query)
    assert wanted
    assert all(any(term.startswith(each) for term in terms) for each in wanted) == matches


async def test_search_ranks_follows_corrections_and_forgets(tmp_path):
    async with hosting(tmp_path) as host:
        await host.send("a", short("Bo: Hello.", title="Rosé harvest", date="2026-01-01"))
        await host.send("b", short("Rose Ng: 定例会議です。", date="2026-01-02"))
        await host.send("c", short("Bo: The roses are late.", "Bo: Quokka.", date="2026-01-03"))
        await host.send("live", [Utterance("Cy", "Nothing yet.")])
        found = await host.catalogue.find("rose")
        assert [(each.id, each.matched) for each in found.meetings] == [
            ("a", "title"), ("b", "people"), ("c", "speech"),
        ]  # fmt: skip
        assert await host.found("bo late") == ["c"]
        assert await host.found("例会") == ["b"]
        for query in ('"', "*", "NEAR(a b)", "rose OR x", "title: -", "\0"):
            assert await host.found(query) == []

        await host.send("c", [Correct("#1", text="The tulips are late."), Retract("#2")])
        await host.send("b", [Rename("Rose Ng", "Iris")])
        await host.send("live", [Utterance("Cy", "Tulips!")])
        assert await host.found("rose") == ["a"]
        assert await host.found("quokka") == []
        assert set(await host.found("tulip")) == {"c", "live"}

        await cards_stored(host, 3)
        await host.journal.delete("c")
        assert await host.found("tulip") == ["live"]
        assert "c" not in await host.journal.notes_named(NOTE)
        assert b"are late" not in everything_in(tmp_path)


async def test_pages_hold_each_meeting_once_while_more_arrive(tmp_path):
    async with hosting(tmp_path) as host:
        for day in (3, 1, 5, 2, 4):
            await host.send(f"d{day}", short("Ana: Hi.", date=f"2026-01-0{day}", series="weekly"))
        seen, cursor = [], None
        for _ in range(3):
            found = await host.catalogue.find(series="weekly", limit=2, cursor=cursor)
            seen, cursor = seen + [each.id for each in found.meetings], found.cursor
            await host.send(
                f"new{len(seen)}", short("Ana: Hi.", series="weekly", date="2026-02-01")
            )
        assert (seen, cursor) == (["d5", "d4", "d3", "d2", "d1"], None)
        [series] = await host.catalogue.series()
        assert (series.meetings, series.first, series.last) == (8, "2026-01-01", "2026-02-01")
        for bad in ("x", "é", "kAE"):
            with pytest.raises(InputError, match="cursor"):
                await host.catalogue.find(cursor=bad)


async def test_totals_need_no_replay_after_a_restart_and_are_rebuilt_if_lost(tmp_path, monkeypatch):
    async with hosting(tmp_path) as host:
        await host.send("m", short("Ana: One two three.", "Bo: Four.", "Ana: Five."))
        await cards_stored(host, 1)
        listed = await host.catalogue.listing("m")
    people = [(each.name, each.acts, each.words) for each in listed.totals.people]
    assert people == [("Ana", 2, 4), ("Bo", 1, 1)]
    async with hosting(tmp_path) as host:
        with monkeypatch.context() as patch:
            patch.delattr(Meeting, "restore")
            assert await host.catalogue.listing("m") == listed
            assert await host.found("three") == ["m"]
        await host.journal.set_meeting_note("m", NOTE, b"damaged")
    async with hosting(tmp_path) as host:
        assert await host.found("three") == ["m"]
        assert await host.catalogue.listing("m") == listed


async def test_a_series_tells_its_next_meeting_what_is_usual(tmp_path):
    async def told(meeting):
        return (await host.views.transcript(meeting))[0].usual_shares

    async with hosting(tmp_path) as host:
        await host.send("a", short(*["Ana: Yes."] * 3, "Bo: No.", series="s", date="2026-01-01"))
        await host.send("b", short("Ana: Yes.", "Cy: No.", series="s", date="2026-01-08"))
        await host.send("other", short("Di: Yes.", series="t"))
        await host.send("next", [Describe(series="s")])
        await host.send("between", [Describe(series="s", date="2026-01-04")])
        await host.send("exported", [Describe(series="s", verbatim=True)])
        assert await told("next") == {"Ana": 0.625, "Bo": 0.25, "Cy": 0.5}
        assert await told("between") == await told("b") == {"Ana": 0.75, "Bo": 0.25}
        await host.send("next", [Describe(series=None)])
        assert not any([await told(meeting) for meeting in ("a", "next", "exported")])


async def test_every_server_of_a_cluster_finds_the_same(tmp_path):
    with nats_nodes(tmp_path) as (_, url):
        async with hosting(nats=url) as first, hosting(nats=url) as second:
            assert await second.found("quokka") == []
            await first.send("m", short("Ana: A quokka.", title="Zoo"))
            assert await second.found("quokka zoo") == ["m"]
            await second.send("m", [Correct("#1", text="A wombat.")])
            for host in (first, second):
                assert (await host.found("quokka"), await host.found("wombat")) == ([], ["m"])
            await first.journal.delete("m")
            assert await second.found("wombat") == await second.found() == []
