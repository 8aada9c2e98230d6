"""The unit in which messages reach a meeting."""

from collections.abc import Iterable
from itertools import islice
from typing import Protocol

import msgspec

from assistant.messages import Message, text_of
from streams.journal.records import Refusal

Answers = list[Refusal | None]  # one per message; None accepts it

FAULT = Refusal("internal_error", "the server failed on this message, which was not stored")
DELETED = Refusal("meeting_deleted", "the meeting was deleted")

_MESSAGES = 64
_CHARS = 1500


class Arrival(msgspec.Struct, omit_defaults=True):
    message: Message
    at: int  # Unix ms
    incarnation: int | None = None  # of the meeting that it is meant for; None for whichever
    origin: bytes | None = None


class Batch(msgspec.Struct):
    """Consecutive messages for one meeting. A sender numbers its batches in rising order."""

    meeting: str
    sender: str
    number: int
    arrivals: list[Arrival]


class BatchRouter(Protocol):
    """Whatever gets a batch to its meeting: this server's own meetings, or the cluster."""

    async def deliver(self, batch: Batch) -> Answers:
        """Answer once the accepted messages are stored. An InputError refuses them all."""

    async def looks_after(self, meeting: str) -> bool:
        """Whether no other server has the meeting. Only a hint, to spare repeated chores."""


def first_batch(waiting: Iterable[Arrival]) -> list[Arrival]:
    """As many of the first arrivals as can be handled without keeping other meetings waiting."""
    arrivals: list[Arrival] = []
    chars = 0
    for arrival in islice(waiting, _MESSAGES):
        chars += len(text_of(arrival.message) or "")
        if arrivals and chars > _CHARS:
            break
        arrivals.append(arrival)
    return arrivals
