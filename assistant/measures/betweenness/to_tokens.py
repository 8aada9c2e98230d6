"""Pairs that end in a token of w in act b of speaker t. The notation is the package's.

    From                      Its shortest paths: the first line that is not zero
    token of x in a, by t     1, and 1 more if a is b, and 1 more if x is w
    speaker s                 uses(s, w)
                              meet(s, t) + meet(s, b)
    token of x in a, by s     1 if x is w
                              uses(s, w) + uses(a, w) + uses(t, x) + uses(b, x)
                              meet(s, t) + meet(s, b) + meet(a, t) + meet(a, b) + link(x, w)

A pair that needs the last line is *far*. The tokens of one word in one act are alike, so they share
a lane, as they do a cell of `words_of_act`. Pairs of a token and an act or a word are in `to_acts`
and `to_words`.
"""

from typing import NamedTuple

import numpy as np

from assistant.measures.betweenness.lanes import LANES, Lanes, fill, new_tables, put, row, where
from assistant.measures.betweenness.sparse import add, cells, clear, combine, spread
from assistant.measures.betweenness.usage import Usage, credit_third_speakers, onward
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Floats, Integers


class _Tables(NamedTuple):
    tokens: Floats  # uses(b, w), in one row
    speaker_uses: Floats  # uses(s, w)
    act_uses: Floats  # uses(a, w)
    word_uses: Floats  # uses(b, x)
    speaker_meet: Floats  # meet(s, b)
    link: Floats  # link(x, w), for the words that t never said
    worth: Floats  # what one path of link(x, w) earns a speaker on it, over all pairs


def credit_to_tokens(usage: Usage, credit: Floats) -> None:
    (speakers, words), acts = usage.uses.shape, len(usage.length)
    act = np.repeat(np.arange(acts), np.diff(usage.words_of_act.start))
    speaker = np.repeat(np.arange(speakers), np.diff(usage.first_act))[act]
    # Only from the first speaker who never said w can pairs be far, so lanes go in that order.
    far_from = np.logical_and.accumulate(usage.uses).sum(axis=0)[usage.words_of_act.column]
    order = np.lexsort((far_from.astype(np.uint16), speaker.astype(np.uint16)))
    tables = _Tables(*new_tables(1, speakers, acts, words, speakers, words, words))
    _credit(usage, order, act, far_from, tables, credit)


@kernel
def _credit(
    usage: Usage,
    order: Integers,
    act: Integers,
    far_from: Integers,
    tables: _Tables,
    credit: Floats,
) -> None:
    for t in range(len(credit)):
        if not usage.in_circle[t]:
            continue
        credit[t, 0] += _among_own_tokens(usage, t)
        start = usage.words_of_act.start
        own = order[start[usage.first_act[t]] : start[usage.first_act[t + 1]]]
        for first in range(0, len(own), LANES):
            block = own[first : first + LANES]
            _count_uses(usage, block, act, tables)
            first_far = far_from[block[0]]
            if first_far < t:
                _count_links(usage, t, tables)
            for s in range(len(credit)):
                if s != t and usage.in_circle[s] and usage.meet_speaker[s, t]:
                    _from_speaker(usage, s, t, first_far <= s, tables, credit)
            if first_far < t:
                credit_third_speakers(usage, t, tables.worth, tables.speaker_uses, credit)


@helper
def _among_own_tokens(usage: Usage, t: int) -> float:
    """Each pair gives t 1, less 1/2 if it shares an act or a word, and less 2/3 if both."""
    tokens, less = 0.0, 0.0
    for b in range(usage.first_act[t], usage.first_act[t + 1]):
        tokens += usage.length[b]
        for w, same_both in cells(usage.words_of_act, b):
            same_one = usage.length[b] + usage.uses[t, w] - 2 * same_both
            less += same_both * (same_one / 2 + (same_both - 1) * 2 / 3)
    return (tokens * (tokens - 1) - less) / 2


@helper
def _count_uses(usage: Usage, block: Integers, act: Integers, tables: _Tables) -> None:
    for each in tables.tokens, tables.speaker_uses, tables.act_uses, tables.word_uses:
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
def _count_links(usage: Usage, t: int, tables: _Tables) -> None:
    for x in range(len(tables.link)):
        if not usage.uses[t, x]:
            put(tables.link, x, onward(usage, x, tables.speaker_uses, tables.act_uses))
            put(tables.worth, x, fill(0))


@helper
def _from_speaker(
    usage: Usage, s: int, t: int, may_be_far: bool, tables: _Tables, credit: Floats
) -> None:
    """Pairs from s and, once for each two speakers, from the tokens of s."""
    tokens, s_uses = row(tables.tokens, 0), row(tables.speaker_uses, s)
    unsaid = where(s_uses, 0, tokens)
    s_meets_t = usage.meet_speaker[s, t]
    far_via_s = s_meets_t + row(tables.speaker_meet, s)
    add(credit, t, unsaid * s_meets_t / far_via_s)
    if s > t:
        return

    for a in range(usage.first_act[s], usage.first_act[s + 1]):
        to_w = s_uses + row(tables.act_uses, a)
        near, via_t, new_to_t = fill(0), fill(0), 0.0
        for x, times in cells(usage.words_of_act, a):
            t_uses = usage.uses[t, x]
            if t_uses:
                share = times / (to_w + t_uses + row(tables.word_uses, x))
                near += share
                via_t += t_uses * share
            else:
                new_to_t += times
        if new_to_t:
            near += new_to_t / to_w
        add(credit, s, tokens * s_uses * near)
        add(credit, t, tokens * via_t)
        if may_be_far and new_to_t:
            far = _far(usage, a, t, unsaid, far_via_s, tables)
            add(credit, s, far * far_via_s)
            add(credit, t, far * (s_meets_t + usage.meet_act[t, a]))


@helper
def _far(usage: Usage, a: int, t: int, unsaid: Lanes, via_s: Lanes, tables: _Tables) -> Lanes:
    """The sum of 1 / paths over the pairs in which neither speaker has said the other's word."""
    meets = via_s + usage.meet_act[t, a] + combine(usage.words_of_act, a, tables.word_uses)
    total = fill(0)
    for x, times in cells(usage.words_of_act, a):
        if not usage.uses[t, x]:
            share = times * unsaid / (meets + row(tables.link, x))
            add(tables.worth, x, share)
            total += share
    return total
