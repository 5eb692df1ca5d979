"""The encoder in PyTorch, for training: frozen weights, and low-rank changes to them that learn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch._inductor import config as compiler_config
from torch.nn import functional

from vsd.features.weights import HEADS, LARGEST_WEIGHT, LAYERS, MATRICES, Weights

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# Every batch has room for this many pieces, so that a layer is compiled only once.
PIECES = 1536
# Attention pads each input to the next of these lengths.
SHELVES = (16, 24, 36, 64, 128)
# A forked worker would wait for ever on its parent's pool of compiling threads.
compiler_config.compile_threads = 1


class Excerpt(NamedTuple):
    """One input, and each target's place in it."""

    ids: list[int]
    places: list[slice]


Input = TypeVar("Input", bound=Excerpt)
# The frozen matrices in 8 bits, as oneDNN lays them out, each with the step of each of its rows.
_packed: list[tuple[Tensor, Tensor]] = []


def _pack(matrix: Tensor) -> tuple[Tensor, Tensor]:
    """A matrix's number in `_packed`, and the scale of its columns. Those are evened out, for finer steps."""
    scales = matrix.abs().amax(0).clamp(min=1e-6) ** 0.5
    steps = (matrix / scales).abs().amax(1).clamp(min=1e-12) / LARGEST_WEIGHT
    whole = (matrix / scales / steps[:, None]).round().to(torch.int8).contiguous()
    _packed.append((torch.ops.onednn.qlinear_prepack(whole, [PIECES, matrix.shape[1]]), steps))
    return torch.tensor([len(_packed) - 1]).expand(len(matrix)), scales


@torch.library.custom_op("recipe::product", mutates_args=())
def _product_of_bytes(inputs: Tensor, number: Tensor) -> Tensor:
    matrix, steps = _packed[int(number[0])]
    zeros = torch.zeros(len(steps), dtype=torch.long)
    return torch.ops.onednn.qlinear_pointwise(
        inputs, 1.0, 128, matrix, steps, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )


@_product_of_bytes.register_fake
def _(inputs: Tensor, number: Tensor) -> Tensor:
    return inputs.new_empty((len(inputs), len(number)), dtype=torch.float32)


def _product(inputs: Tensor, number: Tensor, scales: Tensor) -> Tensor:
    scaled = inputs * scales
    steps = scaled.abs().amax(1, keepdim=True).clamp(min=1e-20) / 127
    return _product_of_bytes(((scaled / steps).round() + 128).to(torch.uint8), number) * steps


