"""Phrases that several kinds of alert share."""

from collections.abc import Sequence


def duration(acts: int | None, seconds: float | None) -> str:
    """How long something went on, in minutes where there are timestamps.

    >>> duration(60, 170.0), duration(60, None), duration(None, None)
    ('3 minutes', '60 remarks', 'few minutes')
    """
    if seconds is not None and seconds >= 90:
        return f"{round(seconds / 60)} minutes"
    if acts is None:
        return "few minutes"
    return "1 remark" if acts == 1 else f"{acts} remarks"


def listed(names: Sequence[str]) -> str:
    """Names in a sentence.

    >>> listed(["Ana"]), listed(["Ana", "Bo", "Cy"]), listed(["Ana", "Bo", "Cy", "Di", "Ed"])
    ('Ana', 'Ana, Bo and Cy', 'Ana, Bo, Cy and 2 others')
    """
    *first, last = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"]
    return f"{', '.join(first)} and {last}" if first else last
