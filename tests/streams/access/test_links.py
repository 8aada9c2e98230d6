import asyncio
import json
import ssl
import stat
import urllib.request

import pytest

from assistant import Correct, End, Rename, Utterance
from streams.server.certificate import own_certificate
from tests.streams.brokers import nats_nodes
from tests.streams.servers import (
    ServerProcess,
    bearer,
    close_code,
    make_token,
    pushed,
    serving,
    wait_until,
)
from tests.support import run_command

M = "/v1/meetings/m"


async def join(server, invitation, name):
    return await server.call("POST", f"{M}/join", {"name": name}, invitation["token"])


async def test_a_link_is_short_and_lapses_with_the_token_that_made_it(tmp_path):
    async with serving(tmp_path) as server:
        host = await make_token(tmp_path, "host", "m", seconds=100)
        link = await server.ask("POST", f"{M}/links", {"speaker": " Ana "}, host)
        assert link["url"] == f"{server.http}/p#{link['token']}"
        assert len(link["token"]) == len("m~") + 20
        assert link["qr"].startswith("data:image/svg+xml")
        expiry = (await server.ask("GET", "/v1/me", token=host))["expires_at"]
        assert link["expires_at"] == pytest.approx(expiry, abs=5000)
        me = await server.ask("GET", "/v1/me", token=link["token"])
        assert (me["role"], me["meeting"], me["speaker"]) == ("participant", "m", "Ana")
        for wrong in (link["token"][:-1], link["token"][:8], f"n{link['token']}", "~", "m~é"):
            assert (await server.call("GET", "/v1/me", token=wrong))[0] == 401
        expired = await make_token(tmp_path, "participant", "m", "Bo", seconds=-1)
        assert (await server.call("GET", "/v1/me", token=expired))[1]["code"] == "token_expired"


async def test_withdrawing_one_link_locks_its_page_even_after_the_end(server):
    await server.publish("m", [Utterance("Ana", "Hello."), Utterance("B", "Hi."), End()])
    ana, bo = [await server.ask("POST", f"{M}/links", {"speaker": name}) for name in ("Ana", "B")]
    await server.publish("m", [Rename("B", "Bo")])
    async with server.socket(f"{M}/state", ana["token"]) as page:
        await pushed(page, lambda state: state["ended"])
        await server.ask("DELETE", f"{M}/links/{ana['id']}")
        assert await close_code(page) == 4401
    assert (await server.call("GET", f"{M}/state", token=ana["token"]))[0] == 401
    assert (await server.ask("GET", f"{M}/links"))["links"] == [bo | {"speaker": "Bo"}]
    await server.ask("GET", f"{M}/state", token=bo["token"])


async def test_a_link_for_a_name_that_was_on_the_wrong_voice_shows_nothing_of_it(server):
    wrong = Rename("S2", "Bo"), Utterance("S2", "Also Cy's."), Rename("Bo", "Cy")
    await server.publish("m", [Utterance("S2", "Cy's."), Utterance("S3", "Bo's."), *wrong])
    token = (await server.ask("POST", f"{M}/links", {"speaker": "Bo"}))["token"]
    assert (await server.ask("GET", f"{M}/state", token=token))["people"] == []
    await server.publish("m", [Rename("S3", "Bo"), Utterance("S3", "Hello."), End()])
    [bo] = (await server.ask("GET", f"{M}/state", token=token))["people"]
    assert (bo["name"], bo["acts"]) == ("Bo", 2)
    assert "Cy" not in repr(await server.events("m", token, after=0))


async def test_a_link_stops_when_a_line_given_to_its_name_turns_out_to_be_anothers(server):
    await server.publish("m", [Utterance("S2", "Cy's.", id="u")])
    token = (await server.ask("POST", f"{M}/links", {"speaker": "Bo"}))["token"]
    await server.publish("m", [Correct("u", speaker="Bo"), Rename("Bo", "Cy")])
    status, answer = await server.call("GET", f"{M}/state", token=token)
    assert (status, answer["code"]) == (401, "link_ended")


async def test_revoking_all_voids_links_too(tmp_path):
    async with serving(tmp_path) as server:
        await server.publish("m", [Utterance("Ana", "Hello."), End()])
        link = await server.ask("POST", f"{M}/links", {"speaker": "Ana"})
        async with server.socket(f"{M}/state", link["token"]) as page:
            await asyncio.to_thread(run_command, "token", "--revoke-all", "--data", tmp_path)
            assert await close_code(page) == 4401
        assert (await server.call("GET", M, token=link["token"]))[0] == 401


