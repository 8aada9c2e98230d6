"""Pairs that end in a word w, one a lane. The notation is the package's.

    From                      Its shortest paths: the first line that is not zero
    speaker s                 uses(s, w)
                              reach(s, w)
    act a of s                uses(a, w)
                              length(a) · uses(s, w)
                              reach(a, w)
                              length(a) · reach(s, w)
    token of x in a, by s     uses(s, w) + uses(a, w)
                              link(x, w)
                              reach(s, w) + reach(a, w)
    word x                    link(x, w)
                              Σp uses(p, x) · reach(p, w)

Of the paths in reach(p, w), meet(p, u) · uses(u, w) take their last step from speaker u.
"""

from typing import NamedTuple

import numpy as np

from assistant.measures.betweenness.lanes import LANES, fill, new_tables, put, row, where
from assistant.measures.betweenness.sparse import add, cells, clear, deal, spread
from assistant.measures.betweenness.usage import Usage, onward
from assistant.measures.compiled import helper, kernel
from assistant.measures.language import Flags, Floats, Integers


class _Tables(NamedTuple):
    speaker_uses: Floats  # uses(s, w)
    act_uses: Floats  # uses(a, w)
    link: Floats  # link(x, w)
    speaker_reach: Floats  # reach(s, w)
    act_reach: Floats  # reach(a, w)
    speaker_worth: Floats  # what one path of reach(s, w) earns a speaker on it, over all pairs
    act_worth: Floats  # and one path of reach(a, w)


def credit_to_words(usage: Usage, credit: Floats) -> None:
    (speakers, words), acts = usage.uses.shape, len(usage.length)
    tables = _Tables(*new_tables(speakers, acts, words, speakers, acts, speakers, acts))
    said_in_circle = usage.uses[usage.in_circle].sum(axis=0) > 0
    _credit(usage, said_in_circle, np.flatnonzero(said_in_circle), tables, credit)


@kernel
def _credit(usage: Usage, is_end: Flags, ends: Integers, tables: _Tables, credit: Floats) -> None:
    for first in range(0, len(ends), LANES):
        block = ends[first : first + LANES]
        _count_links(usage, block, tables)
        for s in range(len(credit)):
            _from_speaker(usage, s, tables, credit)
        for lane in range(len(block)):
            tables.link[block[lane], lane] = np.inf  # a word makes no pair with itself
        for x in range(len(is_end)):
            if is_end[x]:
                _from_word(usage, x, tables, credit)


@helper
def _count_links(usage: Usage, block: Integers, tables: _Tables) -> None:
    clear(tables.speaker_uses)
    clear(tables.act_uses)
    clear(tables.speaker_reach)
    for lane in range(len(block)):
        spread(usage.speakers_of_word, block[lane], tables.speaker_uses, lane)
        spread(usage.acts_of_word, block[lane], tables.act_uses, lane)
    for x in range(len(tables.link)):
        link = onward(usage, x, tables.speaker_uses, tables.act_uses)
        put(tables.link, x, link)
        deal(usage.speakers_of_word, x, link, tables.speaker_reach)


@helper
def _from_speaker(usage: Usage, s: int, tables: _Tables, credit: Floats) -> None:
    """Pairs from s and from the acts and tokens of s, but for tokens that link to the word."""
    uses, speaker_reach = row(tables.speaker_uses, s), row(tables.speaker_reach, s)
    counted = 1.0 if usage.in_circle[s] else 0.0  # an outsider's acts still carry others' paths
    own, speaker_worth = fill(0), fill(0)
    for a in range(usage.first_act[s], usage.first_act[s + 1]):
        reach, unlinked = fill(0), fill(0)
        for x, times in cells(usage.words_of_act, a):
            reach += times * row(tables.link, x)
            unlinked += where(row(tables.link, x), 0, times)
        put(tables.act_reach, a, reach)

        # Sums of 1 / paths. Where s has said w, only s can lie between; elsewhere others can too.
        in_act = row(tables.act_uses, a)
        paths = where(uses, uses + in_act, speaker_reach + reach)
        from_tokens = where(uses, usage.length[a] - in_act, unlinked) / paths
        from_act = 1 / where(reach, reach, speaker_reach)
        own += uses * from_tokens + where(in_act, 0, 1)
        speaker_worth += from_tokens + where(reach, 0, from_act)
        act_worth = from_tokens + where(reach, from_act, 0)
        put(tables.act_worth, a, where(uses, 0, counted * act_worth))
    add(credit, s, counted * where(uses, own, speaker_reach * speaker_worth))
    put(tables.speaker_worth, s, where(uses, 0, counted * (speaker_worth + 1 / speaker_reach)))


@helper
def _from_word(usage: Usage, x: int, tables: _Tables, credit: Floats) -> None:
    """Pairs from x and from its tokens that link, and the last speakers of paths through x."""
    linked_ends = fill(0.5)  # two words come up in both orders
    for s, times in cells(usage.speakers_of_word, x):
        if usage.in_circle[s]:
            linked_ends += where(row(tables.speaker_uses, s), 0, times)
    link = row(tables.link, x)
    four_steps = fill(0)  # not needed for a word that everyone has said: it links to every other
    if usage.speakers_of_word.start[x + 1] - usage.speakers_of_word.start[x] < len(credit):
        four_steps = onward(usage, x, tables.speaker_reach, tables.act_reach)
    worth = onward(usage, x, tables.speaker_worth, tables.act_worth)

    # Four steps pass two speakers. The one next to w has its turn when x and w change places.
    share = where(link, linked_ends, 1) / where(link, link, four_steps)
    for u, times in cells(usage.speakers_of_word, x):
        uses = row(tables.speaker_uses, u)
        rest = where(link, uses, row(tables.speaker_reach, u))
        add(credit, u, times * (share * rest + worth * uses))
