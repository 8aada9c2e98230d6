"""The server as a process: killed, stopped, and short of disk."""

import asyncio
import json
import os
import random
import sys

import pytest

from assistant import End, as_recorded
from assistant.events import encode_event
from streams.client import ClientError
from tests.streams.servers import ServerProcess, assert_same_events, receive, undisturbed
from tests.support import invented_utterances, need, run_command

KILLS = int(os.environ.get("MEETING_KILLS", "4"))


async def test_kills_at_random_moments_lose_and_double_nothing(tmp_path):
    rng, killing = random.Random(KILLS), True

    async def speak(meeting):
        sent = []
        async with server.client().publisher(meeting) as publisher:
            while killing:
                for message in invented_utterances(rng.randint(1, 12), seed=rng.random()):
                    sent.append(message)
                    await publisher.send(message)
                await publisher.flush()
                await asyncio.sleep(rng.random() / 30)
            await publisher.send(End())
        return sent

    meetings = ["a", "b", "c"]
    with ServerProcess(tmp_path) as server:
        listening = [asyncio.create_task(server.events(m, seconds=None)) for m in meetings]
        speaking = [asyncio.create_task(speak(meeting)) for meeting in meetings]
        for _ in range(KILLS):
            await server.until("events_total")
            await asyncio.sleep(rng.random() / 2)
            server.kill()
            await asyncio.to_thread(server.start)
        killing = False

        for meeting, sent, heard in zip(meetings, speaking, listening, strict=True):
            sent, heard = await sent, await heard
            ids = [event.id for event in heard if event.type == "utterance"]
            assert len(set(ids)) == len(sent)
            for message, given in zip(sent, ids, strict=True):
                message.id = given
            assert_same_events(heard, undisturbed(meeting, [*sent, End()]))
            stored = await server.events(meeting)
            assert list(map(encode_event, stored)) == list(map(encode_event, heard))
    assert "Traceback" not in server.log.read_text()


async def test_sigterm_answers_whatever_it_stored(tmp_path):
    with ServerProcess(tmp_path) as server:
        async with server.socket("/v1/meetings/m/ingest", max_queue=None) as socket:
            for number in range(400):
                await socket.send(json.dumps({"speaker": "Ana", "text": f"Secret plan {number}."}))
            replies = [await receive(socket)]
            stopping = asyncio.create_task(asyncio.to_thread(server.stop))
            replies += [json.loads(frame) async for frame in socket]
        assert (socket.close_code, await stopping) == (1001, 0)
    acknowledged = sum(reply["type"] == "ack" for reply in replies)
    assert {reply["code"] for reply in replies[acknowledged:]} <= {"shutting_down"}
    exported = run_command(
        "meetings", "export", "m", "--messages", "--data", server.data
    ).stdout.splitlines()
    assert len(exported) == acknowledged
    assert "Secret" not in server.log.read_text()


async def test_a_full_disk_refuses_clearly_and_recovers_in_order(tmp_path):
    need(sys.platform == "linux", "limiting another process's files takes Linux")
    from resource import RLIM_INFINITY, RLIMIT_FSIZE, prlimit

    messages = as_recorded(invented_utterances(400))
    with ServerProcess(tmp_path) as server:
        prlimit(server.process.pid, RLIMIT_FSIZE, (500_000, RLIM_INFINITY))
        listening = asyncio.create_task(server.events("m"))
        with pytest.raises(ClientError, match="disk is full") as refused:
            await server.publish("m", messages, patience=0)
        assert refused.value.code == "storage_full"

        waiting = asyncio.create_task(server.publish("m", messages))
        await asyncio.sleep(1.5)
        assert not waiting.done()
        prlimit(server.process.pid, RLIMIT_FSIZE, (RLIM_INFINITY, RLIM_INFINITY))
        await waiting
        assert_same_events(await listening, undisturbed("m", messages))
