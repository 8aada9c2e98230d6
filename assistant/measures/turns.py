"""The turn-taking graph: who followed whom in one window (Murray 2019, section 2.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx as nx


class TurnGraph:
    """Directed, on the roster. An edge costs 1 / (the times that one act followed the other).

    The centralities equal networkx's. They are computed here because a window has at most 19
    edges however large the roster is, and importing networkx costs more than a meeting's worth.
    """

    def __init__(self, roster: Iterable[str], turns: list[tuple[str, str, int]]) -> None:
        self._roster = list(roster)
        self._turns = turns
        self._after: dict[str, dict[str, float]] = defaultdict(dict)
        self._before: dict[str, dict[str, float]] = defaultdict(dict)
        for first, second, times in turns:
            self._after[first][second] = self._before[second][first] = 1 / times

    def degree(self) -> dict[str, float]:
        """Edges in and out, over the number of other people. Someone alone has 1."""
        others = len(self._roster) - 1
        edges = Counter(name for turn in self._turns for name in turn[:2])
        return {name: edges[name] / others if others else 1.0 for name in self._roster}

    def closeness(self) -> dict[str, float]:
        """How cheaply others reach each person, scaled by the share of others who can."""
        scores = dict.fromkeys(self._roster, 0.0)
        for name in self._before:
            costs, _, _ = _cheapest_paths(self._before, name)
            reached = len(costs) - 1
            scores[name] = reached / sum(costs.values()) * reached / (len(self._roster) - 1)
        return scores

    def betweenness(self) -> dict[str, float]:
        """The share of cheapest paths between others that pass each person (Brandes 2001)."""
        scores = dict.fromkeys(self._roster, 0.0)
        pairs = (len(self._roster) - 1) * (len(self._roster) - 2)
        for source in self._after if pairs else ():
            costs, paths, parents = _cheapest_paths(self._after, source)
            onward = dict.fromkeys(costs, 0.0)
            for name in reversed(list(costs)[1:]):
                for parent in parents[name]:
                    onward[parent] += paths[parent] / paths[name] * (1 + onward[name])
                scores[name] += onward[name] / pairs
        return scores

    def to_networkx(self) -> "nx.DiGraph":
        """Nodes are names. Edges have `times` and `cost`."""
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self._roster)
        for first, second, times in self._turns:
            graph.add_edge(first, second, times=times, cost=1 / times)
        return graph


def _cheapest_paths(
    edges: dict[str, dict[str, float]], source: str
) -> tuple[dict[str, float], dict[str, int], dict[str, list[str]]]:
    """Dijkstra: each node's cost (cheapest first), number of cheapest paths, and parents on them.

    As in networkx, two paths tie only if their costs, summed from the source, are the same float.
    """
    costs: dict[str, float] = {}
    paths: dict[str, int] = {}
    parents: dict[str, list[str]] = {source: []}
    offers = {source: 0.0}
    queue = [(0.0, source)]
    while queue:
        cost, node = heappop(queue)
        if node in costs:
            continue
        costs[node] = cost
        paths[node] = sum(paths[parent] for parent in parents[node]) or 1
        for neighbour, step in edges.get(node, {}).items():
            if neighbour not in offers or cost + step < offers[neighbour]:
                offers[neighbour], parents[neighbour] = cost + step, [node]
                heappush(queue, (cost + step, neighbour))
            elif cost + step == offers[neighbour]:
                parents[neighbour].append(node)
    return costs, paths, parents
