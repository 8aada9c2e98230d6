"""A journal with one JetStream subject per meeting."""

import secrets
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field

import nats
from msgspec.structs import replace
from nats.aio.msg import Msg
from nats.js.api import RePublish

from streams.journal.base import Journal, MeetingNote, Update, WriteClaim
from streams.journal.errors import DamagedError, FencedError
from streams.journal.jetstream.connection import NAME, NatsConnection, from_token
from streams.journal.jetstream.notes import MeetingNotes, Notes
from streams.journal.jetstream.reader import SUBJECTS, RecordReader, subject_of
from streams.journal.jetstream.records import DAMAGED, Record, split
from streams.journal.jetstream.stream import Stream, for_each
from streams.journal.jetstream.updates import UPDATE_SUBJECTS, UpdateRelay
from streams.journal.records import (
    FORMAT_VERSION,
    Deletion,
    Page,
    Summary,
    check_format,
    pack,
    unpack_names,
)

_STREAM = f"{NAME}-journal"
_DELETED = f"{NAME}.deleted"
_ERASING = "erasing/"  # and a position: a note that names the meeting to be overwritten up to it
_SPEAKERS_PER_RECORD = 16  # more than these are stored once, in a record of their own


@dataclass(eq=False)
class _Claim(WriteClaim):
    last: Record  # the one at `position`
    roster: int = 0  # the position of the latest roster stored under this claim
    speakers: list[str] = field(default_factory=list)  # who is on it


