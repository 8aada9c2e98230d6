"""No replay adds to a meeting that is not its own recording."""

import asyncio
import math

import pytest

from assistant import Correct, End, InputError, Join, Utterance, as_recorded
from assistant.messages import Describe
from streams.client.replay import Replay, send_each
from tests.support import invented_utterances, run_command

MONDAY, TUESDAY = invented_utterances(12), invented_utterances(12, seed=1)


async def play(server, said, *, named=False, end=True, speed=math.inf):
    chosen = []
    replay = Replay(server.client(), "sync", chosen.append, named=named)
    await replay.play(as_recorded([Describe(title="From the file"), *said]), speed, end=end)
    return chosen[0]


async def pipe(server, messages):
    async def arriving():
        for message in messages:
            yield message

    chosen = []
    replay = Replay(server.client(), "sync", chosen.append, named=False)
    await replay.pass_on(arriving(), pytest.fail)
    return chosen[0]


async def stored(server):
    """Each meeting's speech, and whether it has ended."""
    return {
        each["id"]: (
            [line.text for line in (await server.client().history(each["id"])).lines],
            each["ended"],
        )
        for each in (await server.ask("GET", "/v1/meetings"))["meetings"]
    }


def texts(said):
    return [each.text for each in said]


@pytest.mark.parametrize("named", [False, True])
async def test_somebody_elses_live_meeting_is_left_alone(server, named):
    await server.publish("sync", [Utterance("Di", "Ours.")])
    assert await play(server, MONDAY, named=named) == "sync-2"
    assert await stored(server) == {"sync": (["Ours."], False), "sync-2": (texts(MONDAY), True)}


async def test_only_the_same_recording_goes_on_and_without_waiting_again(server):
    assert await play(server, MONDAY, end=False) == "sync"
    assert await play(server, TUESDAY) == "sync-2"
    assert await asyncio.wait_for(play(server, MONDAY, speed=0.01), 60) == "sync"
    with pytest.raises(InputError, match="sync-2 is this recording and has already ended"):
        await play(server, TUESDAY)
    assert await stored(server) == {"sync": (texts(MONDAY), True), "sync-2": (texts(TUESDAY), True)}


async def test_two_recordings_that_start_together_get_a_meeting_each(server):
    first, second = await asyncio.gather(play(server, MONDAY), play(server, TUESDAY))
    assert await stored(server) == {first: (texts(MONDAY), True), second: (texts(TUESDAY), True)}


async def test_a_meeting_that_was_set_up_is_used_if_named_and_keeps_its_title(server):
    await server.ask("POST", "/v1/meetings", {"id": "sync", "title": "Ours", "people": ["Di"]})
    assert await play(server, TUESDAY) == "sync-2"
    assert await play(server, MONDAY, named=True) == "sync"
    assert (await server.client().state("sync")).title == "Ours"


async def test_a_stream_is_compared_until_it_has_caught_up_or_differs(server):
    start = [Join("Ana"), *MONDAY[:5]]
    monday, other = [*start, *MONDAY[5:], End()], [*start, Join("Zed"), *TUESDAY[5:], End()]
    assert await pipe(server, monday[:9]) == "sync"
    assert await pipe(server, other) == "sync-2"
    assert await pipe(server, [*start, End()]) == "sync-3"
    assert await pipe(server, monday) == "sync"
    with pytest.raises(InputError, match="sync-2 is this recording"):
        await pipe(server, other)
    assert await pipe(server, [*monday[:-1], TUESDAY[0], End()]) == "sync-4"
    assert await stored(server) == {
        "sync": (texts(MONDAY), True),
        "sync-2": (texts(MONDAY[:5] + TUESDAY[5:]), True),
        "sync-3": (texts(MONDAY[:5]), True),
        "sync-4": (texts([*MONDAY, TUESDAY[0]]), True),
    }
    assert "Zed" not in (await server.ask("GET", "/v1/meetings/sync"))["speakers"]


async def test_a_refusal_is_told_while_the_input_is_quiet_and_ends_nothing(server):
    refusals = asyncio.Queue()

    async def arriving():
        yield MONDAY[0]
        yield Correct("none", text="Other words.")
        assert (await asyncio.wait_for(refusals.get(), 60)).code == "unknown_utterance"
        yield MONDAY[1]

    async with server.client().publisher("sync") as publisher:
        assert await send_each(publisher, arriving(), refusals.put_nowait) == 2
    assert await stored(server) == {"sync": (texts(MONDAY[:2]), False)}


async def test_another_format_on_standard_input_makes_no_empty_meeting(server):
    command = "replay", "-", "--speed", "max", "--url", server.url
    text = "Ana: Shall we start?\nBo: Yes.\n"
    refused = await asyncio.to_thread(run_command, *command, input=text)
    assert "name the format with --input-format" in refused.stderr
    assert await stored(server) == {}
    await asyncio.to_thread(run_command, *command, "--input-format", "text", input=text)
    assert await stored(server) == {"stdin": (["Shall we start?", "Yes."], True)}
