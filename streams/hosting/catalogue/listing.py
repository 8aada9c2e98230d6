"""What the catalogue says about meetings."""

import datetime
from typing import Literal

import msgspec
from msgspec.structs import asdict

from assistant.messages import RoleName
from streams.journal.records import Summary

Match = Literal["title", "people", "speech"]


class PersonTotals(msgspec.Struct, gc=False):
    """One person's part in a meeting. The fields are those of the meeting's state."""

    id: str
    name: str
    labels: list[str]
    role: RoleName | None
    in_group: bool
    acts: int
    words: int
    turns: int
    chats: int
    seconds: float | None
    share: float
    word_share: float
    time_share: float | None


class Totals(msgspec.Struct, gc=False):
    """A meeting in figures. `seconds` is how long it lasted."""

    acts: int
    words: int
    seconds: float | None
    gini: float | None
    balance: float | None
    people: list[PersonTotals]


class Listing(msgspec.Struct, kw_only=True):
    """One meeting. `date` is its own, or else the day on which it began. `totals` is null until
    they have been worked out, and `matched` says where a search found it.
    """

    id: str
    ended: bool
    started_at: int
    updated_at: int
    seq: int
    utterances: int
    speakers: list[str]
    incarnation: int
    title: str | None
    date: str
    series: str | None
    language: str | None
    totals: Totals | None
    matched: Match | None

    @classmethod
    def of(cls, summary: Summary, totals: Totals | None, matched: Match | None = None) -> "Listing":
        own = {"date": date_of(summary), "totals": totals, "matched": matched}
        return msgspec.convert(asdict(summary) | own, cls)


class Found(msgspec.Struct):
    """One page of `total` meetings. `cursor` leads to the next.

    `indexing` counts the meetings whose totals and speech the catalogue has yet to take in.
    """

    meetings: list[Listing]
    cursor: str | None
    total: int
    indexing: int


class Series(msgspec.Struct):
    """A series, with the dates of its first and last meetings."""

    name: str
    meetings: int
    first: str
    last: str


def date_of(summary: Summary) -> str:
    return summary.date or datetime.date.fromtimestamp(summary.started_at / 1000).isoformat()
