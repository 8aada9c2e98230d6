"""The HTTP API: posting, reading, and the document that describes both."""

import asyncio
import json
import os
import subprocess
import sys

import msgspec
import pytest

from assistant import End, Rename, Utterance, as_recorded
from assistant.meeting import Meeting
from assistant.messages import Correct, Dismiss, Mute, Retract, Role
from streams.server.subscriptions import states
from tests.streams.server.curl import answer_to, fields, sse
from tests.streams.servers import make_token, pushed, receive, serving
from tests.support import invented_utterances, need_module

M = "/v1/meetings/m"
HELLO, BYE = {"speaker": "Ana", "text": "Hello."}, {"speaker": "Bo", "text": "Bye.", "id": "b"}


async def test_a_whole_meeting_with_curl_alone(server, tmp_path):
    created = await answer_to("-d", '{"title": "定例会議"}', f"{server.http}/v1/meetings")
    path = f"/v1/meetings/{created['id']}"
    url = server.http + path
    following = await sse(server, f"{path}/events")
    assert await following.stdout.readline() == b"HTTP/1.1 200 OK\r\n"
    replies = await answer_to("-d", json.dumps([HELLO, BYE]), f"{url}/ingest")
    assert replies == {"replies": [{"type": "ack", "id": None}, {"type": "ack", "id": "b"}]}
    state = await answer_to(f"{url}/state")
    assert (state["title"], [p["share"] for p in state["people"]]) == ("定例会議", [0.5, 0.5])

    await answer_to(
        "-d", '{"type": "correct", "utterance": "b", "speaker": "Ana"}', f"{url}/ingest"
    )
    assert (await answer_to(f"{url}/state"))["people"][0]["share"] == 1
    await answer_to("-d", '{"type": "end"}', f"{url}/ingest")
    events = map(json.loads, fields((await following.communicate())[0], "data:"))
    assert [event["type"] for event in events] == ["utterance", "utterance", "corrected", "ended"]

    (file := tmp_path / "call.txt").write_text("Ana: Shall we start?\nBo: Yes.\nAna: Good.\n")
    job = await answer_to("--data-binary", f"@{file}", f"{server.http}/v1/imports?name=call.txt")
    while job["state"] == "running":
        job = await answer_to(f"{server.http}/v1/imports/{job['id']}")
    assert (await answer_to(f"{server.http}/v1/meetings/{job['meetings'][0]}"))["utterances"] == 3


async def test_server_sent_events_resume_and_then_tell_a_browser_to_stop(server):
    await server.publish("m", [*invented_utterances(3), End()])
    stream, _ = await (await sse(server, f"{M}/events?after=0", "Last-Event-ID: 2")).communicate()
    assert fields(stream, "id:") == ["3", "4"]
    stream, _ = await (await sse(server, f"{M}/events", "Last-Event-ID: 4")).communicate()
    assert stream.startswith(b"HTTP/1.1 204")


async def test_an_offer_of_http_2_does_not_cost_the_body(server):
    answer = await answer_to("--http2", "-d", json.dumps(BYE), f"{server.http}{M}/ingest")
    assert answer == {"replies": [{"type": "ack", "id": "b"}]}


async def test_stored_events_come_as_lines(server):
    await server.publish("m", invented_utterances(45))
    lines = (await server.fetch(f"{M}/events?after=22&types=window,forecast"))[2].splitlines()
    assert [(e["type"], e["window"]) for e in map(json.loads, lines)] == [
        ("window", 1),
        ("forecast", 1),
    ]


@pytest.mark.parametrize(
    "body",
    [
        json.dumps([HELLO, BYE], indent=2).encode(),
        f"\ufeff{json.dumps(HELLO)}\r\n\r\n{json.dumps(BYE)}\r\n".encode(),
    ],
    ids=["an array", "lines as Windows saves them"],
)
async def test_several_messages_in_one_body(server, body):
    assert len((await server.ask("POST", f"{M}/ingest", body))["replies"]) == 2
    assert (await server.ask("GET", M))["speakers"] == ["Ana", "Bo"]


async def test_a_bad_line_costs_that_line_and_sets_the_status(server):
    lines = [json.dumps(HELLO | {"id": str(number)}) for number in range(300)]
    lines[200] = '{"speaker": '
    status, answer = await server.call("POST", f"{M}/ingest", "\n".join(lines).encode())
    assert status == 400
    assert [reply["id"] for reply in answer["replies"] if reply["type"] == "ack"] == [
        str(number) for number in range(300) if number != 200
    ]
    assert (await server.call("POST", f"{M}/ingest", HELLO | {"id": "0", "text": "No."}))[0] == 409


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", f"{M}/ingest", b"", 400, "empty"),
        ("POST", "/v1/meetings", {"id": "m"}, 409, "already"),
        ("POST", "/v1/meetings", {"id": "a/b"}, 400, "meeting id"),
        ("POST", "/v1/meetings", {"people": "Ana"}, 400, "`people`"),
        ("POST", "/v1/meetings", b'{"title": "\\ud800"}', 400, "surrogate"),
        ("PATCH", M, {"date": "12 March"}, 400, "`date`"),
        ("PATCH", M, {"titel": "Plans"}, 400, "titel"),
        ("PATCH", "/v1/meetings/n", {"title": "Plans"}, 404, "no meeting"),
        ("GET", "/v1/meetings?limit=0", None, 400, "`limit`"),
        ("GET", f"{M}/state?until=soon", None, 400, "`until`"),
        ("GET", "/v1/events", None, 426, "WebSocket"),
        ("PUT", M, None, 405, "method"),
        ("GET", "/v2", None, 404, "nothing"),
    ],
)
async def test_a_refusal_names_its_cause(server, method, path, body, status, named):
    await server.publish("m", [Utterance(**HELLO)])
    got, problem = await server.call(method, path, body)
    assert got == status
    assert named in problem["message"]


