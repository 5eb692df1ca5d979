"""The scorer of the built-in model, which needs no training data for a word. `recipes/tagger.py` builds it.

A sense's score is a weighted sum of its signals: how near the tuned encoder puts the word to the sense's vector, how
common the sense is, and how well the sentence has the sense's lemma, which may be such as "call off" or "arms".
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from vsd.features.contexts import Context
from vsd.features.pieces import Span
from vsd.inventories import PROPBANK, WORDNET, Inventory
from vsd.taggers.expressions import READING_SIGNALS, Expressions, Reading, spaced
from vsd.taggers.scorer import Contents, Options, StoredScorer
from vsd.taggers.tags import Choice, Decision, Evidence, ranked_choices, softmax, strongest

FREQUENCY_SIGNALS = ("unseen", "count", "order")
SIGNALS = ("nearness", *FREQUENCY_SIGNALS, *READING_SIGNALS)
# How much the other uses of a noun, an adjective or an adverb in its text count beside it. They do not help a verb.
DISCOURSE = 0.5

_REASONS = {
    "encoder: the word in its sentence is nearer this sense's gloss and examples": ("nearness",),
    "frequency: this sense's count in tagged text and its place in the inventory": FREQUENCY_SIGNALS,
    "expression: the word's form and the words after it": READING_SIGNALS,
}


class Senses(NamedTuple):
    """One lemma's senses: their keys, their vectors at unit length, and their `FREQUENCY_SIGNALS`."""

    keys: list[str]
    choices: list[Choice]
    vectors: np.ndarray
    frequencies: np.ndarray


def senses_in(contents: Contents, inventory: Inventory, lemma: str, pos: str) -> Senses:
    """Commonest first. The only sense of a noun, an adjective or an adverb may have no vector, and then has zeros."""
    senses = inventory.senses(lemma, pos)
    rows = np.array([contents.tables["rows"].get(sense.synset or sense.key, -1) for sense in senses], int)
    vectors = contents.extras["meanings"][rows].astype(np.float32)
    vectors *= (rows >= 0)[:, None] / np.linalg.norm(vectors, axis=1, keepdims=True)
    counts = np.array([contents.tables["counts"].get(sense.key, 0) for sense in senses])
    frequencies = np.column_stack([counts == 0, np.log(counts + 0.5), -np.log1p(range(len(senses)))])
    keys = [sense.key for sense in senses]
    return Senses(keys, [Choice(lemma, pos, key) for key in keys], vectors, frequencies)


