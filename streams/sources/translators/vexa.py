"""Vexa's bots: segments in several envelopes, from several releases of the service."""

import re
from collections import deque
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from assistant.errors import InputError
from assistant.messages import End, Message, Rename, Utterance
from assistant.speech.words import words_of
from streams.sources.translators.base import Messages, Said, Translated, Translator
from streams.sources.translators.frames import Fields, Seconds, shaped, spoken
from streams.sources.translators.origin import Origin, digest
from streams.sources.translators.timeline import UNIX_TIMES

_NOBODY = re.compile(r"speaker|unknown|seg_[0-9]+", re.IGNORECASE)
_VOICE = re.compile(r"csrc:([0-9]{1,20})")  # in Teams. Any other `speaker_key` changes each turn
_PATIENCE_SECONDS = 10  # after which an unflagged segment is taken to have stopped changing
_REUSE_SECONDS = 60  # an id that comes back this far off is another bot's, for other speech
_MOST_RECENT = 200


class _Segment(msgspec.Struct):
    text: str
    speaker: str | None = None
    speaker_key: str | int | None = None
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
        start, end = _seconds(self.start, self.start_time), _seconds(self.end, self.end_time)
        # Releases 0.12.0 to 0.12.2 add the call's start to a Unix time, and so date it in 2083.
        if self.absolute_start_time and (start or 0) < UNIX_TIMES:
            start, end = _seconds(self.absolute_start_time), _seconds(self.absolute_end_time)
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


class _Final(NamedTuple):
    speech: Utterance
    key: str
    ref: str
    voice: str | None  # the number of the speaker's audio stream


class Vexa(Translator):
    name = "vexa"

    def __init__(self) -> None:
        super().__init__()
        self._held: _Final | None = None
        self._counted: dict[str, Said] = {}  # by key
        self._recent: deque[Said] = deque(maxlen=_MOST_RECENT)

    def _translate(self, frame: Fields) -> Messages:
        if frame.get("type") not in _TYPES:
            return
        envelope = shaped(frame, _Envelope)
        for ref in map(digest, envelope.segment_ids):
            self._drop_held(ref)
            if said := self._latest(ref):
                yield from self._retract(said)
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
            yield Translated(End())
        if problem:
            raise problem

    def _segment(self, segment: _Segment, *, confirmed: bool) -> Messages:
        if not segment.text.strip():
            return
        speech, voice = segment.speech(), _VOICE.fullmatch(str(segment.speaker_key))
        if segment.source == "chat":
            yield from self._chat(speech, digest("chat", speech.speaker, speech.start, speech.text))
            return
        ref = self._key(speech.start) if segment.segment_id is None else digest(segment.segment_id)
        final = _Final(speech, self._key_of(ref, speech.start), ref, voice and voice[1])
        self._drop_held(ref, self._key(speech.start))  # it may have been held without an id
        # The stored transcript marks an abandoned draft as completed, but gives it no length.
        abandoned = not confirmed and speech.end is not None and speech.end == speech.start
        if segment.completed is False or abandoned:
            return
        if said := self._counted.get(final.key):
            # Without an id, only the start tells, and two people may start at once.
            if segment.segment_id is not None:
                if speech.speaker:
                    yield from self._name_voice(final)
                who = self._who(final) if speech.speaker else None
                yield from self._revise(said, speech.speaker, speech.text, who)
            return
        if self._is_republished(speech):
            return
        # Older releases flag nothing, and go on changing a segment until a later one begins.
        overtaken = self._held and (speech.start or 0) < (self._held.speech.start or 0)
        if not overtaken:
            yield from self._release()
        if segment.completed or confirmed or overtaken or speech.start is None:
            yield from self._count(final)
        else:
            self._held, self.due = final, self._now + _PATIENCE_SECONDS

    def _release(self) -> Messages:
        held, self._held, self.due = self._held, None, None
        if held:
            yield from self._count(held)

    def _count(self, final: _Final) -> Messages:
        yield from self._name_voice(final)
        yield from self._say(final.speech, final.key, self._who(final), final.ref)

    def _who(self, final: _Final) -> str | None:
        return final.voice and digest("voice", final.voice)

    def _speaker(self, name: str | None, who: str | None = None) -> tuple[str, str | None]:
        """A name decides, because the stored transcript has nothing else. Failing that, a voice."""
        by_name, label = super()._speaker(name)
        if who and label is None and (person := self._people.by_id.get(who)):
            label = person.label
        return who or by_name, label

    def _name_voice(self, final: _Final) -> Messages:
        """A voice is numbered until it has a name, which then covers all that it has said."""
        if (who := self._who(final)) is None:
            return
        person, numbered = self._people.by_id.get(who), f"Participant {final.voice}"
        name = final.speech.speaker
        if person is None:
            final.speech.speaker = name or numbered
        elif name and person.name == numbered != name:
            rename = Rename(person.label, name, by_label=True)
            yield self._ours(rename, who, final.speech.start, digest(who, name))

    def _key_of(self, ref: str, start: float | None) -> str:
        key = ref
        while start and (used := self._keys.get(key)) and abs(used - start) > _REUSE_SECONDS:
            key = digest(key, start // _REUSE_SECONDS)
        return key

    def _drop_held(self, *refs: str) -> None:
        if self._held and self._held.ref in refs:
            self._held, self.due = None, None

    def _is_republished(self, speech: Utterance) -> bool:
        """Whether these words count already, under another id or none."""
        label = self._speaker(speech.speaker)[1]
        return speech.start is not None and any(
            (old.start, old.retracted) == (speech.start, False)
            and (label is None or self._people.are_one(label, old.label))
            and words_of(old.text) == words_of(speech.text)
            for old in self._recent
        )

    def _note(self, message: Message, origin: Origin) -> None:
        super()._note(message, origin)
        if said := self._said.get(message.id or ""):
            self._counted[origin.key] = said
            self._recent.append(said)


def _seconds(*times: float | datetime | None) -> float | None:
    """The first time that is given. Vexa leaves the zone off some of its UTC times."""
    time = next((time for time in times if time is not None), None)
    if isinstance(time, datetime):
        return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return time
