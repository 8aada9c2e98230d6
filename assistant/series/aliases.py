"""Labels that may be one person's, as "Jane Roe", "janeroe", "jroe" and "Jane Roe | Acme" are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from assistant.series.meetings import SeriesMeeting

_AFTER_NAME = re.compile(r"\s*[|(\[@/·].*|\s+[-–—]\s.*|['’]s (?:iphone|ipad|phone|laptop).*")
_STAND_IN = re.compile(
    r"(?:speaker|participant|guest|user|person|voice|iphone|ipad|zoomuser)\d*|\d*"
)
_SHORTEST, _SHORTEST_MISSPELT = 3, 7  # letters

Pair = frozenset[str]


def likely_same(
    meetings: Sequence[SeriesMeeting], rejected: Collection[Pair] = ()
) -> list[list[str]]:
    """Groups of labels to ask about, each with its likeliest full name first."""
    spoke: dict[str, set[int]] = defaultdict(set)
    for number, meeting in enumerate(meetings):
        for label, words in meeting.words.items():
            spoke[label] |= {number} if words else set()

    groups = {label: [label] for label in spoke}
    for one, other, is_sure in _matches({label: _words(label) for label in spoke}):
        first, second = groups[one], groups[other]
        pairs = [(a, b) for a in first for b in second]
        # One person may use two devices, but two who merely sound alike and both speak are two.
        both_spoke = not is_sure and any(spoke[a] & spoke[b] for a, b in pairs)
        if first is second or both_spoke or any(frozenset(pair) in rejected for pair in pairs):
            continue
        first += second
        groups.update(dict.fromkeys(second, first))
    found = {id(group): group for group in groups.values() if len(group) > 1}
    ranked = (sorted(group, key=_fullest_first) for group in found.values())
    return sorted(ranked, key=lambda group: group[0].casefold())


def pairs_of(labels: Collection[str]) -> set[Pair]:
    return {frozenset(pair) for pair in combinations(labels, 2)}


def _words(label: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", label) if not "\u0300" <= c < "\u0370")
    name = _AFTER_NAME.sub("", plain.casefold())
    surname, comma, given = name.partition(",")
    return re.findall(r"[^\W_]+", f"{given} {surname}" if comma else name)


def _matches(words: dict[str, list[str]]) -> Iterator[tuple[str, str, bool]]:
    """Pairs of labels, and whether their letters are the very same."""
    by_letters: dict[str, list[str]] = defaultdict(list)
    for label, parts in words.items():
        letters = "".join(parts)
        if len(letters.encode()) >= _SHORTEST and not _STAND_IN.fullmatch(letters):
            by_letters[letters].append(label)

    short_forms: dict[str, set[str]] = defaultdict(set)
    for letters, (label, *others) in by_letters.items():
        yield from ((label, other, True) for other in others)
        for first, *_, last in (words[each] for each in (label, *others) if len(words[each]) > 1):
            for form in (first, first[0] + last, first + last[0], last + first):
                short_forms[form].add(letters)
    for form, full in short_forms.items():
        if form in by_letters and len(full) == 1:  # with two Janes, "Jane" could be either
            yield by_letters[form][0], by_letters[full.pop()][0], False

    long = [letters for letters in by_letters if len(letters) >= _SHORTEST_MISSPELT]
    distances = process.cdist(long, long, scorer=OSA.distance, score_cutoff=1, dtype=np.int8)
    for one, other in zip(*(distances == 1).nonzero(), strict=True):
        if not re.search(r"\d", long[one] + long[other]):
            yield by_letters[long[one]][0], by_letters[long[other]][0], False


def _fullest_first(label: str) -> tuple[bool, bool, bool, int, str]:
    has_more = "," in label or _AFTER_NAME.search(label.casefold()) is not None
    return len(_words(label)) < 2, has_more, label.islower(), len(label), label
