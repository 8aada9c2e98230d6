"""The default model against sentence-transformers, and against itself in other company."""

import platform
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from tokenizers import Tokenizer

from assistant.encoders import load_encoder, published
from assistant.encoders.model_cache import open_model
from assistant.measures.forward_flow import ForwardFlow
from tests.support import invented_utterances, need_module, read_jsonl

SPEECH = [utterance.text for utterance in invented_utterances(150)]
LONG = " ".join(SPEECH)
AWKWARD = [
    "",
    " ",
    "...",
    "  Spaces\taround \n",
    "Ünïcödé, naïve café",
    "今天我们讨论预算。",
    "Привет, как дела?",
    "🙂 👍",
    "[SEP] [PAD] [MASK]",
    "a\x00b\u200bc",
    "x" * 5000,
    "word " * 253,
    "word " * 254,
    "word " * 255,
    LONG,
    (LONG * 30)[:100_000],
    "会议" * 3000,
    " " * 3990 + "straddling the cut " + LONG,
]


@pytest.fixture(scope="module")
def model():
    return open_model()


@pytest.fixture(scope="module")
def oracle():
    need_module("sentence_transformers")
    return load_encoder(f"sentence-transformers/{published.ENGLISH.name}")


def flows(vectors):
    flow = ForwardFlow()
    return np.array([flow.update(vector) for vector in vectors])


def assert_same(left, right):
    # Only x86-64's kernels are known to add in the same order for every shape.
    exact = platform.machine().lower() in ("x86_64", "amd64")
    np.testing.assert_allclose(left, right, rtol=0, atol=0 if exact else 1e-6)


def test_vectors_match_sentence_transformers(model, oracle):
    texts = SPEECH + AWKWARD
    np.testing.assert_allclose(model.encode(texts), oracle.encode(texts), rtol=0, atol=2e-6)


def test_flow_in_a_real_meeting_matches_sentence_transformers(encoder, oracle, corpora):
    texts = [utterance.text for utterance in read_jsonl(corpora / "ami" / "ES2002a.jsonl")]
    assert np.abs(flows(encoder.encode(texts)) - flows(oracle.encode(texts))).max() < 1e-5


def test_sentence_transformers_default_model_has_the_default_name(encoder, oracle):
    assert oracle.name == encoder.name == "all-MiniLM-L6-v2"


def test_vectors_are_float32_of_unit_length_and_follow_meaning(model):
    vectors = model.encode(["The budget is tight.", "We have little money.", "I like tulips."])
    assert vectors.dtype == np.float32
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_a_vector_does_not_depend_on_its_batch(model):
    texts = SPEECH[:60] + [LONG[:size] for size in range(20, 500, 31)] + [LONG]
    alone = np.concatenate([model.encode([text]) for text in texts])
    assert_same(model.encode(texts), alone)
    rng = random.Random(0)
    for size in (2, 3, 5, 8, 13, 21):
        chosen = rng.sample(range(len(texts)), size)
        assert_same(model.encode([texts[index] for index in chosen]), alone[chosen])


def test_a_vector_does_not_depend_on_threads(model, monkeypatch):
    expected = model.encode(SPEECH[:40])
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    other = open_model()
    with ThreadPoolExecutor(4) as pool:
        parts = pool.map(other.encode, [SPEECH[first : first + 4] for first in range(0, 40, 4)])
    assert_same(np.concatenate(list(parts)), expected)


def test_skipping_the_end_of_a_long_text_changes_no_token(model):
    plain = Tokenizer.from_file(str(published.ENGLISH.download().tokenizer))
    plain.no_padding()
    plain.enable_truncation(256)
    # Sparse texts reach their 256th token right around the cut.
    sparse = [("unbelievably" + " " * gap) * 400 for gap in range(0, 70, 3)]
    texts = AWKWARD + sparse + SPEECH * 2
    assert [ids.tolist() for ids in model.tokenize(texts)] == [plain.encode(t).ids for t in texts]


def test_no_texts_give_no_rows(encoder):
    assert encoder.encode([]).shape == (0, 384)
