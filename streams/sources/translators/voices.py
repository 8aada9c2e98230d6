"""Services that hear only audio, and label voices afresh in each session."""

from collections.abc import Iterable

from assistant.messages import Utterance
from streams.sources.translators.base import Messages, Translator
from streams.sources.translators.frames import Fields, recogniser_error, spoken
from streams.transcripts.words import Word, runs


class VoiceTranslator(Translator):
    in_order = True

    def _fail_on(self, frame: Fields) -> Messages:
        """Where the frame reports a failure, count what was heard before it, and then raise it."""
        if error := recogniser_error(frame):
            yield from self._release()
            raise error

    def _runs(self, words: Iterable[Word], transcript: str) -> list[Utterance]:
        return [
            spoken(self._voice(run.speaker), run.text, run.start, run.end)
            for run in runs(words, transcript)
        ]

    def _voice(self, label: str | None) -> str | None:
        """The second session's `A` may be anyone, so it must not add to the first one's."""
        number = self._sessions.get(self._session, len(self._sessions) + 1)
        return f"{label} ({number})" if label and number > 1 else label
