"""Reading a meeting's subject."""

from collections.abc import AsyncIterator

from streams.journal.jetstream.connection import NAME, subject_token
from streams.journal.jetstream.records import DAMAGED, Record, join, unpack_record
from streams.journal.jetstream.stream import Stream
from streams.journal.records import Page

SUBJECTS = f"{NAME}.journal"


def subject_of(meeting: str) -> str:
    return f"{SUBJECTS}.{subject_token(meeting)}"


class RecordReader:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    async def get(self, meeting: str, start: int | None = None) -> tuple[int, Record | None]:
        """The meeting's first record from position `start` on, or without one its last."""
        found = await self._stream.get(subject_of(meeting), start)
        return (found.position, unpack_record(found.data)) if found else (0, None)

    async def pages(self, meeting: str, after: int) -> AsyncIterator[Page | None]:
        position, end = await self._span(meeting, after)
        parts: list[bytes] = []
        while position <= end:
            position, record = await self.get(meeting, position)
            if record is None or position > end:
                return
            # A page whose writer was stopped halfway is followed by a fence or a first part.
            parts = [*parts, record.data] if record.part > 1 else [record.data]
            if len(parts) == record.parts:
                yield join(parts)
            position += 1

    async def _span(self, meeting: str, after: int) -> tuple[int, int]:
        """The positions between which the pages beyond seq `after` lie, found by bisection."""
        end, last = await self.get(meeting)
        if last is DAMAGED:
            return 1, end
        if last is None or last.summary is None or last.summary.seq <= after:
            return 1, 0
        if after < 0:
            return last.origin, end
        low, high, start = last.origin, end, last.begins or end
        while low < high:
            middle = (low + high) // 2
            position, record = await self.get(meeting, middle)
            if record is None:
                return 1, 0  # deleted meanwhile
            if record is DAMAGED or (record.summary and record.summary.seq > after):
                high, start = middle, record.begins or position
            else:
                low = position + 1
        return start, end
