"""The `follow` command, between a stand-in and a real server."""

import asyncio
import json
import os
from datetime import date

import pytest

from streams.client.connector import Connector
from streams.client.relay import relay_all
from tests.streams.access.test_gate import make_token
from tests.streams.one_meeting import CUES
from tests.streams.servers import free_port, serving
from tests.streams.sources.services import (
    END,
    VexaGateway,
    frames_of,
    vexa_segment,
    vexa_status,
)
from tests.streams.sources.test_feeds import assert_is_the_one_meeting, described
from tests.support import run_command

WRONG_ID_BEFORE_0_12 = {"error": "authorization_service_error", "status": 422, "detail": "..."}
WRONG_ID = {"error": "invalid_subscribe_payload", "details": ["authorization_service_error:422"]}


async def follow(server, *arguments, lines=(), key=VexaGateway.KEY):
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    environment = os.environ | {"MEETING_ASSISTANT_VEXA_KEY": key}
    command = "follow", *arguments, "--url", server.url
    return await asyncio.to_thread(run_command, *command, input=text, env=environment)


async def test_vexa_is_dialled_again_and_what_was_missed_is_fetched(server, encoder):
    gateway = VexaGateway(
        (map(vexa_segment, CUES[:3]), frames_of("vexa", CUES[3:10])),
        (map(vexa_segment, CUES[3:20]), [*frames_of("vexa", CUES[18:]), vexa_status("completed")]),
    )
    async with gateway.running() as url:
        done = await follow(server, "vexa", "teams/555", "--vexa-url", url)
    assert (done.returncode, done.stderr) == (0, f"Streaming into meeting 555-{date.today()}.\n")
    call = {"platform": "teams", "native_id": "555"}
    assert gateway.subscriptions == [{"action": "subscribe", "meetings": [call]}] * 2
    assert_is_the_one_meeting(await server.events(f"555-{date.today()}"), encoder)


@pytest.mark.parametrize(
    ("gateway", "frames", "key", "cause"),
    [
        ({}, [], "another-key", "refused the key"),
        ({"known": False}, [], VexaGateway.KEY, "knows no such call"),
        ({"refusal": WRONG_ID_BEFORE_0_12}, [], VexaGateway.KEY, "check the call's id"),
        ({"refusal": WRONG_ID}, [], VexaGateway.KEY, "check the call's id"),
        ({"refusal": WRONG_ID_BEFORE_0_12 | {"status": 503}}, [], VexaGateway.KEY, "cannot reach"),
        ({"status": "completed"}, [], VexaGateway.KEY, "has left"),
        ({}, [{"type": "error"}, "{", vexa_status("failed")], VexaGateway.KEY, "bot failed"),
    ],
)
async def test_vexas_refusals_are_explained(server, gateway, frames, key, cause):
    async with VexaGateway(([], frames), **gateway).running() as url:
        done = await follow(server, "vexa", "teams/555", "--vexa-url", url, key=key)
    assert done.returncode == 1
    assert cause in done.stderr.splitlines()[-1]
    assert key not in done.stderr


@pytest.mark.parametrize("source", ["deepgram", "assemblyai"])
async def test_piped_lines_go_on_past_a_bad_one(tmp_path, encoder, source):
    frames = frames_of(source, CUES)
    frames[4:4] = ["", "not JSON", {"type": "Results" if source == "deepgram" else "Turn"}]
    token = await make_token(tmp_path, "publisher", "plot")
    async with serving(tmp_path, require_tokens=True) as server:
        done = await follow(server, source, "--room", "plot", "--token", token, lines=frames)
        events = await server.events(f"plot-{date.today()}", await make_token(tmp_path, "admin"))
    assert (done.returncode, done.stderr.count("Error:")) == (1, 2)
    assert "line 6" in done.stderr
    assert_is_the_one_meeting(events, encoder)


@pytest.mark.parametrize(
    ("source", "failure"),
    [
        ("assemblyai", {"type": "Error", "error_code": 3008, "error": "Session expired"}),
        ("deepgram", {"type": "Error", "description": "Session expired", "request_id": "q-1"}),
    ],
)
async def test_a_recognisers_failure_is_told_and_does_not_end_the_meeting(server, source, failure):
    lines = [*frames_of(source, CUES[:2])[:-1], failure]
    done = await follow(server, source, "--meeting", "m", "--language", "en", lines=lines)
    assert (done.returncode, done.stderr.count("the recogniser failed: Session expired")) == (1, 1)
    state = await described(server, "m")
    assert (state["ended"], state["utterances"], state["language"]) == (False, 2, "en")


async def test_a_meeting_ends_with_the_input_unless_it_is_kept_open(server):
    lines = frames_of("deepgram", CUES[:2])
    for more in (["--keep-open"], []):
        assert (
            await follow(server, "deepgram", "--meeting", "m", *more, lines=lines)
        ).returncode == 0
    assert [event.type for event in await server.events("m")] == ["utterance"] * 2 + ["ended"]
    assert "already ended" in (await follow(server, "deepgram", "--meeting", "m")).stderr


async def test_a_relay_outlasts_a_restart_of_the_server(tmp_path):
    port, waiting, problems = free_port(), asyncio.Queue(), []
    frames = [*frames_of("deepgram", CUES), END, None]

    async def arriving():
        while frame := await waiting.get():
            yield frame

    async with serving(tmp_path, port=port) as server:
        connector, path = (
            Connector(server.url),
            "/v1/meetings/m/sources/deepgram?acks",
        )
        relay = asyncio.create_task(relay_all(connector, path, arriving(), print, problems.append))
        for frame in frames[:40]:
            waiting.put_nowait(frame)
        await anext(server.client().events("m"))
    async with serving(tmp_path, port=port) as server:
        for frame in frames[40:]:
            waiting.put_nowait(frame)
        await relay
        events = await server.events("m")
    assert problems == []
    words = [word for event in events if event.type == "utterance" for word in event.text.split()]
    assert words == " ".join(cue.text for cue in CUES).split()
