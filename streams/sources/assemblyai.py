"""AssemblyAI's streaming turns. A turn may close twice: first raw, and then formatted."""

import msgspec

from assistant.messages import Utterance
from streams.sources.base import Fields, Messages, Milliseconds, shaped, spoken
from streams.sources.stamp import digest
from streams.sources.words import Recogniser, Word

_PATIENCE_SECONDS = 1  # for the formatted turn, which comes only if it was asked for
_NOBODY = (None, "", "UNKNOWN", "PENDING")


class _Begin(msgspec.Struct):
    id: str


class _Word(msgspec.Struct):
    text: str
    start: Milliseconds
    end: Milliseconds
    speaker: str | None = None


class _Turn(msgspec.Struct):
    turn_order: int
    end_of_turn: bool
    turn_is_formatted: bool = False
    transcript: str = ""
    speaker_label: str | None = None
    words: list[_Word] = []

    def label(self, speaker: str | None) -> str | None:
        return next((one for one in (speaker, self.speaker_label) if one not in _NOBODY), None)


class AssemblyAi(Recogniser):
    name = "assemblyai"

    def __init__(self) -> None:
        super().__init__()
        self._order = 0  # of the turn that is held
        self._held: list[Utterance] = []

    def _translate(self, frame: Fields) -> Messages:
        match frame.get("type"):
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

    def _release(self) -> Messages:
        runs, self._held, self.due = self._held, [], None
        # The start is part of a turn's identity, in case a new session's `Begin` went missing.
        turn = digest(self._session, self._order, runs and runs[0].start)
        if turn in self._keys:
            return
        for run in runs:
            # The last run bears the turn's key, so a turn that was only half stored is finished.
            yield from self._say(run, turn if run is runs[-1] else digest(turn, run.start, run.end))
