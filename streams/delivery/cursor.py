"""How far one destination has got with one meeting. It outlives the server, as a journal note."""

import msgspec
from msgspec.structs import replace

from streams.journal import Journal

WEBHOOK_KEYS = "webhook/"  # begins the keys of all webhooks' cursors


class _Stored(msgspec.Struct, frozen=True):
    """This is the stored format: change it only with a migration."""

    started_at: int = 0  # tells a meeting from a deleted one of the same id
    sent: int = msgspec.field(default=0, name="alerts_sent")
    retained: frozenset[str] = frozenset()


class Cursor:
    """There is one for as long as the destination may be owed something, or holds something."""

    def __init__(self, journal: Journal, key: str, stored: _Stored) -> None:
        self._journal = journal
        self._key = key
        self._stored = stored

    @classmethod
    async def open(
        cls, journal: Journal, key: str, started_at: int, *, create: bool
    ) -> "Cursor | None":
        """The cursor of the meeting that began then. A new one stands at its beginning."""
        note = await journal.note(key, msgspec.json.encode(_Stored(started_at)) if create else None)
        if note is None:
            return None
        stored = msgspec.json.decode(note, type=_Stored)
        if stored.started_at != started_at:
            stored = _Stored(started_at, 0, stored.retained)
        return cls(journal, key, stored)

    @property
    def started_at(self) -> int:
        return self._stored.started_at

    @property
    def sent(self) -> int:
        """The seq of the last alert that the destination is done with."""
        return self._stored.sent

    @property
    def retained(self) -> frozenset[str]:
        """The topics that a broker may be holding."""
        return self._stored.retained

    async def advance(self, seq: int) -> None:
        await self._save(replace(self._stored, sent=seq))

    async def retain(self, topics: frozenset[str]) -> None:
        await self._save(replace(self._stored, retained=topics))

    async def remove(self) -> None:
        await self._journal.set_note(self._key, None)

    async def _save(self, stored: _Stored) -> None:
        if stored != self._stored:
            await self._journal.set_note(self._key, msgspec.json.encode(stored))
            self._stored = stored
