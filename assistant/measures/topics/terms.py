"""Terms: the words, or pairs of characters, that a topic may be named by."""

import re

import numpy as np

from assistant.measures.language import Integers, Tokens
from assistant.speech.language import stop_words
from assistant.speech.words import has_unspaced, is_unspaced

LONG_WORD = 8  # letters; more than that say no more about a word

_COVERED = 0.2  # a full list covers about half of what is said in its language
_NO_NAME = re.compile(r"'|^\d+$|(.)\1\1|^[\u3040-\u309f]")  # "don't", "12", "hmmm", hiragana
_KANA = re.compile("[\u3040-\u30ff\uff66-\uff9f]")
_STEM = 5  # letters


def terms_of(tokens: Tokens, words: list[str]) -> tuple[Integers, list[str]]:
    """Each token's term, as a position in the list that comes with it.

    That is its word. But a Chinese character or a Thai syllable means little alone: it stands for
    itself and the next, if the two recur and neither is among the commonest, and otherwise for "".
    """
    if not has_unspaced("".join(words)):
        return tokens.word, words
    is_part = np.array([is_unspaced(word) and not _KANA.match(word) for word in words])
    is_common = np.bincount(tokens.word) > max(8, 0.015 * len(tokens.word))
    usable = (is_part & ~is_common)[tokens.word]
    firsts = np.flatnonzero(usable[:-1] & usable[1:] & (np.diff(tokens.act) == 0))
    codes = tokens.word[firsts] * len(words) + tokens.word[firsts + 1]
    pairs, pair, times = np.unique(codes, return_inverse=True, return_counts=True)
    term = tokens.word.copy()
    term[firsts] = np.where(times[pair] > 1, len(words) + pair, term[firsts])
    alone = ["" if part else word for word, part in zip(words, is_part, strict=True)]
    joined = [words[code // len(words)] + words[code % len(words)] for code in pairs.tolist()]
    return term, alone + joined


def meaningful(said: list[int], terms: list[str], totals: Integers, language: str) -> set[int]:
    """Which of a window's terms are neither fillers nor function words.

    Where a list of those covers little of the speech, they also give themselves away by being
    short, or by being among the few words that make up half of all that is said.
    """
    listed = stop_words(language)
    if sum(terms[index] in listed for index in said) >= _COVERED * len(said):
        shortest, most_times = 3, int(totals.max())
    else:
        shortest = min(5, round(sum(len(terms[index]) for index in said) / len(said)) + 1)
        falling = np.sort(totals)[::-1]
        most_times = max(3, int(falling[np.searchsorted(falling.cumsum(), falling.sum() / 2)]))

    def passes(word: str, times: int) -> bool:
        if word in listed or _NO_NAME.search(word):
            return False
        if is_unspaced(word):
            return len(word) > 1
        return len(word) >= (shortest if times <= most_times else LONG_WORD)

    return {index for index in set(said) if passes(terms[index], totals[index])}


def alike(word: str, other: str) -> bool:
    """Whether two terms look like forms of one word, or overlap as parts of one."""
    if is_unspaced(word):
        return word == other or word[0] == other[-1] or word[-1] == other[0]
    return word.startswith(other[:_STEM]) or other.startswith(word[:_STEM])
