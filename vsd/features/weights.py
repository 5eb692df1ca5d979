"""A BERT's or an MPNet's weights under one set of names, and those rounded to 8 bits, as a model stores them.

Until it is rounded, a matrix has a row for each output. docs/formats.md lists the names.
"""

from pathlib import Path

import numpy as np

from vsd.features.pieces import WINDOW

Weights = dict[str, np.ndarray]

LAYERS = 12
HEADS = 12
MATRICES = ("attend", "merge", "expand", "contract")
# The thirds of the matrix `attend`.
ATTENDING = (".queries", ".keys", ".values")
# The pieces in the longest input, with the two that mark its ends.
LONGEST = WINDOW + 2
# With the whole range of 8 bits, sums overflow on processors that lack VNNI.
LARGEST_WEIGHT = 63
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
        weights["distances"] = by_bucket[_buckets()].transpose(2, 0, 1).copy()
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


def rounded(weights: Weights) -> Weights:
    """Each matrix that has the `ranges` of its inputs in whole numbers, with fixed scales for those inputs.

    So a sentence's vectors do not depend on its batch. A few channels of the inputs are far wider than the rest. They
    are narrowed, and the matrix makes up for it.
    """
    made = dict(weights)
    for name in [name.removesuffix(".ranges") for name in weights if name.endswith(".ranges")]:
        lows, highs = made.pop(f"{name}.ranges")
        narrowing = np.maximum(np.maximum(-lows, highs), 1e-4) ** -0.5
        low = min((lows * narrowing).min(), 0)
        step = np.array(((highs * narrowing).max() - low) / 255, np.float32)
        made[f"{name}.narrowing"] = narrowing
        made[f"{name}.step"] = step
        made[f"{name}.zero"] = np.array(np.rint(-low / step), np.uint8)
        whole, steps = in_8_bits(made.pop(f"{name}.weight") / narrowing)
        parts = ATTENDING if name.endswith("attend") else ("",)
        for kind, array in {"weight": whole, "steps": steps, "bias": made.pop(f"{name}.bias")}.items():
            for part, rows in zip(parts, np.split(array, len(parts)), strict=True):
                made[f"{name}{part}.{kind}"] = np.ascontiguousarray(rows.T)
    return made


def in_8_bits(rows: np.ndarray, largest: int = LARGEST_WEIGHT) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the step of each row. The smaller the `largest`, the better they compress."""
    steps = np.maximum(np.abs(rows).max(axis=1), 1e-12) / largest
    return np.rint(rows / steps[:, None]).astype(np.int8), steps
