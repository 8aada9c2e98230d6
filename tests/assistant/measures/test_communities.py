from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from assistant.measures.communities import greedy_communities
from tests.assistant.measures.talk import chain_script, grown, random_script
from tests.support import need_module


def partition(script):
    """The exported graph, and its nodes by community."""
    language = grown(script)
    graph, labels = language.to_networkx(), greedy_communities(language.tokens())
    communities = [set() for _ in range(labels.max() + 1)]
    for node, label in zip(graph, labels, strict=True):
        communities[label].add(node)
    return graph, communities


def assert_as_good_as_networkx(script):
    graph, communities = partition(script)
    theirs = nx.community.modularity(graph, nx.community.greedy_modularity_communities(graph))
    assert nx.community.modularity(graph, communities) >= theirs - 0.01


@pytest.mark.parametrize("seed", range(40))
def test_modularity_of_generated_meetings(seed):
    assert_as_good_as_networkx(random_script(seed, acts=40 if seed % 4 == 0 else 20))


def test_modularity_of_a_chain():
    assert_as_good_as_networkx(chain_script(40))


@pytest.mark.parametrize("name", ["ES2008c", "IS1008b", "Bmr019"])
@pytest.mark.parametrize("acts", [20, 40, 100])
def test_modularity_of_real_windows(real_script, name, acts):
    assert_as_good_as_networkx(real_script(name)[:acts])


def test_modularity_of_a_whole_meeting_beside_igraph(real_script):
    graph, communities = partition(real_script("ES2013d")[:760])
    peer = need_module("igraph").Graph.from_networkx(graph).community_fastgreedy().as_clustering()
    assert nx.community.modularity(graph, communities) >= peer.modularity - 0.01


@pytest.mark.parametrize("seed", range(10))
def test_communities_are_connected_and_no_further_merge_would_gain(seed):
    graph, communities = partition(random_script(seed, acts=100))
    assert all(nx.is_connected(graph.subgraph(nodes)) for nodes in communities)
    for one, other in combinations(communities, 2):
        between = 2 * graph.number_of_edges() * nx.cut_size(graph, one, other)
        assert between <= nx.volume(graph, one) * nx.volume(graph, other)


def test_a_huge_act_of_equal_words_is_merged_like_any_other():
    """Each word pairs with its token, and pairs join the speaker or the act while that gains."""
    words = 15_000
    labels = greedy_communities(grown([("Ana", [f"w{i}" for i in range(words)])]).tokens())
    assert (labels[2 : 2 + words] == labels[2 + words :]).all()
    assert np.count_nonzero(np.bincount(labels) > 2) <= 2
