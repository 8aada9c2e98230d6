"""Pairs with an end outside the circle, by a search from each such end (Brandes 2001).

Outsiders are usually people who have said a word or two, so there are few searches. But nothing
limits how far apart their nodes are, and along a chain of speakers the number of paths soon passes
what a float can hold. So each count is a float times 2 to the power of its own `scale`.
"""

import math
from typing import NamedTuple

import numpy as np

from assistant.measures.betweenness.sparse import Indices, starts
from assistant.measures.betweenness.usage import Counts
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Flags, Floats, Tokens

_RESCALE = 256


class _Search(NamedTuple):
    depth: Counts  # for each node; -1 until it is found
    paths: Floats
    scale: Counts
    onward: Floats  # what the node earns from the pairs of this search
    found: Indices  # the nodes, nearest first
    parent: Indices  # for each edge that is on a shortest path, nearest first
    child: Indices


def credit_outsiders(tokens: Tokens, in_circle: Flags) -> Floats:
    """Each speaker's share of those pairs."""
    neighbours = tokens.neighbours()
    inside = np.zeros(tokens.nodes, np.bool_)
    inside[tokens.hubs :] = in_circle[tokens.speaker]
    inside[neighbours[in_circle[tokens.speaker]]] = True

    hubs, nodes = neighbours.ravel(), tokens.nodes
    ends = np.concatenate([hubs, tokens.hubs + np.arange(len(hubs)) // 3])
    adjacent = np.concatenate([tokens.hubs + np.argsort(hubs, kind="stable") // 3, hubs])
    search = _Search(
        depth=np.full(nodes, -1, np.int32),
        paths=np.zeros(nodes),
        scale=np.zeros(nodes, np.int32),
        onward=np.zeros(nodes),
        found=np.zeros(nodes, np.uint32),
        parent=np.zeros(len(hubs), np.uint32),
        child=np.zeros(len(hubs), np.uint32),
    )
    credit = np.zeros(nodes)
    _credit(starts(ends), adjacent.astype(np.uint32), inside, search, credit)
    return credit[: tokens.speakers]


@kernel
def _credit(
    start: Indices, adjacent: Indices, inside: Flags, search: _Search, credit: Floats
) -> None:
    for source in range(len(inside)):
        if inside[source]:
            continue
        nodes, edges = _search_from(source, start, adjacent, search)
        for edge in range(edges - 1, -1, -1):
            parent, child = search.parent[edge], search.child[edge]
            pairs = 1.0 if inside[child] else 0.5  # two outsiders come up in both orders
            share = _paths_in(search, parent, search.scale[child]) / search.paths[child]
            search.onward[parent] += share * (pairs + search.onward[child])
        search.onward[source] = 0
        for node in search.found[:nodes]:
            credit[node] += search.onward[node]
            search.depth[node], search.paths[node] = -1, 0
            search.scale[node], search.onward[node] = 0, 0


@helper
def _search_from(
    source: int, start: Indices, adjacent: Indices, search: _Search
) -> tuple[int, int]:
    """Count shortest paths breadth first. Returns how many nodes and edges they cover."""
    search.found[0], search.depth[source], search.paths[source] = source, 0, 1
    done, nodes, edges = 0, 1, 0
    while done < nodes:
        node = search.found[done]
        done += 1
        if search.paths[node] > 2.0**_RESCALE:
            _rescale(search, node, search.scale[node] + _RESCALE)
        depth = search.depth[node] + 1
        for child in adjacent[start[node] : start[node + 1]]:
            if search.depth[child] < 0:
                search.found[nodes], search.depth[child] = child, depth
                nodes += 1
            if search.depth[child] == depth:
                if search.scale[child] < search.scale[node]:
                    _rescale(search, child, search.scale[node])
                search.paths[child] += _paths_in(search, node, search.scale[child])
                search.parent[edges], search.child[edges] = node, child
                edges += 1
    return nodes, edges


@helper
def _paths_in(search: _Search, node: int, scale: int) -> float:
    """The node's count at another scale."""
    paths: float = search.paths[node]
    shift = search.scale[node] - scale
    return math.ldexp(paths, shift) if shift else paths


@helper
def _rescale(search: _Search, node: int, scale: int) -> None:
    search.paths[node], search.scale[node] = _paths_in(search, node, scale), scale
