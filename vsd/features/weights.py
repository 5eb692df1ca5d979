"""A pretrained transformer's weights under one set of names, whether it is a BERT or an MPNet.

A matrix has a row for each output. docs/formats.md lists the names, since tuned weights are stored by them.
"""

from pathlib import Path

import numpy as np

from vsd.features.pieces import WINDOW

Weights = dict[str, np.ndarray]

LAYERS = 12
HEADS = 12
MATRICES = ("attend", "merge", "expand", "contract")
# The pieces in the longest input, with the two that mark its ends.
LONGEST = WINDOW + 2

_SHARED = {"expand": ["intermediate.dense"], "contract": ["output.dense"], "second_norm": ["output.LayerNorm"]}
_BERT = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "first_norm": ["attention.output.LayerNorm"],
}
_MPNET = {
    "attend": ["attention.attn.q", "attention.attn.k", "attention.attn.v"],
    "merge": ["attention.attn.o"],
    "first_norm": ["attention.LayerNorm"],
}


def base_weights(file: Path) -> Weights:
    """Read a safetensors file. An MPNet also has `distances`, what each head adds for each pair of places."""
    from safetensors.numpy import load_file

    stored = load_file(file)
    by_bucket = stored.get("encoder.relative_attention_bias.weight")
    positions = stored["embeddings.position_embeddings.weight"]
    weights = {
        "pieces": stored["embeddings.word_embeddings.weight"],
        "norm.weight": stored["embeddings.LayerNorm.weight"],
        "norm.bias": stored["embeddings.LayerNorm.bias"],
    }
    if by_bucket is None:
        weights["places"] = positions[:LONGEST] + stored["embeddings.token_type_embeddings.weight"][0]
    else:
        weights["places"] = positions[2 : LONGEST + 2]  # MPNet counts from after its padding.
        weights["distances"] = by_bucket[_buckets()].transpose(2, 0, 1)
    parts = _SHARED | (_BERT if by_bucket is None else _MPNET)
    for layer in range(LAYERS):
        for name, sources in parts.items():
            for kind in ("weight", "bias"):
                joined = [stored.pop(f"encoder.layer.{layer}.{source}.{kind}") for source in sources]
                weights[f"{layer}.{name}.{kind}"] = np.concatenate(joined)
    return weights


def _buckets() -> np.ndarray:
    """MPNet's class for each pair of places: 16 each way, exact below a distance of 8, and then growing up to 128."""
    offsets = np.arange(LONGEST) - np.arange(LONGEST)[:, None]
    distances = np.abs(offsets)
    growing = 8 + (2 * np.log2(np.maximum(distances, 8) / 8)).astype(int)
    return 16 * (offsets > 0) + np.where(distances < 8, distances, np.minimum(growing, 15))
