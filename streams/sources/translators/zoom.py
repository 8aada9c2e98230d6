"""Zoom's Realtime Media Streams: sentences from named participants, and their joins and leaves."""

from typing import Annotated

import msgspec

from streams.sources.translators.base import Messages
from streams.sources.translators.frames import Fields, shaped, spoken
from streams.sources.translators.origin import digest
from streams.sources.translators.participants import CallTranslator, Change, Participant

EVENT, TRANSCRIPT = 6, 17  # values of `msg_type`
CHANGES: dict[int, Change] = {3: "join", 4: "leave"}  # by `event_type`
_REVISED = 2  # the `attribute` of a sentence that replaces an earlier one

_Time = Annotated[float, msgspec.Meta(ge=0, le=1e16)]


class _User(msgspec.Struct):
    user_id: int | str | None = None
    user_name: str | None = None

    @property
    def participant(self) -> Participant:
        return Participant(self.user_id or None, self.user_name)


class _Sentence(_User, kw_only=True):
    data: str = ""
    start_time: _Time | None = None
    end_time: _Time | None = None
    timestamp: _Time | None = None  # all that older streams have
    sentence_id: int | str | None = None
    attribute: int | None = None


class _Event(_User):
    event_type: int = 0
    timestamp: _Time | None = None
    participants: list[_User | int] | None = None  # or else the event itself names one


class Zoom(CallTranslator):
    name = "zoom"

    def _translate(self, frame: Fields) -> Messages:
        if frame.get("msg_type") == TRANSCRIPT:
            sentence = shaped(frame.get("content"), _Sentence)
            yield from self._sentence(sentence, frame.get("rtms_stream_id"))
        elif frame.get("msg_type") == EVENT:
            event = shaped(frame.get("event"), _Event)
            for user in (event.participants or [event]) if event.event_type in CHANGES else []:
                participant = (_User(user) if isinstance(user, int) else user).participant
                at = _seconds(event.timestamp)
                yield from self._change(CHANGES[event.event_type], participant, at)

    def _sentence(self, sentence: _Sentence, stream: object) -> Messages:
        if not sentence.data.strip():
            return
        # Each stream numbers each participant's sentences afresh.
        numbered = sentence.sentence_id is not None
        ref = digest(stream, sentence.user_id, str(sentence.sentence_id)) if numbered else ""
        start = _seconds(sentence.start_time or sentence.timestamp)
        speech = spoken(None, sentence.data, start, _seconds(sentence.end_time))
        said = self._latest(ref)
        if said and (sentence.attribute == _REVISED or said.start == speech.start):
            if sentence.attribute == _REVISED or not said.revisions:  # or it is a late repeat
                yield from self._revise(said, None, speech.text)
        else:
            yield from self._speak(sentence.participant, speech, ref)


def _seconds(time: float | None) -> float | None:
    """Zoom's reference has milliseconds, and some of its streams have microseconds."""
    return time / (1e6 if time > 1e13 else 1e3) if time else None
