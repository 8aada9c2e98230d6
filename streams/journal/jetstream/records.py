"""How pages lie in a JetStream subject. Like the journal's `records`, this is the stored format."""

import msgspec

from streams.journal.records import UNREADABLE, Page, Summary, pack_page, unpack_page

_PART_BYTES = 2**19  # NATS takes 1 MB per message by default, summary included


class Record(msgspec.Struct, omit_defaults=True):
    """One JetStream message: a page or a part of one. With no parts, it is a new owner's fence,
    or holds a long roster in `data`.

    Each carries the meeting's summary, so the last one always says how things stand.
    """

    writer: str
    origin: int  # records before this position belong to a deleted meeting of the same id
    summary: Summary | None  # counts a page from its last part on
    data: bytes = b""
    part: int = 0  # counted from 1
    parts: int = 0
    begins: int = 0  # the position of part 1, in later parts
    roster: int = 0  # the position of the speakers who come before the summary's own


_unpack_record = msgspec.msgpack.Decoder(Record).decode

DAMAGED = Record("", 0, None, part=1, parts=1)  # reads as a page that cannot be unpacked


def unpack_record(data: bytes) -> Record:
    try:
        return _unpack_record(data)
    except UNREADABLE:
        return DAMAGED


def split(page: Page) -> list[bytes]:
    data = pack_page(page)
    return [data[start : start + _PART_BYTES] for start in range(0, len(data), _PART_BYTES)]


def join(parts: list[bytes]) -> Page | None:
    return unpack_page(b"".join(parts))
