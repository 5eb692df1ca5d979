"""A copy of release 1.0's built-in model, which a user has saved in model format 1.

A sense's score is a weighted sum of its signals: how near the tuned encoder puts the verb to the sense's gloss, the
margin of the verb's SVM if SemCor has the sense, and how common the sense is.
"""

from collections import defaultdict

import numpy as np

from vsd.features.contexts import Context
from vsd.features.vectors import Vector
from vsd.inventories import WORDNET
from vsd.taggers.model import Model, weigh
from vsd.taggers.modelfile import Contents
from vsd.taggers.tags import Decision, Evidence, by_confidence, strongest

SIGNALS = ("nearness", "margin", "unseen", "count", "order")


class SemcorModel(Model):
    """`contents.glosses` lists every sense, each verb's in WordNet's order, and the extra arrays follow that list."""

    def __init__(self, contents: Contents, parser: str, encoder: str | None) -> None:
        super().__init__(contents, parser, encoder)
        self._keys = list(contents.glosses)
        self._numbers: dict[str, list[int]] = defaultdict(list)
        for number, key in enumerate(self._keys):
            self._numbers[WORDNET.lemma_of(key)].append(number)
        self._expressions = frozenset(contents.extras["expressions"].tobytes().decode().split())

    @property
    def verbs(self) -> list[str]:
        """The verbs that it can give a sense: all of WordNet's."""
        return list(self._numbers)

    def knows(self, verb: str) -> bool:
        return verb.replace(" ", "_") in self._numbers

    def _is_expression(self, words: list[str]) -> bool:
        return "_".join(words) in self._expressions

    def _signals(self, lemma: str, vector: Vector) -> np.ndarray:
        """A row for each sense of a verb, and a column for each of `SIGNALS`."""
        extras = self._contents.extras
        numbers = self._numbers[lemma.replace(" ", "_")]
        meanings = extras["synset_vectors"][extras["synset_rows"][numbers]].astype(np.float32)
        nearness = meanings @ vector.dense["encoder"].astype(np.float32) / np.linalg.norm(meanings, axis=1)

        margins = {}
        classifier = self._classifier(lemma)
        if classifier and len(classifier.senses) > 1:
            margins = dict(zip(classifier.senses, classifier.scores([vector])[0].tolist(), strict=True))
        margin = [margins.get(self._keys[number], -1) for number in numbers]

        counts = extras["counts"][numbers]
        order = -np.log1p(range(len(numbers)))
        return np.column_stack([nearness, margin, counts == 0, np.log(counts + 0.5), order])

    def senses_of(self, lemma: str) -> list[str]:
        return [self._keys[number] for number in self._numbers.get(lemma.replace(" ", "_"), ())]

    def _why_unknown(self, lemma: str) -> str:
        return f"WordNet has no verb {lemma!r}"

    def _choose(self, context: Context, vector: Vector, explain: bool) -> Decision:
        senses = self.senses_of(context.lemma)
        weights = self.about["weights"]
        parts = self._signals(context.lemma, vector) * [weights[name] for name in SIGNALS]
        ranked = by_confidence(senses, parts.sum(axis=1))
        best, rival = (senses.index(sense) for sense, _ in ranked[:2])
        classifier = self._classifier(context.lemma)
        has_svm = classifier is not None and len(classifier.senses) > 1 and senses[best] in classifier.senses
        found = []
        if explain:
            nearness, _margin, *frequency = parts[best] - parts[rival]
            found = [
                Evidence("encoder: the verb in its sentence is nearer this sense's gloss", float(nearness)),
                Evidence("frequency: this sense's count in SemCor and place in WordNet", float(sum(frequency))),
            ]
            if classifier and has_svm:
                features = weigh(classifier, vector, self._vectoriser.names(context), ranked)
                found += [Evidence(each.feature, each.weight * weights["margin"]) for each in features]
        return Decision(ranked, "gloss+svm" if has_svm else "gloss", evidence=strongest(found))
