"""Running a MiniLM model without padding.

Nearly all of the model's work is dense layers, which treat every token alike. So the tokens of
many texts are packed into one matrix, and only attention, a twentieth of the work, sees them as
separate texts. `packed_graph.py` writes the graph that takes these inputs.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.encoders.published import Published
from assistant.encoders.sessions import Sessions
from assistant.speech.fragment import Vector

GRAPH, TOKENIZER, WORDS, POSITIONS = "graph.onnx", "tokenizer.json", "words.npy", "positions.npy"
DIMENSIONS = 384
HEADS = 12

_PACK_TOKENS = 768  # enough to multiply at full speed, and a bound on working memory
_TOKENIZE_TEXTS = 256
_ENOUGH_CHARS = 4000  # ordinary text reaches the most tokens long before this


class MiniLM:
    """The model in a folder that `packed_graph.write_model` has filled."""

    def __init__(self, model: Published, folder: Path) -> None:
        from tokenizers import Tokenizer

        self.name = model.name
        self._max_tokens = model.max_tokens
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self._max_tokens)
        # Much of the model is this table. Mapped, only the words that are spoken get read.
        self._words: Vector = np.asarray(np.load(folder / WORDS, mmap_mode="r"))
        self._positions: Vector = np.load(folder / POSITIONS)
        self._sessions = Sessions(folder / GRAPH)

    def encode(self, texts: Sequence[str]) -> Vector:
        tokens = list(self.tokenize(texts))
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for pack in _packs([len(ids) for ids in tokens]):
            vectors[pack] = self._embed([tokens[index] for index in pack])
        return vectors

    def tokenize(self, texts: Sequence[str]) -> Iterator[NDArray[np.int32]]:
        """Each text's token ids. The end of a long text is cut anyway, so it is not read."""
        for first in range(0, len(texts), _TOKENIZE_TEXTS):
            batch = texts[first : first + _TOKENIZE_TEXTS]
            heads = [_head(text) for text in batch]
            encodings = self._tokenizer.encode_batch_fast(heads)
            for text, head, encoding in zip(batch, heads, encodings, strict=True):
                if len(encoding) < self._max_tokens and len(head) < len(text):
                    [encoding] = self._tokenizer.encode_batch_fast([text])
                yield np.array(encoding.ids, np.int32)

    def _embed(self, tokens: list[NDArray[np.int32]]) -> Vector:
        lengths = tuple(map(len, tokens))
        grid = _lone_grid(lengths) if len(lengths) == 1 else _grid(lengths)
        embedded = self._words[np.concatenate(tokens)] + self._positions[grid.places]
        hidden = self._sessions.run(grid.inputs | {"embedded": embedded})
        sums: Vector = np.add.reduceat(hidden, grid.starts)
        sums /= np.linalg.norm(sums, axis=1, keepdims=True)
        return sums


class _Grid(NamedTuple):
    """How attention sees a pack: as a grid of texts by places."""

    starts: NDArray[np.intp]  # of each text, among the tokens
    places: NDArray[np.intp]  # of each token, in its text
    inputs: dict[str, NDArray[Any]]


def _grid(text_lengths: tuple[int, ...]) -> _Grid:
    lengths = np.array(text_lengths)
    starts = lengths.cumsum() - lengths
    # A width in whole SIMD vectors keeps the order of attention's sums, and so every bit of a
    # text's vector, the same in any company.
    width = -(-max(text_lengths) // 4) * 4
    filled = np.arange(width) < lengths[:, None]
    text, place = filled.nonzero()
    token_at = starts[:, None] + np.arange(width) * filled
    head = np.arange(HEADS)
    queries = token_at[:, None, :] * (3 * HEADS) + head[:, None]
    inputs = {
        "queries": queries,
        "keys": queries + HEADS,
        "values": queries + 2 * HEADS,
        "mask": np.where(filled, np.float32(0), np.float32("-inf"))[:, None, None],
        "ungrid": (text[:, None] * HEADS + head) * width + place[:, None],
    }
    return _Grid(starts, place, inputs)


_lone_grid = lru_cache(maxsize=64)(_grid)  # live speech comes one text at a time


def _head(text: str) -> str:
    """The start of a long text, in whole words."""
    return text if len(text) <= _ENOUGH_CHARS else text[:_ENOUGH_CHARS].rpartition(" ")[0]


def _packs(lengths: list[int]) -> Iterator[list[int]]:
    """Group the indices of texts of like length, so that each grid is small and nearly full."""
    pack: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if (len(pack) + 1) * lengths[index] > _PACK_TOKENS:
            yield pack
            pack = []
        pack.append(index)
    if pack:
        yield pack
