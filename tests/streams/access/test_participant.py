import asyncio
import random
from contextlib import suppress
from urllib.parse import quote

import jwt
import pytest
from websockets.exceptions import ConnectionClosed

from assistant import End, Join, Rename, Utterance, as_recorded
from assistant.events import AlertEvent, encode_event
from assistant.messages import Correct, Unmerge
from streams.access.holder import TokenHolder
from streams.access.participant import shown_to
from streams.access.tokens import Grant
from streams.journal import open_journal
from tests.streams.servers import bearer, pushed, serving
from tests.support import invented_utterances

M = "/v1/meetings/m"


async def link_for(server, speaker):
    return (await server.ask("GET", f"{M}/token?speaker={quote(speaker)}"))["token"]


async def own_people(server, token):
    """Names and acts in a link's state, or the code that it is refused with."""
    status, answer = await server.call("GET", f"{M}/state", token=token)
    return [(p["name"], p["acts"]) for p in answer["people"]] if status == 200 else answer["code"]


async def texts_for(server, token):
    return [event.text for event in await server.events("m", token, types=["utterance"])]


async def test_a_participant_learns_no_other_name(server):
    others = ["Zebedee", "Quillon", "Xanthe"]
    talk = [
        *invented_utterances(100, ["Ana", *others]),
        *invented_utterances(140, ["Zebedee"]),
        *invented_utterances(200, ["Quillon", "Xanthe"]),
    ]
    for number, said in enumerate(talk):  # one clock for the three stretches
        said.start, said.end = 3.0 * number, 3.0 * number + 2.5
    await server.publish("m", as_recorded([*talk, Rename("Xanthe", "Xanthe B")]))
    token = await link_for(server, "Ana")
    everything, own = await server.events("m"), await server.events("m", token)

    paths = (M, f"{M}/state", f"{M}/events", "/v1/me")
    answers = [(await server.fetch(path, bearer(token)))[2] for path in paths]
    async with server.socket(f"{M}/state", token) as socket:
        answers.append(await socket.recv(decode=False))
    assert all(b"Ana" in answer for answer in answers)
    seen = b"".join([*map(encode_event, own), *answers]).decode()
    assert not [name for name in others if name in seen]
    assert any(event.type == "alert" and event.speaker in others for event in everything)
    assert await texts_for(server, token) == [u.text for u in talk if u.speaker == "Ana"]
    assert [(e.counts, e.group_size) for e in own if e.type == "window"] == [
        ({"Ana": e.counts["Ana"]}, 4) for e in everything if e.type == "window"
    ]


async def test_tokens_follow_people_through_a_swap_of_names(server):
    await server.publish("m", [Utterance("A", "first, before"), Utterance("B", "second, before")])
    first_early, second_early = await link_for(server, "A"), await link_for(server, "B")
    watching = asyncio.create_task(texts_for(server, first_early))
    await server.publish("m", [Rename("A", "T"), Rename("B", "A"), Rename("T", "B")])
    first_late, second_late = await link_for(server, "B"), await link_for(server, "A")
    for_nobody = await link_for(server, "T")  # a name that the host gave and took back
    await server.publish(  # the source goes on using its own labels
        "m", [Utterance("A", "first, after"), Utterance("B", "second, after"), End()]
    )

    assert await watching == ["first, before", "first, after"]
    assert await texts_for(server, for_nobody) == []
    for token in (first_early, first_late):
        assert await texts_for(server, token) == ["first, before", "first, after"]
    for token in (second_early, second_late):
        assert await texts_for(server, token) == ["second, before", "second, after"]


async def test_a_later_merge_does_not_open_the_other_labels_past(server):
    await server.publish("m", [Join("Ana"), Utterance("Phone", "earlier")])
    token = await link_for(server, "Ana")
    await server.publish("m", [Rename("Phone", "Ana"), Utterance("Phone", "later"), End()])
    assert await texts_for(server, token) == ["later"]


async def test_a_link_counts_whoever_is_merged_into_its_person(server):
    await server.publish("m", [Utterance("A", "One."), *[Utterance("Speaker 4", "Two.")] * 4])
    token = await link_for(server, "A")
    await server.publish("m", [Rename("Speaker 4", "A")])
    state = await server.ask("GET", f"{M}/state", token=token)
    assert [(p["name"], p["share"]) for p in state["people"]] == [("A", 1)]


@pytest.mark.parametrize("made", ["first", "once joined", "after the mistake"])
async def test_a_link_never_comes_to_show_someone_else(server, made):
    voices = [Utterance("Speaker 2", "This is C."), Utterance("Speaker 3", "This is B.")]
    await server.publish("m", [*voices, *[Join("B")] * (made == "once joined")])
    token = await link_for(server, "B")
    await server.publish("m", [Rename("Speaker 2", "B")])
    if made == "after the mistake":
        token = await link_for(server, "B")
    async with (
        server.socket(f"{M}/state", token) as page,
        server.socket(f"{M}/events", token) as feed,
    ):
        await pushed(page, bool)
        await server.publish("m", [Rename("B", "C"), Rename("Speaker 3", "B"), voices[0]])
        for socket in (page, feed):
            with suppress(ConnectionClosed):
                async for frame in socket:
                    assert '"C"' not in frame
            assert socket.close_code == 4401
    assert await own_people(server, token) == "link_ended"