async def test_a_body_or_a_head_past_its_limit_is_refused_unread(server):
    port = int(server.http.rpartition(":")[2])
    too_long = f"Content-Length: {2**30}\r\n\r\n".encode(), b"X: " + b"x" * 2**20
    for rest, status in zip(too_long, (b"413", b"400"), strict=True):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"POST {M}/ingest HTTP/1.1\r\nHost: localhost\r\n".encode() + rest)
        try:
            assert status in await reader.readline()
        except ConnectionError:  # the rest of the head was still on its way
            assert status == b"400"
        writer.close()


async def test_meetings_are_retitled_searched_and_paged(server):
    for name in "abc":
        await server.ask("POST", "/v1/meetings", {"id": name, "series": "Weekly"})
    changed = await server.ask("PATCH", "/v1/meetings/b", {"title": "Réunion", "series": None})
    assert (changed["title"], changed["series"]) == ("Réunion", None)
    assert [m["id"] for m in (await server.ask("GET", "/v1/meetings?q=reunion"))["meetings"]] == [
        "b"
    ]
    first = await server.ask("GET", "/v1/meetings?series=Weekly&limit=1")
    second = await server.ask("GET", f"/v1/meetings?series=Weekly&limit=1&cursor={first['next']}")
    assert {page["meetings"][0]["id"] for page in (first, second)} == {"a", "c"}


async def test_a_host_corrects_after_the_end_and_every_view_agrees(tmp_path):
    messages = as_recorded(invented_utterances(70))
    amendments = [
        Correct("#3", speaker="Di"),
        Retract("#5"),
        Rename("Bo", "Cy"),
        Role("Cy", "chair"),
    ]
    expected = Meeting("m")
    list(expected.run([*messages, *amendments]))
    async with serving(tmp_path) as server:
        host = await make_token(tmp_path, "host", "m")
        await server.publish("m", messages[:-1])
        _, answer = await server.call("POST", f"{M}/ingest", [Mute("circling"), Dismiss("x")], host)
        assert "forbidden" not in [reply.get("code") for reply in answer["replies"]]
        await server.publish("m", messages[-1:])
        async with (
            server.socket(f"{M}/state", host) as page,
            server.socket(f"{M}/events?keep_open&types=corrected", host) as feed,
        ):
            await server.ask("POST", f"{M}/ingest", amendments, host)
            state = await server.ask("GET", f"{M}/state", token=host)
            assert await pushed(page, lambda pushed: pushed["seq"] == state["seq"]) == state
            assert (await receive(feed))["speaker"] == "Di"
        assert [(p["name"], p["acts"], p["role"]) for p in state["people"]] == [
            (p.name, p.acts, p.role) for p in expected.state().people
        ]
        assert (await server.events("m"))[-1].type == "role"
        assert (await server.ask("GET", f"{M}/state?until=10"))["utterances"] == 10
        history = await server.ask("GET", f"{M}/history?lines_from=60")
        assert [line["id"] for line in history["lines"]] == [f"#{n}" for n in range(62, 71)]
        lines = (await server.fetch(f"{M}/transcript"))[2]
        await server.ask("POST", "/v1/meetings/copy/ingest", lines)
        copy = await server.ask("GET", "/v1/meetings/copy/state")
        assert [p["share"] for p in copy["people"]] == [p["share"] for p in state["people"]]


async def test_a_push_is_worked_out_once_for_all_pages_and_skips_what_is_past(server, monkeypatch):
    pushes, frames = [], states._frames
    monkeypatch.setattr(states, "_frames", lambda *given: pushes.append(given) or frames(*given))
    pages = [await server.socket(f"{M}/state") for _ in range(20)]
    assert [(await receive(page))["state"] for page in pages] == [None] * 20
    pushes.clear()
    await server.ask("POST", f"{M}/ingest", msgspec.to_builtins(invented_utterances(100)))
    for page in pages:
        await pushed(page, lambda state: state["utterances"] == 100)
        await page.close()
    assert 0 < len(pushes) < 20
    assert {len(viewers) for *_, viewers in pushes} == {20}


async def test_schemathesis_finds_no_server_error(server, tmp_path):
    need_module("schemathesis")
    await server.publish("m", as_recorded(invented_utterances(25))[:-1])
    # Most requests go to a meeting that exists, or they would all end at the first check.
    (tmp_path / "schemathesis.toml").write_text(
        '[[operations]]\nexclude-name = "DELETE /v1/meetings/{meeting}"\n'
        'parameters = { "path.meeting" = "m" }\n'
    )
    run = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{server.http}/v1/openapi.json", "--phases", "fuzzing", "--seed", "1"),
        *("--checks", "not_a_server_error,response_schema_conformance,content_type_conformance"),
        *("--max-examples", os.environ.get("MEETING_FUZZ_EXAMPLES", "8"), "--no-shrink"),
        *("--suppress-health-check", "all"),
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "*"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    report, _ = await run.communicate()
    assert run.returncode == 0, report.decode()[-6000:]
