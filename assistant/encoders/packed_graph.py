"""Rewriting the published model as a graph over packed tokens. The arithmetic stays float32.

The graph's inputs, which `minilm.py` prepares:

| Input | Shape | Meaning |
| --- | --- | --- |
| `embedded` | tokens, 384 | word plus position embeddings of all texts, end to end |
| `queries`, `keys`, `values` | texts, heads, width | where each cell of attention's grid is found |
| `mask` | texts, 1, 1, width | minus infinity beyond a text's end, else 0 |
| `ungrid` | tokens, heads | where each token's result is found in the grid |
"""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from assistant.encoders import minilm
from assistant.encoders.minilm import DIMENSIONS, HEADS
from assistant.encoders.published import Files, Published

_HEAD_SIZE = DIMENSIONS // HEADS
_RUNTIME_OPS = "com.microsoft"
_INPUTS: dict[str, tuple[int, list[str | int]]] = {
    "embedded": (TensorProto.FLOAT, ["tokens", DIMENSIONS]),
    "queries": (TensorProto.INT64, ["texts", HEADS, "width"]),
    "keys": (TensorProto.INT64, ["texts", HEADS, "width"]),
    "values": (TensorProto.INT64, ["texts", HEADS, "width"]),
    "mask": (TensorProto.FLOAT, ["texts", 1, 1, "width"]),
    "ungrid": (TensorProto.INT64, ["tokens", HEADS]),
}

Weights = dict[str, NDArray[Any]]


def write_model(published: Published, files: Files, folder: Path) -> None:
    """Fill a folder with all that `MiniLM` needs."""
    read = _read_onnx if "onnx/model.onnx" in published.sha256 else _read_safetensors
    weights = read(files.model)
    shutil.copyfile(files.tokenizer, folder / minilm.TOKENIZER)
    np.save(folder / minilm.WORDS, weights["embeddings.word_embeddings.weight"])
    positions = weights["embeddings.position_embeddings.weight"][: published.max_tokens]
    first_sentence = weights["embeddings.token_type_embeddings.weight"][0]
    np.save(folder / minilm.POSITIONS, positions + first_sentence)
    # Weights outside the graph's own file are mapped, not parsed, which loads far sooner.
    model = _Graph(weights).model(published.layers)
    onnx.save(model, folder / minilm.GRAPH, save_as_external_data=True, location="graph.weights")


def _read_safetensors(path: Path) -> Weights:
    # PyTorch keeps a dense layer's matrix the other way round.
    return {
        name: array if "embeddings" in name else array.T for name, array in load_file(path).items()
    }


def _read_onnx(path: Path) -> Weights:
    graph = onnx.load(path).graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The export numbered the matrices, but the nodes that use them still have their layers' names.
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            layer = node.name.removesuffix("/MatMul").strip("/").replace("/", ".")
            weights[f"{layer}.weight"] = weights.pop(node.input[1])
    return weights


class _Graph:
    """BERT's encoder, node by node. Each method returns the name of its result."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, layers: int) -> onnx.ModelProto:
        hidden = self._normalise("embedded", "embeddings")
        for index in range(layers):
            hidden = self._layer(hidden, f"encoder.layer.{index}")
        inputs = [helper.make_tensor_value_info(name, *kind) for name, kind in _INPUTS.items()]
        output = helper.make_tensor_value_info(hidden, *_INPUTS["embedded"])
        graph = helper.make_graph(self._nodes, "packed", inputs, [output], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME_OPS, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=operators)

    def _layer(self, hidden: str, layer: str) -> str:
        attended = self._attend(hidden, f"{layer}.attention.self")
        hidden = self._add_back(attended, hidden, f"{layer}.attention.output")
        widened = self._node("Gemm", hidden, *self._parameters(f"{layer}.intermediate.dense"))
        activated = self._node("Gelu", widened, domain=_RUNTIME_OPS)
        return self._add_back(activated, hidden, f"{layer}.output")

    def _attend(self, hidden: str, name: str) -> str:
        parts = [self._parameters(f"{name}.{part}") for part in ("query", "key", "value")]
        weight, bias = (np.hstack(arrays) for arrays in zip(*parts, strict=True))
        projected = self._rows(self._node("Gemm", hidden, weight, bias), _HEAD_SIZE)
        # One gather both splits the tokens into texts and brings each head's rows together.
        queries, keys, values = (
            self._node("Gather", projected, cells) for cells in ("queries", "keys", "values")
        )
        scores = self._node(
            "FusedMatMul", queries, keys, transB=1, alpha=_HEAD_SIZE**-0.5, domain=_RUNTIME_OPS
        )
        attention = self._node("Softmax", self._node("Add", scores, "mask"))
        grid = self._rows(self._node("MatMul", attention, values), _HEAD_SIZE)
        return self._rows(self._node("Gather", grid, "ungrid"), DIMENSIONS)

    def _add_back(self, result: str, hidden: str, name: str) -> str:
        change = self._node("Gemm", result, *self._parameters(f"{name}.dense"))
        return self._normalise(self._node("Add", change, hidden), name)

    def _normalise(self, hidden: str, name: str) -> str:
        scale, shift = self._parameters(f"{name}.LayerNorm")
        return self._node("LayerNormalization", hidden, scale, shift, epsilon=1e-12)

    def _rows(self, tensor: str, length: int) -> str:
        return self._node("Reshape", tensor, np.array([-1, length], np.int64))

    def _parameters(self, name: str) -> tuple[NDArray[Any], NDArray[Any]]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
