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


def greedy_communities(tokens: Tokens) -> Integers:
    """Each node's community, numbered from 0."""
    neighbours = tokens.neighbours()
    network = network_of(np.append(np.bincount(neighbours.ravel()), np.full(len(neighbours), 3)))
    labels = np.zeros(tokens.nodes, np.int64)
    _merge_greedily(neighbours, network, np.zeros(len(network.links), np.int64), labels)
    return labels


@kernel
def _merge_greedily(
    neighbours: Integers, network: Network, queue: Integers, labels: Integers
) -> None:
    first_token, newest = len(labels) - len(neighbours), 0
    for token in range(len(neighbours)):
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
                before, newest = newest, merge(network, link, newest)
                for created in range(before + 1, newest + 1):
                    enqueue(network, queue, created)
            elif record.edges:
                enqueue(network, queue, link)
            link = follower
    _label(network, labels)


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
