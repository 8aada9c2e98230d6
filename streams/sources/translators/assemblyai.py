"""AssemblyAI's streaming turns. A turn may close twice: first raw, and then formatted."""

from collections import Counter

import msgspec

from assistant.messages import Utterance
from streams.sources.translators.base import Messages
from streams.sources.translators.frames import Fields, Milliseconds, shaped, spoken
from streams.sources.translators.origin import digest
from streams.sources.translators.voices import VoiceTranslator
from streams.transcripts.words import Word

_PATIENCE_SECONDS = 1  # for the formatted turn, which comes only if it was asked for
_NOBODY = (None, "", "UNKNOWN", "PENDING")


class _Begin(msgspec.Struct):
    id: str


class _Word(msgspec.Struct):
    text: str
    start: Milliseconds
    end: Milliseconds
    speaker: str | None = None


class _Labelled(msgspec.Struct):
    turn_order: int
    speaker_label: str | None = None
    words: list[_Word] = []

    def label(self, speaker: str | None) -> str | None:
        return next((one for one in (speaker, self.speaker_label) if one not in _NOBODY), None)


class _Turn(_Labelled, kw_only=True):
    end_of_turn: bool
    turn_is_formatted: bool = False
    transcript: str = ""


class _SpeakerRevision(msgspec.Struct):
    revisions: list[_Labelled] = []


class AssemblyAi(VoiceTranslator):
    name = "assemblyai"

    def __init__(self) -> None:
        super().__init__()
        self._order = 0  # of the turn that is held
        self._held: list[Utterance] = []

    def _translate(self, frame: Fields) -> Messages:
        yield from self._fail_on(frame)
        match frame.get("type"):
            case "SpeakerRevision":
                for turn in shaped(frame, _SpeakerRevision).revisions:
                    yield from self._relabel(turn)
            case "Turn":
                yield from self._turn(shaped(frame, _Turn))
            case "Begin":
                session = digest(shaped(frame, _Begin).id)
                yield from self._release()
                self._session = session
            case "Termination":
                yield from self._release()

    def _turn(self, turn: _Turn) -> Messages:
        if not turn.end_of_turn:
            return
        if turn.turn_order != self._order:
            yield from self._release()
        words = [
            Word(turn.label(word.speaker), word.text, word.start / 1000, word.end / 1000)
            for word in turn.words
        ]
        runs = self._runs(words, turn.transcript)
        if not runs and turn.transcript.strip():
            runs = [spoken(self._voice(turn.label(None)), turn.transcript, None, None)]
        self._order, self._held = turn.turn_order, runs or self._held
        self.due = self._now + _PATIENCE_SECONDS
        if turn.turn_is_formatted:
            yield from self._release()

    def _relabel(self, turn: _Labelled) -> Messages:
        """Give each utterance of the turn to whoever now has most of its words."""
        if turn.turn_order == self._order:
            yield from self._release()
        for said in self._by_ref.get(digest(self._session, turn.turn_order), []):
            start, end = (said.start or 0) * 1000, (said.end or 0) * 1000
            inside = [word for word in turn.words if start <= (word.start + word.end) / 2 <= end]
            labels = Counter(turn.label(word.speaker) for word in inside)
            label = labels.most_common(1)[0][0] if labels else turn.label(None)
            yield from self._revise(said, self._voice(label), said.text)

    def _release(self) -> Messages:
        runs, self._held, self.due = self._held, [], None
        # The start is part of a turn's identity, in case a new session's `Begin` went missing.
        turn = digest(self._session, self._order, runs and runs[0].start)
        if turn in self._keys:
            return
        for run in runs:
            # The last run bears the turn's key, so a turn that was only half stored is finished.
            key = turn if run is runs[-1] else digest(turn, run.start, run.end)
            yield from self._say(run, key, ref=digest(self._session, self._order))
