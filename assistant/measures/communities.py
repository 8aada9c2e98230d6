"""Communities by greedy modularity merging (Clauset, Newman and Moore 2004)."""

import heapq

import numpy as np

from assistant.measures.compiled import kernel
from assistant.measures.language import Integers, Tokens


def greedy_communities(tokens: Tokens) -> Integers:
    """Each node's community, numbered from 0."""
    hubs = tokens.neighbours().ravel()
    ends = np.column_stack([hubs, tokens.hubs + np.arange(len(hubs)) // 3]).ravel()
    return np.unique(_merge(ends, np.bincount(ends)), return_inverse=True)[1]


@kernel
def _merge(ends, degree):
    n = len(degree)
    m2 = len(ends)
    parent = np.arange(n)
    head = np.full(n, -1)
    nxt = np.empty(m2, np.int64)
    weight = np.ones(m2 // 2, np.int64)
    size = degree.copy()
    table = {}
    for h in range(m2):
        nxt[h] = head[ends[h]]
        head[ends[h]] = h
    heap = [(degree[ends[2*e]] * degree[ends[2*e+1]] - m2, e) for e in range(m2 // 2)]
    for e in range(m2 // 2):
        table[ends[2*e] * n + ends[2*e+1]] = e
    heapq.heapify(heap)
    while heap:
        key, e = heapq.heappop(heap)
        if weight[e] == 0:
            continue
        a, b = ends[2*e], ends[2*e+1]
        now = degree[a] * degree[b] - m2 * weight[e]
        if now != key:
            if now < 0 and now > key:
                heapq.heappush(heap, (now, e))
            continue
        if now >= 0:
            break
        if size[a] < size[b]:
            a, b = b, a
        weight[e] = 0
        parent[b] = a
        degree[a] += degree[b]
        size[a] += size[b]
        h = head[b]
        while h >= 0:
            following = nxt[h]
            f = h >> 1
            if weight[f]:
                c = ends[h ^ 1]
                k = min(a, c) * n + max(a, c)
                if k in table:
                    g = table[k]
                    weight[g] += weight[f]
                    weight[f] = 0
                    heapq.heappush(heap, (degree[a] * degree[c] - m2 * weight[g], g))
                else:
                    table[k] = f
                    ends[h] = a
                    nxt[h] = head[a]
                    head[a] = h
            h = following
    for v in range(n):
        r = v
        while parent[r] != r:
            r = parent[r]
        parent[v] = r
    return parent
