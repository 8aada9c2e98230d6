"""A meeting that this server writes: messages in, and pages out to its journal."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import msgspec
from msgspec import UNSET

from assistant.encoders import Encoder
from assistant.errors import InputError
from assistant.events import Event, encode_event
from assistant.messages import Describe, Message, text_of
from assistant.speech.fragment import Vector
from streams import metrics
from streams.hosting.batch import DELETED, Answers, Arrival, Batch
from streams.hosting.loaded import STORED_FLOAT, LoadedMeeting
from streams.hosting.shared_models import SharedModels
from streams.journal import Journal, WriteClaim
from streams.journal.records import Entry, Page, Receipt, Refusal, Summary, now_ms

_LONG_TEXT_CHARS = 2000  # splitting more than this would hold up the event loop


@dataclass
class Defaults:
    """What a meeting is told without anybody's sending it."""

    language: str | None = None
    # Given a series and a date, people's shares in its meetings until then.
    usual_shares: Callable[[str, str | None], Awaitable[dict[str, float]]] | None = None


class MessageFaultError(Exception):
    """A bug struck while handling the message at `index` of a batch."""

    def __init__(self, index: int) -> None:
        self.index = index


class HostedMeeting(LoadedMeeting):
    """After any exception from `take` the meeting may be ahead of its journal: load another.

    Args:
        job: The import that is storing it.
    """

    def __init__(
        self,
        claim: WriteClaim,
        journal: Journal,
        models: SharedModels,
        defaults: Defaults,
        job: str | None = None,
    ) -> None:
        super().__init__(claim.meeting, journal, models)
        models.prepare_graphs()
        self.claim = claim
        self._defaults = defaults
        self._job = job
        self._encoder: Encoder | None = None

    @property
    def live(self) -> bool:
        return self.summary is not None and not self.summary.ended

    async def take(self, batch: Batch, refused: dict[int, Refusal]) -> tuple[Answers, Page | None]:
        """Handle and store a batch, less the messages already `refused`."""
        receipt = self._receipts.get(batch.sender)
        if receipt and receipt.number >= batch.number:
            return receipt.answers, None  # a retry; nobody waits any more for an older one

        answers = [
            refused.get(index) if arrival.incarnation in (None, self.claim.incarnation) else DELETED
            for index, arrival in enumerate(batch.arrivals)
        ]
        entries: list[Entry] = []
        if self.summary is None and (language := self._defaults.language):
            # If no message follows it into the journal, the next batch says it again.
            await self._add(entries, Arrival(Describe(language=language), now_ms()), None, "")
        opening = len(entries)
        encoder = self._encoder or await self._choose_encoder()
        texts = [
            None if refusal else text_of(arrival.message)
            for arrival, refusal in zip(batch.arrivals, answers, strict=True)
        ]
        vectors = await self._embed(encoder, texts)
        for index, (arrival, vector) in enumerate(zip(batch.arrivals, vectors, strict=True)):
            try:
                answers[index] = answers[index] or await self._add(
                    entries, arrival, vector, encoder.name
                )
            except InputError:
                raise  # not this message's fault: the journal or a model is out of reach
            except Exception as error:
                raise MessageFaultError(index) from error

        receipt = self._receipts[batch.sender] = Receipt(batch.sender, batch.number, answers)
        if len(entries) == opening:
            await self._journal.check(self.claim)  # or these answers may come from a stale meeting
            return answers, None
        page = Page(self._summarise(entries), encoder.name, entries, receipt)
        with metrics.store_seconds.time():
            await self._journal.append(self.claim, page)
        self._remember(page)
        return answers, page

    async def _add(
        self, entries: list[Entry], arrival: Arrival, vector: Vector | None, encoder: str
    ) -> Refusal | None:
        """Handle a message, and add what is to be stored of it to `entries`."""
        meeting, message = self._meeting, arrival.message
        series = meeting.description.series
        heard = message, vector, arrival.at, encoder
        try:
            if meeting.is_repeat(message):
                return None
            if len(text_of(message) or "") > _LONG_TEXT_CHARS:
                events = await self._models.run(meeting.id, meeting.hear, *heard)
            else:
                events = meeting.hear(*heard)
        except InputError as error:
            return Refusal.of(error)
        if meeting.work_due:
            events += await self._work()
        stored = None if vector is None else vector.astype(STORED_FLOAT).tobytes()
        encoded = [encode_event(event) for event in events]
        entries.append(
            Entry(arrival.at, msgspec.json.encode(message), stored, encoded, arrival.origin)
        )
        if meeting.description.series != series and (shares := await self._shares_for(message)):
            await self._add(entries, Arrival(shares, arrival.at), None, encoder)
        return None

    async def _work(self) -> list[Event]:
        meeting, events = self._meeting, []
        # A change of language always leaves work to do.
        if self._encoder is None or self._encoder.name != meeting.encoder_name:
            await self._choose_encoder()
        while meeting.work_due:
            with metrics.window_seconds.time():
                events += await self._models.run(meeting.id, meeting.work, heavy=meeting.stale)
        return events

    async def _choose_encoder(self) -> Encoder:
        # Not on a worker thread, since it may wait minutes for a download.
        self._encoder = await asyncio.to_thread(lambda: self._meeting.encoder)
        return self._encoder

    async def _embed(self, encoder: Encoder, texts: list[str | None]) -> list[Vector | None]:
        vectors = iter(await self._models.embed(encoder, [text for text in texts if text]))
        return [next(vectors) if text else None for text in texts]

    async def _shares_for(self, message: Message) -> Describe | None:
        """What to tell a meeting that `message` has put into a series, or taken out of one."""
        is_told = not isinstance(message, Describe) or message.usual_shares is not UNSET
        if is_told or getattr(message, "verbatim", False) or self._meeting.ended:
            return None
        facts, shares = self._meeting.description, None
        if facts.series and self._defaults.usual_shares:
            shares = await self._defaults.usual_shares(facts.series, facts.date) or None
        return None if shares == facts.usual_shares else Describe(usual_shares=shares)

    def _summarise(self, entries: list[Entry]) -> Summary:
        meeting, facts = self._meeting, self._meeting.description
        return Summary(
            id=meeting.id,
            ended=meeting.ended,
            started_at=self.summary.started_at if self.summary else entries[0].at,
            updated_at=entries[-1].at,
            seq=meeting.seq,
            utterances=meeting.utterances,
            speakers=meeting.roster.everyone,
            incarnation=self.claim.incarnation,
            messages=self._messages + len(entries),
            title=facts.title,
            date=facts.date,
            series=facts.series,
            language=facts.language,
            recording=facts.recording,
            job=self._job,
        )
