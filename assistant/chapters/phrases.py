"""The phrases of a text that could stand in a title."""

import re
from collections.abc import Iterator
from functools import lru_cache

import msgspec

from assistant.speech.language import stop_words
from assistant.speech.lexicon import FILLERS, OPENERS, TITLES, word_set
from assistant.speech.words import UNSPACED_LETTERS, is_unspaced, words_of

_LETTER = rf"[^\W{UNSPACED_LETTERS}]"
_MARKS = r"\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"
_TOKEN = re.compile(
    r"(?P<numbered>\b[A-Z][a-z]*[A-Z][A-Za-z]* \d+(?:\.\d+)*\b)"  # "EIP 7702", "DevNet 4"
    rf"|(?P<word>(?:{_LETTER}|[{_MARKS}])+(?:[-./'’]{_LETTER}+)*)"  # "EIP-7702", "v1.2", "don't"
    rf"|(?P<unspaced>[{UNSPACED_LETTERS}]+)"
    r"|\S"
)
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|dell|all|nell|sull|un)'|'s$", re.IGNORECASE)
_NO_TITLE = re.compile(r"'|(\D)\1\1|^[\d.,/-]{1,3}$|^\d+[.,/-][\d.,/-]*$|^\d+(?:st|nd|rd|th)$")
_HIRAGANA = re.compile("[\u3040-\u309f]")
_KATAKANA = re.compile("[\u30a0-\u30ff]")
_POINTERS = "這这那一些個个件種种"  # "this", "one" and the like, which begin no subject
_LONGEST_WORD = 40
_MOST_WORDS, _MOST_CHARACTERS = 3, 4

# Said about a meeting itself, or about anything at all.
_EMPTY = (FILLERS | OPENERS | TITLES) | word_set(
    "agenda item topic meeting call breakout discussion discuss discussed discussing update "
    "presentation present slide screen share shared sharing chat comment link welcome afternoon "
    "evening week month year day hour tomorrow yesterday awesome amazing super briefly specific "
    "specifically general current previous additional actual basic simple overall relevant "
    "move moving moved bye folk person side end top fun happy curious aware agree agreed "
    "answer thought opinion concern issue problem number change changed changing "
    "continue wrap join joined joining hand chime followed follow following check checked "
    "show showed send sent run running open close set keeping speak speaking raise raised "
    "post posted explain explained propose proposed suggest decide decided consider expect "
    "include included added adding create created allow require provide help write read "
    "couldn didn doesn isn wasn wouldn done low high higher lower hard huge full multiple single "
    "kick helping appreciate conversation potentially lately usual "
    "monday tuesday wednesday thursday friday audible mute muted audio please anybody "
    "bonsoir 東西 东西 問題 问题 事情 透過 通过 方式 部分 大家 知道 意思 事實 事实 會議 会议 会議"
)


class Phrase(msgspec.Struct, frozen=True, gc=False):
    key: tuple[str, ...]  # the same for "EIP-7702" and "eip 7702", and for "blob" and "blobs"
    words: tuple[str, ...]  # as written
    is_proper: bool  # has a digit, or a capital that no sentence's start explains


def phrases_of(text: str, language: str | None) -> Iterator[Phrase]:
    """Runs of up to three telling words, or of two to four characters where there are no spaces.

    >>> [" ".join(phrase.words) for phrase in phrases_of("So, um, is EIP-7702 gas cheap?", "en")]
    ['EIP-7702', 'gas', 'EIP-7702 gas', 'cheap', 'gas cheap', 'EIP-7702 gas cheap']
    """
    run: list[Phrase] = []
    opens_sentence = True
    for token in _TOKEN.finditer(text):
        written, kind = token[0], token.lastgroup
        word = _word(written, opens_sentence, language) if kind in ("word", "numbered") else None
        opens_sentence = written in ".?!…¿¡"
        if word is None:
            run = []
            if kind == "unspaced":
                yield from _unspaced_phrases(written, language)
            continue
        # "d'euros" keeps its article inside a phrase, but "Ana's" loses its ending.
        inner = (written,) if written.endswith(word.words[0]) else word.words
        run = [word] + [
            Phrase(each.key + word.key, each.words + inner, each.is_proper or word.is_proper)
            for each in run[: _MOST_WORDS - 1]
            if word.key[0] not in each.key
        ]
        yield from run


def without_elision(word: str) -> str:
    """The word itself, where it was written as "l'euro" or "Ana's"."""
    return _ELISION.sub("", word.replace("’", "'"))


@lru_cache(maxsize=20_000)
def _word(written: str, opens_sentence: bool, language: str | None) -> Phrase | None:
    written = without_elision(written)
    folded = written.casefold()
    singular = folded[:-1] if len(folded) > 3 and folded[-1] == "s" else folded
    has_digit = any(map(str.isdigit, written))
    is_proper = has_digit or any(map(str.isupper, written[opens_sentence:]))
    shortest = 2 if has_digit or written.isupper() or folded >= "\u0590" else 3
    stops = stop_words(language)
    if (
        not shortest <= len(folded) <= _LONGEST_WORD
        or _NO_TITLE.search(folded)
        or any(form in stops or form in _EMPTY for form in (folded, singular))
        or all(part in stops or len(part) < 3 for part in folded.split("-")) > is_proper
        or folded.replace("-", "") in stops  # "Mm-hmm"
    ):
        return None
    return Phrase((singular.replace("-", "").replace(" ", ""),), (written,), is_proper)


def _unspaced_phrases(run: str, language: str | None) -> Iterator[Phrase]:
    stops = stop_words(language)
    units = words_of(run)
    for first, unit in enumerate(units):
        if unit in _POINTERS:
            continue
        if _KATAKANA.match(unit):
            if len(unit) > 2 and unit not in stops:
                yield Phrase((unit,), (unit,), False)
            continue
        for last in range(first + 1, min(first + _MOST_CHARACTERS, len(units))):
            pair = units[last - 1] + units[last]
            if pair in stops or pair in _EMPTY or _HIRAGANA.search(pair) or _KATAKANA.search(pair):
                break
            key = tuple(units[first : last + 1])
            if is_unspaced(unit) and unit not in stops and units[last] not in stops:
                yield Phrase(key, ("".join(key),), False)
