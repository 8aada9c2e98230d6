"""Exact betweenness of the speakers in the language graph."""

import numpy as np

from assistant.measures.compiled import kernel
from assistant.measures.language import Floats, Tokens

LANES = 32
EPS = 2.0**-100


def speaker_betweenness(tokens: Tokens) -> Floats:
    K, H = tokens.speakers, tokens.hubs
    P = K + tokens.acts
    nb = tokens.neighbours()
    pairs = (nb[:, [0, 0, 1, 1, 2, 2]] * H + nb[:, [1, 2, 0, 2, 0, 1]]).ravel()
    keys, times = np.unique(pairs, return_counts=True)
    row, col = np.divmod(keys, H)
    start = np.searchsorted(row, np.arange(H + 1))
    uses = np.zeros((K, tokens.words), np.float32)
    uses[tokens.speaker, tokens.word] = 1
    if not (uses @ uses.T).all():
        ends = np.column_stack([nb.ravel(), H + np.arange(nb.size) // 3])
        both = np.concatenate([ends, ends[:, ::-1]])
        both = both[np.argsort(both[:, 0], kind="stable")]
        shared = (uses @ uses.T) > 0
        core = np.zeros(K, bool)
        for s in np.argsort(-np.bincount(tokens.speaker), kind="stable"):
            core[s] = shared[s, core].all()
        near = np.zeros(tokens.nodes, bool)
        near[H:] = core[tokens.speaker]
        near[nb[near[H:]].ravel()] = True
        far = _brandes(np.searchsorted(both[:, 0], np.arange(tokens.nodes + 1)), both[:, 1].copy(), near)[:K]
    else:
        near, far = np.ones(tokens.nodes, bool), 0.0
    anchors = np.concatenate([np.column_stack([np.arange(H), np.full(H, H), np.full(H, H)]), nb])[near]
    score = _near(start, col, times * EPS, anchors, K, P) + far
    score[score < 1e-12] = 0
    return score * 2 / ((tokens.nodes - 1) * (tokens.nodes - 2))


@kernel
def _spread(start, col, step, anchors, P, X):
    H = len(start) - 1
    X[:] = 0
    acc = np.zeros(LANES)
    for sweep in range(6):
        lo, hi = (0, P) if sweep % 2 else (P, H)
        if sweep == 0:
            for l in range(len(anchors)):
                for h in anchors[l]:
                    X[h, l] = h < H
            continue
        for h in range(lo, hi):
            for l in range(LANES):
                acc[l] = 0
            for e in range(start[h], start[h + 1]):
                j, m = col[e], step[e]
                for l in range(LANES):
                    acc[l] += m * X[j, l]
            for l in range(LANES):
                X[h, l] = 1.0 if X[h, l] == 1.0 else acc[l]


@kernel
def _near(start, col, step, anchors, K, P):
    H = len(start) - 1
    X = np.zeros((H + 1, LANES))
    G = np.zeros((H + 1, LANES))
    Z = np.zeros((K, H + 1))
    seeds = np.full((K, 3), H)
    seeds[:, 0] = np.arange(K)
    for first in range(0, K, LANES):
        _spread(start, col, step, seeds[first : first + LANES], P, X)
        for l in range(min(LANES, K - first)):
            for h in range(H):
                Z[first + l, h] = X[h, l]
    score = np.zeros(K)
    acc = np.zeros(LANES)
    inv = np.zeros(LANES)
    for first in range(0, len(anchors), LANES):
        lanes = anchors[first : first + LANES]
        _spread(start, col, step, lanes, P, X)
        G[:] = 0
        for y in range(first + 1, len(anchors)):
            a, b, c = anchors[y, 0], anchors[y, 1], anchors[y, 2]
            for l in range(LANES):
                inv[l] = 1 / (X[a, l] + X[b, l] + X[c, l]) if first + l < y else 0.0
            if a < K and b == H:
                for l in range(len(lanes)):
                    score[a] -= inv[l] * Z[a, lanes[l, 0]]
            for l in range(LANES):
                G[a, l] += inv[l]
            for l in range(LANES):
                G[b, l] += inv[l]
            for l in range(LANES):
                G[c, l] += inv[l]
        for v in range(K):
            acc[:] = 0
            for h in range(H):
                z = Z[v, h]
                for l in range(LANES):
                    acc[l] += z * G[h, l]
            for l in range(len(lanes)):
                if lanes[l, 0] != v or lanes[l, 1] != H:
                    score[v] += acc[l] * (Z[v, lanes[l, 0]] + Z[v, lanes[l, 1]] + Z[v, lanes[l, 2]])
    return score


@kernel
def _brandes(start, col, near):
    n = len(near)
    score = np.zeros(n)
    order = np.zeros(n, np.int64)
    for source in range(n):
        if near[source]:
            continue
        dist = np.full(n, -1)
        paths = np.zeros(n)
        pull = np.zeros(n)
        order[0], dist[source], paths[source] = source, 0, 1
        i, seen = 0, 1
        while i < seen:
            v = order[i]
            i += 1
            for u in col[start[v] : start[v + 1]]:
                if dist[u] < 0:
                    dist[u] = dist[v] + 1
                    order[seen] = u
                    seen += 1
                if dist[u] == dist[v] + 1:
                    paths[u] += paths[v]
        for i in range(seen - 1, 0, -1):
            v = order[i]
            total = 0.0
            for u in col[start[v] : start[v + 1]]:
                if dist[u] == dist[v] + 1:
                    total += pull[u]
            score[v] += total * paths[v]
            pull[v] = total + (1.0 if near[v] else 0.5) / paths[v]
    return score
