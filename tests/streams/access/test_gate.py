import asyncio
import json
import re
import ssl
from functools import partial

import pytest
import trustme

from assistant import End, Utterance
from streams.access.gate import Gate
from streams.client import ClientError
from streams.server.routes import ENDPOINTS
from tests.streams.servers import bearer, exchange, knock, make_token, serving
from tests.support import run_command

EVERYONE = "nobody forged expired admin publisher host participant guest outsider"
M = "/v1/meetings/m"

# Who gets past the token check. The outsider hosts another meeting.
DOORS = {
    f"WEBSOCKET {M}/ingest": "admin publisher host",
    f"POST {M}/ingest": "admin publisher host",
    f"WEBSOCKET {M}/sources/recall": "admin publisher",
    f"WEBSOCKET {M}/sources/deepgram": "admin publisher",
    "WEBSOCKET /v1/rooms/m/sources/jitsi?sessionId=s": "admin publisher",
    f"WEBSOCKET {M}/events": "admin host participant",
    f"GET {M}/events": "admin host participant",
    f"WEBSOCKET {M}/state": "admin host participant",
    f"GET {M}/state": "admin host participant",
    f"GET {M}/state?until=0": "admin host",
    f"GET {M}/history": "admin host",
    f"GET {M}/transcript": "admin host",
    f"GET {M}/report": "admin host",
    f"GET {M}": "admin host participant guest",
    f"PATCH {M}": "admin host",
    f"GET {M}/token?speaker=Bo": "admin host",
    f"GET {M}/links": "admin host",
    f"POST {M}/links": "admin host",
    f"DELETE {M}/links": "admin host",
    f"DELETE {M}/links/none": "admin host",
    f"GET {M}/invitation": "admin host",
    f"POST {M}/invitation": "admin host",
    f"POST {M}/join": "admin guest",
    "WEBSOCKET /v1/events": "admin",
    "GET /v1/meetings": "admin",
    "POST /v1/meetings": "admin",
    "GET /v1/imports": "admin",
    "POST /v1/imports": "admin",
    "POST /v1/imports/calls": "admin",
    "GET /v1/imports/none": "admin",
    "DELETE /v1/imports/none": "admin",
    "GET /metrics": "admin",
    "GET /v1/me": "admin publisher host participant guest outsider",
    "GET /healthz": EVERYONE,
    "GET /v1/server": EVERYONE,
    "GET /v1/schema": EVERYONE,
    "GET /v1/openapi.json": EVERYONE,
    "GET /": EVERYONE,
    "GET /meetings/m": EVERYONE,
    "GET /meetings/m/me": EVERYONE,
    "GET /p": EVERYONE,
    "GET /static/home.js": EVERYONE,
    f"DELETE {M}/invitation": "admin host",  # these two spoil the tokens, so they come last
    f"DELETE {M}": "admin",
}


async def test_every_role_at_every_endpoint(tmp_path):
    tokens = {
        "nobody": None,
        "forged": await make_token(tmp_path / "another server", "admin"),
        "expired": await make_token(tmp_path, "admin", seconds=-1),
        "publisher": await make_token(tmp_path, "publisher", "m"),
        "participant": await make_token(tmp_path, "participant", "m", "Ana"),
        "guest": await make_token(tmp_path, "guest", "m"),
        "outsider": await make_token(tmp_path, "host", "m2"),
        "host": await make_token(tmp_path, "host", "m"),
        "admin": await make_token(tmp_path, "admin"),
    }
    async with serving(tmp_path, require_tokens=True) as server:
        await server.publish("m", [Utterance("Ana", "Hello.")], tokens["publisher"])
        for door, admitted in DOORS.items():
            method, path = door.split()
            request = partial(knock, server, method, path, method == "WEBSOCKET")
            foreign = bearer(tokens["admin"]) | {"Origin": "https://elsewhere.example"}
            assert await request(foreign) == 403, door
            for who, token in tokens.items():
                status = await request(bearer(token))
                if who in admitted.split():
                    assert status in (200, 201, 202, 400, 404), (door, who)
                else:
                    unknown = who in ("nobody", "forged", "expired")
                    assert status == (401 if unknown else 403), (door, who)


async def test_no_address_of_the_api_is_open_by_mistake(tmp_path):
    open_to_all = {door.split()[1] for door, admitted in DOORS.items() if admitted == EVERYONE}
    async with serving(tmp_path, require_tokens=True) as server:
        for endpoint in ENDPOINTS:
            path = re.sub(r"{[^}]*}", "m", endpoint.path)
            if path.startswith("/v1/") and path not in open_to_all and "zoom" not in path:
                method = endpoint.method
                assert await knock(server, method, path, method == "WEBSOCKET", {}) == 401, path


