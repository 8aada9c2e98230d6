"""Vexa's bots: segments in several envelopes, from several releases of the service."""

import re
from collections import OrderedDict
from datetime import UTC, datetime
from typing import Any

import msgspec

from assistant.errors import InputError
from assistant.messages import End, Join, Leave, Rename, Utterance
from assistant.speech.words import words_of
from streams.sources.base import Fields, Messages, Seconds, Translator, shaped, spoken
from streams.sources.stamp import Stamp, digest

_NOBODY = re.compile(r"speaker|unknown|seg_[0-9]+", re.IGNORECASE)
_PATIENCE_SECONDS = 10  # after which an unflagged segment is taken to have stopped changing
_DRIFT_SECONDS = 1  # how far a segment's start moves when it is published anew
_REUSE_SECONDS = 60  # an id that comes back this far off is another bot's, for other speech
_MOST_RECENT = 200


class _Segment(msgspec.Struct):
    text: str
    speaker: str | None = None
    segment_id: str | int | None = None
    completed: bool | None = None
    source: str | None = None
    absolute_start_time: datetime | None = None
    absolute_end_time: datetime | None = None
    start: Seconds | None = None
    end: Seconds | None = None
    start_time: Seconds | datetime | None = None
    end_time: Seconds | datetime | None = None

    def speech(self) -> Utterance:
        start, end = _seconds(self.absolute_start_time), _seconds(self.absolute_end_time)
        if start is None:
            start, end = _seconds(self.start, self.start_time), _seconds(self.end, self.end_time)
        speaker = None if _NOBODY.fullmatch(self.speaker or "") else self.speaker
        return spoken(speaker, self.text, start, end)


class _Payload(msgspec.Struct):
    status: str | None = None
    segments: list[Any] | None = None


class _Envelope(msgspec.Struct):
    confirmed: list[Any] | None = None
    segment: Fields | None = None
    segments: list[Any] | None = None
    segment_ids: list[str | int] = []
    payload: _Payload = msgspec.field(default_factory=_Payload)


_TYPES = (
    "transcript", "transcription", "transcription_segment", "transcript.mutable",
    "transcript_retract", "meeting.status",
)  # fmt: skip


class Vexa(Translator):
    name = "vexa"

    def __init__(self) -> None:
        super().__init__()
        self._held: tuple[Utterance, str] | None = None  # with its key
        self._recent: OrderedDict[str, Utterance] = OrderedDict()  # counted, on Vexa's clock
        self._retracted: set[str] = set()

    def _translate(self, frame: Fields) -> Messages:
        if frame.get("type") not in _TYPES:
            return
        envelope = shaped(frame, _Envelope)
        self._retract({digest(segment_id) for segment_id in envelope.segment_ids})
        single = frame if frame["type"] == "transcription_segment" else envelope.segment
        others = [single] if single else envelope.segments or envelope.payload.segments or []
        problem = None
        for confirmed, segments in ((True, envelope.confirmed or []), (False, others)):
            for fields in segments:
                try:
                    yield from self._segment(shaped(fields, _Segment), confirmed=confirmed)
                except InputError as error:
                    problem = error  # the segments beside it are still good
        if frame["type"] == "meeting.status" and envelope.payload.status == "completed":
            yield from self._release()
            yield End()
        if problem:
            raise problem

    def _segment(self, segment: _Segment, *, confirmed: bool) -> Messages:
        if segment.source == "chat" or not segment.text.strip():
            return
        speech = segment.speech()
        key = self._key_of(segment.segment_id, speech.start)
        self._drop_held({key, self._key(speech.start)})  # it may have been held without an id
        if segment.completed is False or key in self._keys or self._is_republished(speech):
            return
        # Older releases flag nothing, and go on changing a segment until a later one begins.
        overtaken = self._held and (speech.start or 0) < (self._held[0].start or 0)
        if not overtaken:
            yield from self._release()
        if segment.completed or confirmed or overtaken or speech.start is None:
            yield from self._say(speech, key)
        else:
            self._held, self.due = (speech, key), self._now + _PATIENCE_SECONDS

    def _release(self) -> Messages:
        held, self._held, self.due = self._held, None, None
        if held:
            yield from self._say(*held)

    def _key_of(self, segment_id: str | int | None, start: float | None) -> str:
        key = self._key(start) if segment_id is None else digest(segment_id)
        while start and (used := self._keys.get(key)) and abs(used - start) > _REUSE_SECONDS:
            key = digest(key, start // _REUSE_SECONDS)
        return key

    def _drop_held(self, keys: set[str]) -> None:
        if self._held and self._held[1] in keys:
            self._held, self.due = None, None

    def _retract(self, keys: set[str]) -> None:
        self._drop_held(keys)
        if keys:
            self._retracted = (self._retracted | keys) & self._recent.keys()

    def _is_republished(self, speech: Utterance) -> bool:
        """Whether these words were counted under another id: one since retracted, or none."""
        return speech.start is not None and any(
            abs((old.start or 0) - speech.start) <= _DRIFT_SECONDS
            and (
                key in self._retracted or (old.speaker, old.start) == (speech.speaker, speech.start)
            )
            and words_of(old.text) == words_of(speech.text)
            for key, old in self._recent.items()
        )

    def _note(self, message: Utterance | Join | Leave | Rename, stamp: Stamp) -> None:
        super()._note(message, stamp)
        if isinstance(message, Utterance) and stamp.time is not None:
            self._recent[stamp.key] = Utterance(message.speaker, message.text, stamp.time)
            if len(self._recent) > _MOST_RECENT:
                self._recent.popitem(last=False)


def _seconds(*times: float | datetime | None) -> float | None:
    """The first time that is given. Vexa leaves the zone off some of its UTC times."""
    time = next((time for time in times if time is not None), None)
    if isinstance(time, datetime):
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return time
