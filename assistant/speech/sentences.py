"""Where punctuation ends a sentence. Initials, abbreviations and numbers end none."""

import re

from assistant.speech.lexicon import ABBREVIATIONS, COUNTERS, OPENERS, ORDINAL_ARTICLES, TITLES

_MARKS = ".?!…‽؟۔।॥։።။។"
_WIDE_MARKS = "。｡？！．"  # need no space after them
_CLOSERS = "\"'”’»)\\]」』）"
_STOP = re.compile(
    rf"[{_MARKS}{_WIDE_MARKS}][{_MARKS}{_WIDE_MARKS}]*+(?P<closers>(?:[{_CLOSERS}]| »)*+)\s*+"
)
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.'’]*+$")
_NEXT_WORD = re.compile(r"[\W_]{0,4}([\w']{1,20})(\.?)")
_GOES_ON = re.compile(r"[\w,;:，、]")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\dIi]")
CONTEXT_CHARS = 24  # enough for any abbreviation and the word before it


def sentences_of(text: str) -> list[str]:
    """The text cut after each sentence but the last, with nothing left out.

    >>> sentences_of("Dr. J. Quandt paid 3.50 for it. Why? はい。どうぞ。")
    ['Dr. J. Quandt paid 3.50 for it. ', 'Why? ', 'はい。', 'どうぞ。']
    """
    sentences = []
    begin = 0
    for stop in _STOP.finditer(text):
        if stop.end() < len(text) and _ends_sentence(text, stop, begin):
            sentences.append(text[begin : stop.end()])
            begin = stop.end()
    sentences.append(text[begin:])
    return sentences


def ends_between(before: str, after: str) -> bool | None:
    """Whether a sentence ends between two captions. None where no mark says."""
    before = before[-CONTEXT_CHARS:].rstrip() + " "
    if before[-2:-1].isalnum():
        return None
    text = before + after[:CONTEXT_CHARS].lstrip()
    for stop in _STOP.finditer(before):
        if not _GOES_ON.search(before, stop.end()):  # though an emoji may follow
            return _ends_sentence(text, stop, -1)
    return None


def has_stop(text: str) -> bool:
    return any(_is_spaced(stop) or stop.end() == len(text) for stop in _STOP.finditer(text))


def _is_spaced(stop: re.Match[str]) -> bool:
    return stop[0][-1].isspace() or stop[0][0] in _WIDE_MARKS


def _ends_sentence(text: str, stop: re.Match[str], begin: int) -> bool:
    """`begin` is where the sentence began, or -1 if in an earlier caption."""
    mark = stop[0].rstrip()
    following = _NEXT_WORD.match(text, stop.end())
    word = following[1] if following else ""
    if mark[0] in _WIDE_MARKS:
        # Neither a decimal point, nor a quotation that the sentence goes on from.
        return not (mark == "．" and word[:1].isdigit()) and not (
            stop["closers"] and word.startswith(("と", "って"))
        )
    if not _is_spaced(stop):
        # Inside a number or an address, unless the script has no spaces.
        return word[:1] >= "\u2e80" and (mark != "." or text[stop.start() - 1] >= "\u2e80")
    if stop["closers"] and word[:1].islower() and begin >= 0:
        return False
    if mark.startswith(("…", "..")):
        return word[:1].isupper() and word.partition("'")[0] != "I"
    if mark != "." or following is None:
        return True
    return _is_full_stop(text, stop.start(), begin, following)


def _is_full_stop(text: str, at: int, begin: int, following: re.Match[str]) -> bool:
    found = _LAST_WORD.search(text, max(0, at - CONTEXT_CHARS), at)
    if found is None:
        return True
    last, word = found[0].lower(), following[1]
    opens = word[0].isupper() and word.lower() in OPENERS
    if last in TITLES:  # but "It takes 20 ms. We can wait."
        return opens and found[0].islower() and last.isalpha()
    if last in COUNTERS:
        return not word[0].isdigit()
    if last.isdigit() and len(last) <= 2:
        earlier = text[max(0, found.start() - 5) : found.start()].lower().split()
        # Neither the number of an item in a list, nor an ordinal.
        return found.start() != begin and not ORDINAL_ARTICLES.intersection(earlier[-1:])
    if last in ABBREVIATIONS or (_INITIALS.fullmatch(last) and last < "\u0590"):
        is_initial = len(word) == 1 and bool(following[2])
        return opens and not is_initial
    return True
