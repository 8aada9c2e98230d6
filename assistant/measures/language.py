"""The language graph: who used which word in which act (Murray 2019, section 2.2)."""

from array import array
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment

if TYPE_CHECKING:
    import networkx as nx

MAX_TOKENS = 20_000

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Tokens(NamedTuple):
    """The graph as arrays. Nodes are numbered from 0: speakers, acts, word types, then tokens."""

    speaker: Integers  # for each token, counted among speakers
    act: Integers  # counted among acts
    word: Integers  # counted among word types
    speakers: int
    acts: int
    words: int

    @property
    def hubs(self) -> int:
        """The number of nodes that are not tokens."""
        return self.speakers + self.acts + self.words

    @property
    def nodes(self) -> int:
        return self.hubs + len(self.word)

    def neighbours(self) -> Integers:
        """A row for each token: the node numbers of its speaker, act and word type."""
        first_word = self.speakers + self.acts
        return np.column_stack([self.speaker, self.speakers + self.act, first_word + self.word])


class LanguageGraph:
    """Speakers, acts and word types, and a token node that joins the three for each word said.

    Args:
        max_tokens: Past this size the oldest windows are forgotten, whole.
    """

    def __init__(self, max_tokens: int = MAX_TOKENS) -> None:
        self.speakers: dict[str, int] = {}  # name to number, in order of number
        self.words: dict[str, int] = {}
        self.density_change = 0.0
        self._max_tokens = max_tokens
        self._density: float | None = None
        self._first_act = 0  # the meeting's number for the graph's act 0
        self._act_speaker = array("q")
        self._act_length = array("q")
        self._token_act = array("q")
        self._token_word = array("q")

    def update(self, fragment: Fragment) -> None:
        if fragment.opens:
            self._act_speaker.append(self.speakers.setdefault(fragment.speaker, len(self.speakers)))
            self._act_length.append(0)
        act = fragment.act - self._first_act
        if act < 0:  # it continues an act that has been forgotten
            return
        said = fragment.words[: self._max_tokens - self._act_length[act]]
        self._act_length[act] += len(said)
        self._token_act.extend([act] * len(said))
        self._token_word.extend([self.words.setdefault(word, len(self.words)) for word in said])

    def close(self) -> None:
        """End a window: forget what no longer fits, and note how the density moved."""
        if len(self._token_word) > self._max_tokens:
            self._forget()
        density = self.density
        self.density_change = 0.0 if self._density is None else density - self._density
        self._density = density

    @property
    def density(self) -> float:
        tokens = len(self._token_word)
        nodes = len(self.speakers) + len(self._act_speaker) + len(self.words) + tokens
        return 6 * tokens / (nodes * (nodes - 1))

    def tokens(self) -> Tokens:
        """A copy of the graph as it is now."""
        act = np.array(self._token_act)
        speaker = np.array(self._act_speaker)[act]
        sizes = len(self.speakers), len(self._act_speaker), len(self.words)
        return Tokens(speaker, act, np.array(self._token_word), *sizes)

    def shares(self) -> Floats:
        """Each speaker's share of the graph's acts."""
        return np.bincount(self._act_speaker) / len(self._act_speaker)

    def to_networkx(self) -> "nx.Graph":
        """Nodes are `(kind, label)` pairs: a speaker's name, an act's or token's number, a word."""
        import networkx as nx

        tokens = self.tokens()
        nodes: list[tuple[str, str | int]] = [
            *(("speaker", name) for name in self.speakers),
            *(("act", self._first_act + act) for act in range(tokens.acts)),
            *(("word", word) for word in self.words),
            *(("token", token) for token in range(len(tokens.word))),
        ]
        graph = nx.Graph()
        graph.add_nodes_from((node, {"kind": node[0]}) for node in nodes)
        for token, hubs in zip(nodes[tokens.hubs :], tokens.neighbours().tolist(), strict=True):
            graph.add_edges_from((token, nodes[hub]) for hub in hubs)
        return graph

    def _forget(self) -> None:
        """Drop the oldest windows, and the speakers and words that only they had."""
        act, lengths = np.array(self._token_act), np.array(self._act_length)
        from_here_on = np.cumsum(lengths[::-1])[::-1][::WINDOW_ACTS]  # tokens, for each window
        first = WINDOW_ACTS * int(np.count_nonzero(from_here_on[:-1] > self._max_tokens))
        kept = act >= first
        if from_here_on[-1] > self._max_tokens:  # the last window alone is too large
            longest = _longest_that_fits(lengths[first:], self._max_tokens)
            for long_act in first + np.flatnonzero(lengths[first:] > longest):
                kept[np.flatnonzero(act == long_act)[longest:]] = False

        self._first_act += first
        self._token_act = _stored(act[kept] - first)
        self._act_length = _stored(np.bincount(self._token_act))
        self.words, self._token_word = _renumber(self.words, np.array(self._token_word)[kept])
        speakers = np.array(self._act_speaker[first:])
        self.speakers, self._act_speaker = _renumber(self.speakers, speakers)


def _longest_that_fits(lengths: Integers, total: int) -> int:
    """The greatest length to which acts can be cut, so that together they fit in `total`."""
    rising = np.sort(lengths)
    left_over = total - (np.cumsum(rising) - rising)  # once all shorter acts are kept whole
    return int(np.max(left_over // np.arange(len(rising), 0, -1)))


def _renumber(labels: dict[str, int], uses: Integers) -> "tuple[dict[str, int], array[int]]":
    """Drop the labels that are not used, and close the gaps in the numbering."""
    used = np.bincount(uses, minlength=len(labels)) > 0
    kept = [label for label, is_used in zip(labels, used.tolist(), strict=True) if is_used]
    return _numbered(kept), _stored(np.cumsum(used)[uses] - 1)


def _numbered(labels: list[str]) -> dict[str, int]:
    return {label: number for number, label in enumerate(labels)}


def _stored(numbers: Integers) -> "array[int]":
    return array("q", numbers.astype(np.int64).tobytes())
