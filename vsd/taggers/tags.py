"""What a tagger answers: a decision among senses, and the tag that reports it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

EVIDENCE_SHOWN = 8
NEIGHBOURS_SHOWN = 3
# Less would be shown as 0.00.
LEAST_EVIDENCE = 0.005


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
class Argument:
    """Who or what takes part in a verb's event. `relation` and `lemma` are as in the index, if it has them.

    `text` is `input[start:end]`: the head, or a whole name. `phrase` is `input[phrase_start:phrase_end]`, with all its
    modifiers. With a roleset, it may have a `role` such as `ARG0`, whose `role_name` is such as "giver".
    """

    relation: str
    lemma: str
    text: str
    start: int
    end: int
    phrase: str
    phrase_start: int
    phrase_end: int
    role: str | None = None
    role_name: str | None = None

    def moved(self, offset: int) -> "Argument":
        """The same argument in a text that has `offset` more characters before it."""
        places = ("start", "end", "phrase_start", "phrase_end")
        return replace(self, **{name: getattr(self, name) + offset for name in places})


@dataclass(frozen=True)
class Tag:
    """A word of a text, and the sense that a tagger gave it. With no `sense`, `reason` says why.

    `text` is `input[start:end]`: a whole compound, but a verb without its particle. `sentence` is as it was parsed,
    with the word marked like [[this]]. `roleset`, `verbnet`, `supersense` and `ili` name the sense in other
    inventories, and `roles` are the roleset's. Only a verb has `arguments`, `negated`, `modality` and `voice`.
    """

    JSON_COLUMNS = ("alternatives", "evidence", "arguments", "roles", "verbnet")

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
    arguments: list[Argument] = field(default_factory=list)
    roleset: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    verbnet: list[str] = field(default_factory=list)
    supersense: str | None = None
    ili: str | None = None
    pos: str = "verb"
    negated: bool | None = None
    modality: str | None = None
    voice: str | None = None

    def moved(self, offset: int) -> "Tag":
        """The same tag in a text that has `offset` more characters before it."""
        if not offset:
            return self
        arguments = [each.moved(offset) for each in self.arguments]
        return replace(self, start=self.start + offset, end=self.end + offset, arguments=arguments)


class Choice(NamedTuple):
    """One sense of one of the lemmas that a target may have."""

    lemma: str
    pos: str
    sense: str


class Decision(NamedTuple):
    """A target's senses with their confidences, best first, and the method that ranked them.

    A scorer that chooses the lemma too gives the whole of each ranked choice.
    """

    ranked: list[tuple[str, float]]
    method: str
    reason: str | None = None
    evidence: Sequence[Evidence] = ()
    choices: Sequence[Choice] = ()

    @property
    def sense(self) -> str | None:
        """The best sense, if there is any."""
        return self.ranked[0][0] if self.ranked else None

    @property
    def confidence(self) -> float:
        """That of the best sense, or 0."""
        return self.ranked[0][1] if self.ranked else 0.0


def undecided(reason: str) -> Decision:
    """The decision for a target that gets no sense."""
    return Decision([], "none", reason)


def only_sense(sense: str) -> Decision:
    """The decision for a target that has no choice."""
    return Decision([(sense, 1.0)], "only-sense")


def softmax(scores: np.ndarray) -> np.ndarray:
    """Scores as shares of 1, along the last axis."""
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def by_confidence(senses: Sequence[str], scores: np.ndarray) -> list[tuple[str, float]]:
    """Senses with the softmax of their scores, best first. Ties keep the senses' order."""
    return sorted(zip(senses, softmax(scores).tolist(), strict=True), key=lambda pair: -pair[1])


def ranked_choices(choices: Sequence[Choice], confidences: np.ndarray, method: str) -> Decision:
    """The decision among some choices. Ties keep their order."""
    order = np.argsort(-confidences, kind="stable").tolist()
    listed = confidences.tolist()
    ranked = [(choices[number].sense, listed[number]) for number in order]
    return Decision(ranked, method, choices=[choices[number] for number in order])


def strongest(found: list[Evidence], neighbours: Collection[Evidence] = ()) -> list[Evidence]:
    """The evidence to show. The `neighbours` among it each weigh little, so a few are shown whatever their rank."""
    helpful = sorted(
        (each for each in found if each.weight >= LEAST_EVIDENCE), key=lambda each: (-each.weight, each.feature)
    )
    best_neighbours = list(filter(set(neighbours).__contains__, helpful))[:NEIGHBOURS_SHOWN]
    shown = dict.fromkeys([*helpful[:EVIDENCE_SHOWN], *best_neighbours])
    return [Evidence(each.feature, round(each.weight, 4)) for each in shown]
