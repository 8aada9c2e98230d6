"""Where a message came from, in the service's own terms. It is stored beside the message.

From these, a translator on any server learns what was counted, who is who, and how the service's
clock lines up with the meeting's.
"""

import hashlib
import re

import msgspec

_FORMAT_1_ID = re.compile(r"([a-z]+):([0-9a-f]*):([0-9a-f]*):([0-9]{0,14}):([0-9a-f]+)")


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Origin(msgspec.Struct, frozen=True, array_like=True):
    """The service's own ids are kept as digests. Stored, so only add fields, at the end."""

    source: str
    session: str  # one run of the service's clock and numbering
    who: str  # the participant, within the session
    time: float | None  # seconds on the service's clock
    key: str  # the same for every repeat
    ref: str = ""  # what the service calls the speech when it revises it

    def pack(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def of(cls, stored: bytes | None, message_id: str | None) -> "Origin | None":
        """A stored message's origin, if it has one. Journal format 1 kept it in the message's id.

        >>> Origin.of(None, "jitsi::9f:41200:c3")
        Origin(source='jitsi', session='', who='9f', time=41.2, key='c3', ref='c3')
        """
        if stored:
            return msgspec.msgpack.decode(stored, type=cls)
        if not (found := _FORMAT_1_ID.fullmatch(message_id or "")):
            return None
        source, session, who, ms, key = found.groups()
        return cls(source, session, who, int(ms) / 1000 if ms else None, key, key)
