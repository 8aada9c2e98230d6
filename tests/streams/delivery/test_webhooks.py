import asyncio
import base64
import logging
import re
from email.utils import formatdate
from time import time

import httpx2
import msgspec
import pytest
from standardwebhooks import Webhook

from assistant import End, InputError, Join, Rename, Utterance
from assistant.alerts import worded
from assistant.messages import Describe
from streams.delivery.webhooks import chat, destination
from streams.delivery.webhooks.address import Address
from streams.demo import MEETING
from streams.journal import open_journal
from streams.transcripts import read_recordings
from tests.streams.delivery.receiver import STALL, Receiver
from tests.streams.delivery.talk import stretch
from tests.streams.servers import ServerProcess, eventually, serving

SECRET = "whsec_" + base64.b64encode(b"an invented secret of some length").decode()
PEOPLE = ["Ana", "<!channel> & *Bo*", "@everyone", "[Di](x) <@1>"]


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(destination, "_FIRST_WAIT", 0.02)
    monkeypatch.setattr(destination, "_LONGEST_WAIT", 0.1)
    for tool, (form, _, gone) in chat._TOOLS.items():
        monkeypatch.setitem(chat._TOOLS, tool, (form, 0, gone))


def takeover(by="Ana"):
    """A meeting in which an alert about one person stands."""
    return [*map(Join, PEOPLE), *stretch(0, PEOPLE)[-40:], *stretch(1, [by])]


def has_ended(receiver):
    return any(b"ended" in one.body and b'"alert' not in one.body for one in receiver.taken)


async def assert_every_alert_arrives(tmp_path, messages):
    """Through a receiver that fails, stalls and limits its rate, and a server that is killed."""
    with Receiver(500, (429, {"Retry-After": "1"}), 200, usual=STALL) as receiver:
        options = "--webhook", receiver.url, "--webhook-secret", SECRET
        with ServerProcess(tmp_path, *options) as server:
            await server.publish("m", messages)
            events = await server.events("m", types=["alert", "ended"])
            await eventually(lambda: len(receiver.requests) >= 4)
            server.kill()
            receiver.usual = 200
            server.start()
            await eventually(lambda: has_ended(receiver), 60)
    posts = [Webhook(SECRET).verify(one.body, one.headers) for one in receiver.taken]
    summary = posts[-1]["data"].pop("summary")
    assert [post["data"] for post in posts] == msgspec.json.decode(msgspec.json.encode(events))
    kinds = [f"alert.{event.state}" for event in events[:-1]]
    assert [post["type"] for post in posts] == [*kinds, "meeting.ended"]
    assert sum(person["acts"] for person in summary["people"]) == summary["acts"]
    assert len({one.headers["webhook-id"] for one in receiver.requests}) == len(events)
    assert receiver.requests[2].at - receiver.requests[1].at >= 1
    assert "hunter2" not in server.log.read_text()
    return events


async def test_every_alert_arrives_signed_and_in_order(tmp_path):
    messages = read_recordings(MEETING)[0].messages
    assert len(await assert_every_alert_arrives(tmp_path, messages)) > 3


