"""A trained network as the arrays that ship."""

import torch
from torch import Tensor, nn

from recipes.senses.lessons import Batch
from recipes.senses.network import Network
from vsd.features.weights import MATRICES, Weights, in_8_bits, rounded

# The embeddings go in 6 bits. That loses nothing that matters, and they compress.
LARGEST_EMBEDDING = 31


def weights_of(network: Network, samples: list[Batch]) -> Weights:
    """Rounded, with scales that suit the inputs which each matrix meets in some samples."""
    weights = rounded(network.weights() | _ranges(network, samples))
    weights["pieces"], weights["pieces.steps"] = in_8_bits(weights["pieces"], LARGEST_EMBEDDING)
    return weights


def _ranges(network: Network, samples: list[Batch]) -> Weights:
    """The least and the greatest value that each matrix meets in each channel of its inputs."""
    names = {module: name for name, module in network.named_modules() if name.endswith((*MATRICES, "project"))}
    ranges: dict[str, Tensor] = {}

    def note(module: nn.Module, inputs: tuple[Tensor]) -> None:
        name = f"{names[module].removeprefix('layers.')}.ranges"
        ranges[name] = torch.stack(torch.cat([inputs[0], ranges.get(name, inputs[0][:0])]).aminmax(dim=0))

    hooks = [module.register_forward_pre_hook(note) for module in names]
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        for batch in samples:
            network(batch)
    for hook in hooks:
        hook.remove()
    return {name: values.cpu().numpy() for name, values in ranges.items()}
