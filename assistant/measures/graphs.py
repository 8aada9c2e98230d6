"""Both graphs of a meeting, and what is read from them when a window closes."""

import numpy as np

from assistant.events import Topic, WindowEvent
from assistant.limits import WINDOW_ACTS
from assistant.measures.features import feature_table
from assistant.measures.language import Integers, LanguageGraph, Tokens
from assistant.measures.topics import window_topics
from assistant.measures.turns import TurnGraph
from assistant.speech.fragment import Fragment

Features = dict[str, dict[str, float]]  # by person


class Graphs:
    """Follows a meeting fragment by fragment.

    Attributes:
        language: The language graph, up to the latest fragment.
        turns: The turn-taking graph of the last window to close; None before the first.
    """

    def __init__(self, spoken: str = "en") -> None:
        self._spoken = spoken  # the language's code
        self.language = LanguageGraph()
        self.turns: TurnGraph | None = None

    def update(self, fragment: Fragment) -> None:
        self.language.update(fragment)

    def close(self, window: WindowEvent) -> None:
        """Cheap bookkeeping at every boundary, also in a replay."""
        self.language.close()
        self.turns = TurnGraph(window.counts, window.turns)

    def measure(self, window: WindowEvent) -> tuple[Features, list[Topic]]:
        """The features and topics of the window just closed. It changes nothing."""
        assert self.turns is not None
        tokens = self.language.tokens()
        features, of_acts = self._features(tokens, self.turns, window.counts, window.window)
        return features, window_topics(tokens, list(self.language.words), of_acts, self._spoken)

    def measure_whole(self, acts: dict[str, int], turns: list[tuple[str, str, int]]) -> Features:
        """The features of a whole conversation, as if it were one window that ends here."""
        return self._features(self.language.tokens(), TurnGraph(acts, turns), acts, 0)[0]

    def _features(
        self, tokens: Tokens, turns: TurnGraph, counts: dict[str, int], window: int
    ) -> tuple[Features, Integers]:
        """Everyone's features, and each act's community."""
        # Imported late: these load the compiler, which a meeting without graphs never needs.
        from assistant.measures.betweenness import speaker_betweenness
        from assistant.measures.communities import greedy_communities

        centrality = speaker_betweenness(tokens) / self.language.shares()
        lingcent = dict(zip(self.language.speakers, centrality.tolist(), strict=True))
        community = greedy_communities(tokens)
        of_speakers, of_acts, _ = np.split(community, np.cumsum([tokens.speakers, tokens.acts]))
        features = feature_table(
            personal={
                "bet": turns.betweenness(),
                "deg": turns.degree(),
                "close": turns.closeness(),
                "lingcent": {name: lingcent.get(name, 0.0) for name in counts},
                "freq": counts,
            },
            shared={
                "num_comms": int(community.max()) + 1,
                "num_win_comms": len(set(of_acts[-WINDOW_ACTS:].tolist())),
                "num_speak_comms": len(set(of_speakers.tolist())),
                "density_change": self.language.density_change,
                "loc": window,
            },
        )
        return features, of_acts


def warm_up() -> None:
    """Load the kernels, or compile them on a first run, so that no window has to wait for it."""
    from assistant.measures.betweenness import speaker_betweenness
    from assistant.measures.communities import greedy_communities

    # A chain of three speakers leaves one outside the circle, so it needs every kernel.
    act = np.array([0, 1, 1, 2])
    chain = Tokens(act, act, np.array([0, 0, 1, 1]), speakers=3, acts=3, words=2)
    speaker_betweenness(chain)
    greedy_communities(chain)
