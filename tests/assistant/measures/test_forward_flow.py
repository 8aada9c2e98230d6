import numpy as np
import pytest

from assistant import Meeting, Utterance
from assistant.measures.forward_flow import ForwardFlow
from tests.support import invented_utterances, need_module


def batch_flow(vectors):
    """Both kinds of flow, by looking back over every earlier utterance."""
    vectors = np.asarray(vectors, np.float64)

    def distance(one, other):
        return 1 - one @ other / np.linalg.norm(one) / np.linalg.norm(other)

    return [(0.0, 0.0)] + [
        (
            distance(vectors[n], vectors[:n].mean(axis=0)),
            np.mean([distance(vectors[n], earlier) for earlier in vectors[:n]]),
        )
        for n in range(1, len(vectors))
    ]


@pytest.mark.parametrize("seed", range(3))
def test_running_flow_equals_the_batch_calculation(seed):
    vectors = np.random.default_rng(seed).normal(0.2, 1, (120, 16)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    given, flow = vectors.copy(), ForwardFlow()
    np.testing.assert_allclose(list(map(flow.update, given)), batch_flow(vectors), atol=1e-6)
    assert (given == vectors).all()


def test_a_repeat_has_no_flow_and_an_opposite_has_the_most():
    vector, flow = np.float32([0.6, 0.8]), ForwardFlow()
    flows = [flow.update(each) for each in (vector, vector, -vector)]
    np.testing.assert_allclose(flows, [(0, 0), (0, 0), (2, 2)], atol=1e-6)
    assert np.min(flows) >= 0


def test_earlier_utterances_that_cancel_out_leave_flow_defined():
    flow = ForwardFlow()
    assert [flow.update(vector) for vector in np.float32([[1, 0], [-1, 0], [0, 1]])][-1] == (1, 1)


def test_a_meeting_s_flow_agrees_with_sentence_transformers(encoder):
    peer = need_module("sentence_transformers").SentenceTransformer(
        "sentence-transformers/all-MiniLM-L6-v2", device="cpu"
    )
    utterances = [
        *invented_utterances(45),
        Utterance(None, "Nobody knows who said this, and it still counts."),
        Utterance("Ana", "..."),
        Utterance("Bo", "¿Qué tal el café? 予算は承認されました。"),
        Utterance("Cy", "The seed order goes on and on. " * 60),
    ]
    events = [e for e in Meeting(encoder=encoder).run(utterances) if e.type == "utterance"]
    np.testing.assert_allclose(
        [(event.forward_flow, event.forward_flow_pairwise) for event in events],
        batch_flow(peer.encode([said.text for said in utterances])),
        atol=1e-4,
    )
