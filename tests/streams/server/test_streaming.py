import asyncio
import json
import random
from collections import Counter

import jsonschema
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from assistant import End, Join, Leave, Rename, Utterance, as_recorded
from assistant.events import encode_event
from assistant.limits import MAX_SPEAKERS
from streams.client import ClientError
from tests.streams.servers import assert_same_events, exchange, receive, serving, undisturbed
from tests.support import invented_utterances

HELLO = {"speaker": "Ana", "text": "Hello."}
INGEST, EVENTS = "/v1/meetings/m/ingest", "/v1/meetings/m/events"
MESSAGES = as_recorded(invented_utterances(130))


async def test_a_subscriber_who_comes_first_gets_the_librarys_events(server):
    async with server.socket(EVENTS) as early:
        await server.publish("m", MESSAGES)
        events = [json.loads(frame) async for frame in early]
    assert early.close_code == 1000
    assert_same_events(events, undisturbed("m", MESSAGES))
    assert all(event["at"] > 1.7e12 for event in events)


async def test_resuming_at_any_moment_gives_no_gap_or_repeat(server):
    publishing = asyncio.create_task(server.publish("m", MESSAGES))
    rng, events = random.Random(1), []
    while not events or events[-1]["type"] != "ended":
        async with server.socket(f"{EVENTS}?after={len(events)}", max_queue=None) as socket:
            for _ in range(rng.randint(1, 9)):
                events.append(await receive(socket))
                if events[-1]["type"] == "ended":
                    break
    await publishing
    assert_same_events(events, undisturbed("m", MESSAGES))


async def test_without_after_only_new_events_come(server):
    await server.publish("m", MESSAGES[:10])
    async with server.socket(EVENTS) as socket:
        await server.publish("m", MESSAGES[10:11])
        assert (await receive(socket))["seq"] == 11


async def test_types_filter_one_meeting_and_all_meetings(server):
    async with server.socket("/v1/events?types=forecast,ended", max_queue=None) as everything:
        await asyncio.gather(server.publish("a", MESSAGES), server.publish("b.2", MESSAGES))
        events = [await receive(everything) for _ in range(14)]
    assert Counter((event["meeting"], event["type"]) for event in events) == {
        ("a", "forecast"): 6, ("b.2", "forecast"): 6, ("a", "ended"): 1, ("b.2", "ended"): 1,
    }  # fmt: skip
    assert [event.window for event in await server.events("a", types=["window"])] == [*range(6)]


@pytest.mark.parametrize(
    "path",
    [
        f"{EVENTS}?types=alerts",
        f"{EVENTS}?after=-1",
        "/v1/events?after=3",
        "/v1/meetings/a%20b/ingest",
    ],
)
async def test_a_bad_address_is_refused_at_the_handshake(server, path):
    with pytest.raises(InvalidStatus) as refused:
        await server.socket(path)
    assert refused.value.response.status_code == 400


async def test_resuming_beyond_the_meeting_is_not_left_waiting(server):
    with pytest.raises(ClientError, match="beyond"):
        await server.events("m", after=5)


@pytest.mark.parametrize(
    ("frame", "code", "named"),
    [
        ('{"speaker": "Ana", "text": ', "invalid_json", "JSON"),
        ("[" * 100_000, "invalid_json", "nested"),
        (b"{}", "invalid_json", "text frames"),
        ("[]", "invalid_message", "object"),
        (HELLO | {"type": "shout"}, "invalid_message", "`type`"),
        (HELLO | {"text": 7}, "invalid_message", "`text`"),
        (HELLO | {"text": " \n"}, "invalid_message", "`text`"),
        (HELLO | {"text": "\ud800"}, "invalid_message", "`text`"),
        (HELLO | {"text": "a" * 100_001}, "text_too_long", "`text`"),
        (HELLO | {"speaker": 0}, "invalid_message", "`speaker`"),
        (HELLO | {"speaker": "a" * 201}, "name_too_long", "`speaker`"),
        ({"text": "Hello."}, "invalid_message", "`speaker`"),
        (HELLO | {"start": float("nan")}, "invalid_message", "`start`"),
        (HELLO | {"end": float("inf")}, "invalid_message", "`end`"),
        (HELLO | {"start": True}, "invalid_message", "`start`"),
        (HELLO | {"start": 5, "end": 4}, "invalid_message", "`end`"),
        (HELLO | {"split": "no"}, "invalid_message", "`split`"),
        (HELLO | {"id": 4}, "invalid_message", "`id`"),
        ({"type": "rename", "speaker": "Ana"}, "invalid_message", "`to`"),
        ({"type": "leave", "speaker": "Nobody"}, "unknown_speaker", "`speaker`"),
    ],
    ids=lambda value: ascii(value)[:30],
)
async def test_a_bad_message_names_its_field_and_the_meeting_goes_on(server, frame, code, named):
    async with server.socket(INGEST) as socket:
        reply = await exchange(socket, frame)
        assert (reply["type"], reply["code"]) == ("error", code)
        assert named in reply["message"]
        assert await exchange(socket, HELLO) == {"type": "ack", "id": None}
        await exchange(socket, {"type": "end"})
    assert [event.type for event in await server.events("m")] == ["utterance", "ended"]


