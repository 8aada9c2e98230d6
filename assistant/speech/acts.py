"""Cutting utterances into sentence-like acts, however the speech was cut into utterances."""

from dataclasses import dataclass
from itertools import pairwise

from assistant.events import UtteranceEvent
from assistant.speech.boundaries import Boundaries
from assistant.speech.fragment import Fragment, Vector
from assistant.speech.sentences import sentences_of
from assistant.speech.words import words_of

_SECONDS_A_WORD = 0.5  # unhurried, to guess the end of an utterance that has only a start

_Piece = tuple[bool, str, list[str]]  # whether it opens an act, its text and its words


@dataclass(slots=True)
class _Speaker:
    boundaries: Boundaries
    act: int = 0  # their latest
    heard: int = 0  # words in the whole meeting when they last fell silent
    silent_since: float | None = None


class ActSplitter:
    """Numbers a meeting's acts. Each counts from its first word, and is never revised."""

    def __init__(self) -> None:
        self._acts = 0
        self._heard = 0
        self._speakers: dict[str, _Speaker] = {}

    def split(self, said: UtteranceEvent, vector: Vector, *, whole: bool) -> list[Fragment]:
        """The utterance's fragments, in order. `whole` makes it exactly one act."""
        name = said.speaker
        sentences = _worded([said.text] if whole else sentences_of(said.text))
        if name is None or not sentences:
            return []
        total = sum(len(words) for _, words in sentences)
        if whole:
            speaker = self._speakers.pop(name, None)
            pieces: list[_Piece] = [(True, *sentences[0])]
        else:
            speaker = self._speakers.get(name)
            if speaker is None:
                speaker = self._speakers[name] = _Speaker(Boundaries(_from_first_word(said.text)))
            pieces = self._pieces(speaker, sentences, said.start)

        fragments = []
        before = 0
        for opens, text, words in pieces:
            act = self._acts if opens or speaker is None else speaker.act
            self._acts += opens
            start, end = _share(said, before / total, (before + len(words)) / total)
            before += len(words)
            fragments.append(
                Fragment(
                    act, opens, name, text.strip(), words,
                    start, end, said.id, vector, said.forward_flow,
                )
            )  # fmt: skip
        self._heard += total
        if speaker is not None:
            speaker.act, speaker.heard = fragments[-1].act, self._heard
            speaker.silent_since = said.end
            if said.end is None and said.start is not None:
                speaker.silent_since = said.start + _SECONDS_A_WORD * total
        return fragments

    def _pieces(
        self, speaker: _Speaker, sentences: list[tuple[str, list[str]]], start: float | None
    ) -> list[_Piece]:
        boundaries, since = speaker.boundaries, speaker.silent_since
        text, words = sentences[0]
        pause = None if start is None or since is None else start - since
        boundaries.resume(_from_first_word(text), words[0], pause, self._heard - speaker.heard)
        pieces: list[_Piece] = []
        for text, words in sentences:
            if pieces:
                boundaries.stop()
            starts = boundaries.say(text, words)
            opens = bool(starts) and starts[0][0] == 0
            edges = [(0, 0), *starts[opens:], (len(words), len(text))]
            for (first, begin), (last, end) in pairwise(edges):
                pieces.append((opens or first > 0, text[begin:end], words[first:last]))
        return pieces


def holds_more_acts(text: str, most: int) -> bool:
    """Whether a text that stands alone is cut into more than `most` acts."""
    boundaries, acts = Boundaries(_from_first_word(text)), 0
    for sentence in sentences_of(text):
        if words := words_of(sentence):
            acts += len(boundaries.say(sentence, words))
            boundaries.stop()
            if acts > most:
                return True
    return False


def _worded(sentences: list[str]) -> list[tuple[str, list[str]]]:
    """Sentences with their words. One without words, such as an emoji, joins its neighbour."""
    if len(sentences) == 1:
        return [(sentences[0], words)] if (words := words_of(sentences[0])) else []
    worded: list[tuple[list[str], list[str]]] = []
    texts: list[str] = []
    for sentence in sentences:
        if words := words_of(sentence):
            texts = [] if worded else texts
            worded.append((texts, words))
        texts.append(sentence)
    return [("".join(texts), words) for texts, words in worded]


def _from_first_word(text: str) -> str:
    """The text without the quotes, dashes or dots that come before its first word."""
    return text if text[0].isalnum() else text.lstrip(" \t\n\"'“‘«([¿¡-–—.…>*") or text


def _share(said: UtteranceEvent, begin: float, end: float) -> tuple[float | None, float | None]:
    """The times of the stretch between two fractions of an utterance's words."""
    if said.start is None or said.end is None:
        return said.start, said.end
    span = said.end - said.start
    return (
        said.start if begin == 0 else _between(said.start, begin * span, said.end),
        said.end if end == 1 else _between(said.start, end * span, said.end),
    )


def _between(start: float, offset: float, end: float) -> float:
    return min(max(start, round(start + offset, 3)), end)
