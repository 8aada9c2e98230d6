"""Communities, and the links between them.

A *link* stands for all the edges between two communities. Their number never changes: when a merge
makes two links parallel, a new link replaces both. Links are numbered from 1, and 0 means none.
A link is found from either community by a linked list, and from the two together by a hash table.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.measures.compiled import helper
from assistant.measures.language import Integers

_COMMUNITY = np.dtype(
    [
        ("degree", np.int32),  # 0 once it is merged into another
        ("merged_into", np.int32),
        ("first_end", np.int32),  # of its links, as 2 * link + side
        ("convoy", np.int32),  # for the queue: the last leader queued for it, while that waits
    ]
)
_LINK = np.dtype(
    [
        ("edges", np.int32),  # 0 once it is gone
        ("community", np.int32, 2),  # on each side
        ("next_end", np.int32, 2),  # in that community's list
        ("next_in_bucket", np.int32),
        # For the queue:
        ("small_side", np.int32),  # the side of lesser degree when it was queued
        ("small_degree", np.int32),  # and that degree
        ("follower", np.int32),
        ("last_in_convoy", np.int32),  # kept by leaders only
    ]
)


class Network(NamedTuple):
    communities: NDArray[Any]
    links: NDArray[Any]
    buckets: NDArray[np.int32]
    total_degree: int


def network_of(degrees: Integers) -> Network:
    """Nodes on their own, with room for a link for each edge and for all that replace those."""
    communities = np.zeros(len(degrees), _COMMUNITY)
    communities["degree"] = degrees
    total = int(degrees.sum())
    buckets = np.zeros(1 << total.bit_length(), np.int32)
    return Network(communities, np.zeros(total + 1, _LINK), buckets, total)


@helper
def connect(network: Network, link: int, one: int, other: int, edges: int) -> None:
    record = network.links[link]
    record.edges, record.last_in_convoy = edges, link
    _attach(network, link, 0, one)
    _attach(network, link, 1, other)
    _file(network, link)


@helper
def merge(network: Network, between: int, newest: int) -> int:
    """Merge a link's small community into its large one. Returns the newest link's number.

    Only the small one's links move, so no link moves more than a logarithmic number of times.
    """
    communities, links = network.communities, network.links
    small = links[between].community[links[between].small_side]
    large = links[between].community[1 - links[between].small_side]
    _unfile(network, between)
    links[between].edges = 0
    communities[large].degree += communities[small].degree
    communities[small].degree, communities[small].merged_into = 0, large

    end = communities[small].first_end
    while end:
        link, side = end >> 1, end & 1
        end = links[link].next_end[side]
        if not links[link].edges:
            continue
        _unfile(network, link)
        other = links[link].community[1 - side]
        parallel = _find(network, large, other)
        if parallel:
            _unfile(network, parallel)
            newest += 1
            connect(network, newest, large, other, links[link].edges + links[parallel].edges)
            links[link].edges = links[parallel].edges = 0
        else:
            _attach(network, link, side, large)
            _file(network, link)
    return newest


@helper
def _attach(network: Network, link: int, side: int, community: int) -> None:
    network.links[link].community[side] = community
    network.links[link].next_end[side] = network.communities[community].first_end
    network.communities[community].first_end = 2 * link + side


@helper
def _bucket(network: Network, one: int, other: int) -> int:
    scrambled = one * other * 40503 + (one + other) * 2654435761  # the same in either order
    return (scrambled >> 7) & (len(network.buckets) - 1)


@helper
def _find(network: Network, one: int, other: int) -> int:
    link: int = network.buckets[_bucket(network, one, other)]
    while link:
        ends = network.links[link].community
        if (ends[0] == one and ends[1] == other) or (ends[0] == other and ends[1] == one):
            break
        link = network.links[link].next_in_bucket
    return link


@helper
def _file(network: Network, link: int) -> None:
    record = network.links[link]
    bucket = _bucket(network, record.community[0], record.community[1])
    record.next_in_bucket, network.buckets[bucket] = network.buckets[bucket], link


@helper
def _unfile(network: Network, link: int) -> None:
    record = network.links[link]
    bucket = _bucket(network, record.community[0], record.community[1])
    if network.buckets[bucket] == link:
        network.buckets[bucket] = record.next_in_bucket
        return
    before = network.links[network.buckets[bucket]]
    while before.next_in_bucket != link:
        before = network.links[before.next_in_bucket]
    before.next_in_bucket = record.next_in_bucket
