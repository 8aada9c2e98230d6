"""The speakers' exact betweenness in the language graph, mostly without searching it.

A speaker's betweenness adds up, over all pairs of other nodes (the *ends*), the share of the pair's
shortest paths that pass through the speaker. Tokens only join a speaker, an act and a word, so a
path is a series of *steps* between those *hubs*, and each step can be made in as many ways as there
are tokens that join its two hubs. A path from a token starts at any of its three hubs.

Throughout, s, t and u are speakers, a and b acts, x and w words, and p and q speakers or acts:

    uses(p, x)    tokens of x in p                           paths of one step
    length(a)     tokens in a                                likewise, from a to its speaker
    meet(p, q)    Σx uses(p, x) · uses(q, x)                 two steps, by way of a word
    link(x, w)    Σp uses(p, x) · uses(p, w)                 two steps, by way of a speaker or act
    reach(p, w)   Σx uses(p, x) · link(x, w)                 three steps

Nearly all speakers share a word with each other. Those who do form the *circle*, and no two of
their hubs are more than four steps apart. So a pair's shortest paths are counted by the first of a
few sums of these products that is not zero, and a speaker's share is the terms that name them.
`to_words`, `to_acts` and `to_tokens` each list the sums for one kind of end, and `outsiders`
searches the graph for the pairs that have an end outside the circle.
"""

import numpy as np

from assistant.measures.betweenness.lanes import new_tables
from assistant.measures.betweenness.outsiders import credit_outsiders
from assistant.measures.betweenness.to_acts import credit_to_acts
from assistant.measures.betweenness.to_tokens import credit_to_tokens
from assistant.measures.betweenness.to_words import credit_to_words
from assistant.measures.betweenness.usage import usage_of
from assistant.measures.language import Floats, Tokens


def speaker_betweenness(tokens: Tokens) -> Floats:
    """Each speaker's betweenness, normalised as networkx does it."""
    # With the wordiest speakers first, `to_tokens` can pass over more of its work.
    rank = np.argsort(np.argsort(-np.bincount(tokens.speaker), kind="stable"))
    tokens = tokens._replace(speaker=rank[tokens.speaker])
    usage = usage_of(tokens)
    [credit] = new_tables(tokens.speakers)  # summed over lanes only at the end
    credit_to_words(usage, credit)
    credit_to_acts(usage, credit)
    credit_to_tokens(usage, credit)
    scores: Floats = credit.sum(axis=1)
    if not usage.in_circle.all():
        scores += credit_outsiders(tokens, usage.in_circle)
    return scores[rank] / ((tokens.nodes - 1) * (tokens.nodes - 2) / 2)
