"""Three servers on a three-node NATS cluster."""

import asyncio
import json
import os
import signal
import time
from contextlib import ExitStack

import msgspec
import pytest

from assistant import End, Join, as_recorded
from streams.journal import open_journal
from tests.streams.access.test_gate import bearer
from tests.streams.brokers import nats_nodes
from tests.streams.servers import (
    ServerProcess,
    assert_same_events,
    receive,
    serving,
    undisturbed,
)
from tests.support import invented_utterances, run_command

ROUNDS = int(os.environ.get("MEETING_FAILOVERS", "1"))


class Talk:
    """A meeting that goes on until stopped. Its messages have no ids: the cluster gets no help."""

    def __init__(self, meeting, through):
        self.meeting, self.sent, self.longest_wait, self._going = meeting, [], 0.0, True
        self._heard = asyncio.create_task(through.events(meeting, seconds=None))
        self._speaking = asyncio.create_task(self._speak(through))

    async def _speak(self, through):
        async with through.socket(f"/v1/meetings/{self.meeting}/ingest") as socket:
            while not self.sent or not isinstance(self.sent[-1], End):
                burst = invented_utterances(3, seed=len(self.sent)) if self._going else [End()]
                began = time.monotonic()
                for message in burst:
                    await socket.send(msgspec.json.encode(message), text=True)
                assert [await receive(socket) for _ in burst] == [
                    {"type": "ack", "id": None}
                ] * len(burst)
                self.sent += burst
                self.longest_wait = max(self.longest_wait, time.monotonic() - began)
                await asyncio.sleep(0.1)

    async def moves_on(self):
        target = len(self.sent) + 9
        while len(self.sent) < target and not self._speaking.done():  # noqa: ASYNC110
            await asyncio.sleep(0.05)

    async def finish(self):
        self._going = False
        await self._speaking
        heard = await asyncio.wait_for(self._heard, 60)
        assert_same_events(heard, undisturbed(self.meeting, [Join("Ana"), *self.sent]))
        return heard


@pytest.fixture
def cluster(tmp_path):
    with nats_nodes(tmp_path, 3) as (nodes, url), ExitStack() as running:
        servers = [ServerProcess(tmp_path / f"server-{n}", "--nats", url) for n in range(3)]
        for server in servers:
            running.callback(server.start(wait=False).kill)
        yield nodes, url, [server.ready() for server in servers]


async def leader_of_journal(nodes, url):
    async with open_journal(nats=url) as journal:
        js = journal.connection.js
        while True:  # until a node that was restarted has caught up
            info = await journal.connection.patiently(
                lambda: js.stream_info("meeting-assistant-journal")
            )
            if info.cluster.leader and all(replica.current for replica in info.cluster.replicas):
                return nodes[int(info.cluster.leader[-1])]
            await asyncio.sleep(0.2)


async def test_meetings_outlive_their_owner_and_a_nats_node(cluster):
    nodes, url, (owner, *others) = cluster

    async def kill_owner(talks):
        owner.kill()
        await all_move_on(talks)
        await asyncio.to_thread(owner.start)

    async def stop_owner(talks):
        assert await asyncio.to_thread(owner.stop) == 0
        await all_move_on(talks)
        await asyncio.to_thread(owner.start)

    async def freeze_owner(talks):
        owner.process.send_signal(signal.SIGSTOP)
        await all_move_on(talks)  # the batches that were sent to it still wait in its socket
        owner.process.send_signal(signal.SIGCONT)
        await all_move_on(talks)

    async def kill_nats_leader(talks):
        leader = await leader_of_journal(nodes, url)
        leader.kill()
        await all_move_on(talks)
        leader.start()

    async def all_move_on(talks):
        await asyncio.gather(*(talk.moves_on() for talk in talks))

    for number in range(ROUNDS):
        for mishap in (kill_owner, stop_owner, freeze_owner, kill_nats_leader):
            talks = []
            for index, through in enumerate(others):
                meeting = f"{mishap.__name__}.{number}.{index}"
                await owner.publish(meeting, [Join("Ana")])  # the first to be asked takes it
                talks.append(Talk(meeting, through))
            await all_move_on(talks)
            await mishap(talks)
            for talk in talks:
                heard = await talk.finish()
                assert await owner.events(talk.meeting) == heard
            print(f"{mishap.__name__}: resumed in {max(t.longest_wait for t in talks):.1f} s")
    assert not [server for server in (owner, *others) if "Traceback" in server.log.read_text()]


async def test_tokens_lists_and_deletion_work_across_servers_on_one_node(tmp_path):
    messages = as_recorded(invented_utterances(70))
    with nats_nodes(tmp_path) as (_, url):
        async with (
            serving(tmp_path, nats=url, require_tokens=True) as first,
            serving(tmp_path, nats=url, require_tokens=True) as second,
        ):
            token = (await asyncio.to_thread(run_command, "token", "admin", "--nats", url)).stdout
            admin = bearer(token.strip())
            async with second.socket("/v1/events", additional_headers=admin) as everything:
                await first.publish("m", messages[:30], token)
                assert [(await receive(everything))["seq"] for _ in range(30)] == [*range(1, 31)]
            await second.publish("m", messages[:50], token)
            [listed] = json.loads((await second.fetch("/v1/meetings", admin))[2])["meetings"]
            assert (listed["id"], listed["utterances"]) == ("m", 47)

            async with first.socket("/v1/meetings/m/events", additional_headers=admin) as socket:
                assert (await second.fetch("/v1/meetings/m", admin, "DELETE"))[0] == 200
                await socket.wait_closed()
            assert socket.close_code == 4404
            await second.publish("m", messages, token)
            assert_same_events(await first.events("m", token), undisturbed("m", messages))
