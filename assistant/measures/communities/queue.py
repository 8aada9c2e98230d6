"""Links in order of gain, without ever updating one that waits.

Degrees only grow, so a link's gain only falls, and one that comes up with an outdated gain just
queues again. But the links from one community to many small ones of equal degree would all come
up again after each of its merges, which takes quadratic time. They queue as one *convoy* instead,
behind a leader whose gain none of them exceeds.

The queue is a binary heap from position 1, with its size at position 0. An entry is one integer:
the negated gain, then the leader's number.
"""

from assistant.measures.communities.links import Network
from assistant.measures.compiled import helper
from assistant.measures.language import Integers

_LINK_BITS = 24


@helper
def gain(network: Network, link: int) -> int:
    record = network.links[link]
    one, other = network.communities[record.community[0]], network.communities[record.community[1]]
    gained: int = network.total_degree * record.edges - one.degree * other.degree
    return gained


@helper
def enqueue(network: Network, queue: Integers, link: int) -> None:
    """Queue a link with its followers, unless they can gain nothing."""
    gained = gain(network, link)
    if gained <= 0:
        return
    communities, record = network.communities, network.links[link]
    side = int(communities[record.community[1]].degree < communities[record.community[0]].degree)
    record.small_side, record.small_degree = side, communities[record.community[side]].degree
    large = communities[record.community[1 - side]]
    leader = network.links[large.convoy]
    if leader.edges == record.edges and leader.small_degree == record.small_degree:
        network.links[leader.last_in_convoy].follower = link
        leader.last_in_convoy = record.last_in_convoy
    else:
        large.convoy = link
        queue[0] += 1
        _rise(queue, queue[0], -gained << _LINK_BITS | link)


@helper
def pop(network: Network, queue: Integers) -> tuple[int, int]:
    """The greatest gain in the queue, and the leader that was queued with it."""
    best, last = queue[1], queue[queue[0]]
    queue[0] -= 1
    hole, size = 1, queue[0]
    while 2 * hole <= size:
        child = 2 * hole + (queue[2 * hole + 1] < queue[2 * hole])
        queue[hole], hole = queue[child], child
    _rise(queue, hole, last)

    link = best & (2**_LINK_BITS - 1)
    record = network.links[link]
    large = network.communities[record.community[1 - record.small_side]]
    if large.convoy == link:
        large.convoy = 0
    return -(best >> _LINK_BITS), link


@helper
def leave_convoy(network: Network, leader: int) -> int:
    """Hand the lead of a convoy to the next in it, and return that link."""
    record = network.links[leader]
    follower: int = record.follower
    network.links[follower].last_in_convoy = record.last_in_convoy
    record.follower, record.last_in_convoy = 0, leader
    return follower


@helper
def _rise(queue: Integers, hole: int, entry: int) -> None:
    while hole > 1 and queue[hole >> 1] > entry:
        queue[hole], hole = queue[hole >> 1], hole >> 1
    queue[hole] = entry
