import asyncio
import time

from assistant import End, Join, Leave, Utterance
from assistant.messages import Describe
from streams.hosting.workers import Workers
from streams.journal import open_journal
from tests.streams.hosting.hosts import hosting
from tests.streams.journal.pages import read
from tests.support import invented_utterances


async def test_what_is_on_its_way_does_not_bring_a_deleted_meeting_back(tmp_path):
    async with hosting(tmp_path) as host:
        answers = [host.intake.submit("m", said) for said in invented_utterances(2000)]
        await answers[0]
        async with open_journal(tmp_path) as command:
            await command.delete("m")
        codes = [refusal and refusal.code for refusal in await asyncio.gather(*answers)]
        assert set(codes[codes.index("meeting_deleted") :]) == {"meeting_deleted"}
        assert (await host.intake.submit("m", Join("Ana"), incarnation=0)).code == "meeting_deleted"
        assert await host.journal.summaries() == []
        assert await host.intake.submit("m", Join("Bo"), incarnation=1) is None


async def test_an_intercepted_message_is_passed_by_others_and_origins_are_stored(tmp_path):
    recognised = asyncio.Event()
    async with hosting(tmp_path) as host:
        host.intake.intercept = lambda _, sent: recognised.wait() if sent == End() else None
        ending = host.intake.submit("m", End())
        assert await host.intake.submit("m", Utterance("Ana", "Last words."), origin=b"mic") is None
        recognised.set()
        assert await ending is None
        pages = await read(host.journal, "m")
    assert [entry.origin for page in pages for entry in page.entries] == [b"mic", None]


async def test_a_servers_language_is_stored_first_and_begins_no_meeting(tmp_path):
    async with hosting(tmp_path, language="en") as host:
        assert await host.intake.submit("m", Leave("Nobody"))
        assert await host.journal.summary("m") is None
        await host.send("m", [Join("Ana")])
    async with hosting(tmp_path) as host:
        assert (await host.views.transcript("m"))[0].language == "en"


async def test_a_meeting_that_is_set_up_ahead_is_not_ended_as_abandoned(tmp_path):
    async with hosting(tmp_path, end_after=0.1) as host:
        await host.send("tomorrow", [Describe(title="Planning"), Join("Ana")])
        await host.send("left", [Describe(title="Retro"), Utterance("Ana", "Bye.")])
        while not (await host.journal.summary("left")).ended:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.1)
        assert not (await host.journal.summary("tomorrow")).ended


async def test_listeners_cost_little_disk(tmp_path):
    async def bytes_per_utterance(listeners):
        async with hosting(tmp_path / str(listeners)) as host:
            await host.send("m", [Join(f"Listener number {n}") for n in range(listeners)])
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            [(before,)] = await host.journal._reader.query(size)
            for said in invented_utterances(40):
                await host.send("m", [said])
            [(after,)] = await host.journal._reader.query(size)
        return (after - before) / 40

    alone, crowded = await bytes_per_utterance(0), await bytes_per_utterance(300)
    print(f"{alone:.0f} and {crowded:.0f} bytes")
    assert crowded < 1.5 * alone < 6000


async def test_a_meeting_that_has_worked_little_goes_ahead_of_busy_ones():
    workers, order = Workers(), []

    def busy():
        until = time.thread_time() + 0.12
        while time.thread_time() < until:
            pass

    await workers.run("busy", busy)
    queued = [workers.run("busy", lambda: order.append(time.sleep(0.05))) for _ in range(64)]
    await asyncio.gather(*queued, workers.run("small", lambda: order.append("small")))
    assert order.index("small") < 32
