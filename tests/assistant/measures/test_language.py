import pickle

import networkx as nx
import pytest

from tests.assistant.measures.talk import batch_graph, fragment, grown, random_script


def assert_is(graph, script, first_act=0):
    exported, expected = graph.to_networkx(), batch_graph(script, first_act)
    assert set(exported) == set(expected)
    assert nx.utils.edges_equal(exported.edges, expected.edges)


@pytest.mark.parametrize("seed", range(5))
def test_the_graph_is_the_paper_s(seed):
    script = random_script(seed, acts=50)
    assert_is(grown(script), script)


def test_density_change_is_zero_at_first_and_then_a_difference():
    script = random_script(1, acts=40)
    assert grown(script[:20]).density_change == 0
    change = nx.density(batch_graph(script)) - nx.density(batch_graph(script[:20]))
    assert grown(script).density_change == pytest.approx(change)


def test_a_continuation_joins_its_act_in_an_earlier_window():
    graph = grown([("Ana", ["we"])] + [("Bo", ["yes"])] * 25)
    graph.update(fragment(0, "Ana", ["should"], opens=False))
    exported = graph.to_networkx()
    assert set(exported["token", 26]) == {("speaker", "Ana"), ("act", 0), ("word", "should")}
    assert graph.shares().tolist() == [1 / 26, 25 / 26]


@pytest.mark.parametrize(
    ("limit", "first_act"), [(200, 0), (199, 20), (80, 60), (79, 80), (40, 80)]
)
def test_the_oldest_windows_go_whole_with_their_speakers_and_words(limit, first_act):
    script = [(f"s{act // 30}", ["the", f"w{act // 7}"]) for act in range(100)]
    assert_is(grown(script, max_tokens=limit), script[first_act:], first_act)


def test_a_continuation_of_a_forgotten_act_is_forgotten_too():
    script = [("Ana", ["we"])] + [("Bo", ["yes"])] * 59
    graph = grown(script, max_tokens=40)
    graph.update(fragment(19, "Bo", ["late"], opens=False))
    assert_is(graph, script[20:], 20)


def test_a_window_that_is_too_large_alone_loses_the_ends_of_its_longest_acts():
    lengths = [500, 30, 70] + [2] * 17
    script = [(f"s{act}", [f"w{i}" for i in range(n)]) for act, n in enumerate(lengths)]
    graph = grown([("Old", ["gone"])] * 20 + script, max_tokens=165)
    assert_is(graph, [(speaker, words[:50]) for speaker, words in script], 20)


def test_a_sentence_that_never_ends_stops_growing():
    graph = grown([("Ana", ["so"])], max_tokens=50)
    for i in range(200):
        graph.update(fragment(0, "Ana", [f"w{i}"], opens=False))
    assert len(graph.tokens().word) == len(graph.words) == 50


def test_memory_levels_off_though_words_and_speakers_keep_changing():
    script = [(f"s{act // 10:04}", [f"w{act:05}", f"x{act:05}"]) for act in range(4000)]
    early, late = (len(pickle.dumps(grown(script[:n], max_tokens=400))) for n in (600, 4000))
    assert late == early
