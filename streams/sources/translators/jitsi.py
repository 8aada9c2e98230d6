"""Jitsi's bridge, by way of its transcriber proxy: finals only, with no names.

A final's one time is when its text arrived, which is about when the speech ended.
"""

import msgspec

from assistant.messages import Message, Utterance
from assistant.speech.words import words_of
from streams.sources.translators.base import Messages, Translator
from streams.sources.translators.frames import Fields, Milliseconds, shaped, spoken
from streams.sources.translators.origin import Origin

_WORDS_A_SECOND = 2.5  # ordinary conversation
# The proxy also ends its session when one participant's recogniser fails, and the bridge redials.
_RECONNECT_SECONDS = 30


class _Final(msgspec.Struct, rename="camel"):
    text: str
    timestamp: Milliseconds
    endpoint_id: str | None = None


class Jitsi(Translator):
    name = "jitsi"
    redials = True

    def __init__(self) -> None:
        super().__init__()
        self._last_ends: dict[str, float] = {}  # of each participant

    @staticmethod
    def ends_after(code: int, reason: str) -> float | None:
        return _RECONNECT_SECONDS if (code, reason) == (1000, "Session ended") else None

    def _translate(self, frame: Fields) -> Messages:
        if not frame.keys() & {"text", "endpointId"} or frame.get("is_interim"):
            return
        final = shaped(frame, _Final)
        if not final.text.strip():
            return
        end = round(final.timestamp / 1000, 3)
        speech = spoken(final.endpoint_id, final.text, end, end)
        before = self._last_ends.get(self._speaker(speech.speaker)[0], 0.0)
        start = end - len(words_of(speech.text)) / _WORDS_A_SECOND
        speech.start = round(max(start, before if before <= end else 0.0), 3)
        yield from self._say(speech, self._key(end, speech.speaker, speech.text))

    def _note(self, message: Message, origin: Origin) -> None:
        super()._note(message, origin)
        if isinstance(message, Utterance) and (said := self._said.get(message.id or "")):
            self._last_ends[origin.who] = said.end or said.start or 0.0
