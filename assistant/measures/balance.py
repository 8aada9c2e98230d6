"""How evenly a group shares something."""

from collections.abc import Collection


def gini(amounts: Collection[float]) -> float | None:
    """The Gini coefficient: 0 for equal amounts, and 1 - 1/n where one of n has everything.

    >>> gini([5, 5]), gini([0, 0, 0, 8]), gini([0, 0])
    (0.0, 0.75, None)
    """
    count, total = len(amounts), sum(amounts)
    if not total:
        return None
    ranked = enumerate(sorted(amounts), 1)
    return sum((2 * rank - count - 1) * amount for rank, amount in ranked) / (count * total)


def balance(amounts: Collection[float]) -> float | None:
    """1 for equal amounts, and 0 where one has everything, whatever the group's size.

    >>> balance([5, 5]), balance([0, 0, 0, 8]), balance([8])
    (1.0, 0.0, None)
    """
    uneven, count = gini(amounts), len(amounts)
    return None if uneven is None or count < 2 else max(0.0, 1 - uneven * count / (count - 1))
