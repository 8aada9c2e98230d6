"""Notes on JetStream: the journal's own in a bucket, and meetings' in a stream."""

from contextlib import suppress

from nats.js.errors import KeyWrongLastSequenceError, NotFoundError
from nats.js.kv import KeyValue

from streams.journal.base import MeetingNote
from streams.journal.jetstream.connection import NAME, NatsConnection, from_token, subject_token
from streams.journal.jetstream.stream import Stream, for_each

_BUCKET_STREAM = f"KV_{NAME}-notes"
_MEETING_NOTES = f"{NAME}-meeting-notes"
_SUBJECTS = f"{NAME}.meeting-notes"


class Notes:
    def __init__(self, connection: NatsConnection, bucket: KeyValue) -> None:
        self._js = connection.js
        self._patiently = connection.patiently
        self._bucket = bucket
        self._stream = Stream(connection, _BUCKET_STREAM)

    async def get(self, key: str, default: bytes | None = None) -> bytes | None:
        with suppress(NotFoundError):
            return (
                await self._patiently(lambda: self._bucket.get(subject_token(key)))
            ).value or b""
        if default is None:
            return None
        with suppress(KeyWrongLastSequenceError):
            await self._patiently(lambda: self._bucket.create(subject_token(key), default))
        return await self.get(key)

    async def set(self, key: str, value: bytes | None) -> None:
        if value is None:
            subject = f"$KV.{NAME}-notes.{subject_token(key)}"  # purged, to leave no marker
            await self._patiently(lambda: self._js.purge_stream(_BUCKET_STREAM, subject=subject))
        else:
            await self._patiently(lambda: self._bucket.put(subject_token(key), value))

    async def keys(self) -> list[str]:
        return [from_token(subject) for subject in await self._stream.counts(">")]


class MeetingNotes:
    """Not in a bucket, which would leave replaced values, and so names and words, on disk."""

    def __init__(self, connection: NatsConnection) -> None:
        self._connection = connection
        self._stream = Stream(connection, _MEETING_NOTES)

    async def ensure(self) -> None:
        await self._connection.ensure_stream(_MEETING_NOTES, subjects=[f"{_SUBJECTS}.>"])

    async def add(self, meeting: str, key: str, value: bytes) -> None:
        await self._stream.append(_subject(meeting, key), value, after=0)

    async def set(self, meeting: str, key: str, value: bytes) -> None:
        position = await self._stream.append(_subject(meeting, key), value)
        await self._stream.erase(_subject(meeting, key), (position or 1) - 1)

    async def erase(self, meeting: str, key: str | None = None) -> None:
        await self._stream.erase(_subject(meeting, key))

    async def find(self, meeting: str | None, key: str | None) -> list[MeetingNote]:
        subjects = [_subject(meeting, key)]
        if meeting is None or key is None:
            try:
                subjects = list(await self._stream.counts(subjects[0]))
            except NotFoundError:  # format 1, opened only to be read
                return []
        notes = []
        for subject, found in zip(
            subjects, await for_each(self._stream.get, subjects), strict=True
        ):
            if found:
                owner, _, coded = subject.rpartition(".")
                notes.append(
                    MeetingNote(from_token(owner), bytes.fromhex(coded[1:]).decode(), found.data)
                )
        return notes


def _subject(meeting: str | None, key: str | None) -> str:
    coded = "*" if key is None else f"k{key.encode().hex()}"
    return f"{_SUBJECTS}.{subject_token(meeting or '*')}.{coded}"