async def test_a_token_for_another_meeting_says_which_it_opens(tmp_path):
    async with serving(tmp_path) as server:
        token = await make_token(tmp_path, "host", "weekly")
        for path in ("/v1/meetings/m/state", "/v1/meetings"):
            status, problem = await server.call("GET", path, token=token)
            assert (status, problem["code"], problem["meeting"]) == (403, "other_meeting", "weekly")
        assert (await server.ask("GET", "/v1/me", token=token))["meeting"] == "weekly"
        assert (await server.ask("GET", "/v1/server", token="stale"))["tokens_required"] is False


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
async def test_a_foreign_form_cannot_post(server, headers):
    form = b'{"speaker": "Ana", "text": "a=b"}'
    for path in ("/v1/meetings", "/v1/meetings/m/ingest", "/v1/imports?name=a.jsonl"):
        status, *_ = await server.fetch(
            path, headers | {"Content-Type": "text/plain"}, "POST", form
        )
        assert status == 403
    assert (await server.ask("GET", "/v1/meetings"))["meetings"] == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:9"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Host": "localhost:9", "Origin": "http://localhost:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": ""}, 403),
        ({"Host": "rebound.example", "Origin": "http://rebound.example"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "rebound.example@localhost"}, 403),
        ({"Host": "["}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"X-Forwarded-For": "203.0.113.5"}, 401),
        ({"Authorization": "Bearer nonsense"}, 401),
    ],
    ids=str,
)
async def test_loopback_admits_only_its_own_pages(server, headers, status):
    assert (await server.fetch("/v1/meetings", headers))[0] == status


async def test_an_allowed_origin_can_read(tmp_path):
    origin = {"Origin": "https://board.example", "Access-Control-Request-Method": "POST"}
    async with serving(tmp_path, allow_origin=("https://Board.example:443/",)) as server:
        for method in ("OPTIONS", "GET"):
            status, headers, _ = await server.fetch("/v1/meetings", origin, method)
            assert (status, headers["Access-Control-Allow-Origin"]) == (200, origin["Origin"])
        assert await knock(server, "GET", "/v1/events", True, origin) == 200


@pytest.mark.parametrize(
    ("bound_to", "hosts", "required"),
    [("127.0.0.1", [], False), ("::1", [], False), ("0.0.0.0", [], True), ("", [], True),
     ("localhost", ["meet.example"], True)],
)  # fmt: skip
def test_tokens_are_required_wherever_others_can_come(bound_to, hosts, required):
    assert Gate(bound_to, hosts=hosts).tokens_required is required


async def test_static_files_stay_in_their_folder(server):
    for path in ("/static/../../protocol.py", "/static/%2e%2e/__init__.py", "/static//etc/passwd"):
        assert (await server.fetch(path))[0] == 404


async def test_a_host_renames_but_does_not_speak_for_others(tmp_path):
    async with serving(tmp_path) as server:
        await server.publish("m", [Utterance("Ana", "Hello.")])
        offers = ["meeting-assistant", f"bearer.{await make_token(tmp_path, 'host', 'm')}"]
        async with server.socket("/v1/meetings/m/ingest", subprotocols=offers) as socket:
            assert socket.subprotocol == "meeting-assistant"
            assert (await exchange(socket, {"speaker": "Ana", "text": "No."}))[
                "code"
            ] == "forbidden"
            renamed = await exchange(socket, {"type": "rename", "speaker": "Ana", "to": "Anna"})
            assert renamed["type"] == "ack"


async def test_a_host_cannot_reach_other_meetings_people_through_a_series(tmp_path):
    async with serving(tmp_path) as server:
        await server.ask("POST", "/v1/meetings", {"id": "m", "series": "Weekly"})
        host = await make_token(tmp_path, "host", "m")
        await server.ask("PATCH", M, {"title": "Plans", "series": "Weekly"}, host)
        assert (await server.call("PATCH", M, {"series": "Board"}, host))[0] == 403
        moved = {"type": "describe", "series": "Board"}
        assert (await server.call("POST", f"{M}/ingest", moved, host))[0] == 403


async def test_a_connection_ends_with_its_token(tmp_path):
    async with serving(tmp_path) as server:
        with pytest.raises(ClientError, match="expired"):
            await server.events("m", await make_token(tmp_path, "host", "m", seconds=1))


async def test_the_token_command_issues_and_revokes(tmp_path):
    async def command(*arguments):
        return await asyncio.to_thread(run_command, "token", *arguments, "--data", tmp_path)

    async with serving(tmp_path, require_tokens=True) as server:
        token = (await command("admin")).stdout.strip()
        async with server.socket("/v1/events", additional_headers=bearer(token)) as socket:
            await command("--revoke-all")
            await asyncio.wait_for(socket.wait_closed(), 20)
        assert socket.close_code == 4401
        assert (
            json.loads((await server.fetch("/v1/meetings", bearer(token)))[2])["code"]
            == "invalid_token"
        )
    assert "needs its id" in (await command("host")).stderr


async def test_tls(tmp_path):
    authority = trustme.CA()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "pem")
    trusting = ssl.create_default_context()
    authority.configure_trust(trusting)
    async with serving(tmp_path, tls_cert=tmp_path / "pem") as server:
        client = server.client(tls=trusting)
        async with client.publisher("m") as publisher:
            await publisher.send(End())
        assert [event.type async for event in client.events("m")] == ["ended"]
        with pytest.raises(ClientError, match="certificate"):
            await server.events("m")
