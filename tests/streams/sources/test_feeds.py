"""Stand-ins for the services dial a real server."""

import asyncio
import json
import logging
from datetime import date

import pytest
from websockets.exceptions import ConnectionClosed

from assistant import End, InputError, Utterance
from assistant.messages import Describe
from streams.journal import StorageError
from streams.journal.sqlite import SqliteJournal
from streams.sources.feeds import feed
from streams.sources.translators import TRANSLATORS, deepgram, jitsi, recall
from tests.streams.access.test_gate import bearer, knock, make_token
from tests.streams.one_meeting import CUES, outcome, outcome_of
from tests.streams.servers import ServerProcess, exchange, receive, serving
from tests.streams.sources.services import (
    END,
    RECALL_SECRET,
    cue,
    deepgram_results,
    dial,
    frames_of,
    jitsi_final,
    recall_headers,
    recall_speech,
    words_in,
)

LOST = (1011, "")
OVER = (1000, "Session ended")
HELD = deepgram_results(words_in(cue(0, "Held back", 0)))


@pytest.fixture(autouse=True)
def _short_grace(monkeypatch):
    monkeypatch.setattr(jitsi, "_RECONNECT_SECONDS", 0.05)


async def described(server, meeting):
    return json.loads((await server.fetch(f"/v1/meetings/{meeting}/state"))[2])


async def heard(server, meeting):
    events = await server.events(meeting, seconds=30, types=["utterance"])
    return [(event.text, event.start) for event in events]


def assert_is_the_one_meeting(events, encoder):
    speakers, counts, flow = outcome(events)
    expected = outcome_of([Utterance(*one) for one in CUES], encoder)
    assert len(counts) == 2
    assert (speakers, counts) == expected[:2]
    assert flow == pytest.approx(expected[2], abs=1e-4)


@pytest.mark.parametrize("source", TRANSLATORS)
async def test_one_meeting_gives_the_same_speakers_counts_and_flow(server, encoder, source):
    await dial(server, f"/v1/meetings/m/sources/{source}", [*frames_of(source, CUES), END])
    assert_is_the_one_meeting(await server.events("m"), encoder)


