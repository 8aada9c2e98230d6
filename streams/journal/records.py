"""What a journal stores. These types are the stored format: change them only with a migration.

Fields with defaults came with format 2, so records of format 1 are read as they were written.
"""

import hashlib
import time
import zlib

import msgspec

from assistant.errors import InputError

FORMAT_VERSION = 2

_ZLIB_MARK = b"\x78"  # begins no MessagePack map, as which format 1 stored a page in SQLite
_COMPRESS_BYTES = 4096  # a smaller page is mostly its vector, which does not shrink


class Summary(msgspec.Struct, omit_defaults=True):
    """A meeting at a glance. Times are Unix ms, and `seq` is that of its latest event.

    `speakers` is stored apart from the pages, so a page that is read back has none.
    """

    id: str
    ended: bool
    started_at: int
    updated_at: int
    seq: int
    utterances: int
    speakers: list[str]
    incarnation: int = 0  # how many meetings of this id were deleted before it
    messages: int = 0
    title: str | None = None
    date: str | None = None
    series: str | None = None
    language: str | None = None
    recording: str | None = None
    job: str | None = None  # the import that stored it, until whose end it is hidden

    @property
    def version(self) -> tuple[int, int, int]:
        """Rises with every stored page, also one without events."""
        return self.incarnation, self.messages, self.seq


class Deletion(msgspec.Struct):
    """All that is kept of an id's deleted meetings, under a digest of the id."""

    count: int
    at: int  # of the latest, in Unix ms
    live: bool  # the latest had not ended
    seq: int  # the highest that any of them reached

    @classmethod
    def of(cls, summary: Summary, earlier: "Deletion | None") -> "Deletion":
        before = earlier or cls(0, 0, False, 0)
        count = max(summary.incarnation + 1, before.count)
        return cls(count, now_ms(), not summary.ended, max(summary.seq, before.seq))

    @staticmethod
    def key(meeting: str) -> str:
        return f"deleted/{hashlib.sha256(meeting.encode()).hexdigest()[:32]}"


class Entry(msgspec.Struct, omit_defaults=True):
    """One accepted message with everything that came of it."""

    at: int
    message: bytes  # JSON
    vector: bytes | None  # little-endian float32
    events: list[bytes]  # JSON, exactly as subscribers get it
    origin: bytes | None = None  # where a source's translator got it from


class Refusal(msgspec.Struct):
    """Why a message was not taken."""

    code: str
    message: str

    @classmethod
    def of(cls, error: InputError) -> "Refusal":
        return cls(error.code, error.message)


class Receipt(msgspec.Struct):
    """The answers to one server's numbered batch, kept so that a retry is not counted twice."""

    sender: str
    number: int
    answers: list[Refusal | None]


class Page(msgspec.Struct):
    """Entries that are stored together or not at all, and the meeting as they left it."""

    summary: Summary
    encoder: str  # the model that made the vectors
    entries: list[Entry]
    receipt: Receipt

    @property
    def events(self) -> list[bytes]:
        return [event for entry in self.entries for event in entry.events]


pack = msgspec.msgpack.Encoder().encode
unpack_summary = msgspec.msgpack.Decoder(Summary).decode
unpack_deletion = msgspec.msgpack.Decoder(Deletion).decode
unpack_names = msgspec.msgpack.Decoder(list[str]).decode
_unpack_page = msgspec.msgpack.Decoder(Page).decode

UNREADABLE = (msgspec.DecodeError, zlib.error, UnicodeError, TypeError)


def without_speakers(summary: Summary) -> Summary:
    return msgspec.structs.replace(summary, speakers=[])


def pack_page(page: Page) -> bytes:
    """Always in zlib's wrapping, whose checksum shows damage."""
    data = pack(msgspec.structs.replace(page, summary=without_speakers(page.summary)))
    return zlib.compress(data, 1 if len(data) > _COMPRESS_BYTES else 0)


def unpack_page(data: bytes) -> Page | None:
    """None if it is damaged."""
    try:
        return _unpack_page(zlib.decompress(data) if data[:1] == _ZLIB_MARK else data)
    except UNREADABLE:
        return None


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def check_format(version: int, where: object) -> None:
    if not 1 <= version <= FORMAT_VERSION:
        raise InputError(
            "unknown_format",
            f"the journal in {where} has format {version} and this release reads formats up to "
            f"{FORMAT_VERSION}: upgrade meeting-assistant to open it",
        )
