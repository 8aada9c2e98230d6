"""Deepgram's live results, and WhisperLiveKit's in the same form: finals with a speaker per word.

One utterance may span several finals, and one final several speakers.
"""

from collections import OrderedDict
from typing import NamedTuple

import msgspec

from assistant.messages import Message, Utterance
from assistant.speech.words import joined, words_of
from streams.sources.translators.base import Messages
from streams.sources.translators.frames import Fields, Seconds, shaped, spoken
from streams.sources.translators.origin import Origin, digest
from streams.sources.translators.voices import VoiceTranslator
from streams.transcripts.words import Word, channel_label

_PATIENCE_SECONDS = 6  # in unbroken speech, finals come up to five seconds apart
_PAUSE_SECONDS = 1.5  # ends an utterance even where Deepgram marks none
_LONGEST_SECONDS = 30  # after which no more finals are added to an utterance
_LONGEST_CHARS = 2_000
_MOST_STRETCHES = 10_000  # of one speaker and that length, remembered to recognise repeats


class _Word(msgspec.Struct):
    word: str
    start: Seconds
    end: Seconds
    punctuated_word: str | None = None
    speaker: int | None = None


class _Alternative(msgspec.Struct):
    transcript: str = ""
    words: list[_Word] = []


class _Channel(msgspec.Struct):
    alternatives: list[_Alternative]


class _Metadata(msgspec.Struct):
    request_id: str | None = None


class _Results(msgspec.Struct):
    channel: _Channel
    is_final: bool = False
    speech_final: bool = False
    channel_index: tuple[int, int] = (0, 1)  # this one, and how many there are
    start: Seconds = 0.0
    duration: Seconds = 0.0
    metadata: _Metadata | None = None

    def label(self, speaker: int | None) -> str | None:
        return channel_label(*self.channel_index, speaker)


class _Heard(NamedTuple):
    start: float
    end: float
    text: str


class Deepgram(VoiceTranslator):
    name = "deepgram"

    def __init__(self) -> None:
        super().__init__()
        self._held: Utterance | None = None
        self._held_channel = 0
        self._heard: OrderedDict[tuple[str, int], list[_Heard]] = OrderedDict()

    def _translate(self, frame: Fields) -> Messages:
        yield from self._fail_on(frame)
        if frame.get("type") in ("UtteranceEnd", "Metadata"):
            yield from self._release()
        elif frame.get("type") == "Results" and (results := shaped(frame, _Results)).is_final:
            yield from self._final(results)

    def _final(self, results: _Results) -> Messages:
        request = results.metadata and results.metadata.request_id
        if request and digest(request) != self._session:
            yield from self._release()
            self._session = digest(request)
        best = next(iter(results.channel.alternatives), _Alternative())
        words = [
            Word(
                results.label(word.speaker), word.punctuated_word or word.word, word.start, word.end
            )
            for word in best.words
        ]
        if not words and words_of(best.transcript):
            end = results.start + results.duration
            words = [Word(results.label(None), best.transcript, results.start, end)]
        runs = self._runs(words, best.transcript)
        news = [run for run in runs if not self._is_repeat(run)]
        for run in news:
            yield from self._hold(run)
            self._held_channel = results.channel_index[0]

        held = self._held
        if held is None or self._held_channel != results.channel_index[0] or (runs and not news):
            return
        mark = "" if runs else best.transcript.strip()  # WhisperLiveKit sends late ones alone
        if mark and not held.text.endswith(mark):
            self._held = spoken(held.speaker, held.text + mark, held.start, held.end)
        if results.speech_final or not (runs or mark):
            yield from self._release()

    def _hold(self, run: Utterance) -> Messages:
        held = self._held
        if held and _goes_on(held, run):
            run = spoken(held.speaker, joined([held.text, run.text]), held.start, run.end)
        else:
            yield from self._release()
        self._held, self.due = run, self._now + _PATIENCE_SECONDS

    def _release(self) -> Messages:
        held, self._held, self.due = self._held, None, None
        if held:
            yield from self._say(held, self._key(held.start, held.speaker, held.text))

    def _is_repeat(self, run: Utterance) -> bool:
        """Finals may be regrouped differently the second time, so look inside what was said."""
        start, end, text = _heard(run)
        who, stretch = digest(self._session, run.speaker), int(start // _LONGEST_SECONDS)
        earlier = [*self._heard.get((who, stretch - 1), ()), *self._heard.get((who, stretch), ())]
        if self._held and self._held.speaker == run.speaker:
            earlier.append(_heard(self._held))
        return any(old.start <= start and end <= old.end and text in old.text for old in earlier)

    def _note(self, message: Message, origin: Origin) -> None:
        super()._note(message, origin)
        if isinstance(message, Utterance) and origin.time is not None:
            start, end, text = _heard(message)
            start, end = origin.time, round(origin.time + end - start, 3)
            stretch = origin.who, int(start // _LONGEST_SECONDS)
            self._heard[stretch] = [*self._heard.get(stretch, [])[-200:], _Heard(start, end, text)]
            if len(self._heard) > _MOST_STRETCHES:
                self._heard.popitem(last=False)


def _heard(speech: Utterance) -> _Heard:
    start = speech.start or 0.0
    return _Heard(start, speech.end or start, speech.text)


def _goes_on(held: Utterance, run: Utterance) -> bool:
    before, after = _heard(held), _heard(run)
    return (
        held.speaker == run.speaker
        and before.start <= after.start < before.start + _LONGEST_SECONDS
        and before.end <= after.end
        and after.start < before.end + _PAUSE_SECONDS
        and len(held.text) + len(run.text) < _LONGEST_CHARS
    )
