import asyncio
import random
import threading
from itertools import pairwise

import pytest

from assistant import Correct, InputError, Meeting, Utterance, as_recorded
from tests.mistakes import figures, with_mistakes
from tests.streams.brokers import nats_nodes
from tests.streams.hosting.hosts import hosting, short
from tests.streams.servers import assert_same_events
from tests.support import invented_utterances


def assert_same_figures(state, messages):
    meeting = Meeting(state.meeting)
    list(meeting.run(messages))
    assert_same_events([figures(state) | {"seq": 0}], [figures(meeting.state()) | {"seq": 0}])


@pytest.fixture
def replays(monkeypatch):
    """The threads on which meetings were replayed."""
    threads, replay = [], Meeting._replay

    def counted(*arguments):
        threads.append(threading.current_thread())
        return replay(*arguments)

    monkeypatch.setattr(Meeting, "_replay", counted)
    return threads


@pytest.mark.parametrize("seed", range(2))
async def test_a_corrected_meeting_is_as_if_sent_right_whatever_the_restarts(tmp_path, seed):
    sent, right = with_mistakes(seed)
    cuts = [0, *sorted(random.Random(seed).sample(range(1, len(sent)), 3)), len(sent)]
    for start, end in pairwise(cuts):
        async with hosting(tmp_path) as host:
            await host.send("m", sent[start:end])
            live = await host.views.state("m")
    async with hosting(tmp_path) as host:
        assert_same_figures(await host.views.state("m"), right)
        assert_same_figures(live, await host.views.transcript("m"))
        events = [event async for event in host.journal.events("m")]
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    windows = [event.window for event in events if event.type == "window"]
    assert windows == list(range(len(windows)))


async def test_many_corrections_and_many_askers_cost_one_replay_off_the_loop(tmp_path, replays):
    async with hosting(tmp_path) as host:
        await host.send("m", as_recorded(invented_utterances(60))[:-1])
        replays.clear()
        for number in range(1, 21):
            await host.send("m", [Correct(f"#{number}", speaker="Di")])
        states = await asyncio.gather(*(host.views.state("m") for _ in range(50)))
    assert len({id(state) for state in states}) == len(replays) == 1
    assert replays[0] is not threading.current_thread()
    assert {person.name: person.acts for person in states[0].people}["Di"] == 20


async def test_a_replay_delays_no_other_meeting(tmp_path):
    release = threading.Event()

    def stuck(meeting):
        return release.wait(60)

    async with hosting(tmp_path) as host:
        for number in range(9):
            await host.send(
                f"long{number}", [Utterance("Ana", "Hello."), Correct("#1", text="Hi.")]
            )
        reading = [asyncio.create_task(host.views.read(f"long{n}", stuck)) for n in range(9)]
        await asyncio.sleep(0.1)
        await host.send("small", invented_utterances(25))
        assert (await host.views.state("small")).windows == 1
        assert not any(task.done() for task in reading)
        release.set()
        assert all(await asyncio.gather(*reading))


async def test_a_reused_id_shows_nothing_of_the_deleted_meeting(tmp_path):
    async with hosting(tmp_path) as host:
        await host.send("m", short("Ana: One.", "Ana: Two."))
        assert (await host.views.state("m")).acts == 2
        await host.journal.delete("m")
        with pytest.raises(InputError, match="no meeting m"):
            await host.views.state("m")
        await host.send("m", short("Bo: Three."))
        assert [line.text for line in (await host.views.history("m")).lines] == ["Three."]


async def test_another_server_follows_a_meeting_that_it_does_not_own(tmp_path):
    sent, right = with_mistakes(3)
    with nats_nodes(tmp_path) as (_, url):
        async with hosting(nats=url) as owner, hosting(nats=url) as other:
            for start in range(0, len(sent), 40):
                await (other if start else owner).send("m", sent[start : start + 40])
                ours, theirs = await owner.views.state("m"), await other.views.state("m")
                assert (ours.seq, ours.acts) == (theirs.seq, theirs.acts)
            assert_same_figures(theirs, right)
