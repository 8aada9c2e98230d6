"""Finding `Name: ` at the start of a line, for every layout that marks speakers that way.

A colon alone proves nothing, so each label is judged against the whole file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from streams.transcripts.layouts.names import Likeness, likeness

_LABEL = re.compile(
    r"(?:>>+ ?|[-–—•*>] )?(?:"
    r"(?:[^\w\x00-\x7f]{1,3} )?\[(?P<bracketed>[^\[\]]{1,100})\] ?:\s*"
    r"|(?P<plain>[^:：]{1,120}+)(?:[:：](?:\s+|$)|：|(?P<tight>:)(?=[^\W\d]))"
    r")"
)
# Other ways to mark a name. One counts only if it begins more lines than colons do, and this share.
_OTHER_FORMS = {
    re.compile(r"[\[(<【]([^\[\]()<>【】]{1,100})(?:[\])>]\s+|】\s*)"): 0.5,
    re.compile(r"((?:[^\s:,.?!]++ ){0,3}?[^\s:,.?!]++)(?: (?:[-–—]|>>?) | ?\t(?!.*\t))"): 0.6,
    # A parliament's record: `Ms. BRANDT (during the reading). I object.`
    re.compile(
        r"((?:M[rs]s?\.|Dr\.|Miss|Senator|Chair(?:man|woman)?|The(?: Acting)?)"
        r"(?: (?:Ma?c|De|La)?[A-Z][A-Z'’-]++){1,3}(?: of(?: [A-Z]\w++){1,2}| pro tempore)?)"
        r"(?: [(\[][^()\[\]]{1,80}[)\]])?\.\s+"
    ): 0.02,
}


class Label(NamedTuple):
    name: str
    rest: str
    bracketed: bool = False  # as recognisers write it, on every line whose speaker they know


def find_labels(lines: Sequence[str]) -> list[Label | None]:
    """Each line's label, where it has one that can be believed.

    >>> [each and each.name for each in find_labels(["Ana: Hi.", "My point is: no.", "Bo: Yes."])]
    ['Ana', None, 'Bo']
    """
    found = [split_label(line) for line in lines]
    for number, (form, share) in enumerate(_OTHER_FORMS.items()):
        others = list(map(form.match, lines))
        if sum(map(bool, others)) > max(sum(map(bool, found)), len(lines) * share, number > 0):
            found = [m and Label(m[1], m.string[m.end() :], number == 0) for m in others]
    found = _with_colons_in_names(found)
    names = _likely_names(Counter(label.name for label in found if label), len(lines))
    found = [label if label and label.name in names else None for label in found]
    return found if _names_speakers(found) else [None] * len(lines)


def split_label(line: str) -> Label | None:
    """A line's label, if its form allows one."""
    found = _LABEL.match(line)
    if not found:
        return None
    name = (found["bracketed"] or found["plain"]).strip()
    if not name or (found["tight"] and likeness(name) < Likeness.NAME):
        return None
    return Label(name, line[found.end() :], bool(found["bracketed"]))


def named_on_change(labels: Sequence[Label | None]) -> bool:
    """Whether cues without a label go on from the last, rather than having an unknown speaker."""
    named = [label for label in labels if label]
    if not named or any(label.bracketed for label in named):
        return False
    repeats = sum(a is not None and b is not None and a.name == b.name for a, b in pairwise(labels))
    share = len(named) / len(labels)
    if repeats:
        return share < 0.5 and repeats <= 0.2 * len(named)
    # In a file of any length, a name on every cue would have come twice running.
    return share < (0.9 if len(named) >= 20 else 0.6)


def _likely_names(counts: Counter[str], lines: int) -> set[str]:
    looks = {name: likeness(name) for name in counts}
    likely = sum(
        count
        for name, count in counts.items()
        if looks[name] >= (Likeness.PROSE if count > 1 else Likeness.POSSIBLE)
    )
    usual = likely >= 0.7 * lines  # so a line is expected to have a label
    spellings = {name.casefold() for name, look in looks.items() if look is Likeness.NAME}
    # How often a label must occur, by how it looks.
    needed = {
        Likeness.NAME: 1,
        Likeness.POSSIBLE: 1 if usual else 2,
        Likeness.PROSE: 2 if usual else max(3, lines / 20),
        Likeness.NEVER: max(5, lines / 10),
    }
    return {
        name
        for name, count in counts.items()
        if count >= needed[looks[name]] or name.casefold() in spellings
    }


def _names_speakers(labels: list[Label | None]) -> bool:
    """Whether the file names its speakers at all, or only has the odd colon."""
    counts = Counter(label.name for label in labels if label)
    if not counts:
        return False
    if labels[0] or counts.total() >= len(labels) / 3:
        return True
    return len(counts) >= 2 and (max(counts.values()) >= 2 or any(labels[:5]))


def _with_colons_in_names(labels: list[Label | None]) -> list[Label | None]:
    """Lengthen `Room 4` to `Room 4: Orchard` where the longer label recurs and the shorter never
    stands alone."""
    seconds: dict[str, Counter[str]] = defaultdict(Counter)
    alone = set()
    for label in labels:
        if label and label.name not in alone:
            if second := split_label(label.rest):
                seconds[label.name][second.name] += 1
            else:
                alone.add(label.name)
    longer = {
        name
        for name, after in seconds.items()
        if name not in alone
        and all(n >= 2 and likeness(part) >= Likeness.POSSIBLE for part, n in after.items())
    }
    return [
        Label(f"{label.name}: {second.name}", second.rest)
        if label and label.name in longer and (second := split_label(label.rest))
        else label
        for label in labels
    ]