@pytest.mark.parametrize("source", TRANSLATORS)
async def test_and_across_a_restart_after_which_some_is_sent_again(tmp_path, encoder, source):
    path = f"/v1/rooms/plot/sources/{source}"
    async with serving(tmp_path) as server, server.socket(f"{path}?acks") as socket:
        for frame in (frames := frames_of(source, CUES[:15])):
            await socket.send(json.dumps(frame))
        assert {(await receive(socket))["type"] for _ in frames} == {"ack"}
    async with serving(tmp_path) as server:
        again = frames[len(frames) // 2 :] + frames_of(source, CUES[15:])
        await dial(server, path, [*again, END])
        events = await server.events(f"plot-{date.today()}")
    assert_is_the_one_meeting(events, encoder)
    assert [e.start for e in events if e.type == "utterance"] == [one.start for one in CUES]


async def test_a_quick_reconnection_waits_for_the_connection_before(server):
    for at in range(0, len(CUES), 8):
        frames = frames_of("jitsi", CUES[at : at + 8])
        close = LOST if at + 8 < len(CUES) else OVER
        await dial(server, "/v1/meetings/m/sources/jitsi", frames, close)
    assert await heard(server, "m") == [(one.text, one.start) for one in CUES]


async def test_each_call_in_a_room_is_a_meeting(server):
    for session, text, count in [("a", "One.", ""), ("b", "Two.", ""), ("a", "Three.", "-2")]:
        frames = [jitsi_final(cue("9f", text, 0))]
        await dial(server, f"/v1/rooms/hq/sources/jitsi?sessionId={session}", frames, OVER)
        assert await heard(server, f"hq-{session}-{date.today()}{count}") == [(text, 0)]


async def test_a_room_is_the_series_and_the_host_may_overrule_it_and_the_language(server):
    path, meeting = "/v1/rooms/hq/sources/jitsi?acks&language=EN-gb", f"hq-{date.today()}"
    async with server.socket(path) as socket:
        await exchange(socket, jitsi_final(CUES[0]))
    state = await described(server, meeting)
    assert (state["series"], state["language"]) == ("hq", "en")
    await server.publish(meeting, [Describe(series="Board")])
    async with server.socket(path) as socket:
        await exchange(socket, jitsi_final(CUES[1]))
    assert (await described(server, meeting))["series"] == "Board"
    assert await knock(server, "GET", "/v1/rooms/hq/sources/jitsi?language=?", True, {}) == 400


async def test_a_jitsi_session_that_fails_and_is_redialled_is_one_meeting(server, monkeypatch):
    """The proxy closes with "Session ended" either way. The call is over if nobody comes back."""
    monkeypatch.setattr(jitsi, "_RECONNECT_SECONDS", 60)
    path = "/v1/rooms/hq/sources/jitsi?sessionId=s"
    await dial(server, path, frames_of("jitsi", CUES[:5]), OVER)
    await dial(server, path, [], OVER)
    async with server.socket(f"{path}&acks") as socket:
        for frame in frames_of("jitsi", CUES[5:]):
            assert (await exchange(socket, frame))["type"] == "ack"
        monkeypatch.setattr(jitsi, "_RECONNECT_SECONDS", 0.05)
        await socket.close(*OVER)
    assert await heard(server, f"hq-s-{date.today()}") == [(one.text, one.start) for one in CUES]


async def test_a_reconnection_reads_only_what_is_new_in_the_journal(server, monkeypatch):
    read, pages = SqliteJournal.read, []

    async def counting(journal, meeting, after=-1, **more):
        async for page in read(journal, meeting, after, **more):
            pages.append(page)
            yield page

    monkeypatch.setattr(SqliteJournal, "read", counting)
    for frame in frames_of("jitsi", CUES):
        async with server.socket("/v1/meetings/m/sources/jitsi?acks") as socket:
            await exchange(socket, frame)
    assert len(pages) < 4 * len(CUES)


async def test_two_different_joins_under_one_id_are_not_both_acknowledged(server):
    async with server.socket("/v1/meetings/m/sources/deepgram?acks") as socket:
        joins = [{"type": "join", "speaker": name, "id": "j"} for name in ("Ana", "Ana", "Bo")]
        replies = [await exchange(socket, join) for join in joins]
    assert [reply.get("code") for reply in replies] == [None, None, "id_conflict"]


@pytest.mark.parametrize(
    ("path", "meeting"),
    [
        ("/v1/meetings/m/sources/jitsi", "m"),
        ("/v1/rooms/hq/sources/jitsi?sessionId=s", f"hq-s-{date.today()}"),
        ("/v1/rooms/hq/sources/recall", f"hq-{date.today()}"),
    ],
)
async def test_a_deleted_meeting_closes_its_source_which_cannot_bring_it_back(
    tmp_path, path, meeting
):
    frames = frames_of("recall" if "recall" in path else "jitsi", CUES)

    async def assert_closed(socket, frame=None):
        with pytest.raises(ConnectionClosed) as closed:
            await (exchange(socket, frame) if frame else receive(socket))
        assert closed.value.rcvd.code == 4404

    async with serving(tmp_path) as server, server.socket(path) as socket:
        await socket.send(json.dumps(frames[0]))
        await anext(server.client().events(meeting))
        await server.fetch(f"/v1/meetings/{meeting}", method="DELETE")
        await assert_closed(socket)
    async with serving(tmp_path) as server, server.socket(path) as socket:
        await assert_closed(socket, frames[1])
        assert json.loads((await server.fetch("/v1/meetings"))[2])["meetings"] == []


async def test_words_held_for_a_deleted_meeting_go_with_it_and_a_new_start_is_taken(server):
    path = "/v1/meetings/m/sources/deepgram"
    async with server.socket(path) as socket:
        for frame in ({"type": "join", "speaker": "0"}, HELD):
            await socket.send(json.dumps(frame))
        assert (await exchange(socket, "{"))["type"] == "error"
        await server.fetch("/v1/meetings/m", method="DELETE")
        await asyncio.wait_for(socket.wait_closed(), 30)
    assert socket.close_code == 4404
    assert (await server.fetch("/v1/meetings/m"))[0] == 404
    async with server.socket(path) as socket:
        await asyncio.wait_for(socket.wait_closed(), 30)
    assert socket.close_code == 4404
    await dial(server, f"{path}?new", [deepgram_results(words_in(cue(0, "Anew", 0))), END])
    assert await heard(server, "m") == [("Anew", 0)]


async def test_after_a_meeting_is_ended_only_a_long_silence_starts_the_next(server, monkeypatch):
    first = f"hq-{date.today()}"
    async with server.socket("/v1/rooms/hq/sources/jitsi?acks") as socket:
        await exchange(socket, jitsi_final(cue("9f", "One.", 0)))
        await server.publish(first, [End()])
        aside = await exchange(socket, jitsi_final(cue("9f", "Off the record.", 9)))
        assert aside["code"] == "meeting_ended"
        monkeypatch.setattr(feed, "BREAK_SECONDS", 0)
        for frame in jitsi_final(cue("9f", "Two.", 9000)), END, END:
            assert (await exchange(socket, frame))["type"] == "ack"
    assert await heard(server, f"{first}-2") == [("Two.", 0)]
    assert (await server.fetch(f"/v1/meetings/{first}-3"))[0] == 404


async def test_a_recall_call_ends_when_its_bot_stays_away(server, monkeypatch):
    monkeypatch.setattr(recall, "_RECONNECT_SECONDS", 1)
    for at, recording in enumerate(["r-1", "r-1", "r-2"]):
        frames = [recall_speech(1, cue("Ana", "Yes.", at), recording=recording)]
        await dial(server, "/v1/rooms/hq/sources/recall/?x=1", frames)
    assert await heard(server, f"hq-{date.today()}") == [("Yes.", 0), ("Yes.", 1)]
    assert await heard(server, f"hq-{date.today()}-2") == [("Yes.", 2)]


async def test_held_words_are_stored_on_close_and_after_a_silence(server, monkeypatch):
    await dial(server, "/v1/meetings/closed/sources/deepgram", [HELD], LOST)
    assert (await anext(server.client().events("closed"))).text == "Held back"

    monkeypatch.setattr(deepgram, "_PATIENCE_SECONDS", 0.2)
    async with server.socket("/v1/meetings/quiet/sources/deepgram?acks") as socket:
        assert (await exchange(socket, HELD))["type"] == "ack"
        assert json.loads((await server.fetch("/v1/meetings/quiet"))[2])["utterances"] == 1


async def test_held_words_are_stored_before_the_server_stops(tmp_path):
    async with serving(tmp_path) as server:
        socket = await server.socket("/v1/meetings/m/sources/deepgram")
        await socket.send(json.dumps(HELD))
    assert socket.close_code == 1012
    async with serving(tmp_path) as server:
        assert json.loads((await server.fetch("/v1/meetings/m"))[2])["utterances"] == 1


async def test_a_passing_refusal_is_waited_out_in_order(server, monkeypatch):
    append, failures = SqliteJournal.append, iter([False, False, True])

    async def flaky(*given):
        if next(failures, False):
            raise StorageError("storage_full", "the disk is full")
        await append(*given)

    monkeypatch.setattr(SqliteJournal, "append", flaky)
    async with server.socket("/v1/meetings/m/sources/jitsi") as socket:
        for frame in frames_of("jitsi", CUES):
            await socket.send(json.dumps(frame))
        await asyncio.wait_for(await socket.ping(), 10)
        await socket.close(*OVER)
    assert await heard(server, "m") == [(one.text, one.start) for one in CUES]


async def test_malformed_frames_are_answered_and_logged_without_speech(server, caplog):
    bad = ["Private {", b"\xff", "[" * 100_000, "[]", {"text": "Private", "timestamp": "Private"}]
    with caplog.at_level(logging.INFO, "streams"):
        async with server.socket("/v1/meetings/m/sources/jitsi") as socket:
            for number, frame in enumerate(bad, 1):
                reply = await exchange(socket, frame)
                assert (reply["type"], reply["id"]) == ("error", str(number))
            await socket.send(json.dumps(jitsi_final(cue("9f", "Still here.", 0))))
            await socket.close(*OVER)
        assert await heard(server, "m") == [("Still here.", 0)]
    assert caplog.text.count("was refused") == len(bad)
    assert "Private" not in caplog.text


async def test_a_service_that_reads_nothing_is_not_dropped(tmp_path):
    async with (
        serving(tmp_path, stall_after=0.05) as server,
        server.socket("/v1/meetings/m/sources/jitsi") as socket,
    ):
        socket.transport.pause_reading()
        for frame in ["{"] * 20_000 + [json.dumps(jitsi_final(CUES[0])), json.dumps(END)]:
            await socket.send(frame)
        assert await heard(server, "m") == [(CUES[0].text, 0)]
        socket.transport.abort()


@pytest.mark.parametrize("require_tokens", [False, True])
async def test_with_a_secret_only_recalls_signature_admits(tmp_path, require_tokens):
    other = "whsec_" + "A" * 32
    refused = [
        {},
        bearer(await make_token(tmp_path, "admin")),
        recall_headers(other),
        recall_headers(age=400),
        recall_headers(age=-400),
        recall_headers() | {"Webhook-Id": "msg_2"},
        recall_headers() | {"Webhook-Timestamp": "soon"},
        recall_headers() | {"Webhook-Signature": "v1"},
    ]
    path = "/v1/rooms/hq/sources/recall"
    async with serving(
        tmp_path, recall_secret=RECALL_SECRET, require_tokens=require_tokens
    ) as server:
        for headers in refused:
            assert await knock(server, "GET", path, True, headers) == 401
        assert await knock(server, "GET", path, True, recall_headers(age=200)) == 200
        elsewhere = await knock(server, "GET", "/v1/rooms/hq/sources/jitsi", True, recall_headers())
        assert elsewhere == (401 if require_tokens else 200)


async def test_recall_may_give_a_token_in_the_address_which_is_not_logged(tmp_path):
    """Its Desktop SDK cannot sign. Recall.ai asks for the slash before the query."""
    token = await make_token(tmp_path / "data", "publisher", "hq")
    with ServerProcess(tmp_path, "--require-tokens", "--recall-secret", RECALL_SECRET) as server:
        for room, given, status in [("hq", token, 200), ("hq", token[:-9], 401), ("x", token, 403)]:
            path = f"/v1/rooms/{room}/sources/recall/?token={given}"
            assert await knock(server, "GET", path, True, {}) == status
        elsewhere = f"/v1/rooms/hq/sources/jitsi?token={token}"
        assert await knock(server, "GET", elsewhere, True, {}) == 401
        async with server.socket(f"/v1/rooms/hq/sources/recall/?token={token}&acks") as socket:
            assert (await exchange(socket, recall_speech(1, CUES[0])))["type"] == "ack"
            assert (await exchange(socket, "{"))["type"] == "error"
    assert "is fed by recall" in server.log.read_text()
    assert token[:-9] not in server.log.read_text()


@pytest.mark.parametrize("secret", ["", "whsec_", "an api key"])
async def test_a_secret_that_is_none_stops_the_server_starting(tmp_path, secret):
    with pytest.raises(InputError, match="--recall-secret"):
        async with serving(tmp_path, recall_secret=secret):
            pass
