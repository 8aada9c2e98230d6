import asyncio
import json
import logging
import random
from collections import Counter

import pytest
from websockets.exceptions import ConnectionClosed

from tests.streams.servers import exchange, receive

ODD = [[], {}, [[[1]]], {"a": None}, float("nan"), -float("inf"), -1, 10**400]
WRONG = {
    "type": [*ODD, None, True, "", "Utterance", "\ud800", "x" * 5000],
    "id": [*ODD, True, "", " ", "\udc00", "x" * 201],
    "speaker": [*ODD, True, "", "\t", "a\ud800", "x" * 201],
    "text": [*ODD, None, False, "", "\u3000", "\ud83d"],
    "start": [*ODD, True, "1", 1e300, 99],
    "end": [*ODD, False, "", -0.5, 0.5],
    "split": [*ODD, None, "true", 1],
}
GOOD = {"id": "a", "speaker": "Ana", "text": "Hello.", "start": 1, "end": 2}


def bad_frame(rng):
    good = json.dumps(GOOD)
    match rng.randrange(7):
        case 0:
            return good[: rng.randrange(len(good))]
        case 1:
            return rng.randbytes(rng.randrange(40))
        case 2:
            return "".join(rng.choices('{}[]",:\\ \0eE-+.09nulté😀', k=rng.randrange(30)))
        case 3:
            return rng.choice(["[", '{"a":', "9"]) * rng.choice([1, 30, 30, 30, 5000])
        case 4:
            kind = rng.choice(["join", "leave", "rename"])
            return json.dumps({"type": kind, "speaker": rng.choice(WRONG["speaker"]), "\ud800": 1})
        case _:
            fields = rng.sample(list(WRONG), rng.randint(1, 3))
            return json.dumps(GOOD | {field: rng.choice(WRONG[field]) for field in fields})


async def test_100_000_bad_frames_each_get_an_error(server, caplog):
    rng, count = random.Random(0), 100_000
    async with server.socket("/v1/meetings/m/ingest") as socket:

        async def send():
            for _ in range(count):
                await socket.send(bad_frame(rng))

        sending = asyncio.create_task(send())
        codes = Counter([json.loads(await socket.recv()).get("code") for _ in range(count)])
        await sending
        assert set(codes) == {"invalid_json", "invalid_message", "name_too_long", "id_too_long"}
        assert await exchange(socket, GOOD) == {"type": "ack", "id": "a"}
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize(
    ("raw", "code"),
    [(b"\x81\x82\0\0\0\0\xff\xfe", 1007), (b"\x81\x01a", 1002), (b"\x83\x80\0\0\0\0", 1002)],
    ids=["not UTF-8", "not masked", "unknown opcode"],
)
async def test_a_frame_that_breaks_websocket_rules_closes(server, caplog, raw, code):
    async with server.socket("/v1/meetings/m/ingest") as socket:
        socket.transport.write(raw)
        with pytest.raises(ConnectionClosed):
            await receive(socket)
    assert socket.close_code == code
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
