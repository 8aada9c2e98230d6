"""The lines of a caption file, as `follow captions` sends them: each new, changed or removed."""

import msgspec

from streams.sources.translators.base import Messages, Translator
from streams.sources.translators.frames import Fields, Seconds, shaped, spoken
from streams.sources.translators.origin import digest


class Caption(msgspec.Struct, tag_field="type", tag="caption"):
    """`line` names a line within a `call`. Without text, it was removed."""

    call: str
    line: str
    speaker: str | None = None
    text: str = ""
    start: Seconds | None = None
    end: Seconds | None = None


class Captions(Translator):
    name = "captions"

    def _translate(self, frame: Fields) -> Messages:
        if frame.get("type") != "caption":
            return
        caption = shaped(frame, Caption)
        key = digest(caption.call, caption.line)
        said = self._latest(key)
        if not caption.text.strip():
            yield from self._retract(said) if said else ()
            return
        self._session = digest(caption.call)
        speech = spoken(caption.speaker, caption.text, caption.start, caption.end)
        if said and not said.retracted:
            yield from self._revise(said, speech.speaker, speech.text)
        else:  # a line that comes back is a new utterance
            yield from self._say(speech, digest(said.id) if said else key, ref=key)
