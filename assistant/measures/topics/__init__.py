"""Topics: the communities that a window's acts fall in, named by their distinctive words."""

from collections import Counter, defaultdict

import numpy as np

from assistant.events import Topic
from assistant.limits import WINDOW_ACTS
from assistant.measures.language import Floats, Integers, Tokens
from assistant.measures.topics.terms import LONG_WORD, alike, meaningful, terms_of

MOST_TOPICS = 5
MOST_WORDS = 3
FEWEST_WORDS = 2

_RECENT_WINDOWS = 3


def window_topics(
    tokens: Tokens, words: list[str], community_of_act: Integers, language: str = "en"
) -> list[Topic]:
    """The last window's topics, largest first. A community with too few telling words is none."""
    first = tokens.acts - WINDOW_ACTS
    term, terms = terms_of(tokens, words)
    said = term[tokens.act >= first]
    communities = community_of_act[tokens.act[tokens.act >= first]]
    telling = meaningful(said.tolist(), terms, np.bincount(term), language)
    weights = _weights(tokens, term)

    scores: dict[int, dict[str, float]] = defaultdict(dict)
    uses = Counter(zip(communities.tolist(), said.tolist(), strict=True))
    for (community, index), times in uses.items():
        if index in telling:
            word = terms[index]
            scores[community][word] = weights[index] * times**0.5 * min(len(word), LONG_WORD)

    topics: list[Topic] = []
    for community, acts in Counter(community_of_act[first:].tolist()).most_common():
        name = _name(scores[community], taken=[word for topic in topics for word in topic.words])
        if len(name) >= FEWEST_WORDS:
            topics.append(Topic(name, acts))
    return topics[:MOST_TOPICS]


def _weights(tokens: Tokens, term: Integers) -> Floats:
    """High for a term that recurs, has been said lately, and is missing from most windows."""
    window = tokens.act // WINDOW_ACTS
    windows = int(window.max()) + 1
    total = np.bincount(term)
    lately = np.bincount(term[window >= windows - _RECENT_WINDOWS], minlength=len(total))
    is_in = np.zeros((windows, len(total)), np.bool_)
    is_in[window, term] = True
    rarity = np.log((windows + 1) / np.maximum(is_in.sum(axis=0), 1))
    weights: Floats = np.log1p(total) * np.sqrt(lately) * rarity
    return weights


def _name(scores: dict[str, float], taken: list[str]) -> list[str]:
    """The best words that are unlike each other and those of larger topics."""
    name: list[str] = []
    # Rounded, so that the last bit of a logarithm cannot settle a tie.
    for word in sorted(scores, key=lambda word: -round(float(scores[word]), 9)):
        if not any(alike(word, other) for other in taken + name):
            name.append(word)
        if len(name) == MOST_WORDS:
            break
    return name
