"""Each meeting's translators, which outlast the connections that use them."""

import asyncio
from dataclasses import dataclass, field

from assistant.messages import decode_message
from streams.journal import Journal
from streams.sources.translators import Translator
from streams.sources.translators.origin import Origin

_KEEP_SECONDS = 600  # after the last connection; a later one reads the journal from the start


@dataclass(eq=False)
class Translation:
    """One service's part in one meeting. Hold `turn` from reading a frame until it is stored."""

    meeting: str
    incarnation: int
    translator: Translator
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    seq: int = 0  # up to which the translator has been shown the journal
    reusable: bool = True  # not once it has counted something that the meeting refused
    users: int = 0
    expiry: asyncio.TimerHandle | None = None


class Translations:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._kept: dict[tuple[str, str], Translation] = {}

    async def join(self, meeting: str, source: type[Translator]) -> Translation:
        """The meeting's translator, up to date with what others have stored. `leave` it after."""
        incarnation = (await self._journal.status(meeting)).incarnation
        found = self._kept.get((meeting, source.name))
        if found is None or found.incarnation != incarnation or not found.reusable:
            found = self._kept[meeting, source.name] = Translation(meeting, incarnation, source())
        found.users += 1
        if found.expiry:
            found.expiry.cancel()
        try:
            async with found.turn:
                await self._catch_up(found)
        except BaseException:
            self.leave(found)
            raise
        return found

    def leave(self, translation: Translation) -> None:
        translation.users -= 1
        if not translation.users:
            wait = _KEEP_SECONDS if translation.reusable else 0
            loop = asyncio.get_running_loop()
            translation.expiry = loop.call_later(wait, self._expire, translation)

    def forget(self, meeting: str) -> None:
        """A translator holds speech, so it goes with its meeting."""
        for key in [key for key in self._kept if key[0] == meeting]:
            translation = self._kept.pop(key)
            translation.reusable = False
            if translation.expiry:
                translation.expiry.cancel()

    def _expire(self, translation: Translation) -> None:
        key = translation.meeting, translation.translator.name
        if self._kept.get(key) is translation:
            del self._kept[key]

    async def _catch_up(self, translation: Translation) -> None:
        # One before, because a message that gives no event leaves the seq where it was.
        async for page in self._journal.read(translation.meeting, after=translation.seq - 1):
            for entry in page.entries:
                message = decode_message(entry.message)
                origin = Origin.of(entry.origin, message.id)
                translation.translator.restore(message, origin, entry.at / 1000)
            translation.seq = page.summary.seq
