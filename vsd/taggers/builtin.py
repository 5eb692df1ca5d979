"""The built-in model, for every WordNet verb. `recipes/tagger.py` builds it.

A sense's score is a weighted sum of its signals: how near the tuned encoder puts the verb to the sense's gloss, the
margin of the verb's SVM if SemCor has the sense, and how common the sense is.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from vsd.features.contexts import Context
from vsd.taggers import modelfile
from vsd.taggers.model import Model, weigh
from vsd.taggers.modelfile import Contents
from vsd.taggers.svm import Vector
from vsd.taggers.tagger import Decision, Evidence, ranking, strongest, undecided
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.resources.downloads import ENCODER

MODEL_FILE = Path(__file__).with_name("data") / "semcor.vsd"
SIGNALS = ("nearness", "margin", "unseen", "count", "order")
LONGEST_EXPRESSION = 4


class BuiltinModel(Model):
    """`contents.glosses` lists every sense, each verb's in WordNet's order; the extra arrays follow that list."""

    def __init__(self, contents: Contents) -> None:
        super().__init__(contents, DEFAULT_PARSER, ENCODER)
        self._keys = list(contents.glosses)
        self._senses: dict[str, list[int]] = defaultdict(list)
        for number, key in enumerate(self._keys):
            self._senses[key.partition("%")[0]].append(number)
        self._expressions = frozenset(contents.extras["expressions"].tobytes().decode().split())

    @property
    def verbs(self) -> list[str]:
        return list(self._senses)

    def knows(self, verb: str) -> bool:
        return verb.replace(" ", "_") in self._senses

    def baseline(self, lemma: str, pos: str) -> str | None:
        return next(iter(self.senses(lemma)), None)

    def senses(self, lemma: str) -> list[str]:
        return [self._keys[number] for number in self._senses.get(lemma.replace(" ", "_"), ())]

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """Besides particles, the next words may make a set expression with the verb: "take place", "deal with"."""
        following = [word.lower() for word in clauses.parse.words[verb + 1 : verb + LONGEST_EXPRESSION]]
        for length in range(len(following), 0, -1):
            if (lemma := "_".join([clauses.parse.lemmas[verb].lower(), *following[:length]])) in self._expressions:
                return lemma
        return super().lemma_of(clauses, verb)

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        senses = [self.senses(context.lemma) for context in contexts]
        open_ones = [context for context, keys in zip(contexts, senses, strict=True) if len(keys) > 1]
        vectors, decisions = iter(self.describer.vectors(open_ones) if open_ones else ()), []
        for context, keys in zip(contexts, senses, strict=True):
            if not keys:
                decisions.append(undecided(f"WordNet has no verb {context.lemma!r}"))
            elif len(keys) == 1:
                decisions.append(Decision([(keys[0], 1.0)], "only-sense"))
            else:
                decisions.append(self._choose(context, keys, next(vectors), explain))
        return decisions

    def signals(self, lemma: str, vector: Vector) -> np.ndarray:
        """A row for each sense, and a column for each of `SIGNALS`."""
        extras, numbers = self._contents.extras, self._senses[lemma.replace(" ", "_")]
        meanings = extras["synset_vectors"][extras["synset_rows"][numbers]].astype(np.float32)
        nearness = meanings @ vector.dense["encoder"].astype(np.float32) / np.linalg.norm(meanings, axis=1)
        classifier, margins = self._classifier(lemma), {}
        if classifier and len(classifier.senses) > 1:
            margins = dict(zip(classifier.senses, classifier.scores([vector])[0].tolist(), strict=True))
        margin, counts = [margins.get(self._keys[number], -1) for number in numbers], extras["counts"][numbers]
        return np.column_stack([nearness, margin, counts == 0, np.log(counts + 0.5), -np.log1p(range(len(numbers)))])

    def _choose(self, context: Context, keys: list[str], vector: Vector, explain: bool) -> Decision:
        weights, signals = self.about["weights"], self.signals(context.lemma, vector)
        parts = signals * [weights[name] for name in SIGNALS]
        ranked, classifier = ranking(keys, parts.sum(axis=1)), self._classifier(context.lemma)
        best, rival = (keys.index(key) for key, _ in ranked[:2])
        has_svm = classifier is not None and len(classifier.senses) > 1 and keys[best] in classifier.senses
        found = []
        if explain:
            lead = parts[best] - parts[rival]
            found = [
                Evidence("encoder: the verb in its sentence is nearer this sense's gloss", float(lead[0])),
                Evidence("frequency: this sense's count in SemCor and place in WordNet", float(lead[2:].sum())),
            ]
            if classifier and has_svm:
                features = weigh(classifier, vector, self.describer.names(context), ranked)
                found += [Evidence(each.feature, each.weight * weights["margin"]) for each in features]
        return Decision(ranked, "gloss+svm" if has_svm else "gloss", evidence=strongest(found))


@cache
def builtin_tagger() -> BuiltinModel:
    return BuiltinModel(modelfile.read(MODEL_FILE))


def builtin_adapter() -> bytes:
    return modelfile.read(MODEL_FILE).adapter
