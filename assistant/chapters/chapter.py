"""What is said of one chapter."""

import msgspec


class Chapter(msgspec.Struct):
    """A stretch of a meeting on one subject. Its times are None in a transcript without any."""

    number: int  # from 1
    start: float | None
    end: float | None
    first_line: int  # from 0
    title: str  # empty until something has been said that could be one
    lead: str | None  # who said the most words
    shares: dict[str, float]  # of its words, largest first
