"""Meetings written as lists of (speaker, words), and the graphs that they should give."""

import random

import networkx as nx

from assistant.limits import WINDOW_ACTS
from assistant.measures.language import LanguageGraph
from assistant.speech.fragment import Fragment
from assistant.speech.words import words_of


def fragment(act, speaker, words, *, opens=True):
    return Fragment(act, opens, speaker, " ".join(words), list(words), None, None, "", None, 0.0)


def grown(script, **options):
    """The language graph after the script, with every full window closed."""
    graph = LanguageGraph(**options)
    for act, (speaker, words) in enumerate(script):
        graph.update(fragment(act, speaker, words))
        if (act + 1) % WINDOW_ACTS == 0:
            graph.close()
    return graph


def batch_graph(script, first_act=0):
    """The same graph, straight from the paper's definition."""
    graph = nx.Graph()
    said = ((speaker, act, word) for act, (speaker, words) in enumerate(script) for word in words)
    for token, (speaker, act, word) in enumerate(said):
        for hub in ("speaker", speaker), ("act", first_act + act), ("word", word):
            graph.add_edge(("token", token), hub)
    return graph


def random_script(seed, acts=20):
    """From one speaker to many, and from a vocabulary that all share to one that none do."""
    rng = random.Random(seed)
    speakers, words = rng.choice([1, 2, 3, 5, 9, 15]), rng.choice([3, 10, 30, 100, 300])
    longest = rng.choice([1, 2, 5, 9])
    return [
        (
            f"s{int(speakers * rng.random() ** 2)}",
            [f"w{int(words * rng.random() ** 2)}" for _ in range(rng.randint(1, longest))],
        )
        for _ in range(acts)
    ]


def chain_script(speakers, repeats=1):
    """Each speaker shares one word with the one before, and one with the next."""
    return [(f"s{i}", [f"w{i}", f"w{i + 1}"] * repeats) for i in range(speakers)]


def script_of(utterances):
    return [(said.speaker, words) for said in utterances if (words := words_of(said.text))]
