"""Rebuild the ONNX graphs that run a tuned encoder, in `vsd/features/data`. Needs the `finetune` extra.

    python -m recipes.networks

A graph has no weights, only their names and shapes, so a model's file holds only numbers. There is one for MiniLM and
one for MPNet, which models of release 2.0 may be tuned from.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from recipes.options import arguments
from vsd.features.encoder import graph_file
from vsd.features.weights import ATTENDING, HEADS, LAYERS, MATRICES, Weights, base_weights, rounded
from vsd_indexer.resources.downloads import base_files
from vsd_indexer.resources.table import BASES

_RUNTIME = "com.microsoft"
# That of the space of meanings.
WIDTH = 384


class _Graph:
    """Nodes, and the weights and constants that they use. Each method returns the name of its result."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: dict[str, Any] = {}

    def node(self, operator: str, *inputs: str | list[int], **attributes: Any) -> str:
        """An input is an earlier result, a weight's name, or some whole numbers."""
        names = list(map(str, inputs))
        for name, each in zip(names, inputs, strict=True):
            if isinstance(each, list):
                self.constants[name] = numpy_helper.from_array(np.array(each), name)
            elif each in self.weights:
                self.constants[name] = _placeholder(name, self.weights[name])
        result = f"result{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def linear(self, name: str, inputs: str, parts: tuple[str, ...] = ("",)) -> list[str]:
        """The product with each part of a matrix, in 8 bits."""
        step, zero = f"{name}.step", f"{name}.zero"
        whole = self.node("QuantizeLinear", self.node("Mul", inputs, f"{name}.narrowing"), step, zero)
        return [
            self.node(
                "MatMulIntegerToFloat",
                whole,
                f"{it}.weight",
                step,
                f"{it}.steps",
                zero,
                "",
                f"{it}.bias",
                domain=_RUNTIME,
            )
            for it in (name + part for part in parts)
        ]

    def norm(self, name: str, inputs: str) -> str:
        return self.node("LayerNormalization", inputs, f"{name}.weight", f"{name}.bias")


def _placeholder(name: str, array: np.ndarray) -> TensorProto:
    """ONNX Runtime takes the values of a tensor that is marked as external from whoever opens the graph."""
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given")
    return tensor


def graph_of(weights: Weights) -> bytes:
    """It takes `embeddings`, rows of one length, and gives a vector for each `wanted` pair of a row and a place."""
    graph = _Graph(weights)
    states = graph.norm("norm", "embeddings")
    distances = ""
    if "distances" in weights:
        length = graph.node("Shape", "embeddings", start=1, end=2)
        ends = graph.node("Concat", length, length, axis=0)
        distances = graph.node("Unsqueeze", graph.node("Slice", "distances", [0, 0], ends, [1, 2]), [0])
    for layer in range(LAYERS):
        queries, keys, values = graph.linear(f"{layer}.attend", states, ATTENDING)
        attended = graph.node(
            "MultiHeadAttention", queries, keys, values, "", "", distances, num_heads=HEADS, domain=_RUNTIME
        )
        if layer == LAYERS - 1:  # Nothing reads the last layer at the other places.
            attended = graph.node("GatherND", attended, "wanted")
            states = graph.node("GatherND", states, "wanted")
        (merged,) = graph.linear(f"{layer}.merge", attended)
        states = graph.norm(f"{layer}.first_norm", graph.node("Add", merged, states))
        expanded = graph.node("Gelu", *graph.linear(f"{layer}.expand", states), domain=_RUNTIME)
        (contracted,) = graph.linear(f"{layer}.contract", expanded)
        states = graph.norm(f"{layer}.second_norm", graph.node("Add", contracted, states))
    (output,) = graph.linear("project", states)

    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["rows", "pieces", weights["pieces"].shape[1]]),
        helper.make_tensor_value_info("wanted", TensorProto.INT64, ["wanted", 2]),
    ]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants.values()),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return model.SerializeToString()


def shaped_like_tuned(weights: Weights) -> Weights:
    """A pretrained encoder's weights, with a stand-in for all that tuning adds."""
    width = weights["pieces"].shape[1]
    weights |= {"project.weight": np.ones((WIDTH, width), np.float32), "project.bias": np.ones(WIDTH, np.float32)}
    for name in [*(f"{layer}.{matrix}" for layer in range(LAYERS) for matrix in MATRICES), "project"]:
        weights[f"{name}.ranges"] = np.ones((2, weights[f"{name}.weight"].shape[1]), np.float32)
    return rounded(weights)


def main() -> None:
    for base in BASES:
        weights = shaped_like_tuned(base_weights(base_files(base)[0]))
        graph_file(weights).write_bytes(graph_of(weights))


if __name__ == "__main__":
    main(**arguments(__doc__))
