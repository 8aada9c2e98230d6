"""The journal that several servers share: one JetStream subject a meeting."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

import nats
from nats.aio.msg import Msg
from nats.js.api import Header, RePublish
from nats.js.errors import APIError, KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from streams.journal.base import FencedError, Journal, Update, WriteClaim
from streams.journal.nats_link import NAME, WRONG_LAST_SEQUENCE, NatsLink, subject_token
from streams.journal.nats_records import Record, join, split, unpack_record
from streams.journal.nats_updates import NEWS_SUBJECTS, UpdateRelay
from streams.journal.records import FORMAT_VERSION, Page, Summary, check_format, pack

_STREAM = f"{NAME}-journal"
_SUBJECTS = f"{NAME}.journal"
_DELETED = f"{NAME}.deleted"
_AT_ONCE = 32  # requests in flight when listing


@dataclass(eq=False)
class _Pen(WriteClaim):
    last: Record  # the one at `position`


class JetStreamJournal(Journal):
    """Every append is conditional on the subject's last position. Every read asks the leader."""

    def __init__(self, link: NatsLink, notes: KeyValue) -> None:
        super().__init__()
        self.link = link
        self._name = secrets.token_hex(8)
        self._notes = notes
        self._news = UpdateRelay(link.client, self.summary, self._announce)

    @classmethod
    async def connect(cls, urls: str) -> "JetStreamJournal":
        link = await NatsLink.connect(urls)
        try:
            await link.ensure_stream(
                _STREAM,
                subjects=[f"{_SUBJECTS}.>"],
                republish=RePublish(src=f"{_SUBJECTS}.>", dest=f"{NEWS_SUBJECTS}.>"),
            )
            journal = cls(link, await link.bucket("notes"))
            version = await journal.note("format", b"%d" % FORMAT_VERSION)
            check_format(int(version or 0), "NATS")
            await link.client.subscribe(_DELETED, cb=journal._hear_deleted)
        except BaseException:
            await link.client.close()
            raise
        return journal

    async def claim(self, meeting: str) -> WriteClaim:
        return await self._fence(meeting, afresh=False)

    async def append(self, claim: WriteClaim, page: Page) -> None:
        assert isinstance(claim, _Pen)
        parts, begins = split(page), 0
        for part, data in enumerate(parts, 1):
            summary = page.summary if part == len(parts) else claim.last.summary
            writer, origin = claim.last.writer, claim.last.origin
            await self._write(
                claim, Record(writer, origin, summary, data, part, len(parts), begins)
            )
            begins = begins or claim.position
        self._announce(Update.of(page))

    async def check(self, claim: WriteClaim) -> None:
        position, _ = await self._get(claim.meeting)
        if position != claim.position:
            raise FencedError

    async def read(self, meeting: str, after: int = -1) -> AsyncIterator[Page]:
        position, end = await self._span(meeting, after)
        parts: list[bytes] = []
        while position <= end:
            position, record = await self._get(meeting, position)
            if record is None:
                return
            # A page whose writer was stopped halfway is followed by a fence or a first part.
            parts = [*parts, record.data] if record.part > 1 else [record.data]
            if len(parts) == record.parts:
                yield join(parts)
            position += 1

    async def summary(self, meeting: str) -> Summary | None:
        _, record = await self._get(meeting)
        return record.summary if record else None

    async def summaries(self) -> list[Summary]:
        info = await self.link.patiently(
            lambda: self.link.js.stream_info(_STREAM, subjects_filter=f"{_SUBJECTS}.>")
        )
        tokens = [subject.rpartition(".")[2] for subject in info.state.subjects or {}]
        found: list[Summary | None] = []
        for start in range(0, len(tokens), _AT_ONCE):
            found += await asyncio.gather(*map(self.summary, tokens[start : start + _AT_ONCE]))
        return sorted(filter(None, found), key=lambda summary: -summary.started_at)

    async def delete(self, meeting: str) -> bool:
        _, last = await self._get(meeting)
        if last is None:
            return False
        end = (await self._fence(meeting, afresh=True)).position
        await self.link.client.publish(_DELETED, f"{self._name} {meeting}".encode())
        self._announce_deleted(meeting)
        # One by one, because that overwrites each message on disk, and a purge does not.
        position, record = await self._get(meeting, 1)
        while record and position <= end:
            await self._erase(position)
            position, record = await self._get(meeting, position + 1)
        return last.summary is not None

    async def watch(self, meeting: str | None) -> None:
        await self._news.watch(meeting)

    async def unwatch(self, meeting: str | None) -> None:
        await self._news.unwatch(meeting)

    async def note(self, key: str, default: bytes | None = None) -> bytes | None:
        with suppress(NotFoundError):
            return (await self.link.patiently(lambda: self._notes.get(subject_token(key)))).value
        if default is None:
            return None
        with suppress(KeyWrongLastSequenceError):
            await self.link.patiently(lambda: self._notes.create(subject_token(key), default))
        return await self.note(key)

    async def set_note(self, key: str, value: bytes | None) -> None:
        if value is None:
            subject = f"$KV.{NAME}-notes.{subject_token(key)}"  # purged, to leave no marker
            await self.link.patiently(
                lambda: self.link.js.purge_stream(f"KV_{NAME}-notes", subject=subject)
            )
        else:
            await self.link.patiently(lambda: self._notes.put(subject_token(key), value))

    async def note_keys(self) -> list[str]:
        info = await self.link.patiently(
            lambda: self.link.js.stream_info(f"KV_{NAME}-notes", subjects_filter=">")
        )
        subjects = info.state.subjects or {}
        return [subject.rpartition(".")[2].replace("=", ".") for subject in subjects]

    async def close(self) -> None:
        self._news.close()
        with suppress(nats.errors.Error, OSError):
            await self.link.client.close()

    async def _fence(self, meeting: str, *, afresh: bool) -> _Pen:
        """Append a record that holds no page, after which every earlier claim's condition fails."""
        writer = secrets.token_hex(8)
        while True:
            position, last = await self._get(meeting)
            if last is None or afresh:
                fence = Record(writer, position + 1, None)
            else:
                fence = Record(writer, last.origin, last.summary)
            claim = _Pen(meeting, position, fence)
            with suppress(FencedError):
                await self._write(claim, fence)
                return claim

    async def _write(self, claim: _Pen, record: Record) -> None:
        subject = f"{_SUBJECTS}.{subject_token(claim.meeting)}"
        condition = {Header.EXPECTED_LAST_SUBJECT_SEQUENCE.value: str(claim.position)}
        try:
            stored = await self.link.patiently(
                lambda: self.link.js.publish(subject, pack(record), headers=condition)
            )
            position = stored.seq
        except APIError as error:
            if error.err_code != WRONG_LAST_SEQUENCE:
                raise
            position, last = await self._get(claim.meeting)
            if last != record:  # if it is, an earlier try was stored and only its answer was lost
                raise FencedError from None
        claim.position, claim.last = position, record

    async def _get(self, meeting: str, start: int | None = None) -> tuple[int, Record | None]:
        """The meeting's first record from position `start` on, or without one its last."""
        subject = f"{_SUBJECTS}.{subject_token(meeting)}"
        try:
            found = await self.link.patiently(
                lambda: self.link.js.get_msg(_STREAM, start, subject, next=start is not None)
            )
        except NotFoundError:
            return 0, None
        return found.seq or 0, unpack_record(found.data or b"")

    async def _span(self, meeting: str, after: int) -> tuple[int, int]:
        """The positions between which the pages beyond seq `after` lie, found by bisection."""
        end, first = await self._get(meeting)
        if first is None or first.summary is None or first.summary.seq <= after:
            return 1, 0
        if after <= 0:
            return first.origin, end
        low, high, start = first.origin, end, first.begins or end
        while low < high:
            middle = (low + high) // 2
            position, record = await self._get(meeting, middle)
            if record is None:
                return 1, 0  # deleted meanwhile
            if record.summary and record.summary.seq > after:
                high, start = middle, record.begins or position
            else:
                low = position + 1
        return start, end

    async def _erase(self, position: int) -> None:
        try:
            await self.link.patiently(lambda: self.link.js.delete_msg(_STREAM, position))
        except APIError:
            with suppress(NotFoundError):  # gone after all, by a try whose answer was lost
                await self.link.patiently(lambda: self.link.js.get_msg(_STREAM, position))
                raise

    async def _hear_deleted(self, message: Msg) -> None:
        sender, _, meeting = message.data.decode().partition(" ")
        if sender != self._name:
            self._announce_deleted(meeting)
