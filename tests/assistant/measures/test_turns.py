import random

import networkx as nx
import pytest

from assistant.measures.turns import TurnGraph
from assistant.window import Window
from tests.assistant.measures.talk import fragment


def window_of(speakers, roster):
    window = Window(0)
    for act, speaker in enumerate(speakers):
        window.update(fragment(act, speaker, ["word"]))
    return window.summary(roster)


def assert_agrees_with_networkx(window):
    turns, graph = TurnGraph(window.counts, window.turns), nx.DiGraph()
    graph.add_nodes_from(window.counts)
    graph.add_weighted_edges_from(((a, b, 1 / times) for a, b, times in window.turns), "cost")
    assert turns.degree() == pytest.approx(nx.degree_centrality(graph))
    assert turns.closeness() == pytest.approx(nx.closeness_centrality(graph, distance="cost"))
    assert turns.betweenness() == pytest.approx(nx.betweenness_centrality(graph, weight="cost"))


@pytest.mark.parametrize(
    ("talking", "silent"),
    [(1, 0), (1, 1), (2, 0), (2, 1), (3, 0), (4, 0), (5, 2), (9, 0), (20, 10)],
)
def test_centralities_equal_networkx_s(talking, silent):
    rng, roster = random.Random(talking), [f"s{i}" for i in range(talking + silent)]
    for _ in range(150):
        assert_agrees_with_networkx(window_of(rng.choices(roster[:talking], k=20), roster))


def test_a_roster_of_five_hundred():
    roster = [f"s{i}" for i in range(500)]
    assert_agrees_with_networkx(window_of(random.Random(0).choices(roster[::60], k=20), roster))


@pytest.mark.parametrize("times", [(2, 2), (2, 3, 6), (6, 3, 2), (3, 3, 3), (2, 6, 3), (6,) * 6])
def test_paths_whose_costs_sum_to_one_tie_exactly_when_networkx_says_so(times):
    roster = [f"s{i}" for i in range(len(times) + 1)]
    window = window_of([], roster)
    window.turns = [*zip(roster, roster[1:], times, strict=False), (roster[0], roster[-1], 1)]
    assert_agrees_with_networkx(window)


def test_export_has_the_whole_roster_and_no_loops():
    window = window_of("AABABC", list("ABCD"))
    graph = TurnGraph(window.counts, window.turns).to_networkx()
    assert list(graph) == list("ABCD")
    assert dict(graph.edges) == {
        ("A", "B"): {"times": 2, "cost": 0.5},
        ("B", "A"): {"times": 1, "cost": 1},
        ("B", "C"): {"times": 1, "cost": 1},
    }
