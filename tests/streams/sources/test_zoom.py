"""Zoom's Realtime Media Streams, from a stand-in."""

import asyncio
import json
from datetime import date

import pytest

from assistant import InputError
from streams.sources.zoom import stream
from tests.streams.one_meeting import CUES, SPEAKERS
from tests.streams.servers import eventually, serving
from tests.streams.sources.services import (
    EPOCH,
    corrected,
    cue,
    frames_of,
    translated,
    zoom_event,
    zoom_sentence,
)
from tests.streams.sources.test_feeds import assert_is_the_one_meeting, described, heard
from tests.streams.sources.zoom import APP, CALL, ZoomServers, hexed, post_webhook

MEETING = f"zoom-{date.today()}"


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(stream, "_FIRST_WAIT", 0.05)


@pytest.fixture
async def zoom():
    async with ZoomServers().running() as running:
        yield running


@pytest.fixture
async def server(tmp_path):
    async with serving(tmp_path, **APP) as address:
        yield address


async def test_a_call_from_validation_through_interruptions_to_its_stop(server, zoom, encoder):
    reply = await post_webhook(server, "endpoint.url_validation", {"plainToken": "abc"})
    assert reply.json() == {"plainToken": "abc", "encryptedToken": hexed("token", "abc")}

    await zoom.tell(server, "started", meeting_id=812)
    await zoom.flowing()
    assert zoom.subscribed == [3, 4]
    await zoom.send(frames_of("zoom", CUES[:8]))
    await zoom.keep_alive("media")

    await zoom.sockets["signalling"].send(json.dumps({"msg_type": 6, "event": {"event_type": 7}}))
    await zoom.flowing()
    assert zoom.handshakes == ["signalling", "media", "media"]
    await zoom.send(frames_of("zoom", CUES[6:16]))
    await zoom.keep_alive("media")

    zoom.sockets["signalling"].transport.abort()
    await zoom.flowing()
    await zoom.send(frames_of("zoom", CUES[16:24]))
    await zoom.tell(server, "interrupted", meeting_id=812)
    await zoom.flowing()
    await zoom.send([*frames_of("zoom", CUES[24:]), zoom_event(4, 999, (2,))])
    await zoom.tell(server, "stopped", stop_reason=6)

    events = await server.events(f"zoom-812-{date.today()}")
    assert_is_the_one_meeting(events, encoder)
    assert [event.speaker for event in events if event.type == "joined"] == list(SPEAKERS)
    assert {event.speaker for event in events if event.type == "left"} == {SPEAKERS[1]}
    assert (await described(server, f"zoom-812-{date.today()}"))["series"] == "zoom-812"
    await asyncio.wait_for(zoom.sockets["media"].wait_closed(), 30)


@pytest.mark.parametrize("wrong", [{"key": "another"}, {"age": 400}, {"age": -400}])
async def test_a_bad_or_old_signature_is_refused(server, zoom, wrong):
    started = {"meeting_uuid": CALL, "rtms_stream_id": zoom.stream, "server_urls": zoom.url}
    for event in ("endpoint.url_validation", "meeting.rtms_started"):
        reply = await post_webhook(server, event, started | {"plainToken": "abc"}, **wrong)
        assert (reply.status_code, reply.json()["code"]) == (401, "invalid_signature")
    assert zoom.handshakes == []


async def test_a_restart_and_a_failed_stream_leave_the_call_one_meeting(tmp_path, zoom):
    async with serving(tmp_path, **APP) as server:
        await zoom.tell(server, "started")
        await zoom.flowing()
        await zoom.send(frames_of("zoom", CUES[:3]))
    async with serving(tmp_path, **APP) as server:
        await zoom.flowing()
        await zoom.send(frames_of("zoom", CUES[3:6]))
        await zoom.tell(server, "stopped", stop_reason=12)
        zoom.stream = "stream-2"
        await zoom.tell(server, "started")
        await zoom.flowing()
        await zoom.send(frames_of("zoom", CUES[6:9]))
        await zoom.sockets["signalling"].send(json.dumps({"msg_type": 8, "state": 4, "reason": 6}))
        assert await heard(server, MEETING) == [(one.text, one.start) for one in CUES[:9]]
        await zoom.tell(server, "stopped", stop_reason=6)
        assert (await described(server, MEETING))["series"] is None
        assert len(json.loads((await server.fetch("/v1/meetings"))[2])["meetings"]) == 1


async def test_a_revoked_stream_deletes_its_meeting(server, zoom):
    await zoom.tell(server, "started")
    await zoom.flowing()
    await zoom.send(frames_of("zoom", CUES[:3]))
    await anext(server.client().events(MEETING))
    await zoom.tell(server, "stopped", stop_reason=8)
    await eventually(lambda: server.get(f"/v1/meetings/{MEETING}")[0] == 404)


async def test_deleting_the_meeting_hangs_up_on_zoom(server, zoom):
    await zoom.tell(server, "started")
    await zoom.flowing()
    await zoom.send(frames_of("zoom", CUES[:1]))
    await anext(server.client().events(MEETING))
    await server.fetch(f"/v1/meetings/{MEETING}", method="DELETE")
    await asyncio.wait_for(zoom.sockets["signalling"].wait_closed(), 30)
    assert (await server.fetch(f"/v1/meetings/{MEETING}"))[0] == 404


async def test_a_duplicate_is_waited_out_and_a_wrong_secret_is_named(server, caplog):
    async with ZoomServers(8, 3).running() as zoom:
        await zoom.tell(server, "started")
        await eventually(lambda: "check --zoom-client-id and --zoom-client-secret" in caplog.text)
        assert zoom.handshakes == ["signalling"] * 2


async def test_some_of_zooms_settings_are_not_enough(tmp_path):
    with pytest.raises(InputError, match="--zoom-secret-token"):
        async with serving(tmp_path, zoom_client_id="id"):
            pass


def test_a_revised_sentence_is_a_correction_and_its_number_is_the_speakers_own():
    first = zoom_sentence(1, cue("Ana", "Hello ward", 0), sentence_id=0, attribute=1)
    other = zoom_sentence(2, cue("Bo", "Hi", 1), sentence_id=0, attribute=1)
    revised = zoom_sentence(1, cue("Ana", "Hello world", 0), sentence_id=0, attribute="2")
    del revised["content"]["start_time"]
    earlier = translated("zoom", [first, other])
    later = translated("zoom", [revised, first, revised], earlier)
    assert len(later) == 1
    assert corrected(earlier + later) == [("Ana", "Hello world", 0), ("Bo", "Hi", 1)]


def test_times_in_microseconds_and_a_lone_timestamp():
    frames = [
        {"msg_type": 17, "content": {"user_id": 1, "data": "Yes.", "timestamp": time}}
        for time in (EPOCH * 10**6, (EPOCH + 5) * 10**3)
    ]
    assert [start for *_, start in corrected(translated("zoom", frames))] == [0, 5]
