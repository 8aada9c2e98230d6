"""Pairs that end in a token of w in act b of speaker t. The notation is the package's.

    From                      Its shortest paths: the first line that is not zero
    token of x in a, by t     1, and 1 more if a is b, and 1 more if x is w
    speaker s                 uses(s, w)
                              meet(s, t) + meet(s, b)
    token of x in a, by s     1 if x is w
                              uses(s, w) + uses(a, w) + uses(t, x) + uses(b, x)
                              meet(s, t) + meet(s, b) + meet(a, t) + meet(a, b) + link(x, w)

The tokens of one word in one act are alike, so they share a lane: a *cell* of `words_of_act`.
Pairs of a token and an act or a word are in `to_acts` and `to_words`.
"""

from typing import NamedTuple

import numpy as np

from assistant.measures.betweenness.lanes import LANES, Lanes, fill, row, table, where
from assistant.measures.betweenness.sparse import add, cells, clear, combine, spread
from assistant.measures.betweenness.usage import Usage
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Floats, Integers


class _Tables(NamedTuple):
    tokens: Floats  # uses(b, w), in one row
    speaker_uses: Floats  # uses(s, w)
    act_uses: Floats  # uses(a, w)
    word_uses: Floats  # uses(b, x)
    speaker_meet: Floats  # meet(s, b)


def credit_to_tokens(usage: Usage, credit: Floats) -> None:
    (speakers, words), acts = usage.uses.shape, len(usage.length)
    act = np.repeat(np.arange(acts), np.diff(usage.words_of_act.start))
    speaker = np.repeat(np.arange(speakers), np.diff(usage.first_act))[act]
    # With the words that everyone has said kept together, their lanes never need the last line.
    is_common = (np.diff(usage.speakers_of_word.start) == speakers)[usage.words_of_act.column]
    order = np.argsort((2 * speaker + is_common).astype(np.uint16), kind="stable")
    tables = _Tables(*map(table, (1, speakers, acts, words, speakers)))
    _credit(usage, order, act, tables, credit)


@kernel
def _credit(usage: Usage, order: Integers, act: Integers, tables: _Tables, credit: Floats) -> None:
    for t in range(len(credit)):
        if not usage.in_circle[t]:
            continue
        credit[t, 0] += _among_own_tokens(usage, t)
        start = usage.words_of_act.start
        own = order[start[usage.first_act[t]] : start[usage.first_act[t + 1]]]
        for first in range(0, len(own), LANES):
            _count_paths(usage, own[first : first + LANES], act, tables)
            for s in range(len(credit)):
                if s != t and usage.in_circle[s] and usage.meet_speaker[s, t]:
                    _from_speaker(usage, s, t, tables, credit)


@helper
def _among_own_tokens(usage: Usage, t: int) -> float:
    tokens, less = 0.0, 0.0
    for b in range(usage.first_act[t], usage.first_act[t + 1]):
        tokens += usage.length[b]
        for w, same_both in cells(usage.words_of_act, b):
            same_one = usage.length[b] + usage.uses[t, w] - 2 * same_both
            less += same_both * (same_one / 2 + (same_both - 1) * 2 / 3)
    return (tokens * (tokens - 1) - less) / 2


@helper
def _count_paths(usage: Usage, block: Integers, act: Integers, tables: _Tables) -> None:
    for each in tables:
        clear(each)
    for lane in range(len(block)):
        b, w = act[block[lane]], usage.words_of_act.column[block[lane]]
        tables.tokens[0, lane] = usage.words_of_act.times[block[lane]]
        spread(usage.speakers_of_word, w, tables.speaker_uses, lane)
        spread(usage.acts_of_word, w, tables.act_uses, lane)
        spread(usage.words_of_act, b, tables.word_uses, lane)
        tables.word_uses[w, lane] = np.inf  # tokens of one word need no speaker between them
        for s in range(len(tables.speaker_meet)):
            tables.speaker_meet[s, lane] = usage.meet_act[s, b]


@helper
def _from_speaker(usage: Usage, s: int, t: int, tables: _Tables, credit: Floats) -> None:
    """Pairs from s and, once for each two speakers, from the tokens of s."""
    tokens, s_uses = row(tables.tokens, 0), row(tables.speaker_uses, s)
    unsaid = where(s_uses, 0, tokens)
    s_meets_t = usage.meet_speaker[s, t]
    add(credit, t, unsaid * s_meets_t / (s_meets_t + row(tables.speaker_meet, s)))
    if s > t:
        return
    any_unsaid = False
    for lane in range(LANES):
        any_unsaid |= tables.tokens[0, lane] > 0 and tables.speaker_uses[s, lane] == 0

    per_path, via_t = fill(0), fill(0)
    for a in range(usage.first_act[s], usage.first_act[s + 1]):
        to_w = s_uses + row(tables.act_uses, a)
        both_unsaid = False
        for x, times in cells(usage.words_of_act, a):
            t_uses = usage.uses[t, x]
            share = times / (to_w + t_uses + row(tables.word_uses, x))
            per_path += share
            via_t += t_uses * share
            both_unsaid |= any_unsaid and not t_uses
        if both_unsaid:
            _from_unsaid(usage, s, a, t, unsaid, tables, credit)
    add(credit, s, tokens * s_uses * per_path)
    add(credit, t, tokens * via_t)


@helper
def _from_unsaid(
    usage: Usage, s: int, a: int, t: int, unsaid: Lanes, tables: _Tables, credit: Floats
) -> None:
    """The last line: from tokens in a whose word t never said, to those whose word s never said."""
    via_s = usage.meet_speaker[s, t] + row(tables.speaker_meet, s)
    meets = via_s + usage.meet_act[t, a] + combine(usage.words_of_act, a, tables.word_uses)
    per_path = fill(0)
    for x, times in cells(usage.words_of_act, a):
        if not usage.uses[t, x]:
            link = combine(usage.speakers_of_word, x, tables.speaker_uses)
            link += combine(usage.acts_of_word, x, tables.act_uses)
            share = times * unsaid / (meets + link)
            per_path += share
            for u, uses in cells(usage.speakers_of_word, x):
                add(credit, u, uses * share * row(tables.speaker_uses, u))
    add(credit, s, per_path * via_s)
    add(credit, t, per_path * (usage.meet_speaker[s, t] + usage.meet_act[t, a]))
