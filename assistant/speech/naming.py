"""Who is named in what was said, though names are misspelt and labels are often handles."""

import re
import unicodedata
from functools import lru_cache

from assistant.speech.lexicon import OPENERS, TITLES, word_set
from assistant.speech.words import is_unspaced

_WORD = re.compile(r"[^\W\d_]+")
_ASCII_WORD = re.compile("[a-z]+")
_CAPITALISED = re.compile("[A-Z](?<![A-Za-z].)[A-Za-z]*")
_AFFILIATION = re.compile(r"\s*[|@/,]\s*|\s+[-–—]\s+")  # as in "Jane Roe | Acme"
_CAMEL = re.compile(r"(?<=[a-z]{3})(?=[A-Z])")
_NOTETAKER = re.compile(
    r"note[ -]?tak(er|ing)|\b(ai|meeting) (notes|assistant|companion|recorder)\b|\bbot\b"
    r"|\b(otter|read|fireflies|recall|sembly|fellow)\.ai\b|\botter ?pilot\b|\bfireflies\b"
    r"|\bfathom\b|\btl;?dv\b|\bmeetgeek\b|\bavoma\b|\bvexa\b|\btranscriber\b|\brecorder\b",
    re.IGNORECASE,
)

# Found in labels, but nobody is called by them.
_NO_NAMES = (OPENERS - {"will"}) | TITLES | word_set(
    "van von der den del de la le bin speaker participant guest user host unknown room team "
    "iphone ipad phone android she her him they them project manager"
)  # fmt: skip
# Names that are everyday words too. They count only where they are written as names.
_EVERYDAY = word_set(
    "will mark may bill pat sue rob art grace hope joy dawn chase drew frank rich max long young "
    "case page green white black brown day best close call test"
)
_SHORTEST_FUZZY = 4  # letters
_MOST_EDITS = 0.3  # for each letter of the longer spelling
_MOST_NAMESAKES = 3  # a word that fits more people names none of them
_MOST_CACHED = 20_000
_LONGEST = 40  # letters


class Names:
    """The labels of a meeting's people, and the words that stand for them.

    >>> names = Names()
    >>> for label in ("Katarzyna Nowak | Acme", "Will Ode", "janeroe"):
    ...     names.add(label)
    >>> names.named("Thanks, Will. Katarzina, will you go next? Then Jane.")
    ['Will Ode', 'Katarzyna Nowak | Acme', 'janeroe']
    >>> names.named("Will this take long?")
    []
    """

    def __init__(self) -> None:
        self._labels: set[str] = set()
        self._bearers: dict[str, list[str]] = {}  # each part of a name: the labels that hold it
        self._parts: list[str] = []
        self._unspaced: list[str] = []
        # A word's nearest part, its distance, and how many parts it has been compared with.
        self._nearest: dict[str, tuple[str | None, float, int]] = {}

    def __contains__(self, label: object) -> bool:
        return label in self._labels

    def __len__(self) -> int:
        return len(self._labels)

    def add(self, label: str) -> None:
        if label in self._labels:
            return
        self._labels.add(label)
        for part in _parts_of(label):
            if part not in self._bearers:
                (self._unspaced if is_unspaced(part) else self._parts).append(part)
            self._bearers.setdefault(part, []).append(label)

    def named(self, text: str) -> list[str]:
        """The labels that the text names, in order of first mention."""
        parts = [self._part_for(word, marked) for word, marked in _candidates(text, self._bearers)]
        if self._unspaced and not text.isascii():
            parts += sorted((part for part in self._unspaced if part in text), key=text.find)
        groups = [self._bearers[part] for part in parts if part]
        if not groups:
            return []
        sure = {group[0] for group in groups if len(group) == 1}
        # "Alex Kim" names one person, whoever else is called Alex.
        return list(
            dict.fromkeys(
                label
                for group in groups
                if len(group) <= _MOST_NAMESAKES or not sure.isdisjoint(group)
                for label in [each for each in group if each in sure] or group
            )
        )

    def is_name(self, word: str) -> bool:
        """Whether a word, as it was written, stands for someone."""
        folded = _fold(word)
        if is_unspaced(word):
            return any(word in part or part in word for part in self._unspaced)
        if folded in _EVERYDAY:
            return word[0].isupper() and folded in self._bearers
        return folded not in _NO_NAMES and self._part_for(folded, word[0].isupper()) is not None

    def _part_for(self, word: str, may_be_misspelt: bool) -> str | None:
        if word in self._bearers:
            return word
        if not may_be_misspelt or not 3 <= len(word) <= _LONGEST or word in _EVERYDAY:
            return None
        part, distance, compared = self._nearest.get(word, (None, _MOST_EDITS + 1, 0))
        if compared < len(self._parts):
            found = _nearest_part(word, self._parts[compared:])
            if found and found[1] < distance:
                part, distance = found
            if len(self._nearest) >= _MOST_CACHED:
                self._nearest.clear()
            self._nearest[word] = part, distance, len(self._parts)
        return part


