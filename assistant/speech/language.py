"""Which language a meeting is in, and which of its words say nothing about a topic."""

import lzma
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from assistant.speech.lexicon import word_set
from assistant.speech.words import words_of

# Common in English and rare in its neighbours: about a third of all words in a meeting.
_ENGLISH = word_set(
    "the and you that it it's that's to of this have be but with what not they think yeah yes "
    "can there if just like one would should shall at are about don't our your from then i'm "
    "when how which has were could right well know some any out up get got going need been "
    "we're we'll you're i'll i've there's let's them these those because here now more very "
    "she his him who where why did does said see say two three good"
)
_NO_EVIDENCE = re.compile(r"[A-ZÀ-Þ][a-zß-\u024f]+|\d+")  # names, "Yeah." and numbers
_LAST_LATIN = "\u024f"

_STRETCH = 10  # words that are judged together
_OTHER_SCRIPT = 12  # letters, which make a stretch too
_ENGLISH_SHARE = 0.1  # of a stretch; English speech seldom has fewer of `_ENGLISH`
_TO_LEAVE, _TO_RETURN = 0.4, 0.25  # shares of the meeting's words that do not look English
_SMALL_TALK = 0.45  # of a sample's words are English stop words
_SIGNS = 0.15  # of its words are stop words of some other language, or not ASCII
_PROOF_SHARE = 0.2  # of a short sample must be stop words of the language that it is taken for
_LONG_SAMPLE = 40  # words, which need no such proof
_MOST_CHARS = 2000  # of a text, and of the sample


class LanguageDetector:
    """A meeting's language so far, as an ISO 639-1 code: English until there is good evidence.

    English is told by its commonest words. The model that names other languages takes 80 MB, so
    it is loaded only when much of a meeting lacks those words.

    >>> detector = LanguageDetector()
    >>> detector.update("Hola, Ana."); detector.language
    'en'
    >>> detector.update("Creo que hoy tenemos que hablar del presupuesto y de las fechas.")
    >>> detector.language
    'es'
    """

    def __init__(self) -> None:
        self.language = "en"
        self._stretch: list[str] = []  # words not yet judged
        self._stretch_text = ""
        self._letters = 0  # of other scripts, in the stretch
        self._words = 0
        self._other_words = 0  # in the stretches that do not look English
        self._sample = ""  # the first of those stretches
        self._named_at = 0  # the sample's length when its language was last named
        self._other = "en"

    def update(self, text: str) -> None:
        text = text[:_MOST_CHARS]
        if words := words_of(_NO_EVIDENCE.sub(" ", text)):
            self._stretch += words
            self._stretch_text += f"{text} "
            if not text.isascii():
                self._letters += sum(len(word) for word in words if word[0] > _LAST_LATIN)
        if len(self._stretch) < _STRETCH and self._letters < _OTHER_SCRIPT:
            return
        self._words += len(self._stretch)
        if sum(word in _ENGLISH for word in self._stretch) < _ENGLISH_SHARE * len(self._stretch):
            self._other_words += len(self._stretch)
            self._sample = (self._sample + self._stretch_text)[:_MOST_CHARS]
        self._stretch, self._stretch_text, self._letters = [], "", 0

        if self._other_words < self._words * (_TO_LEAVE if self.language == "en" else _TO_RETURN):
            self.language = "en"
            return
        if len(self._sample) > self._named_at:
            self._other, self._named_at = _language_of(self._sample), len(self._sample)
        self.language = self._other


def detect_language(texts: Iterable[str]) -> str:
    """The language that a meeting of these utterances ends up with."""
    detector = LanguageDetector()
    for text in texts:
        detector.update(text)
    return detector.language


@lru_cache(maxsize=64)
def stop_words(language: str | None) -> frozenset[str]:
    """Function words and fillers, as `words_of` spells them. English ones are always among them.

    The library's lists are of written language, so spoken fillers are added. Its English list is
    not used, because it holds topics such as "research", "system" and "website".
    """
    if language in (None, "en"):
        return _listed("english")
    return _listed("english") | _listed("spoken") | _library_words(language)


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(Path(__file__).with_name(f"stop_words_{kind}.txt").read_text("utf-8").split())


@lru_cache(maxsize=64)
def _library_words(language: str) -> frozenset[str]:
    import stopwordsiso

    return frozenset(word.casefold() for word in stopwordsiso.stopwords(language))


@cache
def _foreign_words() -> frozenset[str]:
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords(stopwordsiso.langs()) - stopwordsiso.stopwords("en"))


@lru_cache(maxsize=256)  # a replay asks again
def _language_of(sample: str) -> str:
    """English where the sample is small talk, or short and perhaps only a list of terms."""
    words = words_of(_NO_EVIDENCE.sub(" ", sample))
    if sum(word in _listed("english") for word in words) >= _SMALL_TALK * len(words):
        return "en"
    signs = sum(not word.isascii() or word in _foreign_words() for word in words)
    if len(sample) < _MOST_CHARS and signs < _SIGNS * len(words):
        return "en"
    language: str = _identifier().classify(sample)[0]
    if len(words) >= _LONG_SAMPLE:
        return language
    own = _library_words(language)
    proof = sum(word[0] > _LAST_LATIN or (word in own and len(word) > 1) for word in words)
    return language if proof >= _PROOF_SHARE * len(words) else "en"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier

    # The library's own loader unpacks into a temporary file, so a full disk would cost a message.
    model = np.load(BytesIO(lzma.decompress((MODEL_DIR / MODEL_FILE).read_bytes())))
    identifier = LanguageIdentifier(
        model["ptc"],
        model["pc"],
        model["classes"].tolist(),
        memoryview(model["nextmove"]),
        model["out_feat"].tolist(),
        tk_row=model["nextmove_row"].tolist(),
    )
    # The longer codes are dialects and creoles, which short samples are easily mistaken for.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
