"""What a tagger answers: a decision among senses, and the tag that reports it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

EVIDENCE_SHOWN = 8
NEIGHBOURS_SHOWN = 3


@dataclass(frozen=True)
class Alternative:
    """A sense that a tagger ranked below the one it chose."""

    sense: str
    synset: str | None
    gloss: str | None
    confidence: float


@dataclass(frozen=True)
class Evidence:
    """One reason for a tag: a `feature` in words, and how far its `weight` put the chosen sense ahead."""

    feature: str
    weight: float


@dataclass(frozen=True)
class Tag:
    """A word of a text, and the sense that a tagger gave it. With no `sense`, `reason` says why.

    `text` is `input[start:end]`, the verb without its particle. `sentence` is as it was parsed, with the verb marked
    like [[this]].
    """

    text: str
    start: int
    end: int
    lemma: str
    sense: str | None
    synset: str | None
    gloss: str | None
    confidence: float | None
    method: str
    reason: str | None
    sentence: str
    alternatives: list[Alternative] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)


class Decision(NamedTuple):
    """A target's senses with their confidences, best first, and the method that ranked them."""

    ranked: list[tuple[str, float]]
    method: str
    reason: str | None = None
    evidence: Sequence[Evidence] = ()

    @property
    def sense(self) -> str | None:
        """The best sense, if there is any."""
        return self.ranked[0][0] if self.ranked else None


def undecided(reason: str) -> Decision:
    """The decision for a target that gets no sense."""
    return Decision([], "none", reason)


def only_sense(sense: str) -> Decision:
    """The decision for a target that has no choice."""
    return Decision([(sense, 1.0)], "only-sense")


def by_confidence(senses: Sequence[str], scores: np.ndarray) -> list[tuple[str, float]]:
    """Senses with the softmax of their scores, best first. Ties keep the senses' order."""
    odds = np.exp(scores - scores.max())
    confidences = (odds / odds.sum()).tolist()
    return sorted(zip(senses, confidences, strict=True), key=lambda pair: -pair[1])


def strongest(found: list[Evidence]) -> list[Evidence]:
    """The evidence to show. Each neighbour weighs little and there are many, so a few are shown whatever their rank."""
    helpful = sorted((each for each in found if each.weight > 0), key=lambda each: (-each.weight, each.feature))
    neighbours = [each for each in helpful if "has the neighbour" in each.feature]
    shown = dict.fromkeys([*helpful[:EVIDENCE_SHOWN], *neighbours[:NEIGHBOURS_SHOWN]])
    return [Evidence(each.feature, round(each.weight, 4)) for each in shown]
