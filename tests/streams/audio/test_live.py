"""The audio socket, on a real server with a real recogniser."""

import asyncio
import json
import os
import signal
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
import pytest_asyncio

from streams.server.app import running_services
from streams.server.settings import Settings
from tests.streams.audio.speech import errors, own_microphone, pcm, tracks, who_said
from tests.streams.audio.voice_model import voice_model
from tests.streams.servers import Address, close_code, eventually, make_token, receive

pytestmark = pytest.mark.asyncio(loop_scope="module")

STREAM = "stream=0123456789"


@asynccontextmanager
async def listening_server(data, **settings):
    given = {"speech_model": "tiny", "voice_model": voice_model(), "max_audio_streams": 3}
    async with running_services(Settings(port=0, data=data, **given | settings)) as services:
        server = Address(services.site.url)
        server.audio, server.data = services.audio, data
        yield server


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory):
    async with listening_server(tmp_path_factory.mktemp("data")) as server:
        yield server


@asynccontextmanager
async def microphone(server, meeting, query="", token=None):
    async with server.socket(
        f"/v1/meetings/{meeting}/audio?{query}", token, max_queue=None
    ) as socket:
        socket.first = await receive(socket)
        yield socket


async def send(socket, sound, size=16_000):
    for start in range(0, len(sound), size):
        await socket.send(sound[start : start + size])


async def until(socket, kind, **fields):
    async with asyncio.timeout(120):
        while True:
            frame = await receive(socket)
            if frame["type"] == kind and fields.items() <= frame.items():
                return frame


async def shown(page, listening):
    async with asyncio.timeout(120):
        while bool((await until(page, "state"))["listening"]) != listening:
            pass


async def stop(socket):
    await socket.send(json.dumps({"type": "stop"}))
    await until(socket, "done")


async def tell(server, meeting, **message):
    await server.ask("POST", f"/v1/meetings/{meeting}/ingest", message)


async def lines(server, meeting):
    history = await server.ask("GET", f"/v1/meetings/{meeting}/history")
    return sorted(
        (SimpleNamespace(**line) for line in history["lines"]), key=lambda line: line.start
    )


def from_first(heard):
    """Times from the sound's start, which the meeting's clock had passed by a moment."""
    offset = heard[0].start - 0.58
    for line in heard:
        line.start, line.end = line.start - offset, line.end - offset
    return heard


def shared(count):
    return pcm(tracks(3, count).sum(0))


async def test_a_server_starts_no_recogniser_until_it_listens(server):
    assert server.audio.recogniser.child is None
    assert (await server.ask("GET", "/v1/meetings/none/audio"))["state"] == "off"
    assert (await server.call("POST", "/v1/meetings/none/audio", {"type": "pause"}))[0] == 409


async def test_the_end_waits_for_odd_frames_sent_too_fast(server):
    async with (
        server.socket("/v1/meetings/fast/state") as page,
        microphone(server, "fast") as socket,
    ):
        assert socket.first == {"type": "ready", "received": 0}
        await shown(page, listening=True)
        await send(socket, shared(3), 4097)
        await tell(server, "fast", type="end")
        heard = from_first(await lines(server, "fast"))
        await until(socket, "done")
        assert await close_code(socket) == 1000
        await shown(page, listening=False)
    assert who_said(heard, 3) == [{"Voice 1"}, {"Voice 2"}, {"Voice 3"}]
    assert errors(heard, 3) < 0.15
    async with microphone(server, "fast") as socket:
        assert socket.first["code"] == "meeting_ended"


async def test_a_lost_connection_loses_no_speech(server):
    sound = shared(2)
    async with microphone(server, "lost", f"speaker=Ana&{STREAM}") as socket:
        await send(socket, sound[:70_001])
        await until(socket, "ack", received=70_001)
        socket.transport.abort()
    async with microphone(server, "lost", f"speaker=Ana&{STREAM}") as socket:
        await send(socket, sound[socket.first["received"] :])
        await stop(socket)
    assert errors(await lines(server, "lost"), 2) < 0.1


async def test_names_taps_and_corrections_outlast_the_guesses(server):
    sound, cut = shared(6), len(shared(3)) - 16_000
    async with microphone(server, "named") as socket:
        await send(socket, sound[:cut])
        await socket.send(json.dumps({"type": "pause"}))
        async with asyncio.timeout(120):
            async for event in server.client().events("named", types=["utterance"]):
                if "water" in event.text:
                    break
        await tell(server, "named", type="rename", speaker="Voice 1", to="Ana")
        await tell(server, "named", type="correct", utterance=event.id, speaker=None)
        await send(socket, sound[cut : cut + 200_000])
        await socket.send(json.dumps({"type": "tap", "speaker": "Bo"}))
        await send(socket, sound[cut + 200_000 :])
        await stop(socket)
    heard = await lines(server, "named")
    said = {word: line.speaker for line in heard for word in line.text.strip(".").split()}
    assert [said[word] for word in ("garden", "trees", "water", "school", "Monday")] == [
        "Ana", "Bo", None, "Ana", "Bo",
    ]  # fmt: skip


