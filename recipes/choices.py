"""Fitting the weights of a choice among senses, by conditional logistic regression."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from vsd.datasets import Instance, load_dataset
from vsd_indexer.parsing import DEFAULT_PARSER


@dataclass(frozen=True)
class Choices:
    """The `signals[instance, sense, signal]`, padded to the most senses; which are real, and which right."""

    signals: np.ndarray
    real: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, signals: list[np.ndarray], right: list[list[bool]]) -> "Choices":
        """From each instance's signals, a row a sense, and whether each sense is right."""
        most = max(map(len, right))
        return cls(
            np.array([np.pad(rows, ((0, most - len(rows)), (0, 0))) for rows in signals]),
            np.array([np.arange(most) < len(marks) for marks in right]),
            np.array([marks + [False] * (most - len(marks)) for marks in right]),
        )

    def only(self, columns: list[int]) -> "Choices":
        """The same with only some signals."""
        return Choices(self.signals[:, :, columns], self.real, self.right)

    def scores(self, weights: np.ndarray) -> np.ndarray:
        """By instance and sense."""
        return np.where(self.real, self.signals @ weights, -1e9)

    def accuracy(self, weights: np.ndarray) -> float:
        """In percent."""
        return 100 * self.right[np.arange(len(self.right)), self.scores(weights).argmax(axis=1)].mean()

    def loss(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The mean negative log-likelihood of a right sense, and its gradient."""
        answerable = self.right.any(axis=1)
        scores = self.scores(weights)[answerable]
        right = np.where(self.right[answerable], scores, -1e9)
        of_all = logsumexp(scores, axis=1, keepdims=True)
        of_right = logsumexp(right, axis=1, keepdims=True)
        surprise = np.exp(scores - of_all) - np.exp(right - of_right)
        gradient = np.einsum("is,isk->k", surprise, self.signals[answerable]) / len(scores)
        return (of_all - of_right).mean(), gradient


def fit(sets: list[Choices], signed: bool = True) -> np.ndarray:
    """The best weights. Each set counts alike, whatever its size. Unless `signed`, no weight is negative."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        values, gradients = zip(*(each.loss(weights) for each in sets), strict=True)
        return sum(values) + 1e-5 * weights @ weights, sum(gradients) + 2e-5 * weights

    size = sets[0].signals.shape[2]
    return minimize(loss, np.zeros(size), jac=True, method="L-BFGS-B", bounds=[(None if signed else 0, None)] * size).x


def accuracies(sets: dict[str, Choices], weights: np.ndarray) -> str:
    """Each set's name and accuracy, on one line."""
    return ", ".join(f"{name} {each.accuracy(weights):.1f}" for name, each in sets.items())


def semeval2007(data: Path, pos: str = "verb") -> list[Instance]:
    """The customary development set."""
    folder = data / "senses" / "all-words"
    return load_dataset(
        folder / "semeval2007.data.xml", folder / "semeval2007.gold.key.txt", DEFAULT_PARSER, pos
    ).instances
