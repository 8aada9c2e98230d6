"""Nothing of a deleted meeting comes back, or carries over to the next of its id."""

import asyncio
import json
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from assistant import End, Utterance
from streams.server.subscriptions.subscribers import Subscribers
from tests.streams.server.curl import fields, sse
from tests.streams.servers import close_code, exchange, make_token, pushed, receive, serving
from tests.support import invented_utterances, run_command

M = "/v1/meetings/m"
HELLO = {"speaker": "Ana", "text": "Hello."}


@pytest.mark.parametrize("by", ["request", "command"])
async def test_deleting_closes_everything_and_reconnecting_brings_nothing_back(tmp_path, by):
    async with serving(tmp_path) as server:
        publisher, subscriber, page = [
            await server.socket(f"{M}/{end}") for end in ("ingest", "events", "state")
        ]
        await exchange(publisher, HELLO)
        await pushed(page, bool)
        if by == "request":
            await server.ask("DELETE", M)
        else:
            await asyncio.to_thread(run_command, "meetings", "delete", "m", "--data", tmp_path)
        assert [await close_code(each) for each in (publisher, subscriber, page)] == [4404] * 3

        for query in ("", "?incarnation=0"):
            async with server.socket(f"{M}/ingest{query}") as again:
                assert await close_code(again) == 4404
        assert (await server.call("GET", M))[1]["code"] == "meeting_deleted"
        async with server.socket(f"{M}/ingest?new") as meant:
            assert (await exchange(meant, HELLO))["type"] == "ack"


async def test_a_publisher_that_posts_is_cut_off_too(server):
    await server.ask("POST", f"{M}/ingest", HELLO)
    await server.ask("DELETE", M)
    assert (await server.call("POST", f"{M}/ingest", HELLO))[1]["code"] == "meeting_deleted"
    await server.ask("POST", "/v1/meetings", {"id": "m"})
    await server.ask("POST", f"{M}/ingest", HELLO)
    assert (await server.ask("GET", M))["utterances"] == 1


async def test_old_tokens_do_not_open_the_next_meeting(tmp_path):
    async with serving(tmp_path) as server:
        await server.publish("m", [Utterance(**HELLO), End()])
        old = [await make_token(tmp_path, role, "m") for role in ("host", "publisher")]
        old.append(await make_token(tmp_path, "participant", "m", "Ana"))
        await server.ask("DELETE", M)
        for token in old:
            assert (await server.call("GET", "/v1/me", token=token))[1]["code"] == "meeting_deleted"
        new = await make_token(tmp_path, "host", "m")
        await server.publish("m", [Utterance(**HELLO)])
        for token in old:
            assert (await server.call("GET", "/v1/me", token=token))[0] == 401
        await server.ask("GET", f"{M}/state", token=new)


async def test_an_old_cursor_skips_nothing_of_the_next_meeting(server):
    await server.publish("m", [*invented_utterances(5), End()])
    await server.ask("DELETE", M)
    await server.publish("m", [*invented_utterances(9), End()])
    for query in ("after=4", "after=8&incarnation=0"):
        async with server.socket(f"{M}/events?{query}") as socket:
            assert await close_code(socket) == 4404
        assert (await server.fetch(f"{M}/events?{query}"))[0] == 404
    async with server.socket(f"{M}/events?after=4&incarnation=1") as socket:
        assert (await receive(socket))["seq"] == 5
    stream, _ = await (await sse(server, f"{M}/events", "Last-Event-ID: 8")).communicate()
    assert stream.startswith(b"HTTP/1.1 404")
    stream, _ = await (await sse(server, f"{M}/events", "Last-Event-ID: 1:8")).communicate()
    assert fields(stream, "id:") == ["1:9", "1:10"]


async def test_subscribers_of_a_damaged_meeting_are_told_and_so_is_the_health_check(tmp_path):
    async with serving(tmp_path) as server:
        for said in invented_utterances(5):
            await server.publish("m", [said])
    with closing(sqlite3.connect(tmp_path / "journal.sqlite3")) as database, database:
        database.execute("UPDATE pages SET page = ? WHERE seq = 3", [b"damaged"])
    async with serving(tmp_path) as server:
        async with server.socket(f"{M}/events?after=0") as socket:
            assert [(await receive(socket))["seq"] for _ in range(2)] == [1, 2]
            assert (await close_code(socket), "damaged" in socket.close_reason) == (1011, True)
        with pytest.raises(InvalidStatus) as refused:
            await server.socket(f"{M}/events?after=2")
        assert json.loads(refused.value.response.body)["code"] == "meeting_damaged"
        assert (await server.call("GET", f"{M}/events"))[1]["code"] == "meeting_damaged"
        async with server.socket(f"{M}/state") as page:
            assert await close_code(page) == 1011
        assert (await server.ask("GET", "/healthz"))["status"] == "damaged"
        await server.ask("DELETE", M)
        assert await server.ask("GET", "/healthz") == {"status": "ok"}


async def test_a_subscriber_that_missed_the_deletion_gets_nothing_of_the_next(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Subscribers, "_tell_deleted", lambda *_: None)
    async with serving(tmp_path) as server:
        await server.publish("m", [Utterance(**HELLO)])
        subscriber, page = await server.socket(f"{M}/events"), await server.socket(f"{M}/state")
        await pushed(page, bool)
        await server.ask("DELETE", M)
        await server.publish("m", invented_utterances(3))
        for socket in (subscriber, page):
            with pytest.raises(ConnectionClosed):
                await receive(socket)
            assert socket.close_code == 4404
