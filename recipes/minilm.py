"""MiniLM in PyTorch, for training, and its tuned weights as changes to the bytes of the int8 ONNX file."""

from pathlib import Path

import numpy as np
import onnx
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH, HEADS, LAYERS = 384, 12, 6
DROPOUT = 0.1


class MiniLM(nn.Module):
    """The six transformer layers are trained. The embeddings are not, so words that SemCor lacks keep their places."""

    def __init__(self) -> None:
        super().__init__()
        weights = load_file(hf_hub_download(SOURCE, "model.safetensors", revision=REVISION))
        self.weights = {
            name: nn.Parameter(value) if name.startswith("encoder.") else value for name, value in weights.items()
        }
        self.trained = nn.ParameterList(value for value in self.weights.values() if isinstance(value, nn.Parameter))

    def forward(self, inputs: list[list[int]]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in inputs], batch_first=True)
        visible = (ids != 0)[:, None, None, :]
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        x = self._drop(self._norm(words[ids] + places[: ids.shape[1]] + kinds[0], "embeddings"))
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self._dense(x, f"{layer}.attention.self.{name}").unflatten(2, (HEADS, -1)).transpose(1, 2)
                for name in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, visible).transpose(1, 2).flatten(2)
            x = self._add(x, mixed, f"{layer}.attention.output")
            x = self._add(x, functional.gelu(self._dense(x, f"{layer}.intermediate.dense")), f"{layer}.output")
        return x

    def changes(self, network: Path) -> np.ndarray:
        """What to add to each byte of the ONNX file, modulo 256. Its scales are kept, so most changes are small."""
        original = network.read_bytes()
        model = onnx.load_from_string(original)
        stored = {tensor.name: tensor for tensor in model.graph.initializer}
        tuned = {name: value.detach().numpy() for name, value in self.weights.items() if name.startswith("encoder.")}
        for node in model.graph.node:
            if node.op_type == "MatMulInteger":
                weight = tuned[node.name.strip("/").replace("/", ".").replace("MatMul_quant", "weight")].T
                old, scale, zero = (
                    onnx.numpy_helper.to_array(stored[node.input[1].replace("_quantized", suffix)])
                    for suffix in ("_quantized", "_scale", "_zero_point")
                )
                limit = np.abs(old.astype(int)).max()
                tuned[node.input[1]] = np.clip(np.rint(weight / scale) + zero, -limit, limit).astype(np.int8)
        for name in stored.keys() & tuned.keys():
            stored[name].raw_data = tuned[name].tobytes()
        return np.frombuffer(model.SerializeToString(), np.uint8) - np.frombuffer(original, np.uint8)

    def _add(self, x: Tensor, update: Tensor, name: str) -> Tensor:
        return self._norm(x + self._drop(self._dense(update, f"{name}.dense")), name)

    def _dense(self, x: Tensor, name: str) -> Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        gain, shift = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(x, (WIDTH,), gain, shift, 1e-12)

    def _drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, DROPOUT, self.training)
