"""The student: three LSTM layers that read both ways, and then scores for tags, sentence starts, heads and labels."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.parser.examples import Batch, Examples
from vsd_indexer.parsing.builtin.trees import DISTANCE_EDGES, distance_ranges

WIDTH = 128
LAYERS = 3
ARC_WIDTH = 64
LABEL_WIDTH = 64
ARC_SCALE = 0.25
# Rarer words have only their given vectors, since they would learn their few sentences by heart.
TUNED_WORDS = 25_000
WORD_DROPOUT = 0.04
DROPOUT = 0.05


class Outputs(NamedTuple):
    """What the last layer gives each token, in the order of its columns."""

    analysis: Tensor
    start: Tensor
    distance: Tensor
    as_child: Tensor
    as_head: Tensor
    label_as_child: Tensor
    label_as_head: Tensor


class Direction(nn.Module):
    """One direction of one LSTM layer. Its rows are for the gate that keeps, the proposal, and the gate that shows.

    What is not kept is replaced, so it needs no gate for what enters, and runs in three quarters of the time.
    """

    def __init__(self, input_width: int) -> None:
        super().__init__()
        self.of_input = nn.Parameter(torch.empty(3 * WIDTH, input_width).uniform_(-1, 1) / WIDTH**0.5)
        self.of_output = nn.Parameter(torch.empty(3 * WIDTH, WIDTH).uniform_(-1, 1) / WIDTH**0.5)
        self.bias = nn.Parameter(torch.zeros(3 * WIDTH))

    def with_four_gates(self) -> list[Tensor]:
        """The weights as PyTorch's LSTM takes them, since sigmoid(-x) is 1 - sigmoid(x)."""
        weights = [torch.cat([-rows[:WIDTH], rows]) for rows in (self.of_input, self.of_output, self.bias)]
        return [*weights, torch.zeros(4 * WIDTH)]


class Student(nn.Module):
    def __init__(self, examples: Examples) -> None:
        super().__init__()
        self.vectors = examples.vectors
        self.from_vector = nn.Linear(self.vectors.shape[1], WIDTH, bias=False)
        self.words = nn.Embedding(TUNED_WORDS + 1, WIDTH, padding_idx=TUNED_WORDS, sparse=True)
        self.parts = nn.EmbeddingBag(len(examples.features) - len(self.vectors), WIDTH, mode="sum")
        self.spaces = nn.Embedding(2, WIDTH)
        # Each layer's forward direction, then its backward one.
        self.lstm = nn.ModuleList(Direction(WIDTH if place < 2 else 2 * WIDTH) for place in range(2 * LAYERS))
        analyses = len(examples.silver.analyses)
        self.widths = [analyses, 1, len(DISTANCE_EDGES) + 1, ARC_WIDTH, ARC_WIDTH, LABEL_WIDTH, LABEL_WIDTH]
        self.outputs = nn.Linear(2 * WIDTH, sum(self.widths))
        self.labels = nn.Linear(LABEL_WIDTH, len(examples.silver.labels))

        nn.init.normal_(self.from_vector.weight, std=0.3)
        nn.init.zeros_(self.words.weight)
        nn.init.normal_(self.parts.weight, std=0.05)
        nn.init.normal_(self.spaces.weight, std=0.05)

    def word_embeddings(self, words: Tensor) -> Tensor:
        return self.from_vector(self.vectors[words]).float() + self.words(words.clamp(max=TUNED_WORDS))

    def embedded(self, batch: Batch) -> Tensor:
        words = batch.features[..., 0]
        if self.training:
            words = words * (torch.rand(words.shape) > WORD_DROPOUT)
        distinct, places = words.unique(return_inverse=True)
        parts = self.parts(batch.features[..., 1:].flatten(0, 1) - len(self.vectors)).view(*words.shape, WIDTH)
        summed = functional.embedding(places, self.word_embeddings(distinct)) + parts + self.spaces(batch.spaces)
        return functional.rms_norm(summed, (WIDTH,))

    def forward(self, batch: Batch) -> Outputs:
        inputs = functional.dropout(self.embedded(batch), DROPOUT, self.training)
        weights = [each for direction in self.lstm for each in direction.with_four_gates()]
        empty = torch.zeros(2 * LAYERS, len(inputs), WIDTH)
        options = {"has_biases": True, "num_layers": LAYERS, "dropout": 0, "bidirectional": True, "batch_first": True}
        in_context, *_ = torch.lstm(inputs, (empty, empty), weights, train=self.training, **options)
        return Outputs(*self.outputs(in_context).split(self.widths, dim=-1))

    def scores(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Of analyses, starts, heads within the right sentence, and labels for the right head."""
        outputs = self(batch)
        paragraphs, length = batch.heads.shape
        heads = ARC_SCALE * outputs.as_child @ outputs.as_head.relu().transpose(1, 2)
        heads = heads.float() + outputs.distance.float().gather(2, _ranges(length).expand(paragraphs, -1, -1))
        sentences = batch.starts.cumsum(dim=1)
        heads = heads.masked_fill(sentences[:, :, None] != sentences[:, None, :], -1e4)
        in_batch = batch.heads + length * torch.arange(paragraphs)[:, None]
        of_heads = functional.embedding(in_batch, outputs.label_as_head.flatten(0, 1))
        labels = self.labels((outputs.label_as_child + of_heads).relu())
        return outputs.analysis, outputs.start[..., 0], heads, labels

    def loss(self, batch: Batch) -> Tensor:
        """Summed over the tokens."""
        analyses, starts, heads, labels = self.scores(batch)
        loss = functional.binary_cross_entropy_with_logits(starts.float(), batch.starts.float(), reduction="sum")
        for scores, right, weight in (
            (analyses, batch.analyses, 0.7),
            (heads, batch.heads, 1),
            (labels, batch.labels, 1),
        ):
            loss += weight * functional.cross_entropy(scores.flatten(0, 1).float(), right.flatten(), reduction="sum")
        return loss


@cache
def _ranges(length: int) -> Tensor:
    return torch.tensor(distance_ranges(length))
