"""Storing a file's meetings: all of them, or none.

They are written like any meeting, but under a job's id. While a note names that job the journal
hides them, so removing the note shows all of them at once. A note that nobody renews is left from a
server that was killed, and its meetings are erased.
"""

import asyncio
import itertools
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, Protocol

from assistant.errors import InputError
from assistant.messages import Message
from streams.fingerprints import fingerprinted, numbered_ids
from streams.hosting.batch import Arrival, Batch, first_batch
from streams.hosting.catalogue import Catalogue
from streams.hosting.catalogue.cards import contents_of
from streams.hosting.meeting import Defaults, HostedMeeting
from streams.hosting.shared_models import SharedModels
from streams.journal import FencedError, Journal, StorageError, WriteClaim
from streams.journal.base import IMPORT_NOTE
from streams.journal.records import now_ms

_RENEW_SECONDS = 10
_LAPSE_SECONDS = 120  # longer than a server waits for NATS


class Recorded(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def messages(self) -> Sequence[Message]: ...


class Imported(NamedTuple):
    id: str
    known: bool  # the same recording was there already, so nothing was stored


class Importer:
    def __init__(
        self, journal: Journal, models: SharedModels, catalogue: Catalogue, defaults: Defaults
    ) -> None:
        self._journal = journal
        self._models = models
        self._catalogue = catalogue
        self._defaults = defaults
        self._running: set[str] = set()  # jobs
        self._reserved: set[str] = set()  # ids that they have chosen
        self._storing: dict[str, asyncio.Event] = {}  # by recording

    async def store(
        self,
        recordings: Sequence[Recorded],
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> list[Imported]:
        """Store each recording under its own id, or the next free one. If this raises or is
        cancelled, nothing is left.
        """
        prepared = await asyncio.to_thread(lambda: [fingerprinted(r.messages) for r in recordings])
        fingerprints = [fingerprint for fingerprint, _ in prepared]
        # The same file twice at once: the second waits, and then finds the first.
        while other := next(filter(None, map(self._storing.get, fingerprints)), None):
            await other.wait()
        finished = asyncio.Event()
        self._storing |= dict.fromkeys(fingerprints, finished)
        try:
            known = {s.recording: s.id for s in await self._journal.summaries() if s.ended}
            new = [
                (recording.id, messages)
                for recording, (fingerprint, messages) in zip(recordings, prepared, strict=True)
                if fingerprint not in known
            ]
            stored = iter(await self._store_new(new, on_progress) if new else ())
            return [
                Imported(known[each], True) if each in known else Imported(next(stored), False)
                for each in fingerprints
            ]
        finally:
            for fingerprint in fingerprints:
                self._storing.pop(fingerprint, None)
            finished.set()

    async def undo_abandoned(self) -> None:
        """Runs for as long as the server does."""
        while True:
            with suppress(StorageError):
                for job in set(await self._journal.unfinished_imports()) - self._running:
                    renewed = int(await self._journal.note(IMPORT_NOTE + job) or 0)
                    if not self._journal.shared or now_ms() - renewed > _LAPSE_SECONDS * 1000:
                        await self._journal.undo_import(job)
            await asyncio.sleep(_RENEW_SECONDS)

    async def _store_new(
        self, recordings: list[tuple[str, list[Message]]], on_progress: Callable[[int, int], None]
    ) -> list[str]:
        job, claims, summaries = secrets.token_hex(8), [], []
        done, total = 0, sum(len(messages) for _, messages in recordings)
        renewed = 0
        self._running.add(job)
        try:
            for wanted, messages in recordings:
                claims.append(await self._claim_free_id(wanted))
                meeting = HostedMeeting(
                    claims[-1], self._journal, self._models, self._defaults, job
                )
                for batch in _batches(claims[-1].meeting, job, messages):
                    if now_ms() - renewed > _RENEW_SECONDS * 1000:
                        renewed = now_ms()
                        await self._journal.set_note(IMPORT_NOTE + job, b"%d" % renewed)
                    await _take(meeting, batch)
                    on_progress(done := done + len(batch.arrivals), total)
                assert meeting.summary is not None
                summaries.append((meeting.summary, await meeting.read(contents_of)))
            for claim in claims:
                await self._journal.check(claim)
            await self._journal.finish_import(job, [summary for summary, _ in summaries])
        except BaseException as error:
            with suppress(StorageError):  # then `undo_abandoned` does it
                await self._journal.undo_import(job)
            if isinstance(error, FencedError):
                raise InputError("meeting_deleted", "it was deleted while being imported") from None
            raise
        finally:
            self._running.discard(job)
            self._reserved.difference_update(claim.meeting for claim in claims)
        for summary, contents in summaries:
            self._catalogue.cards.keep(summary, contents)
        return [claim.meeting for claim in claims]

    async def _claim_free_id(self, wanted: str) -> WriteClaim:
        meetings = numbered_ids(wanted)
        while True:
            if (meeting := next(meetings)) in self._reserved:
                continue
            self._reserved.add(meeting)
            claim = None
            try:
                if claim := await self._journal.claim_new(meeting):
                    return claim
            finally:
                if claim is None:
                    self._reserved.discard(meeting)


async def _take(meeting: HostedMeeting, batch: Batch) -> None:
    # Even if cancelled, wait: a page that landed after the undoing would show part of the meeting.
    taking = asyncio.create_task(meeting.take(batch, {}))
    try:
        answers, _ = await asyncio.shield(taking)
    finally:
        await asyncio.wait([taking])
    for refusal in filter(None, answers):
        raise InputError(refusal.code, refusal.message)


def _batches(meeting: str, job: str, messages: list[Message]) -> Iterator[Batch]:
    done = 0
    for number in itertools.count(1):
        rest = (Arrival(messages[index], now_ms()) for index in range(done, len(messages)))
        if not (arrivals := first_batch(rest)):
            return
        done += len(arrivals)
        yield Batch(meeting, job, number, arrivals)
