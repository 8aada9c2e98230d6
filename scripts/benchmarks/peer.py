"""The stack that a user could assemble. As a command, it is the same server around that stack."""

from unittest.mock import patch

import igraph

from assistant.encoders.sbert import SentenceTransformerEncoder
from assistant.measures.graphs import Graphs
from assistant.measures.language import Tokens
from streams.cli import main

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def to_igraph(tokens: Tokens) -> igraph.Graph:
    rows = enumerate(tokens.neighbours().tolist(), tokens.hubs)
    return igraph.Graph([(token, hub) for token, hubs in rows for hub in hubs])


def measure_with_igraph(graph: igraph.Graph, speakers: int) -> None:
    graph.betweenness(range(speakers))
    graph.community_fastgreedy()


def _serve() -> None:
    own_measure, encoder = Graphs.measure, SentenceTransformerEncoder(MODEL)

    def measure(graphs: Graphs, window: object) -> object:
        tokens = graphs.language.tokens()
        measure_with_igraph(to_igraph(tokens), tokens.speakers)
        return own_measure(graphs, window)  # for the events; it adds about 1% to igraph's time

    with (
        patch.object(Graphs, "measure", measure),
        patch("streams.hosting.shared_models.load_encoder", lambda _: encoder),
    ):
        main()


if __name__ == "__main__":
    _serve()
