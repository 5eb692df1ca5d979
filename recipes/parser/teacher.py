"""`en_core_web_trf`, made about three times as fast on a processor by 8-bit products."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import spacy
import torch
from spacy.tokens import DocBin
from torch import Tensor, nn

from vsd_indexer.resources.downloads import pipeline_folder
from vsd_indexer.support.atomic import new_file

TEACHER = "en_core_web_trf"


class RoundedLinear(nn.Module):
    """A linear layer in 8 bits. Each token has its own scale, since a few tokens have far larger values than most."""

    def __init__(self, exact: nn.Linear) -> None:
        super().__init__()
        scales = exact.weight.data.abs().amax(dim=1) / 127
        self.register_buffer("scales", scales)
        self.register_buffer("weights", (exact.weight.data / scales[:, None]).round().to(torch.int8))
        self.register_buffer("bias", exact.bias.data)

    def forward(self, vectors: Tensor) -> Tensor:
        rows = vectors.flatten(0, -2)
        scales = rows.abs().amax(dim=1, keepdim=True) / 127
        products = torch._int_mm((rows * (1 / scales)).round().to(torch.int8), self.weights.t())
        return (products * scales * self.scales + self.bias).view(*vectors.shape[:-1], -1)


class QuickAttention(nn.Module):
    """In 16 bits. PyTorch's fused attention is slower on sequences as short as these."""

    def forward(self, keys: Tensor, queries: Tensor, values: Tensor, mask: Any) -> Tensor:
        scores = (queries.bfloat16() @ keys.bfloat16().transpose(2, 3)).float() / keys.shape[-1] ** 0.5
        weights = (scores + mask.logit_mask[:, None, None, :]).softmax(dim=-1)
        return (weights.bfloat16() @ values.bfloat16()).float()


class QuickGelu(nn.Module):
    """GELU's usual approximation by tanh, written with the sigmoid, which compiles to faster code."""

    def forward(self, values: Tensor) -> Tensor:
        return values * torch.sigmoid(values * (1.59577 + 0.0713548 * values * values))


@cache
def teacher() -> Any:
    """The pipeline, on a GPU if there is one, and otherwise rounded and compiled for one core."""
    on_gpu = spacy.prefer_gpu()
    # The windows overlap less than the pipeline's own, which read a long paragraph 1.4 times over.
    spans = {f"components.transformer.model.with_spans.{key}": n for key, n in {"window": 192, "stride": 176}.items()}
    nlp = spacy.load(pipeline_folder(TEACHER), exclude=["ner", "lemmatizer"], config=spans)
    if not on_gpu:
        torch.set_num_threads(1)
        (network,) = (shim._model for part in nlp.get_pipe("transformer").model.walk() for shim in part.shims)
        for layer in network.curated_encoder.layers:
            for parent in list(layer.modules()):
                for name, child in parent.named_children():
                    if isinstance(child, nn.Linear):
                        setattr(parent, name, RoundedLinear(child))
            layer.mha.attention = QuickAttention()
            layer.ffn.activation = QuickGelu()
            # Pattern matching would put the fused attention back.
            layer.compile(dynamic=True, options={"pattern_matcher": False})
    return nlp


def teach(paragraphs: Sequence[str], path: Path) -> None:
    """Store the teacher's parses of some paragraphs."""
    nlp = teacher()
    cutter = nlp.get_pipe("transformer").model.get_ref("piece_encoder")
    # Paragraphs with as many word pieces as one another waste nothing on padding.
    unparsed = sorted(map(nlp.make_doc, paragraphs), key=lambda doc: len(cutter.predict([doc])[0].data))
    docs = nlp.pipe(unparsed, batch_size=32)
    with new_file(path) as output:
        output.write(DocBin(docs=docs).to_bytes())
