import asyncio
import json

import pytest
from websockets.asyncio.server import serve

from assistant import Correct, End, Join, Utterance
from assistant.events import EndedEvent, JoinedEvent, encode_event
from streams.client import Client, ClientError
from streams.journal import open_journal
from tests.streams.servers import free_port, serving


async def test_events_of_an_unknown_type_are_skipped_and_not_asked_for_again():
    asked = []

    async def later_release(socket):
        asked.append(socket.request.path)
        if len(asked) == 1:
            await socket.send(encode_event(JoinedEvent(speaker="Ana", seq=1)), text=True)
            await socket.send(json.dumps({"type": "applause", "meeting": "m", "seq": 2}))
            await socket.close(1001)
        else:
            await socket.send(encode_event(EndedEvent(seq=3)), text=True)

    async with serve(later_release, "127.0.0.1", 0) as server:
        client = Client(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        assert [event.type async for event in client.events("m")] == ["joined", "ended"]
    assert asked[1].endswith("after=2")


async def test_state_history_and_corrections_after_the_end(server):
    client = server.client()
    assert await client.state("m") is None
    await server.publish("m", [Utterance("Ana", "One.", id="a"), Utterance("Bo", "Two."), End()])
    events = client.events("m", after=2, keep_open=True)
    assert (await anext(events)).type == "ended"
    await server.publish("m", [Correct("a", speaker="Bo")])
    assert (await anext(events)).type == "corrected"
    await events.aclose()
    assert [event.type async for event in client.events("m", types="ended")] == ["ended"]
    assert {each.name: each.acts for each in (await client.state("m")).people}["Bo"] == 2
    assert [line.text for line in (await client.history("m", 1)).lines] == ["Two."]


@pytest.mark.parametrize("reused", [False, True])
async def test_clients_that_were_away_during_a_deletion_do_not_carry_over(tmp_path, reused):
    port = free_port()
    client = Client(f"ws://127.0.0.1:{port}")
    publishing, events = client.publisher("m"), client.events("m")
    async with serving(tmp_path, port=port):
        publisher = await publishing.__aenter__()
        await publisher.send(Join("Ana"))
        assert (await anext(events)).speaker == "Ana"
    await publisher.send(Utterance("Ana", "Still here."))
    async with open_journal(tmp_path) as command:
        await command.delete("m")
    if reused:
        async with serving(tmp_path) as elsewhere:
            await elsewhere.publish("m", [Join("Bo"), Join("Cy")])

    async with serving(tmp_path, port=port) as server:
        for carrying_on in (publishing.__aexit__(None, None, None), anext(events)):
            with pytest.raises(ClientError) as refused:
                await asyncio.wait_for(carrying_on, 60)
            assert refused.value.code == "meeting_gone"
        listed = (await server.ask("GET", "/v1/meetings"))["meetings"]
    assert [each["speakers"] for each in listed] == [["Bo", "Cy"]] * reused
