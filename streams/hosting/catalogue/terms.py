"""Text as the terms that it is searched by: without case or accents, in any script."""

import unicodedata

import regex

# Accents, Hebrew and Arabic vowel marks, and what only shapes letters. Other scripts' marks spell
# the word, and stay.
_IGNORED = regex.compile(
    r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670\ufe0f\u200c\u200d\xad]"
)
# Letters that Unicode does not take apart, though people type them without their strokes.
_PLAIN = dict(zip("øłđðħıæœ", ["o", "l", "d", "d", "h", "i", "ae", "oe"], strict=True))
_STROKED = regex.compile(f"[{''.join(_PLAIN)}]")
# Scripts in which a word may stand in the middle of a run of letters.
_UNSPACED = r"[\p{Han}\p{Hira}\p{Kana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_RUNS = regex.compile(
    rf"([{_UNSPACED}&&[\pL\pM\pN]]+)|([[\pL\pM\pN]--{_UNSPACED}]+|\p{{So}})", regex.V1
)
_SHORTEST_PREFIX = 3


def terms_of(text: str) -> set[str]:
    """Its words, and where a script has no spaces, every two neighbouring letters.

    >>> sorted(terms_of("Réunion de Søren: 定例会議"))
    ['de', 'reunion', 'soren', '会議', '例会', '定例', '議']
    """
    terms: set[str] = set()
    for unspaced, word in _runs(" ".join(set(text.split()))):
        terms.update([word] if word else _pairs(unspaced, len(unspaced)))
    return terms


def query_terms(query: str) -> list[str]:
    """Terms that must all begin one of a text's, for the text to match.

    >>> query_terms("WEEKLY sync, 定例会")
    ['weekly', 'sync', '定例', '例会']
    """
    terms: list[str] = []
    for unspaced, word in _runs(query):
        terms += [word] if word else _pairs(unspaced, max(1, len(unspaced) - 1))
    return list(dict.fromkeys(terms))


def is_short_word(term: str) -> bool:
    """Whether it begins so many words that nearly all speech would match."""
    return len(term) < _SHORTEST_PREFIX and not regex.match(_UNSPACED, term)


def _runs(text: str) -> list[tuple[str, str]]:
    text = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    text = _STROKED.sub(lambda found: _PLAIN[found[0]], _IGNORED.sub("", text))
    return _RUNS.findall(unicodedata.normalize("NFC", text))


def _pairs(run: str, count: int) -> list[str]:
    return [run[start : start + 2] for start in range(count)]