def mentions(text: str, label: str) -> bool:
    """Whether a text names this person, who need not have been known when it was said.

    >>> mentions("Over to you, Stefan.", "Stephan Ode"), mentions("Over to you.", "Stephan Ode")
    (True, False)
    """
    return bool(_alone(label).named(text))


def is_notetaker(label: str) -> bool:
    """Whether a label is that of a program that records the call.

    >>> is_notetaker("Ana's Notetaker (Otter.ai)"), is_notetaker("Jo Abbot")
    (True, False)
    """
    return _NOTETAKER.search(label) is not None


def only_listens(label: str, role: str | None) -> bool:
    """Whether nobody expects them to speak. Any other role says that a "notetaker" is a person."""
    return role == "observer" or (role is None and is_notetaker(label))


@lru_cache(maxsize=256)
def _alone(label: str) -> Names:
    names = Names()
    names.add(label)
    return names


def _parts_of(label: str) -> list[str]:
    own = _AFFILIATION.split(label.strip(), maxsplit=1)[0]
    if "," in label and len(own.split()) == 1:  # "Roe, Jane"
        own = label
    words = _WORD.findall(own)
    words += [piece for word in words for piece in _CAMEL.split(word)]
    parts = dict.fromkeys(_fold(word) for word in words)
    return [part for part in parts if 2 <= len(part) <= _LONGEST and part not in _NO_NAMES]


def _candidates(text: str, known: dict[str, list[str]]) -> list[tuple[str, bool]]:
    """The words that could be names, folded, and whether each has a capital."""
    found = []
    # A word without a capital matters only if it is spelt just as a name is, which is rare.
    is_plain = text.isascii() and known.keys().isdisjoint(_ASCII_WORD.findall(text.lower()))
    for match in (_CAPITALISED if is_plain else _WORD).finditer(text):
        word = match[0]
        if word.islower() and word.isascii() and word not in known:
            continue
        capital = word[0].isupper()
        folded = word.lower() if word.isascii() else _fold(word)
        if folded in _NO_NAMES or not (capital or folded in known):
            continue
        if folded in _EVERYDAY or len(folded) < 3:
            before = text[max(0, match.start() - 3) : match.start()].rstrip()
            opens_sentence = not before or before[-1] in ".?!"
            is_called = text[match.end() : match.end() + 1] in (",", "?", ".")
            if not capital or (opens_sentence and not is_called):
                continue
        found.append((folded, capital))
    return found


def _nearest_part(word: str, parts: list[str]) -> tuple[str, float] | None:
    """The part that a word is a misspelling of, or that holds it as a handle does."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) < _SHORTEST_FUZZY:
        return None
    best = process.extractOne(word, parts, scorer=OSA.normalized_distance, score_cutoff=_MOST_EDITS)
    # A short word is one edit away from too many others to change its first letter as well.
    if best and len(best[0]) >= _SHORTEST_FUZZY and (len(word) > 5 or word[0] == best[0][0]):
        return best[0], best[1]
    holder = next((part for part in parts if part.startswith(word) or part[1:] == word), None)
    return (holder, _MOST_EDITS) if holder else None


def _fold(word: str) -> str:
    """Without case or accents, which labels and transcribers each add as they please."""
    if word.isascii() or is_unspaced(word):
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold().replace("ł", "l").replace("ø", "o"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
