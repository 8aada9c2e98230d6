"""Message ids that say where a message came from.

A translator keeps nothing of its own on disk. After a reconnection or a restart, it learns what
was counted, who is who and how the clocks line up from the ids in the meeting's journal.
"""

import hashlib
import re
from typing import NamedTuple

_STAMP = re.compile(r"([a-z]+):([0-9a-f]*):([0-9a-f]*):([0-9]{0,14}):([0-9a-f]+)")


def digest(*parts: object) -> str:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Stamp(NamedTuple):
    """The service's own identities are kept as digests, so any of them fits in an id.

    >>> str(Stamp("jitsi", "", "9f", 41.2, "c3")), Stamp.parse("jitsi::9f:41200:c3").time
    ('jitsi::9f:41200:c3', 41.2)
    """

    source: str
    session: str  # one run of the service's clock and numbering
    who: str  # the participant, within the session
    time: float | None  # seconds on the service's clock
    key: str  # the same for every repeat

    def __str__(self) -> str:
        ms = "" if self.time is None else round(self.time * 1000)
        return f"{self.source}:{self.session}:{self.who}:{ms}:{self.key}"

    @classmethod
    def parse(cls, message_id: str | None) -> "Stamp | None":
        if not (found := _STAMP.fullmatch(message_id or "")):
            return None
        source, session, who, ms, key = found.groups()
        return cls(source, session, who, int(ms) / 1000 if ms else None, key)
