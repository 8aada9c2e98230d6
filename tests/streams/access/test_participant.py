import asyncio
import json

from assistant import End, Join, Rename, Utterance, as_recorded
from assistant.events import encode_event
from tests.support import invented_utterances


async def link_for(server, speaker):
    await asyncio.sleep(0.003)  # a token and a rename of the same millisecond have no order
    token = json.loads((await server.fetch(f"/v1/meetings/m/token?speaker={speaker}"))[2])["token"]
    await asyncio.sleep(0.003)
    return token


async def texts_for(server, token):
    return [event.text for event in await server.events("m", token, types=["utterance"])]


async def test_a_participant_learns_no_other_name(server):
    others = ["Zebedee", "Quillon", "Xanthe"]
    talk = [
        *invented_utterances(100, ["Ana", *others]),
        *invented_utterances(140, ["Zebedee"]),
        *invented_utterances(200, ["Quillon", "Xanthe"]),
    ]
    await server.publish("m", as_recorded([*talk, Rename("Xanthe", "Xanthe B")]))
    token = await link_for(server, "Ana")
    everything, own = await server.events("m"), await server.events("m", token)

    _, _, summary = await server.fetch("/v1/meetings/m", {"Authorization": f"Bearer {token}"})
    seen = b"".join([*map(encode_event, own), summary]).decode()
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
    by_alias = await link_for(server, "T")
    await server.publish(
        "m", [Utterance("B", "first, after"), Utterance("A", "second, after"), End()]
    )

    assert await watching == ["first, before", "first, after"]
    for token in (first_early, first_late, by_alias):
        assert await texts_for(server, token) == ["first, before", "first, after"]
    for token in (second_early, second_late):
        assert await texts_for(server, token) == ["second, before", "second, after"]


async def test_a_later_merge_does_not_open_the_other_labels_past(server):
    await server.publish("m", [Join("Ana"), Utterance("Phone", "earlier")])
    token = await link_for(server, "Ana")
    await server.publish("m", [Rename("Phone", "Ana"), Utterance("Phone", "later"), End()])
    assert await texts_for(server, token) == ["later"]