async def test_a_dead_receiver_delays_no_other_and_a_redirect_is_not_followed(
    tmp_path, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    with Receiver(usual=STALL) as dead, Receiver() as elsewhere:
        with Receiver((307, {"Location": elsewhere.url}), 400) as alive:
            async with serving(tmp_path, webhook=(dead.url, alive.url)) as server:
                await server.publish("m", [Utterance("Ana", "Hello."), End()])
                await eventually(lambda: has_ended(alive))
                await server.publish("m", [Rename("Ana", "Anna")])
                await server.publish("n", [Utterance("Ana", "Hello."), End()])
                await eventually(lambda: len(alive.taken) > 1)
            assert [one.json["data"]["meeting"] for one in alive.taken] == ["m", "n"]
        assert elsewhere.requests == []
    assert "webhook 2 (standard) answers 307" in caplog.text
    assert "hunter2" not in caplog.text
    async with open_journal(tmp_path) as journal:
        cursors = [key for key in await journal.note_keys() if key.startswith("webhook/")]
    assert sorted(key[-1] for key in cursors) == ["m", "n"]  # the dead receiver's alone
    assert "hunter2" not in str(cursors)


async def test_a_stalled_post_is_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(destination, "_TIMEOUT_SECONDS", 0.5)
    with Receiver(STALL) as slow:
        async with serving(tmp_path, webhook=(slow.url,)) as server:
            await server.publish("m", [Utterance("Ana", "Hello."), End()])
            await eventually(lambda: has_ended(slow))
    assert slow.requests[0].headers["webhook-id"] == slow.taken[0].headers["webhook-id"]


async def test_a_removed_webhook_is_sent_nothing_more(tmp_path, caplog):
    with Receiver(usual=410) as removed:
        async with serving(tmp_path, webhook=(removed.url,)) as server:
            for meeting in "mn":
                await server.publish(meeting, [Utterance("Ana", "Hello."), End()])
            await eventually(lambda: "it was removed" in caplog.text)
    assert len(removed.requests) == 1


async def test_nothing_of_a_deleted_meeting_is_posted(tmp_path):
    with Receiver(usual=503) as receiver:
        async with serving(tmp_path, webhook=(receiver.url,)) as server:
            await server.publish("m", takeover())
            await eventually(lambda: receiver.requests)
            await server.fetch("/v1/meetings/m", method="DELETE")
            await server.publish("n", [Utterance("Ana", "Hello."), End()])
            await eventually(lambda: receiver.requests[-1].json["data"]["meeting"] == "n")
            receiver.usual = 200
            await eventually(lambda: has_ended(receiver))
    assert [one.json["data"]["meeting"] for one in receiver.taken] == ["n"]


async def test_the_cursors_of_a_webhook_that_is_gone_are_erased(tmp_path, monkeypatch):
    async def meetings_with_cursors():
        async with open_journal(tmp_path) as journal:
            return {key.rpartition("/")[2] for key in await journal.note_keys("webhook/")}

    async def serve_until_only(*wanted):
        async with serving(tmp_path), asyncio.timeout(30):
            while await meetings_with_cursors() != {*wanted}:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    with Receiver() as receiver:
        async with serving(tmp_path, webhook=[receiver.url]) as server:
            for meeting in ("kept", "deleted"):
                await server.publish(meeting, [Utterance("Ana", "Hello.")])
    async with open_journal(tmp_path) as journal:
        await journal.delete("deleted")
    assert await meetings_with_cursors() == {"kept", "deleted"}
    await serve_until_only("kept")
    monkeypatch.setattr("streams.delivery.GIVE_UP_SECONDS", 0)
    await serve_until_only()


def text_in(tool, body):
    """What a reader sees, once the tool has undone its own escapes."""
    if tool == "slack":
        assert body["mrkdwn"] is False
        assert not {*"<>"} & {*body["text"]}
        return body["text"].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    if tool == "discord":
        assert body["allowed_mentions"] == {"parse": []}
        assert not {*"*<[_"} & {*re.sub(r"\\.", "", body["content"])}
        return re.sub(r"\\(.)", r"\1", body["content"])
    runs = [block["inlines"][0] for block in body["attachments"][0]["content"]["body"]]
    assert {run["type"] for run in runs} == {"TextRun"}
    return "\n".join(run["text"] for run in runs)


@pytest.mark.parametrize("names", [False, True])
async def test_chat_tools_name_nobody_unless_asked_and_names_stay_text(tmp_path, names):
    with Receiver() as slack, Receiver() as discord, Receiver() as teams:
        tools = {"slack": slack, "discord": discord, "teams": teams}
        urls = tuple(f"{tool}+{receiver.url}" for tool, receiver in tools.items())
        async with serving(tmp_path, webhook=urls, webhook_names=names) as server:
            await server.publish("m", [Describe(title="Ana's review"), *takeover(PEOPLE[1])])
            await eventually(lambda: all(receiver.taken for receiver in tools.values()))
            await server.publish("m", [End()])
            await eventually(lambda: all(map(has_ended, tools.values())))
            alerts = await server.events("m", types=["alert"])
    title = "Ana's review" if names else "m"
    raised = [one for one in alerts if one.state == "raised"]
    lines = {f"{title}: {one.message if names else worded(one, 'public')}" for one in raised}
    for tool, receiver in tools.items():
        *nudges, summary = (text_in(tool, one.json) for one in receiver.taken)
        assert {*nudges} <= lines
        assert summary.startswith(f"{title} has ended: ")
        assert "4 speakers, 200 remarks." in summary
        assert all((name in "".join([*nudges, summary])) == names for name in PEOPLE)
    assert discord.taken[0].path.endswith("?wait=true")


async def test_a_chat_tool_that_was_down_gets_the_summary_but_no_stale_nudge(tmp_path, monkeypatch):
    with Receiver(usual=503) as receiver:
        async with serving(tmp_path, webhook=(f"slack+{receiver.url}",)) as server:
            await server.publish("m", takeover())
            await eventually(lambda: receiver.requests)
            monkeypatch.setattr(chat, "_PROMPT_SECONDS", 0)
            await server.publish("m", [End()])
            await eventually(lambda: b"has ended" in receiver.requests[-1].body)
            receiver.usual = 200
            await eventually(lambda: receiver.taken)
    assert len(receiver.taken) == 1
    assert has_ended(receiver)


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": "30"}, b"", 30),
        (
            {"Retry-After": formatdate(time() + 3000, usegmt=True)},
            b"",
            pytest.approx(2000, abs=1000),
        ),
        ({}, b'{"retry_after": 1.5, "global": false}', 1.5),
        ({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "2"}, b"", 2),
        ({"Retry-After": "nan"}, b"<html>", 0),
        ({"Retry-After": "1e99"}, b"", 3600),
    ],
)
def test_each_way_of_asking_for_a_wait(headers, body, seconds):
    assert destination.asked_wait(httpx2.Headers(headers), body) == seconds


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        ("https://discord.com/api/webhooks/1/x", "discord"),
        ("https://prod-1.westus.logic.azure.com:443/workflows/x?sig=a+b", "teams"),
        ("https://a.b.environment.api.powerplatform.com/powerautomate/x", "teams"),
        ("standard+https://prod-1.westus.logic.azure.com/workflows/x", "standard"),
        ("https://hooks.slack.com.example.org/a+b", "standard"),
    ],
)
def test_the_address_tells_the_kind(url, kind):
    assert Address.parse(url, 1).kind == kind


@pytest.mark.parametrize("url", ["hunter2", "ftp://h/hunter2", "irc+https://h/hunter2", "http://"])
async def test_a_bad_address_is_refused_without_repeating_it(tmp_path, url):
    with pytest.raises(InputError, match="--webhook number 1") as refused:
        async with serving(tmp_path, webhook=(url,)):
            pass
    assert "hunter2" not in str(refused.value)
