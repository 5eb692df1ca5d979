"""MiniLM in PyTorch, for training, and its tuned weights as changes to the bytes of the int8 ONNX file."""

from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import BertModel

SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH = 384


class MiniLM(nn.Module):
    """The six transformer layers are trained. The embeddings are not, so words that SemCor lacks keep their places."""

    def __init__(self) -> None:
        super().__init__()
        # Dropout inside attention would rule out PyTorch's fused kernel for it on the CPU.
        self.bert = BertModel.from_pretrained(
            SOURCE, revision=REVISION, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.bert.embeddings.requires_grad_(False)

    def forward(self, inputs: list[list[int]]) -> Tensor:
        """The last layer, by input, piece and dimension. Short inputs are padded."""
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in inputs], batch_first=True)
        return self.bert(input_ids=ids, attention_mask=ids != self.bert.config.pad_token_id).last_hidden_state

    def changes(self, network: Path) -> np.ndarray:
        """What to add to each byte of the ONNX file, modulo 256. Its scales are kept, so most changes are small."""
        original = network.read_bytes()
        model = onnx.load_from_string(original)
        stored = {tensor.name: tensor for tensor in model.graph.initializer}
        tuned = {name: value.detach().numpy() for name, value in self.bert.encoder.named_parameters("encoder")}
        for node in model.graph.node:
            if node.op_type == "MatMulInteger":
                # The node /encoder/layer.0/output/dense/MatMul_quant applies encoder.layer.0.output.dense.weight.
                weight = tuned[node.name.strip("/").replace("/", ".").replace("MatMul_quant", "weight")]
                tuned[node.input[1]] = _quantised(weight.T, node.input[1], stored)
        for name in stored.keys() & tuned.keys():
            stored[name].raw_data = tuned[name].tobytes()
        return np.frombuffer(model.SerializeToString(), np.uint8) - np.frombuffer(original, np.uint8)


def _quantised(weight: np.ndarray, name: str, stored: dict[str, onnx.TensorProto]) -> np.ndarray:
    """A weight in the scale and range of the stored int8 one that it replaces."""
    old = onnx.numpy_helper.to_array(stored[name])
    scale = onnx.numpy_helper.to_array(stored[name.replace("_quantized", "_scale")])
    zero = onnx.numpy_helper.to_array(stored[name.replace("_quantized", "_zero_point")])
    limit = np.abs(old.astype(int)).max()
    return np.clip(np.rint(weight / scale) + zero, -limit, limit).astype(np.int8)
