import asyncio
import json
import ssl

import pytest
import trustme
from websockets.exceptions import InvalidStatus

from assistant import End, Utterance
from streams.access.gate import Gate
from streams.access.tokens import Signer, new_grant
from streams.client import ClientError
from streams.journal import open_journal
from tests.streams.servers import exchange, serving
from tests.support import run_command

EVERYONE = "nobody forged expired admin publisher host participant outsider"

# Method, path, whether it is a WebSocket, and who gets in. The outsider hosts another meeting.
DOORS = [
    ("GET", "/v1/meetings/m/ingest", True, "admin publisher host"),
    ("GET", "/v1/meetings/m/sources/recall", True, "admin publisher"),
    ("GET", "/v1/meetings/m/sources/deepgram", True, "admin publisher"),
    ("GET", "/v1/rooms/m/sources/jitsi?sessionId=s", True, "admin publisher"),
    ("GET", "/v1/meetings/m/events", True, "admin host participant"),
    ("GET", "/v1/events", True, "admin"),
    ("GET", "/v1/meetings", False, "admin"),
    ("GET", "/v1/meetings/m", False, "admin host participant"),
    ("GET", "/v1/meetings/m/report", False, "admin host"),
    ("GET", "/v1/meetings/m/token?speaker=Bo", False, "admin host"),
    ("GET", "/metrics", False, "admin"),
    ("GET", "/healthz", False, EVERYONE),
    ("GET", "/v1/schema", False, EVERYONE),
    ("GET", "/", False, EVERYONE),
    ("GET", "/meetings/m", False, EVERYONE),
    ("GET", "/meetings/m/me", False, EVERYONE),
    ("GET", "/static/home.html", False, EVERYONE),
    ("DELETE", "/v1/meetings/m", False, "admin"),
]


async def make_token(data, role, meeting=None, speaker=None, seconds=600):
    async with open_journal(data) as journal:
        signer = Signer(journal)
        await signer.refresh()
        return signer.sign(new_grant(role, meeting, speaker, seconds))


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


async def knock(server, method, path, is_socket, headers):
    if not is_socket:
        return (await server.fetch(path, headers, method))[0]
    try:
        async with server.socket(path, additional_headers=headers):
            return 200
    except InvalidStatus as refused:
        return refused.response.status_code


@pytest.mark.parametrize(("method", "path", "is_socket", "admitted"), DOORS)
async def test_every_role_at_every_endpoint(tmp_path, method, path, is_socket, admitted):
    tokens = {
        "nobody": None,
        "forged": await make_token(tmp_path / "another server", "admin"),
        "expired": await make_token(tmp_path, "admin", seconds=-1),
        "publisher": await make_token(tmp_path, "publisher", "m"),
        "host": await make_token(tmp_path, "host", "m"),
        "participant": await make_token(tmp_path, "participant", "m", "Ana"),
        "outsider": await make_token(tmp_path, "host", "m2"),
        "admin": await make_token(tmp_path, "admin"),
    }
    async with serving(tmp_path, require_tokens=True) as server:
        await server.publish("m", [Utterance("Ana", "Hello.")], tokens["publisher"])
        for who, token in tokens.items():
            foreign = bearer(token) | {"Origin": "https://elsewhere.example"}
            assert await knock(server, method, path, is_socket, foreign) == 403, who
            refusal = 401 if who in ("nobody", "forged", "expired") else 403
            expected = 200 if who in admitted.split() else refusal
            assert await knock(server, method, path, is_socket, bearer(token)) == expected, who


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
    assert Gate(None, bound_to, hosts=hosts).tokens_required is required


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
