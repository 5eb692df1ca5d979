"""Reads the weights out of the loaded pipeline, and lays them out as the kernels read them.

Thinc stores a matrix as (outputs, inputs), with a maxout's pieces after its outputs. The kernels multiply rows from the
left, so they want (inputs, outputs), and they want each piece's outputs together, to compare pieces as whole vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.parsing.fast.kernels import HIDDEN, SLOTS, WIDTH

# The letters that begin the names of spaCy's actions, in the order of the kernels' SHIFT, REDUCE, LEFT, RIGHT, BREAK.
MOVE_LETTERS = "SDLRB"
# Scores are padded to a multiple of this, which vector instructions divide evenly.
ACTIONS_AT_ONCE = 32


class Layer(NamedTuple):
    """One residual convolution, as `kernels.convolve` takes it."""

    filters: np.ndarray  # (Winograd's 4 products, WIDTH, piece × WIDTH)
    bias: np.ndarray  # (piece × WIDTH)
    gain: np.ndarray  # (WIDTH)
    shift: np.ndarray  # (WIDTH)


class Transitions(NamedTuple):
    """What scores the parser's actions, as `kernels.attach` takes it."""

    empty_slots: np.ndarray  # (slot, piece × HIDDEN)
    bias: np.ndarray  # (piece × HIDDEN)
    action_weights: np.ndarray  # (HIDDEN, padded action)
    action_bias: np.ndarray  # (padded action)
    moves: np.ndarray  # (action)


class Weights(NamedTuple):
    """The network after its embeddings. One product gives both the parser's input and the tagger's scores."""

    layers: list[Layer]
    outputs: np.ndarray  # (1, WIDTH, HIDDEN + tag)
    output_bias: np.ndarray  # (HIDDEN + tag)
    slots: np.ndarray  # (slot, HIDDEN, piece × HIDDEN)
    transitions: Transitions

    @classmethod
    def of(cls, nlp: Any) -> "Weights":
        """Those of a loaded `en_core_web_sm`."""
        blocks = nlp.get_pipe("tok2vec").model.get_ref("encode").layers[0].layers
        parser = nlp.get_pipe("parser")
        projection = parser.model.layers[0].layers[-1]
        softmax = nlp.get_pipe("tagger").model.get_ref("softmax")
        outputs = np.vstack([projection.get_param("W"), softmax.get_param("W")])
        slots = parser.model.get_ref("lower").get_param("W")
        return cls(
            layers=[_layer(block) for block in blocks],
            outputs=_floats(_reordered(outputs, "output input", "input output")[np.newaxis]),
            output_bias=np.concatenate([projection.get_param("b"), softmax.get_param("b")]),
            slots=_floats(
                _reordered(slots, "slot output piece input", "slot input piece output").reshape(SLOTS, HIDDEN, -1)
            ),
            transitions=_transitions(parser),
        )


def _layer(block: Any) -> Layer:
    parts = {node.name: node for node in block.walk()}
    maxout = parts["maxout"]
    norm = parts["layernorm"]
    # The input is a window of three words' vectors, end to end.
    window = _reordered(maxout.get_param("W"), "output piece input", "input piece output")
    before, own, after = window.reshape(3, WIDTH, -1).astype(np.float64)
    return Layer(
        filters=_floats(np.stack([before, (before + own + after) / 2, (before - own + after) / 2, after])),
        bias=_floats(_reordered(maxout.get_param("b"), "output piece", "piece output").ravel()),
        gain=_floats(norm.get_param("G")),
        shift=_floats(norm.get_param("b")),
    )


def _transitions(parser: Any) -> Transitions:
    lower = parser.model.get_ref("lower")
    upper = parser.model.get_ref("upper")
    empty_slots = _reordered(lower.get_param("pad")[0], "slot output piece", "slot piece output")
    action_weights = _reordered(upper.get_param("W"), "action input", "input action")
    padding = -len(parser.move_names) % ACTIONS_AT_ONCE
    return Transitions(
        empty_slots=_floats(empty_slots.reshape(SLOTS, -1)),
        bias=_floats(_reordered(lower.get_param("b"), "output piece", "piece output").ravel()),
        action_weights=_floats(np.pad(action_weights, ((0, 0), (0, padding)))),
        action_bias=_floats(np.pad(upper.get_param("b"), (0, padding))),
        moves=np.array([MOVE_LETTERS.index(name[0]) for name in parser.move_names], np.int32),
    )


def _reordered(array: np.ndarray, axes: str, new_axes: str) -> np.ndarray:
    """A transpose, by the names of the axes."""
    return array.transpose([axes.split().index(axis) for axis in new_axes.split()])


def _floats(array: np.ndarray) -> np.ndarray:
    return np.array(array, np.float32, order="C")
