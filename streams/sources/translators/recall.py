"""Recall.ai's bots and its Desktop SDK: whole utterances from named participants."""

from typing import Any

import msgspec

from assistant.errors import InputError
from assistant.speech.words import joined
from streams.sources.translators.base import Messages
from streams.sources.translators.frames import Fields, Seconds, shaped, spoken
from streams.sources.translators.origin import digest
from streams.sources.translators.participants import CallTranslator, Change, Participant

_SPEECH = "transcript.data"
_CHAT = "participant_events.chat_message"
_CHANGES: dict[str, Change] = {
    "participant_events.join": "join",
    "participant_events.leave": "leave",
    "participant_events.update": "update",
}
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


class _Chat(msgspec.Struct):
    text: str
    to: str | None = None


class _Details(msgspec.Struct):
    participant: _Participant | None = None
    words: list[_Word] | None = None
    timestamp: _Time | None = None
    data: Any = None


class _Resource(msgspec.Struct):
    id: str


class _Call(msgspec.Struct):
    recording: _Resource | None = None
    bot: _Resource | None = None


class _Event(_Call, kw_only=True):
    data: _Details


class Recall(CallTranslator):
    name = "recall"
    names_calls = True

    @staticmethod
    def call_of(frame: object) -> str:
        try:
            call = shaped(frame.get("data") if isinstance(frame, dict) else None, _Call)
        except InputError:
            return ""
        resource = call.bot or call.recording
        return resource.id if resource else ""

    @staticmethod
    def ends_after(code: int, reason: str) -> float | None:
        return _RECONNECT_SECONDS if code == 1000 else None

    def _translate(self, frame: Fields) -> Messages:
        kind = frame.get("event")
        if kind not in (_SPEECH, _CHAT, *_CHANGES):
            return
        event = shaped(frame.get("data"), _Event)
        if event.recording:
            self._session = digest(event.recording.id)
        given = event.data.participant or _Participant()
        participant = Participant(given.id, given.name)
        at = event.data.timestamp.relative if event.data.timestamp else None
        if kind == _CHAT:
            chat = shaped(event.data.data, _Chat)
            # A direct message to the bot is private, and no part of the meeting.
            if chat.to in (None, "everyone") and chat.text.strip():
                yield from self._speak(participant, spoken(None, chat.text, at, None), typed=True)
            return
        if kind != _SPEECH:
            yield from self._change(_CHANGES[kind], participant, at)
            return
        words = shaped(event.data.words, list[_Word])
        if text := joined(word.text for word in words):
            start = min(_times([word.start_timestamp for word in words]), default=None)
            end = max(_times([word.end_timestamp for word in words]), default=None)
            yield from self._speak(participant, spoken(None, text, start, end))


def _times(stamps: list[_Time | None]) -> list[float]:
    return [stamp.relative for stamp in stamps if stamp and stamp.relative is not None]
