"""Recall.ai's bots: whole utterances from named participants, who join, leave and are renamed."""

import msgspec

from assistant.errors import InputError
from assistant.messages import Join, Leave, Rename
from assistant.speech.words import joined
from streams.sources.base import Fields, Messages, Seconds, Translator, shaped, spoken
from streams.sources.stamp import digest

_SPEECH = "transcript.data"
_JOIN, _LEAVE, _UPDATE = (f"participant_events.{name}" for name in ("join", "leave", "update"))
_RECONNECT_SECONDS = 30


class _Time(msgspec.Struct):
    relative: Seconds | None = None


class _Word(msgspec.Struct):
    text: str
    start_timestamp: _Time | None = None
    end_timestamp: _Time | None = None


class _Participant(msgspec.Struct):
    id: int | str | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        self.name = self.name if self.name and self.name.strip() else None

    @property
    def called(self) -> str | None:
        return self.name or (None if self.id is None else f"Participant {self.id}")


class _Details(msgspec.Struct):
    participant: _Participant | None = None
    words: list[_Word] | None = None
    timestamp: _Time | None = None


class _Resource(msgspec.Struct):
    id: str


class _Origin(msgspec.Struct):
    recording: _Resource | None = None
    bot: _Resource | None = None


class _Event(_Origin, kw_only=True):
    data: _Details


class Recall(Translator):
    name = "recall"
    names_calls = True

    @staticmethod
    def call_of(frame: object) -> str:
        try:
            origin = shaped(frame.get("data") if isinstance(frame, dict) else None, _Origin)
        except InputError:
            return ""
        resource = origin.bot or origin.recording
        return resource.id if resource else ""

    @staticmethod
    def ends_after(code: int | None, reason: str | None) -> float | None:
        return _RECONNECT_SECONDS if code == 1000 else None

    def _translate(self, frame: Fields) -> Messages:
        kind = frame.get("event")
        if kind not in (_SPEECH, _JOIN, _LEAVE, _UPDATE):
            return
        event = shaped(frame.get("data"), _Event)
        if event.recording:
            self._session = digest(event.recording.id)
        participant = event.data.participant or _Participant()
        who = digest(self._session, participant.name if participant.id is None else participant.id)
        if kind == _SPEECH:
            yield from self._transcript(who, participant, shaped(event.data.words, list[_Word]))
        elif participant.called:
            at = event.data.timestamp.relative if event.data.timestamp else None
            yield from self._roster(kind, who, participant, at)

    def _transcript(self, who: str, participant: _Participant, words: list[_Word]) -> Messages:
        if not (text := joined(word.text for word in words)):
            return
        starts = _times([word.start_timestamp for word in words])
        ends = _times([word.end_timestamp for word in words])
        speech = spoken(None, text, min(starts, default=None), max(ends, default=None))
        speech.speaker = participant.called  # cut to length when it becomes a label
        key = self._key(speech.start, who, text)
        if key in self._keys:
            return
        # A transcript that lags may still bear a former name.
        person = self._people.by_id.get(who)
        if person and participant.name and not self._people.went_by(person, participant.name):
            yield from self._roster(_UPDATE, who, participant, max(person.changed_at, 0))
        yield from self._say(speech, key, who)
        if person and person.here_as is None:  # these words put them back on the roster
            yield self._stamped(Leave(person.label), who, max(person.changed_at, 0), digest(key))

    def _roster(self, kind: str, who: str, participant: _Participant, at: float | None) -> Messages:
        key = self._key(at, who, kind, participant.name)
        yield from self._open_session()
        person = self._people.by_id.get(who)
        if key in self._keys or (person and at is not None and at < person.changed_at):
            return
        if kind == _LEAVE:
            if person and person.here_as == who:
                yield self._stamped(Leave(person.label), who, at, key)
            return
        if person is None or (kind == _JOIN and person.here_as != who):
            wanted = person.label if person else participant.called or ""
            yield self._stamped(Join(self._people.label_for(who, wanted)), who, at, key)
            person, key = self._people.by_id[who], digest(key)
        if participant.name and person.here_as == who and not person.is_called(participant.name):
            to = self._people.label_for(who, participant.name)
            yield self._stamped(Rename(person.label, to), who, at, key)


def _times(stamps: list[_Time | None]) -> list[float]:
    return [stamp.relative for stamp in stamps if stamp and stamp.relative is not None]
