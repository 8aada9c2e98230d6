"""The encoder beside sentence-transformers, and beside the machine's float32 ceiling."""

import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from sentence_transformers import SentenceTransformer

from assistant.encoders import Encoder, published
from assistant.encoders.minilm import DIMENSIONS, MiniLM
from assistant.encoders.model_cache import open_model
from assistant.encoders.repeats import RepeatCache
from assistant.measures.forward_flow import ForwardFlow
from assistant.speech.sentences import sentences_of
from scripts.benchmarks.live import recorded
from scripts.benchmarks.table import Row, seconds, show

PEER = f"sentence-transformers/{published.ENGLISH.name}"
MEETINGS = ("ami/ES2002a", "ami/TS3005d", "icsi/Bmr006")
DEBATES = {"French": "fredsum/Autain_Attal_Bardella", "Chinese": "archive-tw/zh-2016-04-16-8545"}
FLOP_PER_TOKEN = 2 * 6 * 12 * DIMENSIONS**2  # the dense layers; attention adds about 1%


def measure() -> Iterator[Row]:
    model, peer = open_model(), SentenceTransformer(PEER, device="cpu")
    meetings = {name: [said.text for said in recorded(name)] for name in MEETINGS}
    distinct = list(dict.fromkeys(meetings["ami/TS3005d"]))
    yield from _one_at_a_time(RepeatCache(model), peer, distinct[:600])
    for name, texts in meetings.items():
        yield _batched(f"{name}, first-seen text", model, peer, list(dict.fromkeys(texts)))
        yield _batched(f"{name}, as spoken, with its repeats", model, peer, texts)
    yield _against_ceiling(model, distinct)
    yield _start_up()
    yield from _multilingual()


def _multilingual() -> Iterator[Row]:
    model = open_model(published.MULTILINGUAL)
    peer = SentenceTransformer(published.MULTILINGUAL.repository, device="cpu")
    for language, name in DEBATES.items():
        texts = list(dict.fromkeys(said.text for said in recorded(name)))[:100]
        # A live source sends about a sentence at a time.
        sentences = list(dict.fromkeys(s for text in texts for s in sentences_of(text)))[:200]
        yield Row(
            f"One new utterance in {language} to its vector",
            _median_call(lambda text: model.encode([text]), sentences),
            peer=_median_call(peer.encode, sentences),
            peer_name="one sentence-transformers call",
        )


def _one_at_a_time(encoder: Encoder, peer: SentenceTransformer, texts: list[str]) -> Iterator[Row]:
    flow = ForwardFlow()

    def to_flow(text: str) -> None:
        flow.update(encoder.encode([text])[0])

    theirs = _median_call(peer.encode, texts)
    for kind in ("new", "repeated"):
        yield Row(
            f"One {kind} utterance to its flow",
            _median_call(to_flow, texts),
            peer=theirs,
            peer_name="one sentence-transformers call",
        )


def _median_call(work: Callable[[str], object], texts: Sequence[str]) -> float:
    return statistics.median(seconds(partial(work, text)) for text in texts)


def _batched(label: str, model: MiniLM, peer: SentenceTransformer, texts: list[str]) -> Row:
    return Row(
        f"Embedding {len(texts):,} utterances: {label}",
        seconds(lambda: RepeatCache(model).encode(texts), repeats=3),
        peer=seconds(lambda: peer.encode(texts), repeats=3),
        peer_name="sentence-transformers, batched",
    )


def _against_ceiling(model: MiniLM, texts: list[str]) -> Row:
    flop = FLOP_PER_TOKEN * sum(len(ids) for ids in model.tokenize(texts))
    achieved = flop / seconds(lambda: model.encode(texts), repeats=3)
    ceiling = _ceiling()
    return Row(
        f"The encoder's arithmetic, tokenising included ({achieved / ceiling:.0%} of the ceiling)",
        achieved / 1e9,
        unit="GFLOP/s",
        peer=ceiling / 1e9,
        peer_name="a bare float32 matrix product, at its best",
        more_is_better=True,
    )


def _ceiling(size: int = 1536) -> float:
    """FLOP a second in one large product on all cores, by onnxruntime's own kernels."""
    matrix = np.random.default_rng(0).random((size, size), np.float32)
    given, result = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, matrix.shape)] for name in "xy"
    )
    product = helper.make_node("MatMul", ["x", "w"], ["y"])
    weights = numpy_helper.from_array(matrix, "w")
    graph = helper.make_graph([product], "ceiling", given, result, [weights])
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    run = partial(onnxruntime.InferenceSession(model.SerializeToString()).run, None, {"x": matrix})
    return 2 * size**3 / min(seconds(run) for _ in range(30))


def _start_up() -> Row:
    def fresh_process(code: str) -> float:
        command = [sys.executable, "-c", f"{code}.encode(['Hello.'])"]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    return Row(
        "A new process to its first vector",
        fresh_process("from assistant.encoders import load_encoder; load_encoder()"),
        peer=fresh_process(
            "from sentence_transformers import SentenceTransformer;"
            f"SentenceTransformer('{PEER}', local_files_only=True)"
        ),
        peer_name="sentence-transformers",
    )


if __name__ == "__main__":
    show(measure())
