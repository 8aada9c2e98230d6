"""Whisper's published safetensors, rewritten for CTranslate2 without PyTorch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import Tokenizer

_Weights = dict[str, NDArray[np.float32]]


def convert(published: Path, folder: Path) -> None:
    """Write the model in `published` into the new `folder`, with 8-bit weights."""
    shape = json.loads((published / "config.json").read_bytes())
    generation = json.loads((published / "generation_config.json").read_bytes())
    spec = WhisperSpec(
        shape["encoder_layers"],
        shape["encoder_attention_heads"],
        shape["decoder_layers"],
        shape["decoder_attention_heads"],
    )
    _fill(spec, load_file(published / "model.safetensors"))

    ids = Tokenizer.from_file(str(published / "tokenizer.json")).get_vocab()
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())

    spec.validate()
    spec.optimize(quantization="int8")
    folder.mkdir()
    spec.save(str(folder))
    shutil.copyfile(published / "tokenizer.json", folder / "tokenizer.json")


def _fill(spec: Any, weights: _Weights) -> None:
    for side, name in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        side.position_encodings.encodings = weights[f"{name}.embed_positions.weight"]
        _norm(side.layer_norm, weights, f"{name}.layer_norm")
        for number, layer in enumerate(side.layer):
            _layer(layer, weights, f"{name}.layers.{number}")
    _linear(spec.encoder.conv1, weights, "model.encoder.conv1")
    _linear(spec.encoder.conv2, weights, "model.encoder.conv2")
    embeddings = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = embeddings


def _layer(layer: Any, weights: _Weights, name: str) -> None:
    attentions = [(layer.self_attention, f"{name}.self_attn", [["q", "k", "v"], ["out"]])]
    if hasattr(layer, "attention"):
        attentions.append((layer.attention, f"{name}.encoder_attn", [["q"], ["k", "v"], ["out"]]))
    for attention, prefix, groups in attentions:
        _norm(attention.layer_norm, weights, f"{prefix}_layer_norm")
        for linear, parts in zip(attention.linear, groups, strict=True):
            _linear(linear, weights, *(f"{prefix}.{part}_proj" for part in parts))
    _norm(layer.ffn.layer_norm, weights, f"{name}.final_layer_norm")
    _linear(layer.ffn.linear_0, weights, f"{name}.fc1")
    _linear(layer.ffn.linear_1, weights, f"{name}.fc2")


def _linear(linear: Any, weights: _Weights, *names: str) -> None:
    """Stack the named layers into one. Keys have no bias."""
    matrices = [weights[f"{name}.weight"] for name in names]
    nothing = np.zeros(len(matrices[0]), np.float32)
    linear.weight = np.concatenate(matrices)
    linear.bias = np.concatenate([weights.get(f"{name}.bias", nothing) for name in names])


def _norm(norm: Any, weights: _Weights, name: str) -> None:
    norm.gamma, norm.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]
