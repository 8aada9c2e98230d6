"""A chapter's title: the phrases that recur in it, open it, and are rare in the rest."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from assistant.chapters.lines import Line
from assistant.chapters.phrases import Phrase, phrases_of, without_elision
from assistant.speech.naming import Names
from assistant.speech.words import is_unspaced

_MOST_PHRASES = 3
_MOST_CHARACTERS = 60
_OPENING_WORDS = 50  # in which an item is usually announced
_WEAKEST = 0.3  # of the best phrase's score
_STEM = 5  # letters
# People are spoken to who never speak, and labels are not always what they are called.
_ADDRESSED = re.compile(
    r"\b(?:[Tt]hanks|[Tt]hank you|[Hh]i|[Hh]ey|[Hh]ello|[Gg]o ahead|Mr|Mrs|Ms|Dr|[Mm]onsieur|"
    r"[Mm]adame|[Mm]erci|[Gg]racias|[Dd]anke)[,.]? ([A-ZÀ-Þ][^\W\dA-Z]{2,})\b"
    r"|\b([A-ZÀ-Þ][^\W\dA-Z]{2,}), (?:(?:do|did|can|could|would|are) you|go ahead)\b"
    r"|\b([A-ZÀ-Þ][^\W\dA-Z]{2,}) (?:said|says|asks|asked|mentioned|wanted|thinks|joined)\b"
)

_Key = tuple[str, ...]


class Titles:
    """Indexes lines only once a title is asked for, so that a replay pays nothing for them."""

    def __init__(self, lines: list[Line], language: str | None) -> None:
        self._lines = lines
        self._language = language
        self._names = Names()
        self._phrases: list[tuple[Phrase, ...]] = []  # of each line
        self._uses: Counter[_Key] = Counter()  # in the lines before `_counted`
        self._counted = 0
        self._words_before = [0]

    def catch_up(self, people: Iterable[str]) -> int:
        """Take in new lines and people. Returns a number that rises when a name is learnt."""
        for person in people:
            self._names.add(person)
        for line in self._lines[len(self._phrases) :]:
            self._phrases.append(tuple(phrases_of(line.text, self._language)))
            self._words_before.append(self._words_before[-1] + line.words)
            for groups in _ADDRESSED.findall(line.text):
                self._names.add("".join(groups))
        return len(self._names)

    def title(self, first: int, last: int, known: int) -> str:
        """The title of lines `first` up to `last`, set against all the lines before `known`."""
        forms: defaultdict[_Key, list[Phrase]] = defaultdict(list)
        for phrase in self._between(first, last):
            forms[phrase.key].append(phrase)
        words, everywhere = self._words_before, self._uses_before(known)
        opening_end = bisect_left(words, words[first] + _OPENING_WORDS)
        opening = {phrase.key for phrase in self._between(first, min(opening_end, last))}
        inside = words[last] - words[first]
        # Use elsewhere counts for less where there is much more of elsewhere.
        discount = min(1.0, 2 * inside / max(words[known] - inside, 1))

        scores: dict[_Key, float] = {}
        for key, uses in forms.items():
            opens = key in opening
            if len(uses) > 1 or (opens and _may_be_said_once(key, inside)):
                elsewhere = discount * (everywhere[key] - len(uses))
                distinct = len(uses) / (len(uses) + elsewhere)
                often = math.log(0.5 + len(uses))
                scores[key] = often * distinct * _worth(uses) * (1.6 if opens else 1)
        title = ", ".join(self._best(scores, forms))
        is_lower_case = title.partition(" ")[0].islower() and title[:2].isalpha()
        return title[0].upper() + title[1:] if is_lower_case else title

    def _between(self, first: int, last: int) -> Iterable[Phrase]:
        return chain.from_iterable(self._phrases[first:last])

    def _uses_before(self, line: int) -> Counter[_Key]:
        """Chapters are titled in order, so the count seldom has to move far."""
        self._uses.update(phrase.key for phrase in self._between(self._counted, line))
        self._uses.subtract(phrase.key for phrase in self._between(line, self._counted))
        self._counted = line
        return self._uses

    def _best(self, scores: dict[_Key, float], forms: dict[_Key, list[Phrase]]) -> list[str]:
        chosen: list[str] = []
        stems: set[str] = set()
        best = 0.0
        # Rounded, so that the last bit of a logarithm cannot settle a tie.
        for key in sorted(scores, key=lambda key: -round(scores[key], 9)):
            if len(chosen) == _MOST_PHRASES or scores[key] < _WEAKEST * best:
                break
            own_stems = {part[:_STEM] if part.isalpha() else part for part in key}
            [(words, _)] = Counter(phrase.words for phrase in forms[key]).most_common(1)
            text = " ".join(words)
            if not stems.isdisjoint(own_stems) or any(_is_within(text, each) for each in chosen):
                continue
            if any(self._names.is_name(without_elision(word)) for word in words):
                continue
            fuller = [text if _is_within(other, text) else other for other in chosen]
            fuller = list(dict.fromkeys([*fuller, text]))
            if sum(map(len, fuller)) <= _MOST_CHARACTERS:
                chosen = fuller
                stems |= own_stems | {part[-4:] for part in key if part[-4:].isdigit()}
                best = max(best, scores[key])
        return chosen


def _may_be_said_once(key: _Key, chapter_words: int) -> bool:
    """One plain word that never comes up again names nothing, unless there is little else yet."""
    is_plain = len(key) == 1 and key[0].isalpha()
    return not is_unspaced(key[0]) and (not is_plain or chapter_words <= _OPENING_WORDS)


def _is_within(phrase: str, other: str) -> bool:
    """As "DevNet" is in "DevNet 4", which shares no stem with it."""
    return re.search(rf"\b{re.escape(phrase)}\b", other, re.IGNORECASE) is not None


def _worth(uses: list[Phrase]) -> float:
    """How much a phrase says, by its shape: without a dictionary, the only guide there is."""
    key = uses[0].key
    if is_unspaced(key[0]):
        return 1 + 0.25 * min(len("".join(key)), 4)
    is_proper = 2 * sum(phrase.is_proper for phrase in uses) > len(uses)
    is_identifier = any(not part.isalpha() and not part.isdigit() for part in key)
    worth = 1.8 if is_identifier else 1.3 if is_proper else 1.0
    if len(key) > 1:
        worth *= 1.5 + 0.2 * len(key) if len(uses) > 1 else 1.2
    elif not is_proper:
        worth *= min(len(key[0]) + 2, 9) / 9
    if not is_proper and key[-1].endswith(("ly", "ed")):
        return worth * 0.4
    if len(uses) == 1 and len(key) == 1 and not is_identifier:
        return worth * 0.3  # said once, it is as likely a stray word or a stranger's name
    return worth * (0.7 if key[0].isdigit() or (len(key) == 1 and key[0].endswith("ing")) else 1)
