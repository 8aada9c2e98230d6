"""A meeting's language, and keeping all of its vectors from the one model that suits it."""

import logging
from collections.abc import Iterable
from copy import deepcopy

from assistant.encoders import Encoder, encoder_for, encoder_name_for
from assistant.errors import InputError
from assistant.messages import Describe, Message, Utterance, text_of
from assistant.speech.language import LanguageDetector
from assistant.transcript import Entry, Transcript

log = logging.getLogger(__name__)


class Vectors:
    """`chosen` is an encoder to use whatever the language."""

    def __init__(self, transcript: Transcript, chosen: Encoder | None) -> None:
        self._transcript = transcript
        self._chosen = chosen
        self._detector = LanguageDetector()
        self._read = 0  # entries of the transcript

    @property
    def language(self) -> str:
        return self._transcript.description.language or self._detected().language

    @property
    def encoder_name(self) -> str:
        return self._chosen.name if self._chosen else encoder_name_for(self.language)

    @property
    def encoder(self) -> Encoder:
        if self._chosen is None and self.language != "en":
            try:
                return encoder_for(self.language)
            except InputError as error:
                # Live speech must not be lost. The meeting is put right when it is next opened.
                log.error("forward flow needs the multilingual model, and is unreliable: %s", error)
                self._chosen = encoder_for("en")
        return self._chosen or encoder_for("en")

    def encoder_after(self, messages: Iterable[Message]) -> Encoder:
        """The encoder that the meeting will want once it has taken these."""
        if self._chosen:
            return self._chosen
        given, detector = self._transcript.description.language, deepcopy(self._detected())
        for message in messages:
            if isinstance(message, Describe) and isinstance(message.language, str):
                given = message.language
            elif isinstance(message, Utterance) and not given:
                detector.update(message.text)
        return encoder_for(given or detector.language)

    def read_again(self) -> None:
        """Call when earlier words have changed."""
        self._detector, self._read = LanguageDetector(), 0

    def lacks(self, entry: Entry) -> bool:
        if entry.embedding is None:
            return isinstance(entry.sent, Utterance)
        return entry.embedding[1] not in (None, self.encoder_name)

    def fill(self, entries: Iterable[Entry]) -> None:
        """Embed the utterances that have no vector, or one from another model."""
        if lacking := [entry for entry in entries if self.lacks(entry)]:
            encoder = self.encoder
            vectors = encoder.encode([text_of(entry.sent) or "" for entry in lacking])
            for entry, vector in zip(lacking, vectors, strict=True):
                entry.embedding = vector, encoder.name

    def _detected(self) -> LanguageDetector:
        entries = self._transcript.entries
        while self._read < len(entries):
            entry = entries[self._read]
            if isinstance(entry.sent, Utterance) and not entry.retracted:
                self._detector.update(entry.sent.text)
            self._read += 1
        return self._detector
