"""One meeting in memory, kept in step with its journal."""

import msgspec
import numpy as np

from assistant.errors import InputError
from assistant.events import Event, decode_event, encode_event
from assistant.messages import Message, Utterance, decode_message
from assistant.speech.fragment import Vector
from streams import metrics
from streams.hosting.batch import Answers, Arrival, Batch
from streams.hosting.shared_models import SharedModels
from streams.journal import Journal, WriteClaim
from streams.journal.records import Entry, Page, Receipt, Refusal, Summary

_STORED_FLOAT = np.dtype("<f4")
_RECALL_ENTRIES = 500  # brought back in one turn on a worker thread


class MessageFaultError(Exception):
    """A bug struck while handling the message at `index` of a batch."""

    def __init__(self, index: int) -> None:
        self.index = index


class HostedMeeting:
    """After any exception the meeting may be ahead of its journal: open a new room instead."""

    def __init__(self, claim: WriteClaim, journal: Journal, models: SharedModels) -> None:
        self._claim = claim
        self._journal = journal
        self._models = models
        self._meeting = models.meeting(claim.meeting)
        self._receipts: dict[str, Receipt] = {}  # the latest from each sender
        self._summary: Summary | None = None

    @classmethod
    async def open(cls, meeting: str, journal: Journal, models: SharedModels) -> "HostedMeeting":
        """Claim the meeting and catch up with whatever is stored of it."""
        room = cls(await journal.claim(meeting), journal, models)
        entries: list[Entry] = []
        async for page in journal.read(meeting):
            room._remember(page)
            if page.encoder != models.embedder.name:
                await room._embed_again(page.entries)
            entries += page.entries
            if len(entries) >= _RECALL_ENTRIES:
                await models.run(room._recall, entries)
                entries = []
        if entries:
            await models.run(room._recall, entries)
        return room

    @property
    def live(self) -> bool:
        return self._summary is not None and not self._summary.ended

    async def take(self, batch: Batch, refused: dict[int, Refusal]) -> tuple[Answers, Page | None]:
        """Handle and store a batch, less the messages already `refused`."""
        receipt = self._receipts.get(batch.sender)
        if receipt and receipt.number >= batch.number:
            return receipt.answers, None  # a retry; nobody waits any more for an older one

        vectors = await self._embed([arrival.message for arrival in batch.arrivals])
        answers = [refused.get(index) for index in range(len(batch.arrivals))]
        entries = []
        for index, (arrival, vector) in enumerate(zip(batch.arrivals, vectors, strict=True)):
            try:
                if index not in refused and not self._meeting.is_repeat(arrival.message):
                    entries.append(await self._handle(arrival, vector))
            except InputError as error:
                answers[index] = Refusal.of(error)
            except Exception as error:
                raise MessageFaultError(index) from error

        receipt = self._receipts[batch.sender] = Receipt(batch.sender, batch.number, answers)
        if not entries:
            await self._journal.check(self._claim)  # or these answers may come from a stale meeting
            return answers, None
        page = Page(self._summarise(entries), self._models.embedder.name, entries, receipt)
        with metrics.store_seconds.time():
            await self._journal.append(self._claim, page)
        self._remember(page)
        return answers, page

    async def _handle(self, arrival: Arrival, vector: Vector | None) -> Entry:
        events: list[Event] = self._meeting.hear(arrival.message, vector, arrival.at)
        while self._meeting.window_due:
            with metrics.window_seconds.time():
                events += await self._models.run(self._meeting.close_window)
        return Entry(
            arrival.at,
            msgspec.json.encode(arrival.message),
            _to_bytes(vector),
            [encode_event(event) for event in events],
        )

    def _recall(self, entries: list[Entry]) -> None:
        for entry in entries:
            vector = np.frombuffer(entry.vector, _STORED_FLOAT) if entry.vector else None
            events = [decode_event(event) for event in entry.events]
            self._meeting.recall(decode_message(entry.message), vector, events)

    async def _embed(self, messages: list[Message]) -> list[Vector | None]:
        texts = [message.text for message in messages if isinstance(message, Utterance)]
        vectors = iter(await self._models.embedder.embed(texts))
        return [next(vectors) if isinstance(message, Utterance) else None for message in messages]

    async def _embed_again(self, entries: list[Entry]) -> None:
        """Another model's vectors cannot be compared with this one's."""
        vectors = await self._embed([decode_message(entry.message) for entry in entries])
        for entry, vector in zip(entries, vectors, strict=True):
            entry.vector = _to_bytes(vector)

    def _remember(self, page: Page) -> None:
        self._summary = page.summary
        self._receipts[page.receipt.sender] = page.receipt

    def _summarise(self, entries: list[Entry]) -> Summary:
        return Summary(
            id=self._meeting.id,
            ended=self._meeting.ended,
            started_at=self._summary.started_at if self._summary else entries[0].at,
            updated_at=entries[-1].at,
            seq=self._meeting.seq,
            utterances=self._meeting.utterances,
            speakers=self._meeting.roster.everyone,
        )


def _to_bytes(vector: Vector | None) -> bytes | None:
    return None if vector is None else vector.astype(_STORED_FLOAT).tobytes()