class GlossScorer(StoredScorer):
    """For WordNet or PropBank, whose senses the contents both have vectors for."""

    reads_around = False

    def __init__(self, contents: Contents, inventory: Inventory = WORDNET) -> None:
        super().__init__(replace(contents, about=contents.about | {"inventory": inventory.name.lower()}))
        self.inventory: Inventory = inventory
        self.parts_of_speech = tuple(pos for pos in inventory.parts_of_speech if pos in self.about["parts_of_speech"])

    @cached_property
    def expressions(self) -> Expressions:
        return Expressions(map(spaced, self.inventory.lemmas("verb")))

    @cached_property
    def listed(self) -> Callable[[str, str], Senses]:
        """`senses_in` its inventory, for a lemma and a part of speech."""
        return lru_cache(20_000)(partial(senses_in, self.contents, self.inventory))

    def lemmas(self, pos: str) -> list[str]:
        """With underscores between their words, as WordNet has them."""
        return [lemma.replace(" ", "_") for lemma in self.inventory.lemmas(pos)]

    def senses(self, lemma: str, pos: str) -> list[str]:
        return super().senses(lemma, pos) if pos in self.parts_of_speech else []

    def readings(self, context: Context) -> list[Reading]:
        """A marked word may be in another part of speech, if the parser's has vectors to compare."""
        readings = self._own_readings(context)
        if context.rivals and all(self.listed(lemma, pos).vectors.any() for lemma, pos, _ in readings):
            others = (reading for rival in context.rivals for reading in self._own_readings(rival))
            readings += [reading._replace(signals=reading.signals | {"overruled"}) for reading in others]
        return readings

    def features(self, contexts: Sequence[Context], options: Options) -> list[np.ndarray]:
        """A word tends to keep one sense in a text, so each use's vector leans towards those of the others."""
        vectors = self.vectors([context.target for context in contexts], options)
        together = defaultdict(list)
        for number, context in enumerate(contexts):
            if context.document and context.pos != "verb":
                together[context.document, context.lemma, context.pos].append(number)
        for numbers in (numbers for numbers in together.values() if numbers[1:]):
            own = np.array([vectors[number] for number in numbers])
            for number, leaning in zip(numbers, own + DISCOURSE * (own.sum(axis=0) - own) / len(own), strict=True):
                vectors[number] = leaning / np.linalg.norm(leaning)
        return vectors

    def signals(self, readings: list[Reading], vector: np.ndarray, options: Options) -> np.ndarray:
        """A row for each of the `choices`, and a column for each of `SIGNALS`."""
        blocks = []
        for reading in readings:
            senses = self.listed(reading.lemma, reading.pos)
            block = np.empty((len(senses.keys), len(SIGNALS)))
            block[:, 0] = senses.vectors @ vector
            block[:, 1 : -len(READING_SIGNALS)] = senses.frequencies
            block[:, -len(READING_SIGNALS) :] = reading.marks
            blocks.append(block)
        return np.concatenate(blocks)

    def choose_among(self, context: Context, readings: list[Reading], vector: np.ndarray, options: Options) -> Decision:
        parts = self.signals(readings, vector, options) * [self.about["weights"][name] for name in SIGNALS]
        if self.inventory.name == PROPBANK.name:  # Its senses are coarser, so the same lead makes one surer.
            parts *= self.about["roleset_scale"]
        choices = [choice for lemma, pos, _ in readings for choice in self.listed(lemma, pos).choices]
        decision = ranked_choices(*_merged(choices, softmax(parts.sum(axis=1))), "gloss")
        return decision._replace(evidence=evidence_of(parts, SIGNALS, _REASONS)) if options.explain else decision

    def _own_readings(self, context: Context) -> list[Reading]:
        """Only WordNet's tagged data tells a phrasal verb by its lemma. "Arms" is a lemma beside "arm"."""
        is_settled = context.is_lemma_given and self.inventory.name == WORDNET.name
        if context.pos == "verb":
            return self.expressions.readings(context, self.knows, is_settled)
        readings = super().readings(context)
        typed = context.parse.words[context.token].lower()
        if not is_settled and context.size == 1 and typed != context.lemma and self.senses(typed, context.pos):
            readings.append(Reading(typed, context.pos, frozenset({"inflected"})))
        return readings

    def _is_verb(self, lemma: str) -> bool:
        """Only a plain verb will do. Whether it begins an expression is decided along with its sense."""
        return " " not in lemma and (self.knows(lemma, "verb") or bool(self.expressions.beginning_with(lemma)))


def evidence_of(parts: np.ndarray, signals: Sequence[str], reasons: Mapping[str, Sequence[str]]) -> list[Evidence]:
    """How far each reason's signals put the best choice ahead of the next. `parts` has a row for each choice."""
    if len(parts) < 2:
        return []
    best, rival = np.argsort(-parts.sum(axis=1), kind="stable")[:2]
    lead = dict(zip(signals, (parts[best] - parts[rival]).tolist(), strict=True))
    return strongest([Evidence(reason, sum(lead[name] for name in names)) for reason, names in reasons.items()])


def _merged(choices: list[Choice], confidences: np.ndarray) -> tuple[list[Choice], np.ndarray]:
    """A roleset may be listed both with a particle and without. It is then one choice, under its likelier lemma."""
    if len({choice.sense for choice in choices}) == len(choices):
        return choices, confidences
    likeliest: dict[str, Choice] = {}
    totals = Counter[str]()
    for number in np.argsort(-confidences, kind="stable"):
        key = choices[number].sense
        likeliest.setdefault(key, choices[number])
        totals[key] += confidences[number]
    return list(likeliest.values()), np.array(list(totals.values()))


def as_example(lemma: str, pos: str, gloss: str) -> tuple[str, Span]:
    """A gloss as a sentence with its word in it. The built-in encoder has learnt to read this form."""
    if pos == "verb":
        return f"to {lemma}: {gloss}", (3, 3 + len(lemma.split()[0]))
    return f"{lemma}: {gloss}", (lemma.rfind(" ") + 1, len(lemma))
