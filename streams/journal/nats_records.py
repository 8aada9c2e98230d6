"""How pages lie in a JetStream subject. Like `records`, this is the stored format."""

import zlib

import msgspec

from streams.journal.records import Page, Summary, pack, unpack_page

_PART_BYTES = 2**19  # NATS takes 1 MB a message by default, and the summary needs room too


class Record(msgspec.Struct):
    """One JetStream message: a page, a part of a large one, or with no parts a new owner's fence.

    Each carries the meeting's summary, so the last one always says how things stand.
    """

    writer: str
    origin: int  # records before this position belong to a deleted meeting of the same id
    summary: Summary | None  # counts a page from its last part on
    data: bytes = b""
    part: int = 0  # counted from 1
    parts: int = 0
    begins: int = 0  # the position of part 1, in later parts


unpack_record = msgspec.msgpack.Decoder(Record).decode


def split(page: Page) -> list[bytes]:
    data = zlib.compress(pack(page), 1)
    return [data[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]


def join(parts: list[bytes]) -> Page:
    return unpack_page(zlib.decompress(b"".join(parts)))
