"""The unit in which messages reach a meeting."""

from typing import Protocol

import msgspec

from assistant.messages import Message
from streams.journal.records import Refusal

Answers = list[Refusal | None]  # one a message; None accepts it


class Arrival(msgspec.Struct):
    message: Message
    at: int  # Unix ms


class Batch(msgspec.Struct):
    """Consecutive messages for one meeting. A sender numbers its batches in rising order."""

    meeting: str
    sender: str
    number: int
    arrivals: list[Arrival]


class BatchRouter(Protocol):
    """Whatever gets a batch to its meeting: this server's rooms, or the cluster."""

    async def deliver(self, batch: Batch) -> Answers:
        """Answer once the accepted messages are stored. An InputError refuses them all."""

    async def looks_after(self, meeting: str) -> bool:
        """Whether no other server has the meeting. Only a hint, to spare repeated chores."""
