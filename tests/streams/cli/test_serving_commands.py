import asyncio
import json
import re
import subprocess
import sys

import pytest

from streams.demo import MEETING
from tests.streams.servers import Address, ServerProcess, assert_same_events, free_port
from tests.support import COMMAND, run_command


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ServerProcess(tmp_path_factory.mktemp("server")) as running:
        yield running


def lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


async def replayed(server, file, meeting):
    async with server.socket(f"/v1/meetings/{meeting}/events", max_queue=None) as socket:
        arguments = "replay", file, "--speed", "max", "--url", server.url
        result = await asyncio.to_thread(run_command, *arguments)
        assert result.returncode == 0, result.stderr
        return [json.loads(frame) async for frame in socket]


async def test_replay_of_a_real_meeting_equals_analyze(server, corpora):
    file = corpora / "ami" / "ES2013d.jsonl"
    events = await replayed(server, file, "ES2013d")
    assert sum(event["type"] == "window" for event in events) == 38
    assert_same_events(events, lines(run_command("analyze", file, "--format", "jsonl")))


async def test_a_meeting_is_replayed_listed_exported_and_deleted(server, tmp_path):
    events = await replayed(server, MEETING, "meeting")
    again = run_command("replay", MEETING, "--url", server.url)
    assert (again.returncode, "already ended" in again.stderr) == (1, True)

    def meetings(*arguments):
        return run_command("meetings", *arguments, "--data", server.data)

    assert lines(meetings("list", "--json"))[0]["seq"] == len(events)
    assert lines(meetings("export", "meeting", "--events")) == events
    (tmp_path / "meeting.jsonl").write_text(meetings("export", "meeting").stdout, "utf-8")
    analyzed = run_command("analyze", tmp_path / "meeting.jsonl", "--format", "jsonl")
    assert_same_events(lines(analyzed), events)

    assert meetings("delete", "meeting").returncode == 0
    said = max((event.get("text", "") for event in events), key=len)[:30].encode()
    assert not any(said in path.read_bytes() for path in server.data.iterdir())
    assert "no meeting" in meetings("export", "meeting").stderr
    assert_same_events(await replayed(server, MEETING, "meeting"), events)


async def test_replay_passes_on_standard_input_past_a_bad_line(server):
    said, refused = '{"speaker": "A", "text": "Yes."}', '{"type": "leave", "speaker": "Z"}'
    feed = "\n".join([said, "?", refused, said])
    result = run_command("replay", "-", "--meeting", "piped", "--url", server.url, input=feed)
    assert (result.returncode, result.stderr.count("Error:")) == (1, 2)
    assert [e.type for e in await server.events("piped")] == ["utterance", "utterance", "ended"]


def test_what_goes_wrong_is_said_in_a_line(server, tmp_path):
    for arguments, cause in [
        (["replay", MEETING, "--url", f"ws://127.0.0.1:{free_port()}"], "cannot reach"),
        (["replay", MEETING, "--speed", "0"], "above 0"),
        (["serve", "--data", server.data, "--port", 0], "another server"),
        (["serve", "--data", tmp_path, "--port", server.port], "cannot listen"),
        (["serve", "--data", tmp_path, "--allow-origin", "*"], "--allow-origin takes"),
    ]:
        result = run_command(*arguments)
        assert result.returncode
        assert cause in result.stderr
        assert "Traceback" not in result.stderr


async def test_the_demo_plays_and_stops():
    command = [*COMMAND, "demo", "--port", "0", "--speed", "max", "--no-browser"]
    demo = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE)
    try:
        shown = (await asyncio.wait_for(demo.stdout.readuntil(b"Ctrl-C"), 180)).decode()
        events = await Address(re.search(r"http://[\d.:]+", shown)[0]).events("invented-demo")
    finally:
        demo.terminate()
    assert await demo.wait() == 0
    assert "invented" in shown
    assert {"dominating", "unheard"} <= {e.kind for e in events if e.type == "alert"}


@pytest.mark.parametrize("arguments", [["--help"], ["convert", str(MEETING)]], ids=lambda a: a[0])
def test_light_commands_load_no_model_or_compiler(arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numba", "onnxruntime", "sklearn", "torch", "networkx"}
