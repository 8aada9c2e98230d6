"""What a series' earlier meetings say about the next one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from assistant.limits import MAX_SPEAKERS

USUAL_MEETINGS = 8


def usual_shares(earlier: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """People's mean shares, over those of the latest meetings that they were at. Oldest first.

    >>> usual_shares([{"Ana": 0.8, "Bo": 0.2}, {"Ana": 0.6, "Cy": 0.4}])
    {'Ana': 0.7, 'Cy': 0.4, 'Bo': 0.2}
    """
    shares = defaultdict(list)
    for meeting in earlier[-USUAL_MEETINGS:]:
        for name, share in meeting.items():
            shares[name].append(share)
    means = {name: round(fmean(each), 4) for name, each in shares.items()}
    return dict(sorted(means.items(), key=lambda each: -each[1])[:MAX_SPEAKERS])