async def test_a_link_for_someone_yet_to_speak_finds_them_and_survives_a_fuller_name(server):
    await server.publish("m", [Utterance("Voice 1", "Hello.")])
    token = await link_for(server, "Bo")
    assert await own_people(server, token) == []
    await server.publish("m", [Rename("Voice 1", "Bo"), Rename("Bo", "Bo Lund")])
    assert await own_people(server, token) == [("Bo Lund", 1)]


async def test_a_link_rests_while_its_person_is_merged_into_another(server):
    await server.publish("m", [Utterance("Ana", "Mine."), Utterance("Bo", "Not hers.")])
    ana, bo = await link_for(server, "Ana"), await link_for(server, "Bo")
    await server.publish("m", [Rename("Ana", "Bo"), Utterance("Ana", "Meanwhile.")])
    assert await own_people(server, ana) == "link_ended"
    await server.publish("m", [Unmerge("Ana"), End()])
    assert await own_people(server, ana) == [("Ana", 2)]
    for token in (bo, await link_for(server, "Bo")):
        assert await own_people(server, token) == [("Bo", 1)]
        assert await texts_for(server, token) == ["Not hers."]


async def test_random_renames_never_give_a_link_to_another_person(server):
    rng, names = random.Random(0), list("ABCDEF")
    for meeting in range(5):
        path, tokens = f"/v1/meetings/m{meeting}", {}
        await server.publish(f"m{meeting}", [Utterance(name, "Hello.") for name in "ABCD"])
        for _ in range(8):
            person = rng.choice((await server.ask("GET", f"{path}/state"))["people"])
            link = await server.ask("POST", f"{path}/links", {"speaker": person["name"]})
            tokens[link["token"]] = person["id"]
            rename, unmerge = Rename(person["name"], rng.choice(names)), Unmerge(rng.choice(names))
            await server.call("POST", f"{path}/ingest", [unmerge, rename])
        for token, person_id in tokens.items():
            status, state = await server.call("GET", f"{path}/state", token=token)
            assert status == 401 or [p["id"] for p in state["people"]] == [person_id]


async def test_a_correction_tells_neither_side_about_the_other(server):
    await server.publish("m", [Utterance("Ana", "Hm.", id="u"), Join("Bo"), End()])
    ana, bo = await link_for(server, "Ana"), await link_for(server, "Bo")
    await server.publish("m", [Correct("u", speaker="Bo")])
    hers, his = (await server.events("m", ana))[-1], (await server.events("m", bo))[-1]
    assert (hers.type, hers.utterance, hers.speaker) == ("retracted", "u", "Ana")
    assert (his.type, his.speaker, his.was) == ("corrected", "Bo", None)


def test_an_alert_about_several_people_reaches_each_alone():
    alert = AlertEvent(
        id="unheard-9-1", window=9, kind="unheard", speaker=None, names=["Ana", "Ottoline"],
        state="raised", message="Ana and Ottoline have not spoken.", evidence={"over_acts": 200},
    )  # fmt: skip
    ana, bo = (TokenHolder(Grant("participant", "m", name), []) for name in ("Ana", "Bo"))
    assert shown_to(ana, alert).names == ["Ana"]
    assert b"Ottoline" not in encode_event(shown_to(ana, alert))
    assert shown_to(bo, alert) is None


@pytest.mark.parametrize("why", ["dismissed", "muted"])
def test_what_the_host_did_with_an_alert_about_the_group_is_not_told(why):
    alert = AlertEvent(
        id="circling-9-1", window=9, kind="circling", speaker=None, names=[], state="cleared",
        message=f"The host {why} this alert.", evidence={"over_acts": 200, "ended": why},
    )  # fmt: skip
    shown = shown_to(TokenHolder(Grant("participant", "m", "Ana"), []), alert)
    assert (shown.state, shown.message) == ("cleared", "This alert no longer applies.")
    assert why.encode() not in encode_event(shown)


async def test_a_token_of_the_first_release_still_opens_its_person(tmp_path):
    async with serving(tmp_path) as server:
        await server.publish("m", [Utterance("A", "One."), Utterance("B", "Two.")])
        async with open_journal(tmp_path) as journal:
            secret = await journal.note("token-secret")
        claims = {"role": "participant", "meeting": "m", "speaker": "A", "iat": 1.0, "exp": 4e9}
        await server.publish("m", [Rename("A", "Ana")])
        assert await own_people(server, jwt.encode(claims, secret)) == [("Ana", 1)]
