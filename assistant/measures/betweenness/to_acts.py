"""Pairs that end in an act b of speaker t, one a lane. The notation is the package's.

    From                      Its shortest paths: the first line that is not zero
    act a of t                length(a) · length(b) + meet(a, b)
    token of x in a, by t     length(b) + uses(b, x)
    speaker s                 meet(s, b)
                              meet(s, t) · length(b)
    act a of s                meet(a, b)
                              length(a) · meet(s, b) + meet(a, t) · length(b)
                              length(a) · meet(s, t) · length(b) + Σx uses(a, x) · reach(b, x)
    token of x in a, by s     uses(b, x)
                              meet(s, b) + meet(a, b) + uses(t, x) · length(b)
                              (meet(s, t) + meet(a, t)) · length(b) + reach(b, x)

Of the paths in reach(b, x), meet(b, u) · uses(u, x) pass a third speaker u. Pairs of an act and a
word are in `to_words`.
"""

from typing import NamedTuple

from assistant.measures.betweenness.lanes import LANES, Lanes, fill, new_tables, put, row, where
from assistant.measures.betweenness.sparse import add, cells, clear, combine, deal, spread
from assistant.measures.betweenness.usage import Usage, credit_third_speakers, onward
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Floats


class _Tables(NamedTuple):
    length: Floats  # length(b), in one row
    uses: Floats  # uses(b, x)
    speaker_meet: Floats  # meet(s, b)
    act_meet: Floats  # meet(a, b)
    reach: Floats  # reach(b, x), for the words that t never said
    worth: Floats  # what one path of reach(b, x) earns a speaker on it, over all pairs


def credit_to_acts(usage: Usage, credit: Floats) -> None:
    (speakers, words), acts = usage.uses.shape, len(usage.length)
    _credit(usage, _Tables(*new_tables(1, words, speakers, acts, words, words)), credit)


@kernel
def _credit(usage: Usage, tables: _Tables, credit: Floats) -> None:
    for t in range(len(credit)):
        stop = usage.first_act[t + 1] if usage.in_circle[t] else 0
        for first in range(usage.first_act[t], stop, LANES):
            _count_paths(usage, t, first, min(first + LANES, stop), tables)
            add(credit, t, _from_own_acts(usage, t, first, tables))
            for s in range(len(credit)):
                if s != t and usage.in_circle[s] and usage.meet_speaker[s, t]:
                    _from_speaker(usage, s, t, tables, credit)
            credit_third_speakers(usage, t, tables.worth, tables.speaker_meet, credit)


@helper
def _count_paths(usage: Usage, t: int, first: int, stop: int, tables: _Tables) -> None:
    clear(tables.length)
    clear(tables.uses)
    clear(tables.speaker_meet)
    for b in range(first, stop):
        tables.length[0, b - first] = usage.length[b]
        spread(usage.words_of_act, b, tables.uses, b - first)
        for s in range(len(tables.speaker_meet)):
            tables.speaker_meet[s, b - first] = usage.meet_act[s, b]
    for a in range(len(tables.act_meet)):
        put(tables.act_meet, a, combine(usage.words_of_act, a, tables.uses))
    for x in range(len(tables.reach)):
        if not usage.uses[t, x]:
            put(tables.reach, x, onward(usage, x, tables.speaker_meet, tables.act_meet))
            put(tables.worth, x, fill(0))


@helper
def _from_own_acts(usage: Usage, t: int, first: int, tables: _Tables) -> Lanes:
    """What t earns from the pairs that start at another act of t, or at one of its tokens."""
    total = fill(0)
    for a in range(usage.first_act[t], usage.first_act[t + 1]):
        itself = first <= a < first + LANES  # then its own lane is emptied while the row is read
        if itself:
            tables.length[0, a - first] = 0
        length = row(tables.length, 0)
        if itself:
            tables.length[0, a - first] = usage.length[a]

        through = usage.length[a] * length
        total += 0.5 * through / (through + row(tables.act_meet, a))  # comes up in both orders

    length = row(tables.length, 0)
    for x in range(len(tables.uses)):
        if usage.uses[t, x]:
            in_b = row(tables.uses, x)
            total += (usage.uses[t, x] - in_b) * length / (length + in_b)
    return total


@helper
def _from_speaker(usage: Usage, s: int, t: int, tables: _Tables, credit: Floats) -> None:
    """Pairs from s, and from the acts and tokens of s."""
    length, s_meets_b = row(tables.length, 0), row(tables.speaker_meet, s)
    s_meets_t = usage.meet_speaker[s, t]
    add(credit, t, where(s_meets_b, 0, where(length, 1, 0)))
    for a in range(usage.first_act[s], usage.first_act[s + 1]):
        a_meets_b, a_meets_t = row(tables.act_meet, a), usage.meet_act[t, a]
        meets, to_t = s_meets_b + a_meets_b, s_meets_t + a_meets_t

        # From the tokens of a: sums of 1 / paths. `far` has the pairs that need the last line.
        per_path, far, via_t = fill(0), fill(0), fill(0)
        for x, times in cells(usage.words_of_act, a):
            uses = usage.uses[t, x]
            if uses:
                share = where(row(tables.uses, x), 0, times) / (meets + uses * length)
                via_t += uses * share
            else:
                share = times / where(meets, meets, to_t * length + row(tables.reach, x))
                far += where(meets, 0, share)
                add(tables.worth, x, where(meets, 0, share))
            per_path += share
        add(credit, s, per_path * s_meets_b + far * s_meets_t * length)
        add(credit, t, (via_t + far * to_t) * length)

        # From a itself. Speaker t has its turn when a and b change places.
        via_s = usage.length[a] * s_meets_b
        add(credit, s, where(a_meets_b, 0, via_s) / (via_s + a_meets_t * length))
        if not a_meets_t:
            via_s = usage.length[a] * s_meets_t * length
            share = where(s_meets_b, 0, 1) / (via_s + combine(usage.words_of_act, a, tables.reach))
            add(credit, s, via_s * share)
            deal(usage.words_of_act, a, 0.5 * share, tables.worth)
