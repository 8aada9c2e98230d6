import asyncio
import logging
from types import SimpleNamespace

import pytest

from assistant import End, Join, Leave, Rename, Utterance, as_recorded
from assistant.alerts import AlertSettings
from assistant.events import encode_event
from assistant.forecast import load_forecaster
from assistant.measures.graphs import Graphs
from assistant.meeting import Meeting
from streams.client import ClientError
from streams.hosting.shared_models import SharedModels
from streams.server.app import running_server
from streams.server.logs import _DiscreetFormatter
from streams.server.settings import Settings
from tests.streams.servers import Address, assert_same_events, exchange, serving, undisturbed
from tests.support import invented_utterances

MESSAGES = as_recorded(
    [
        *invented_utterances(50),
        Rename("Bo", "Cy"),
        Leave("Ana"),
        Utterance("Di", "If the soil test comes back"),
        *invented_utterances(100, ["Cy"], seed=1),
        Utterance("Di", "under six. Then we wait. " * 25),
        *invented_utterances(70, ["Ana", "Bo", "Di"], seed=2),
    ]
)


async def test_an_idle_meeting_leaves_memory_and_returns_without_redoing_windows(
    tmp_path, monkeypatch
):
    expected, measured, measure = undisturbed("m", MESSAGES), [], Graphs.measure
    monkeypatch.setattr(Graphs, "measure", lambda *a: measured.append(a[1].window) or measure(*a))
    async with serving(tmp_path, idle_after=0.02) as server:
        for start in range(0, len(MESSAGES), 27):
            await server.publish("m", MESSAGES[start : start + 27])
            await server.until("meetings", lambda count: count == 0)
        assert_same_events(await server.events("m"), expected)
    assert measured == [event.window for event in expected if event.type == "window"]


async def test_stored_events_stay_when_the_models_change(tmp_path, encoder):
    async with serving(tmp_path) as server:
        await server.publish("m", MESSAGES[:100])
        async with server.socket("/v1/meetings/m/events?after=0") as socket:
            before = [await socket.recv(decode=False) for _ in range(100)]

    # The same geometry in other coordinates, so flow must not move.
    mirrored = SimpleNamespace(name="mirrored", encode=lambda t: encoder.encode(t)[:, ::-1].copy())
    models = SharedModels(mirrored, load_forecaster("paper"), AlertSettings())
    async with running_server(Settings(port=0, data=tmp_path), models) as http:
        server = Address(http)
        await server.publish("m", MESSAGES)
        after = await server.events("m")
    assert [encode_event(event) for event in after[:100]] == before
    assert [e.forward_flow for e in after if e.type == "utterance"] == pytest.approx(
        [e.forward_flow for e in undisturbed("m", MESSAGES) if e.type == "utterance"], abs=1e-4
    )


async def test_a_fault_costs_one_message_and_is_logged_without_its_text(
    server, monkeypatch, caplog
):
    hear = Meeting.hear

    def faulty(meeting, message, *rest, **named):
        events = hear(meeting, message, *rest, **named)
        if getattr(message, "speaker", None) == "Gremlin":
            raise KeyError(message.text)
        return events

    poison = Utterance("Gremlin", "confidential".upper())

    async def publish_with_poison():
        async with server.client().publisher("m") as publisher:
            for message in [*MESSAGES[:30], poison, *MESSAGES[30:60]]:
                await publisher.send(message)
            with pytest.raises(ClientError) as refused:
                await publisher.flush()
            assert refused.value.code == "internal_error"
            await publisher.send(End())

    monkeypatch.setattr(Meeting, "hear", faulty)
    await asyncio.gather(publish_with_poison(), server.publish("other", MESSAGES))
    assert_same_events(await server.events("m"), undisturbed("m", [*MESSAGES[:60], End()]))
    assert_same_events(await server.events("other"), undisturbed("other", MESSAGES))
    [record] = [record for record in caplog.records if record.levelno == logging.ERROR]
    record.exc_text = None
    logged = _DiscreetFormatter().format(record)
    assert "KeyError" in logged
    assert poison.text not in logged


async def test_an_abandoned_meeting_ends(tmp_path):
    async with serving(tmp_path, end_after=0.3) as server:
        await server.publish("m", [Join("Ana")])
        joined, ended = await server.events("m")
    assert ended.at - joined.at >= 300


async def test_a_refused_first_message_makes_no_meeting(server):
    async with server.socket("/v1/meetings/m/ingest") as socket:
        await exchange(socket, {"type": "leave", "speaker": "Ana"})
    assert (await server.fetch("/v1/meetings/m"))[0] == 404


async def test_deleting_a_live_meeting_tells_subscribers_and_frees_its_id(server):
    await server.publish("m", MESSAGES[:40])
    async with server.socket("/v1/meetings/m/events") as socket:
        assert (await server.fetch("/v1/meetings/m", method="DELETE"))[0] == 200
        await socket.wait_closed()
    assert socket.close_code == 4404
    await server.publish("m", MESSAGES)
    assert_same_events(await server.events("m"), undisturbed("m", MESSAGES))