async def test_an_invitation_gives_each_free_name_once(server):
    await server.ask("POST", "/v1/meetings", {"id": "m", "title": "Plans", "people": ["Listed"]})
    await server.publish("m", [Utterance("Voice 1", "Hello."), Rename("Voice 1", "Ana")])
    invitation = await server.ask("POST", f"{M}/invitation")
    assert invitation == await server.ask("POST", f"{M}/invitation")
    assert invitation["url"] == f"{server.http}/join#{invitation['token']}"
    seen = await server.ask("GET", M, token=invitation["token"])
    assert (seen["title"], seen["speakers"], seen["totals"]) == ("Plans", [], None)

    for taken in ("Ana", " ANA\u200b", "Ａｎａ", "voice 1"):
        assert (await join(server, invitation, taken))[1]["code"] == "name_in_use"
    assert (await join(server, invitation, "listed"))[1]["speaker"] == "Listed"
    assert (await join(server, invitation, "Listed"))[0] == 409
    racing = await asyncio.gather(*(join(server, invitation, "Bo") for _ in range(5)))
    assert sorted(status for status, _ in racing) == [201, 409, 409, 409, 409]
    people = (await server.ask("GET", f"{M}/state"))["people"]
    assert [person["name"] for person in people] == ["Listed", "Ana", "Bo"]


async def test_the_host_removes_someone_and_closes_the_invitation(server):
    await server.ask("POST", "/v1/meetings", {"id": "m"})
    invitation = await server.ask("POST", f"{M}/invitation")
    (_, bo), (_, cy) = [await join(server, invitation, name) for name in ("Bo", "Cy")]
    async with server.socket(f"{M}/state", bo["token"]) as page:
        await server.ask("DELETE", f"{M}/links?speaker=Bo")
        assert await close_code(page) == 4401
    people = (await server.ask("GET", f"{M}/state"))["people"]
    assert [person["name"] for person in people if person["present"]] == ["Cy"]

    await server.ask("DELETE", f"{M}/invitation")
    assert (await join(server, invitation, "Di"))[0] == 401
    assert (await server.call("GET", f"{M}/invitation"))[0] == 404
    await server.ask("GET", f"{M}/state", token=cy["token"])
    invitation = await server.ask("POST", f"{M}/invitation")
    await server.publish("m", [End()])
    assert (await join(server, invitation, "Di"))[1]["code"] == "meeting_ended"


def test_share_gives_https_tokens_and_an_address(tmp_path):
    with ServerProcess(tmp_path, "--share", "--host", "127.0.0.1") as server:
        wait_until(lambda: "fingerprint" in server.log.read_text())
        notice, site = server.log.read_text(), f"https://127.0.0.1:{server.port}"
        token = notice.split(f"{site}/#token=")[1].split()[0]
        assert "not private" in notice
        certificate = server.data / "share.pem"
        assert stat.S_IMODE(certificate.stat().st_mode) == 0o600
        trusting = urllib.request.HTTPSHandler(
            context=ssl.create_default_context(cafile=certificate)
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)

        def get(path, token=None):
            with opener.open(urllib.request.Request(site + path, headers=bearer(token))) as answer:
                return json.load(answer)

        about = get("/v1/server")
        assert (about["tokens_required"], about["share_url"]) == (True, site)
        assert get(f"{M}/token?speaker=Ana", token)["url"].startswith(f"{site}/p#m~")


def test_the_certificate_is_kept_until_the_address_changes(tmp_path):
    first = own_certificate(tmp_path, ["192.0.2.7"]).read_bytes()
    assert own_certificate(tmp_path, ["192.0.2.7"]).read_bytes() == first
    assert own_certificate(tmp_path, ["192.0.2.8"]).read_bytes() != first


async def test_links_and_deletion_reach_every_server_of_a_cluster(tmp_path):
    with nats_nodes(tmp_path) as (_, url):
        async with serving(tmp_path, nats=url) as first, serving(tmp_path, nats=url) as second:
            await first.ask("POST", "/v1/meetings", {"id": "m"})
            invitation = await first.ask("POST", f"{M}/invitation")
            _, bo = await join(second, invitation, "Bo")
            assert (await join(first, invitation, "bo"))[0] == 409
            page, publisher = [
                await second.socket(f"{M}/state", bo["token"]),
                await second.socket(f"{M}/ingest"),
            ]
            await first.publish("m", [Utterance("Bo", "Hello.")])
            await pushed(page, lambda state: state["people"][0]["acts"] == 1)
            await first.ask("DELETE", f"{M}/links/{bo['id']}")
            assert await close_code(page) == 4401
            await first.ask("DELETE", M)
            assert await close_code(publisher) == 4404
