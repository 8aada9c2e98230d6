"""Words: case-folded runs of word characters, inner apostrophes kept.

Scripts without spaces get the nearest unit that needs no dictionary: a Chinese character, a run
of one kind of kana, or roughly a syllable of Thai, Lao, Khmer or Burmese.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import cast

UNSPACED_LETTERS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u9fff\uff66-\uff9f"

_ASCII_WORD = re.compile(r"\w+(?:'\w+)*", re.ASCII)
_UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]")


def words_of(text: str) -> list[str]:
    """The words of a text, in order.

    >>> words_of("Well, I don't know.")
    ['well', 'i', "don't", 'know']
    >>> words_of("नमस्ते दुनिया"), words_of("新しいガラスをZoomで")
    (['नमस्ते', 'दुनिया'], ['新', 'しい', 'ガラス', 'を', 'zoom', 'で'])
    """
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    folded = _fold(text.replace("’", "'"))
    return (_ASCII_WORD if folded.isascii() else _any_word()).findall(folded)


def rough_word_count(text: str) -> int:
    """About how many words a text has, at less cost than finding them."""
    return text.count(" ") + 1 if text.isascii() else len(words_of(text))


def placed_words(text: str) -> list[tuple[int, str]]:
    """Each word with the position in `text` at which it starts."""
    if text.isascii():
        return [(word.start(), word[0]) for word in _ASCII_WORD.finditer(text.lower())]
    return [(word.start(), _fold(word[0])) for word in _any_word().finditer(text.replace("’", "'"))]


def is_unspaced(word: str) -> bool:
    """Whether a word is in a script that puts no spaces between words."""
    return word >= "\u0e00" and _UNSPACED.match(word) is not None


def has_unspaced(text: str) -> bool:
    return not text.isascii() and _UNSPACED.search(text) is not None


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


@cache
def _any_word() -> re.Pattern[str]:
    import regex  # `re` knows neither scripts nor combining marks

    spaced = r"[\p{L}\p{N}_]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}]"
    run = rf"[{spaced}][[{spaced}]\p{{M}}]*"
    letter = r"[\p{Line_Break=Complex_Context}&&\p{L}]"
    vowel = r"[\p{M}ะาำๅະາຳ]"
    early_vowel = r"\p{Logical_Order_Exception}"  # written before its consonant
    stacked = rf"[\u17d2\u1039]{letter}"
    final = rf"(?!{early_vowel}){letter}(?:\u103a\p{{M}}*|(?!{vowel}))"
    kinds = (
        rf"{run}(?:['\u200c\u200d]{run})*",
        r"[\p{Han}&&[\p{L}\p{N}]]",
        r"[\p{Hiragana}&&\p{L}][\p{Hiragana}ー\p{Mn}]*",
        r"[\p{Katakana}&&\p{L}][\p{Katakana}ーｰﾞﾟ\p{Mn}]*",
        rf"{early_vowel}?{letter}(?:{stacked}|{vowel})*(?:{final})?",
    )
    return cast(re.Pattern[str], regex.compile("|".join(kinds), regex.VERSION1))


def joined(words: Iterable[str]) -> str:
    """Words as running text, with spaces where the script has them.

    >>> joined(["Ship", "it."]), joined(["予算", "は。", "承認"])
    ('Ship it.', '予算は。承認')
    """
    pieces: list[str] = []
    for word in filter(None, map(str.strip, words)):
        unspaced = pieces and is_unspaced(word) and is_unspaced(pieces[-1].lstrip())
        pieces.append(word if unspaced or not pieces else f" {word}")
    return "".join(pieces)