class JetStreamJournal(Journal):
    """Every append is conditional on the subject's last position."""

    shared = True

    def __init__(self, connection: NatsConnection, notes: Notes) -> None:
        super().__init__()
        self.connection = connection
        self._name = secrets.token_hex(8)
        self._stream = Stream(connection, _STREAM)
        self._reader = RecordReader(self._stream)
        self._notes = notes
        self._meeting_notes = MeetingNotes(connection)
        self._updates = UpdateRelay(connection.client, self.summary, self._announce)
        # Each summary with what it was read at: the reconnections so far, and its subject's length.
        self._listed: dict[str, tuple[tuple[int, int], Summary | None]] = {}

    @classmethod
    async def connect(cls, urls: str, *, serving: bool, read_only: bool) -> "JetStreamJournal":
        connection = await NatsConnection.connect(urls)
        try:
            if serving:
                connection.check_version()
            await connection.ensure_stream(
                _STREAM,
                subjects=[f"{SUBJECTS}.>"],
                republish=RePublish(src=f"{SUBJECTS}.>", dest=f"{UPDATE_SUBJECTS}.>"),
            )
            notes = Notes(connection, await connection.bucket("notes"))
            version = int(await notes.get("format", b"%d" % FORMAT_VERSION) or 0)
            check_format(version, "NATS")
            if not read_only:
                # The whole migration from format 1. Either step may be done twice.
                await MeetingNotes(connection).ensure()
                if version < FORMAT_VERSION:
                    await notes.set("format", b"%d" % FORMAT_VERSION)
            journal = cls(connection, notes)
            await connection.client.subscribe(_DELETED, cb=journal._hear_deleted)
            if serving:
                await journal._finish_erasing()
        except BaseException:
            await connection.client.close()
            raise
        return journal

    async def append(self, claim: WriteClaim, page: Page) -> None:
        assert isinstance(claim, _Claim)
        summary = replace(page.summary, speakers=await self._beyond_roster(claim, page.summary))
        parts, begins = split(page), 0
        for part, data in enumerate(parts, 1):
            record = replace(claim.last, data=data, part=part, parts=len(parts), begins=begins)
            if part == len(parts):
                record.summary, record.roster = summary, claim.roster
            await self._write(claim, record)
            begins = begins or claim.position
        self._announce(Update.of(page))

    async def watch(self, meeting: str | None) -> None:
        await self._updates.watch(meeting)

    async def unwatch(self, meeting: str | None) -> None:
        await self._updates.unwatch(meeting)

    async def note(self, key: str, default: bytes | None = None) -> bytes | None:
        return await self._notes.get(key, default)

    async def set_note(self, key: str, value: bytes | None) -> None:
        await self._notes.set(key, value)

    async def note_keys(self, prefix: str = "") -> list[str]:
        return [key for key in await self._notes.keys() if key.startswith(prefix)]

    async def set_meeting_note(
        self, meeting: str, key: str, value: bytes | None, incarnation: int | None = None
    ) -> None:
        if value is not None:
            await self._meeting_notes.set(meeting, key, value)
            # Asked afterwards: a deletion is recorded before it erases, so one of us erases this.
            if incarnation is None or await self._next_incarnation(meeting) <= incarnation:
                return
        await self._meeting_notes.erase(meeting, key)

    async def find_notes(self, meeting: str | None, key: str | None) -> list[MeetingNote]:
        return await self._meeting_notes.find(meeting, key)

    async def close(self) -> None:
        self._updates.close()
        with suppress(nats.errors.Error, OSError):
            await self.connection.client.close()

    async def _claim(self, meeting: str) -> WriteClaim:
        claim, last = await self._fence(meeting, afresh=False)
        claim.incarnation = last.incarnation if last else await self._next_incarnation(meeting)
        return claim

    async def _holds(self, claim: WriteClaim) -> bool:
        position, _ = await self._reader.get(claim.meeting)
        return position == claim.position

    def _pages(self, meeting: str, after: int) -> AsyncIterator[Page | None]:
        return self._reader.pages(meeting, after)

    async def _summary(self, meeting: str) -> Summary | None:
        _, record = await self._reader.get(meeting)
        if record is DAMAGED:
            self._found_damaged(meeting)
            return Summary(meeting, True, 0, 0, 0, 0, [], await self._next_incarnation(meeting))
        if record is None or record.summary is None:
            return None
        if record.roster:
            position, roster = await self._reader.get(meeting, record.roster)
            if roster is None or position != record.roster:
                return None  # deleted meanwhile
            if roster is not DAMAGED:
                record.summary.speakers[:0] = unpack_names(zlib.decompress(roster.data))
        return record.summary

    async def _summaries(self) -> list[Summary]:
        """One request says which subjects have grown, and only those are read again."""
        reconnections = self.connection.client.stats["reconnects"]  # a deletion may go unheard
        counts = await self._stream.counts(f"{SUBJECTS}.>")
        marks = {from_token(subject): (reconnections, count) for subject, count in counts.items()}
        known = {m: each for m, each in self._listed.items() if marks.get(m) == each[0]}
        changed = list(marks.keys() - known.keys())
        for meeting, summary in zip(changed, await for_each(self._summary, changed), strict=True):
            known[meeting] = marks[meeting], summary
        self._listed = known
        return [summary for _, summary in known.values() if summary]

    async def _delete(self, meeting: str, *, was_shown: bool) -> bool:
        summary = await self._summary(meeting)
        if summary and was_shown:
            await self._record_deletion(summary)  # first, for whoever claims the id next
        if (await self._reader.get(meeting))[1]:
            fence, last = await self._fence(meeting, afresh=True)
            await self.set_note(f"{_ERASING}{fence.position}", meeting.encode())
            self._listed.pop(meeting, None)
            if was_shown:
                if last and last.version != (summary and summary.version):
                    await self._record_deletion(last)
                await self.connection.client.publish(_DELETED, f"{self._name} {meeting}".encode())
                self._announce_deleted(meeting)
                await self._meeting_notes.erase(meeting)
            await self._erase(meeting, fence.position)
        elif was_shown:
            await self._meeting_notes.erase(meeting)
        return summary is not None

    async def _erase(self, meeting: str, end: int) -> None:
        await self._stream.erase(subject_of(meeting), end)
        await self.set_note(f"{_ERASING}{end}", None)

    async def _finish_erasing(self) -> None:
        """Go on where a server or a command was killed."""
        for key in await self.note_keys(_ERASING):
            if meeting := (await self.note(key) or b"").decode():
                if await self._summary(meeting) is None:
                    await self._meeting_notes.erase(meeting)
                await self._erase(meeting, int(key.removeprefix(_ERASING)))

    async def _add_meeting_note(self, meeting: str, key: str, value: bytes) -> None:
        await self._meeting_notes.add(meeting, key, value)

    async def _record_deletion(self, summary: Summary) -> None:
        deletion = Deletion.of(summary, await self._deletion(summary.id))
        await self.set_note(Deletion.key(summary.id), pack(deletion))

    async def _next_incarnation(self, meeting: str) -> int:
        deletion = await self._deletion(meeting)
        return deletion.count if deletion else 0

    async def _beyond_roster(self, claim: _Claim, summary: Summary) -> list[str]:
        """The few speakers that a record must name itself, storing a new roster if need be."""
        speakers, known = summary.speakers, len(claim.speakers)
        if speakers[:known] != claim.speakers:
            claim.roster, claim.speakers, known = 0, [], 0
        if len(speakers) - known <= _SPEAKERS_PER_RECORD:
            return speakers[known:]
        data = zlib.compress(pack(speakers), 1)
        await self._write(claim, replace(claim.last, data=data, part=0, parts=0, begins=0))
        claim.roster, claim.speakers = claim.position, speakers
        return []

    async def _fence(self, meeting: str, *, afresh: bool) -> tuple[_Claim, Summary | None]:
        """Append a record that holds no page, after which every earlier claim's condition fails.

        Also returns the summary that came last before it.
        """
        writer = secrets.token_hex(8)
        while True:
            position, last = await self._reader.get(meeting)
            if last is None or afresh:
                fence = Record(writer, position + 1, None)
            elif last is DAMAGED:
                raise DamagedError.of(meeting)
            else:
                fence = Record(writer, last.origin, last.summary, roster=last.roster)
            claim = _Claim(meeting, position, 0, fence)
            with suppress(FencedError):
                await self._write(claim, fence)
                return claim, last.summary if last else None

    async def _write(self, claim: _Claim, record: Record) -> None:
        position = await self._stream.append(
            subject_of(claim.meeting), pack(record), claim.position
        )
        if position is None:
            position, last = await self._reader.get(claim.meeting)
            if last != record:  # if it is, an earlier try was stored and only its answer was lost
                raise FencedError
        claim.position, claim.last = position, record

    async def _hear_deleted(self, message: Msg) -> None:
        sender, _, meeting = message.data.decode().partition(" ")
        if sender != self._name:
            self._listed.pop(meeting, None)
            self._announce_deleted(meeting)