async def test_repeats_count_once_even_after_the_end(server):
    async with server.socket(INGEST) as socket:
        for _ in range(2):
            assert await exchange(socket, HELLO | {"id": "1"}) == {"type": "ack", "id": "1"}
        conflict = await exchange(socket, HELLO | {"id": "1", "text": "Bye."})
        assert (conflict["id"], conflict["code"]) == ("1", "id_conflict")
        await exchange(socket, {"type": "end"})
        assert (await exchange(socket, HELLO | {"id": "1"}))["type"] == "ack"
        assert (await exchange(socket, HELLO))["code"] == "meeting_ended"
    assert len(await server.events("m")) == 2


async def test_replies_keep_the_order_of_messages(server):
    async with server.socket(INGEST, max_queue=None) as socket:
        for number in range(300):
            await socket.send(json.dumps(HELLO | {"id": str(number), "text": "Hi." * (number % 3)}))
        replies = [await receive(socket) for _ in range(300)]
    assert [(reply["id"], reply["type"]) for reply in replies] == [
        (str(number), "ack" if number % 3 else "error") for number in range(300)
    ]


async def test_messages_count_though_their_sender_hangs_up_at_once(server):
    async with server.socket(INGEST, max_queue=None) as socket:
        for message in [HELLO] * 100 + [{"type": "end"}]:
            await socket.send(json.dumps(message))
    assert len(await server.events("m", types=["utterance"])) == 100


async def test_two_publishers_keep_their_own_order(server):
    def said_by(name):
        return [Utterance(name, f"Point {number}.") for number in range(60)]

    await asyncio.gather(server.publish("m", said_by("Ana")), server.publish("m", said_by("Bo")))
    await server.publish("m", [End()])
    heard = await server.events("m", types=["utterance"])
    for name in ("Ana", "Bo"):
        assert [e.text for e in heard if e.speaker == name] == [u.text for u in said_by(name)]


async def test_each_limit_has_its_own_error(tmp_path):
    async with serving(tmp_path, max_meetings=1, max_connections=2) as server:
        await server.publish("m", [Utterance(f"P{n}", "Yes.") for n in range(MAX_SPEAKERS)])
        async with server.socket(INGEST) as first, server.socket("/v1/meetings/n/ingest") as second:
            assert (await exchange(first, HELLO))["code"] == "too_many_speakers"
            assert (await exchange(second, HELLO))["code"] == "too_many_meetings"
            with pytest.raises(InvalidStatus) as refused:
                await server.socket(EVENTS)
            assert json.loads(refused.value.response.body)["code"] == "too_many_connections"
            with pytest.raises(ConnectionClosed):
                await exchange(first, " " * (2**20 + 1))
            assert first.close_code == 1009


async def test_everything_on_the_wire_fits_the_schema(server):
    schema = json.loads((await server.fetch("/v1/schema"))[2])

    def fits(kind, value):
        narrowed = {"$defs": schema["$defs"], "$ref": f"#/$defs/{kind}"}
        return jsonschema.Draft202012Validator(narrowed).is_valid(value)

    monologue = invented_utterances(120, ["Ana"])
    await server.publish("m", [Join("Bo"), Join("Cy"), *monologue, Rename("Bo", "B"), Leave("B")])
    async with server.socket(INGEST) as socket:
        assert fits("Reply", await exchange(socket, "?"))
        assert fits("Reply", await exchange(socket, {"type": "end"}))
    events = {event.type: json.loads(encode_event(event)) for event in await server.events("m")}
    assert len(events) == 8
    assert all(fits("Event", event) for event in events.values())
    assert fits("Message", HELLO)
    assert not fits("Message", {"type": "rename", "speaker": "Ana"})
