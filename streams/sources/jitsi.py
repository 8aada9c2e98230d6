"""Jitsi's bridge, by way of its transcriber proxy: finals only, with no names and no end times."""

import msgspec

from streams.sources.base import (
    Fields,
    Messages,
    Milliseconds,
    Translator,
    shaped,
    spoken,
)


class _Final(msgspec.Struct, rename="camel"):
    text: str
    timestamp: Milliseconds
    endpoint_id: str | None = None


class Jitsi(Translator):
    name = "jitsi"

    @staticmethod
    def ends_after(code: int | None, reason: str | None) -> float | None:
        return 0 if (code, reason) == (1000, "Session ended") else None

    def _translate(self, frame: Fields) -> Messages:
        if not frame.keys() & {"text", "endpointId"} or frame.get("is_interim"):
            return
        final = shaped(frame, _Final)
        if final.text.strip():
            speech = spoken(final.endpoint_id, final.text, final.timestamp / 1000, None)
            yield from self._say(speech, self._key(speech.start, speech.speaker, speech.text))
