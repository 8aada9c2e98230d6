from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest

from assistant.measures.betweenness import speaker_betweenness
from assistant.measures.betweenness.usage import usage_of
from tests.assistant.measures.talk import batch_graph, chain_script, grown, random_script
from tests.support import need_module


def by_networkx(graph):
    return nx.betweenness_centrality(graph)


def by_igraph(graph):
    scores = need_module("igraph").Graph.from_networkx(graph).betweenness()
    pairs = (len(graph) - 1) * (len(graph) - 2) / 2
    return {node: score / pairs for node, score in zip(graph, scores, strict=True)}


def assert_exact(script, oracle):
    graph, expected = grown(script), oracle(batch_graph(script))
    np.testing.assert_allclose(
        speaker_betweenness(graph.tokens()),
        [expected["speaker", name] for name in graph.speakers],
        rtol=1e-9,
    )


SHAPES = {
    "one word": [("A", ["a"])],
    "one word again and again": [("A", ["a", "a"]), ("B", ["a"])] * 10,
    "nobody shares a word": [(f"s{i % 4}", [f"w{i}", f"x{i % 4}"]) for i in range(20)],
    "two groups apart": [(f"s{i % 4}", [f"w{i % 2}", f"x{i}"]) for i in range(20)],
    "a chain": chain_script(20),
    "a ring": [*chain_script(8, repeats=2), ("last", ["w8", "w0"])],
    "a star": [("hub", list("abcdef")), *((word, [word, f"own {word}"]) for word in "abcdef")],
    "a chain beside a group": [*chain_script(6), *((who, ["yes", who]) for who in "ABCABC")],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_shapes_equal_networkx(shape):
    assert_exact(SHAPES[shape], by_networkx)


@pytest.mark.parametrize("seed", range(25))
def test_generated_windows_equal_networkx(seed):
    assert_exact(random_script(seed), by_networkx)


@pytest.mark.parametrize("acts", [20, 60, 200])
def test_generated_meetings_equal_igraph(acts):
    scripts = [random_script(seed, acts) for seed in range(6000 // acts)]
    for script in scripts:
        assert_exact(script, by_igraph)
    assert {usage_of(grown(script).tokens()).in_circle.all() for script in scripts} == {True, False}


@pytest.mark.parametrize("name", ["ES2008c", "IS1008b", "Bmr001", "Bmr019"])
def test_a_real_meeting_s_first_ten_windows_equal_igraph(real_script, name):
    for windows in range(1, 11):
        assert_exact(real_script(name)[: 20 * windows], by_igraph)


def test_a_whole_real_meeting_equals_igraph(real_script):
    assert_exact(real_script("ES2013d")[:760], by_igraph)


def test_long_acts_and_many_speakers_equal_igraph():
    long_acts = [(f"s{i}", [f"w{j * (i + 1) % 500}" for j in range(400)]) for i in range(3)]
    assert_exact(long_acts + [(f"t{i}", [f"w{i % 7}", f"w{i}"]) for i in range(300)], by_igraph)


def test_a_chain_with_more_paths_than_a_float_can_count():
    """There are 72²⁰⁰ paths from end to end."""
    speakers, repeats = 200, 6
    tokens = grown(chain_script(speakers, repeats)).tokens()
    scores = speaker_betweenness(tokens) * (tokens.nodes - 1) * (tokens.nodes - 2) / 2

    # A score is linear in the speakers to the left and in those to the right: small chains fix it.
    def small(left, right):
        graph = batch_graph(chain_script(left + 1 + right, repeats))
        return nx.betweenness_centrality(graph, normalized=False)["speaker", f"s{left}"]

    base, further, both = small(1, 1), small(2, 1), small(2, 2)
    left = np.arange(speakers - 2)
    right = left[::-1]
    expected = base + (further - base) * (left + right) + (both - 2 * further + base) * left * right
    np.testing.assert_allclose(scores[1:-1], expected, rtol=1e-8)


def test_threads_get_the_answers_of_one_thread():
    graphs = [grown(random_script(seed, 300)).tokens() for seed in range(12)]
    alone = [speaker_betweenness(tokens).tolist() for tokens in graphs]
    with ThreadPoolExecutor(4) as pool:
        assert [
            scores.tolist() for scores in pool.map(speaker_betweenness, graphs * 3)
        ] == alone * 3
