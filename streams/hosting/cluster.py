"""Several servers as one: each batch goes to the server that has its meeting."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import msgspec
import nats
from nats.aio.msg import Msg

from assistant.errors import InputError
from streams.hosting.batch import FAULT, Answers, Batch
from streams.hosting.leases import Leases
from streams.hosting.meetings import HostedMeetings
from streams.journal import FencedError, Journal, StorageError
from streams.journal.jetstream.connection import NAME, REQUEST_SECONDS, NatsConnection
from streams.journal.jetstream.journal import JetStreamJournal
from streams.journal.records import Refusal, pack
from streams.tasks import Tasks

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 60
_RETRY_SECONDS = 0.1
_OWNERS_REMEMBERED = 100_000

# A refusal concerns the whole batch. None says that the meeting is not there.
_Outcome = Answers | Refusal | None
_unpack_outcome: msgspec.msgpack.Decoder[_Outcome] = msgspec.msgpack.Decoder(_Outcome)
_unpack_batch = msgspec.msgpack.Decoder(Batch)


class Cluster:
    """A batch may be tried any number of times, anywhere: its stored receipt counts it once."""

    def __init__(self, connection: NatsConnection, leases: Leases, hosted: HostedMeetings) -> None:
        self._connection = connection
        self._leases = leases
        self._hosted = hosted
        self._owners: dict[str, str] = {}  # where each meeting's last batch went
        self.tasks = Tasks()
        hosted.on_vacated.append(self._release)

    async def deliver(self, batch: Batch) -> Answers:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            owner = self._owners.pop(batch.meeting, None)
            owner = owner or await self._leases.acquire(batch.meeting)
            here = owner == self._leases.me
            outcome = await (self._take(batch) if here else self._forward(batch, owner))
            if isinstance(outcome, Refusal):
                raise InputError(outcome.code, outcome.message)
            if outcome is not None:
                if len(self._owners) >= _OWNERS_REMEMBERED:
                    self._owners.clear()
                if not here:
                    self._owners[batch.meeting] = owner
                return outcome
            await asyncio.sleep(_RETRY_SECONDS)
        raise StorageError("storage_unavailable", "no server is answering for this meeting")

    async def looks_after(self, meeting: str) -> bool:
        holder, _ = await self._leases.holder(meeting)
        return holder is None

    async def hear(self, request: Msg) -> None:
        self.tasks.start(self._answer(request))

    async def _take(self, batch: Batch) -> Answers | None:
        try:
            return await self._hosted.take(batch)
        except FencedError:
            self._leases.doubt(batch.meeting)
            return None
        except InputError:
            self._release(batch.meeting)  # another server may have the capacity that this one lacks
            raise

    async def _forward(self, batch: Batch, owner: str) -> _Outcome:
        try:
            reply = await self._connection.client.request(
                _inbox(owner), pack(batch), REQUEST_SECONDS
            )
        except nats.errors.Error:
            return None
        return _unpack_outcome.decode(reply.data)

    async def _answer(self, request: Msg) -> None:
        batch = _unpack_batch.decode(request.data)
        outcome: _Outcome = None
        try:
            if await self._leases.acquire(batch.meeting) == self._leases.me:
                outcome = await self._take(batch)
        except InputError as error:
            outcome = Refusal.of(error)
        except Exception:
            log.exception("meeting %s failed", batch.meeting)
            outcome = [FAULT] * len(batch.arrivals)
        with suppress(nats.errors.Error):
            await request.respond(pack(outcome))

    def _release(self, meeting: str) -> None:
        if revision := self._leases.doubt(meeting):
            self.tasks.start(self._leases.release(meeting, revision))


@asynccontextmanager
async def joined_cluster(journal: Journal, hosted: HostedMeetings) -> AsyncIterator[Cluster]:
    """Take meetings for the length of the block, then hand all of them over at once."""
    assert isinstance(journal, JetStreamJournal)
    leases = await Leases.open(journal.connection)
    cluster = Cluster(journal.connection, leases, hosted)
    inbox = await journal.connection.client.subscribe(_inbox(leases.me), cb=cluster.hear)
    renewing = asyncio.create_task(leases.renew())
    try:
        yield cluster
    finally:
        with suppress(nats.errors.Error):
            await inbox.unsubscribe()
        await cluster.tasks.finish(timeout=5)
        renewing.cancel()
        await leases.resign()


def _inbox(server: str) -> str:
    return f"{NAME}.server.{server}"
