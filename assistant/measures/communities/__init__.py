"""Communities by greedy modularity merging (Clauset, Newman and Moore 2004).

Every node starts alone, and the two communities whose union adds most to the modularity are merged
until no union adds anything. In a graph of m edges, joining communities of total degrees d and d'
that have w edges between them *gains* 2m·w - d·d', in units of 1 / 2m². These are whole numbers,
so ties fall the same way on every machine.
"""

import numpy as np

from assistant.measures.communities.links import Network, connect, merge, network_of
from assistant.measures.communities.queue import enqueue, gain, leave_convoy, pop
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Integers, Tokens

_MOST_TRIES = 16
_TOKENS_OVER_ALL_TRIES = 1600


def greedy_communities(tokens: Tokens) -> Integers:
    """Each node's community, numbered from 0.

    How ties fall can cost a small graph 0.02 of modularity, and a large one next to nothing. So a
    small graph is merged several times, with ties in different orders, and the best result kept.
    """
    neighbours, count = tokens.neighbours(), len(tokens.word)
    degrees = np.append(np.bincount(neighbours.ravel()), np.full(count, 3))
    results = []
    for attempt in range(max(1, min(_MOST_TRIES, _TOKENS_OVER_ALL_TRIES // count))):
        order = np.argsort(np.arange(count) * attempt * 2654435761 % 2**32, kind="stable")
        network, labels = network_of(degrees), np.zeros(tokens.nodes, np.int64)
        queue = np.zeros(len(network.links), np.int64)
        results.append((_merge_greedily(neighbours, order, network, queue, labels), labels))
    return max(results, key=lambda result: result[0])[1]


@kernel
def _merge_greedily(
    neighbours: Integers, order: Integers, network: Network, queue: Integers, labels: Integers
) -> int:
    """Fill in the labels, and return the gain of all merges together."""
    first_token, newest, gained = len(labels) - len(neighbours), 0, 0
    for token in order:
        for hub in neighbours[token]:
            newest += 1
            connect(network, newest, hub, first_token + token, 1)
            enqueue(network, queue, newest)

    while queue[0]:
        promised, link = pop(network, queue)
        while link:  # down the convoy, for as long as it may hold the best link
            record = network.links[link]
            small = record.community[record.small_side]
            fits = record.edges > 0 and network.communities[small].degree == record.small_degree
            if fits and gain(network, link) < promised:  # all behind it have fallen as far
                enqueue(network, queue, link)
                break
            follower = leave_convoy(network, link)
            if fits:
                gained += promised
                before, newest = newest, merge(network, link, newest)
                for created in range(before + 1, newest + 1):
                    enqueue(network, queue, created)
            elif record.edges:
                enqueue(network, queue, link)
            link = follower
    _label(network, labels)
    return gained


@helper
def _label(network: Network, labels: Integers) -> None:
    found = 0
    for node in range(len(labels)):
        if network.communities[node].degree:
            labels[node] = found
            found += 1
    for node in range(len(labels)):
        root = node
        while not network.communities[root].degree:
            root = network.communities[root].merged_into
        labels[node] = labels[root]
