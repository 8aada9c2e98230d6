import asyncio
import random
import threading

import numpy as np
import pytest

from assistant.encoders.model_cache import open_model
from streams.hosting.embedder import Embedder
from tests.support import invented_utterances


async def test_a_crowd_of_meetings_each_get_their_own_vectors():
    model, rng = open_model(), random.Random(0)
    embedder, texts = Embedder(model), [said.text for said in invented_utterances(120)]
    expected = dict(zip(texts, model.encode(texts), strict=True))

    async def speak():
        for _ in range(5):
            said = rng.sample(texts, rng.choice([1, 2, 20]))
            vectors = await embedder.embed(said)
            np.testing.assert_allclose(vectors, [expected[text] for text in said], atol=1e-6)
            await asyncio.sleep(rng.random() / 100)

    await asyncio.gather(*(speak() for _ in range(30)))
    await speak()  # and alone again


async def test_a_fault_stays_in_its_own_meeting(encoder):
    embedder = Embedder(encoder)
    good, bad = (asyncio.ensure_future(embedder.embed([text])) for text in ("Hello.", "\ud800"))
    with pytest.raises(UnicodeError):
        await bad
    assert np.array_equal(await good, encoder.encode(["Hello."]))


async def test_live_speech_does_not_wait_for_a_replay(encoder):
    class Held:
        name, released = encoder.name, threading.Event()

        def encode(self, texts):
            assert len(texts) == 1 or self.released.wait(60)
            return encoder.encode(texts)

    embedder = Embedder(Held())
    replays = asyncio.gather(*(embedder.embed(["And then the soil."] * 60) for _ in range(4)))
    await asyncio.sleep(0.05)
    assert len(await asyncio.wait_for(embedder.embed(["Hello."]), 30)) == 1
    Held.released.set()
    assert list(map(len, await replays)) == [60] * 4