class _FrozenProduct(torch.autograd.Function):
    """A product with a fixed matrix. In 8 bits, both ways, a processor does it twice as fast."""

    @staticmethod
    def forward(context, inputs: Tensor, matrix: tuple[Tensor, Tensor], transposed: tuple[Tensor, Tensor]) -> Tensor:
        context.save_for_backward(*transposed)
        return _product(inputs, *matrix)

    @staticmethod
    def backward(context, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _product(gradient, *context.saved_tensors), None, None


class _Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        self.weight = weight
        self.packed = (_pack(weight), _pack(weight.T)) if DEVICE == "cpu" else ()
        self.rank = rank
        self.bias = nn.Parameter(bias.clone(), requires_grad=rank > 0)
        self.down = nn.Parameter(torch.randn(rank, weight.shape[1]) / (3 * weight.shape[1]) ** 0.5)
        self.up = nn.Parameter(torch.zeros(weight.shape[0], rank))

    def forward(self, inputs: Tensor) -> Tensor:
        frozen = _FrozenProduct.apply(inputs, *self.packed) if self.packed else inputs @ self.weight.T
        if not self.rank:
            return frozen + self.bias
        return frozen + self.bias + inputs @ self.down.T @ self.up.T


def _norm(base: dict[str, Tensor], name: str, learns: bool) -> nn.LayerNorm:
    norm = nn.LayerNorm(len(base[f"{name}.weight"]))
    norm.load_state_dict({kind: base[f"{name}.{kind}"] for kind in ("weight", "bias")})
    return norm.requires_grad_(learns)


class _Layer(nn.Module):
    def __init__(self, base: dict[str, Tensor], number: int, rank: int) -> None:
        super().__init__()
        for name in MATRICES:
            setattr(self, name, _Linear(base[f"{number}.{name}.weight"], base[f"{number}.{name}.bias"], rank))
        self.first_norm = _norm(base, f"{number}.first_norm", rank > 0)
        self.second_norm = _norm(base, f"{number}.second_norm", rank > 0)


@torch.compile(dynamic=False)
def _before_attention(layer: _Layer, states: Tensor) -> Tensor:
    return layer.attend(states)


@torch.compile(dynamic=False)
def _after_attention(layer: _Layer, states: Tensor, attended: Tensor) -> Tensor:
    states = layer.first_norm(states + layer.merge(attended))
    return layer.second_norm(states + layer.contract(functional.gelu(layer.expand(states))))


class _Shelves:
    """A batch's inputs, which lie end to end, in padded groups of like length. Only attention needs that."""

    def __init__(self, lengths: np.ndarray, distances: Tensor | None) -> None:
        starts = lengths.cumsum() - lengths
        shelf_of = np.searchsorted(SHELVES, lengths)
        padded = []
        self.masks = []
        for shelf in np.unique(shelf_of):
            own = shelf_of == shelf
            places = np.arange(longest := lengths[own].max())
            is_piece = places < lengths[own, None]
            padded.append(np.where(is_piece, starts[own, None] + places, -1).ravel())
            mask = torch.where(torch.tensor(is_piece), 0.0, -1e4)[:, None, None]
            self.masks.append(mask if distances is None else mask + distances[:, :longest, :longest])
        pieces = np.concatenate(padded)
        back = np.zeros(PIECES, int)
        back[pieces[pieces >= 0]] = np.flatnonzero(pieces >= 0)
        self.sizes = list(map(len, padded))
        self.pieces = torch.tensor(pieces.clip(0))
        self.back = torch.tensor(back)

    def attended(self, joined: Tensor) -> Tensor:
        results = []
        for shelf, mask in zip(joined.index_select(0, self.pieces).split(self.sizes), self.masks, strict=True):
            queries, keys, values = shelf.view(len(mask), mask.shape[3], 3, HEADS, -1).transpose(1, 3).unbind(2)
            result = functional.scaled_dot_product_attention(queries, keys, values, mask)
            results.append(result.transpose(1, 2).reshape(len(shelf), -1))
        return torch.cat(results).index_select(0, self.back)


class Network(nn.Module):
    """The embeddings and the first `frozen` layers do not learn, which also spares them the backward pass."""

    def __init__(self, weights: Weights, rank: int = 0, frozen: int = 0) -> None:
        super().__init__()
        self.base = base = {name: torch.tensor(array) for name, array in weights.items()}
        self.norm = _norm(base, "norm", learns=False)
        self.layers = nn.ModuleList(_Layer(base, number, rank if number >= frozen else 0) for number in range(LAYERS))
        self.project = nn.Identity()
        if "project.weight" in base:
            self.project = nn.Linear(*reversed(base["project.weight"].shape))
            self.project.load_state_dict({kind: base[f"project.{kind}"] for kind in ("weight", "bias")})

    def forward(self, batch: Sequence[Excerpt]) -> Tensor:
        """For each target of a batch, in order, the mean of its pieces in the last layer, projected to unit length."""
        ids: list[int] = []
        places: list[int] = []
        members: list[int] = []
        firsts = []
        for excerpt in batch:
            for place in excerpt.places:
                firsts.append(len(members))
                members += range(len(ids) + place.start, len(ids) + place.stop)
            ids += excerpt.ids
            places += range(len(excerpt.ids))
        padding = [0] * (PIECES - len(ids))
        shelves = _Shelves(np.array([len(excerpt.ids) for excerpt in batch]), self.base.get("distances"))
        states = self.norm(self.base["pieces"][ids + padding] + self.base["places"][places + padding])
        for layer in self.layers:
            states = _after_attention(layer, states, shelves.attended(_before_attention(layer, states)))
        pooled = functional.embedding_bag(torch.tensor(members), states, torch.tensor(firsts))
        return functional.normalize(self.project(pooled))

    def weights(self) -> Weights:
        """With what it has learnt added in."""
        learnt = {name.removeprefix("layers."): tensor for name, tensor in self.state_dict().items()}
        for matrix in [name.removesuffix(".up") for name in learnt if name.endswith(".up")]:
            change = learnt.pop(f"{matrix}.up") @ learnt.pop(f"{matrix}.down")
            learnt[f"{matrix}.weight"] = self.base[f"{matrix}.weight"] + change
        return {name: tensor.cpu().numpy() for name, tensor in (self.base | learnt).items()}


def batches_of(excerpts: Iterable[Input]) -> Iterator[list[Input]]:
    """Full batches. An input that does not fit waits for the next batch, and lets shorter ones pass."""
    waiting: list[Input] = []
    batch: list[Input] = []
    room = PIECES
    for excerpt in excerpts:
        if len(excerpt.ids) <= room:
            batch.append(excerpt)
            room -= len(excerpt.ids)
            continue
        waiting.append(excerpt)
        if len(waiting) == 6:
            yield batch
            batch, waiting = waiting, []
            room = PIECES - sum(len(each.ids) for each in batch)
    yield from filter(None, (batch, waiting))