async def test_three_devices_count_bleed_once_and_a_fourth_is_refused(server):
    async with (
        microphone(server, "own", "speaker=Ana") as ana,
        microphone(server, "own", "speaker=Bo") as bo,
        microphone(server, "own", "speaker=Cy") as cy,
    ):
        async with microphone(server, "own", "speaker=Di") as di:
            assert di.first["code"] == "too_many_streams"
            assert await close_code(di) == 4400
        sounds = [pcm(own_microphone(tracks(3, 3), index)) for index in range(3)]
        for start in range(0, len(sounds[0]), 16_000):
            for socket, sound in zip((ana, bo, cy), sounds, strict=True):
                await socket.send(sound[start : start + 16_000])
        await tell(server, "own", type="end")
    heard = await lines(server, "own")
    assert [line.speaker for line in heard] == ["Ana", "Bo", "Cy"]
    assert errors(heard, 3) < 0.15


async def test_a_participant_sends_only_as_themselves(server):
    await server.ask("POST", "/v1/meetings", {"id": "guest", "people": ["Ana", "Bo"]})
    token = await make_token(server.data, "participant", "guest", "Bo")
    async with microphone(server, "guest", f"speaker=Ana&{STREAM}") as ana:
        for query in ("speaker=Ana", STREAM, "source=tab"):
            async with microphone(server, "guest", query, token) as socket:
                assert socket.first["code"] == "forbidden"
        await stop(ana)
    async with microphone(server, "guest", token=token) as socket:
        await socket.send(json.dumps({"type": "tap", "speaker": "Ana"}))
        assert "only the host" in (await until(socket, "error"))["message"]
        await send(socket, shared(1))
        await stop(socket)
    assert {line.speaker for line in await lines(server, "guest")} == {"Bo"}


async def test_the_hosts_pause_discards_sound_and_bad_frames_are_answered(server):
    await server.ask("POST", "/v1/meetings", {"id": "paused"})
    async with microphone(server, "paused") as socket:
        status = await server.ask("POST", "/v1/meetings/paused/audio", {"type": "pause"})
        assert (status["listening"], status["state"]) == (False, "paused")
        await send(socket, shared(1))
        for text in ("hello", '{"type": "people", "count": 0}', '{"type": "tap", "speaker": " "}'):
            await socket.send(text)
            await until(socket, "error", code="invalid_message")
        await stop(socket)
    assert await lines(server, "paused") == []


async def test_deleting_a_meeting_stops_its_listening(server):
    await server.ask("POST", "/v1/meetings", {"id": "gone"})
    async with microphone(server, "gone") as socket:
        await send(socket, shared(3))
        await server.fetch("/v1/meetings/gone", method="DELETE")
        assert await close_code(socket) in (4400, 4404)
    assert server.audio.session("gone") is None
    assert (await server.call("GET", "/v1/meetings/gone"))[0] == 404


async def test_a_crash_of_the_recogniser_is_reported_and_survived(server):
    async with microphone(server, "crash", "speaker=Ana") as socket:
        os.kill(server.audio.recogniser.child.pid, signal.SIGKILL)
        await until(socket, "error", code="audio_lost")
        await send(socket, shared(1))
        await stop(socket)
    assert errors(await lines(server, "crash"), 1) < 0.1


async def test_lag_is_shown_while_the_recogniser_is_held_up(server):
    async with microphone(server, "slow", "speaker=Ana") as socket:
        await until(socket, "status", state="listening")
        os.kill(server.audio.recogniser.child.pid, signal.SIGSTOP)
        try:
            await send(socket, shared(1))
            await eventually(lambda: server.audio.status("slow").lag >= 1)
        finally:
            os.kill(server.audio.recogniser.child.pid, signal.SIGCONT)
        await stop(socket)
    assert errors(await lines(server, "slow"), 1) < 0.1


async def test_a_server_without_voices_says_so_and_stores_its_last_words(tmp_path):
    (tmp_path / "voice.onnx").touch()
    async with (
        listening_server(tmp_path, voice_model=tmp_path / "voice.onnx") as server,
        microphone(server, "plain") as socket,
    ):
        assert "tap who is speaking" in (await until(socket, "status", voices=False))["notice"]
        await socket.send(json.dumps({"type": "tap", "speaker": "Ana"}))
        await send(socket, shared(1))
        await until(socket, "ack", received=len(shared(1)))
    async with listening_server(tmp_path) as server:
        assert {line.speaker for line in await lines(server, "plain")} == {"Ana"}


async def test_a_missing_speech_model_is_told_to_the_microphone(tmp_path):
    async with (
        listening_server(tmp_path, speech_model="huge") as server,
        microphone(server, "m") as socket,
    ):
        assert "huge" in (await until(socket, "error", code="no_model"))["message"]
