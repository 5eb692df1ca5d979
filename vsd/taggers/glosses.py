"""The built-in models, which need no training data for a verb. `recipes/tagger.py` builds them.

A sense's score is a weighted sum of its signals: how near the tuned encoder puts the verb to the sense's vector, how
common the sense is, and for a verb of several words how well the sentence has them.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from vsd.features.contexts import Context
from vsd.features.pieces import Span
from vsd.inventories import NAMED, WORDNET, Inventory
from vsd.taggers.expressions import EXPRESSION_SIGNALS, Reading
from vsd.taggers.lexicon import FREQUENCY_SIGNALS, SIGNALS, Lexicon
from vsd.taggers.model import Model
from vsd.taggers.modelfile import Contents
from vsd.taggers.tags import Decision, Evidence, only_sense, ranked_choices, softmax, strongest, undecided
from vsd_indexer.records.arguments import Clauses

_REASONS = {
    "encoder: the verb in its sentence is nearer this sense's gloss and examples": ("nearness",),
    "frequency: this sense's count in tagged text and its place in the inventory": FREQUENCY_SIGNALS,
    "expression: the words after the verb": EXPRESSION_SIGNALS,
}


class GlossModel(Model):
    """A built-in model or a saved copy of one, for the inventory that its `about` names."""

    method = "gloss"
    reads_around = False

    def __init__(self, contents: Contents, parser: str) -> None:
        assert contents.tuning
        super().__init__(contents, parser, contents.tuning.base)
        self.inventory: Inventory = NAMED.get(contents.about["inventory"], WORDNET)
        self._lexicon = Lexicon(contents.tables[self.inventory.name.lower()], contents.extras["meanings"])

    @property
    def verbs(self) -> list[str]:
        """The verbs that it can give a sense: all of its inventory's."""
        return [lemma.replace(" ", "_") for lemma in self._lexicon.lemmas]

    def knows(self, verb: str) -> bool:
        return verb.replace("_", " ") in self._lexicon.lemmas

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """The plain verb. Whether it begins an expression is decided along with its sense."""
        plain = (spelling for spelling in self._spellings(clauses, verb) if " " not in spelling and "_" not in spelling)
        return next(filter(self._begins_a_lemma, plain), clauses.parse.lemmas[verb].lower())

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        readings = list(map(self.readings, contexts))
        needs = list(map(self._needs_vector, readings))
        vectors = iter(self.vectors([context for context, need in zip(contexts, needs, strict=True) if need]))
        decisions = []
        for context, own, need in zip(contexts, readings, needs, strict=True):
            if need:
                decisions.append(self.choose_among(context, own, next(vectors), explain))
            elif own:
                decisions.append(only_sense(self.senses_of(own[0].lemma)[0])._replace(lemmas=[own[0].lemma]))
            else:
                decisions.append(undecided(f"{self.inventory.name} has no verb {context.lemma!r}"))
        return decisions

    def readings(self, context: Context) -> list[Reading]:
        """The lemmas that a target may have. Only WordNet's tagged data tells a phrasal verb by its lemma."""
        return self._lexicon.expressions.readings(context, context.is_lemma_given and self.inventory is WORDNET)

    def vectors(self, contexts: Sequence[Context]) -> list[np.ndarray]:
        """The tuned encoder's vector for each target."""
        return self._encoded([(context.sentence.text, context.span(context.token)) for context in contexts])

    def choices(self, readings: list[Reading]) -> list[tuple[str, str]]:
        """Each sense of each reading, after its lemma."""
        return [(reading.lemma, sense) for reading in readings for sense in self.senses_of(reading.lemma)]

    def signals(self, readings: list[Reading], vector: np.ndarray) -> np.ndarray:
        """A row for each of the `choices`, and a column for each signal."""
        return self._lexicon.signals(readings, vector)

    def choose_among(self, context: Context, readings: list[Reading], vector: np.ndarray, explain: bool) -> Decision:
        """Decide on a target that has some readings, given its vector."""
        choices = self.choices(readings)
        parts = self.signals(readings, vector) * self._weights
        decision = ranked_choices(*_merged(choices, softmax(parts.sum(axis=1))), self.method)
        if not explain or len(choices) < 2:
            return decision
        return decision._replace(evidence=evidence_of(parts, SIGNALS, _REASONS))

    def _encoded(self, targets: Sequence[tuple[str, Span]]) -> list[np.ndarray]:
        if not targets:
            return []
        assert self._vectoriser.encoder
        vectors = self._vectoriser.encoder.vectors(targets, self.cache_megabytes, self.threads)
        return [vector.astype(np.float32) for vector in vectors]

    @cached_property
    def _weights(self) -> np.ndarray:
        return np.array([self.about["weights"][name] for name in SIGNALS])

    def _begins_a_lemma(self, verb: str) -> bool:
        return self._lexicon.expressions.has_head(verb)

    def senses_of(self, lemma: str) -> list[str]:
        return [key for key, _, _ in self._lexicon.lemmas.get(lemma.replace("_", " "), ())]

    def _needs_vector(self, readings: list[Reading]) -> bool:
        return len(readings) > 1 or any(len(self._lexicon.lemmas[reading.lemma]) > 1 for reading in readings)


def evidence_of(parts: np.ndarray, signals: Sequence[str], reasons: Mapping[str, Sequence[str]]) -> list[Evidence]:
    """How far each reason's signals put the best choice ahead of the next. `parts` has a row for each choice."""
    best, rival = np.argsort(-parts.sum(axis=1), kind="stable")[:2]
    lead = dict(zip(signals, (parts[best] - parts[rival]).tolist(), strict=True))
    return strongest([Evidence(reason, sum(lead[name] for name in names)) for reason, names in reasons.items()])


def _merged(choices: list[tuple[str, str]], confidences: np.ndarray) -> tuple[list[tuple[str, str]], np.ndarray]:
    """A roleset may be listed both with a particle and without. It is then one choice, under its likelier lemma."""
    if len({key for _, key in choices}) == len(choices):
        return choices, confidences
    likeliest: dict[str, tuple[str, str]] = {}
    totals = Counter[str]()
    for number in np.argsort(-confidences, kind="stable"):
        key = choices[number][1]
        likeliest.setdefault(key, choices[number])
        totals[key] += confidences[number]
    return list(likeliest.values()), np.array(list(totals.values()))


def as_example(verb: str, gloss: str) -> tuple[str, Span]:
    """A gloss as a sentence with its verb in it. The tuned encoders have learnt to read this form."""
    return f"to {verb}: {gloss}", (3, 3 + len(verb.split()[0]))
