"""The built-in model, for every WordNet verb. `recipes/tagger.py` builds it.

A sense's score is a weighted sum of its signals: how near the tuned encoder puts the verb to the sense's gloss, the
margin of the verb's SVM if SemCor has the sense, and how common the sense is.
"""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from vsd.features.contexts import Context
from vsd.features.vectors import Vector
from vsd.inventories import WORDNET
from vsd.taggers import modelfile
from vsd.taggers.model import Model, weigh
from vsd.taggers.modelfile import Contents
from vsd.taggers.tags import Decision, Evidence, by_confidence, strongest
from vsd_indexer.parsing import DEFAULT_PARSER, describe_parser
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.resources.table import ENCODER

MODEL_FILE = Path(__file__).with_name("data") / "semcor.vsd"
SIGNALS = ("nearness", "margin", "unseen", "count", "order")
LONGEST_EXPRESSION = 4


class BuiltinModel(Model):
    """The built-in model, or a saved copy of it.

    `contents.glosses` lists every sense, each verb's in WordNet's order, and the extra arrays follow that list.
    """

    def __init__(self, contents: Contents, parser: str = DEFAULT_PARSER, encoder: str | None = ENCODER) -> None:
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

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """Besides particles, the next words may make a set expression with the verb: "take place", "deal with"."""
        head = clauses.parse.lemmas[verb].lower()
        following = [word.lower() for word in clauses.parse.words[verb + 1 : verb + LONGEST_EXPRESSION]]
        for length in range(len(following), 0, -1):
            expression = "_".join([head, *following[:length]])
            if expression in self._expressions:
                return expression
        return super().lemma_of(clauses, verb)

    def signals(self, lemma: str, vector: Vector) -> np.ndarray:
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

    def _senses(self, lemma: str) -> list[str]:
        return [self._keys[number] for number in self._numbers.get(lemma.replace(" ", "_"), ())]

    def _why_unknown(self, lemma: str) -> str:
        return f"WordNet has no verb {lemma!r}"

    def _choose(self, context: Context, vector: Vector, explain: bool) -> Decision:
        senses = self._senses(context.lemma)
        weights = self.about["weights"]
        parts = self.signals(context.lemma, vector) * [weights[name] for name in SIGNALS]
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


class _ShippedModel(BuiltinModel):
    """The model in the package. Every process has that file, so a pickle carries only the user's options."""

    def __reduce__(self) -> tuple[Any, ...]:
        options = {name: value for name, value in vars(self).copy().items() if name[0] != "_" and name != "about"}
        return builtin_model, (), options


def builtin_model() -> BuiltinModel:
    """The built-in model. Each call's has options of its own, and all share one copy of the file's contents."""
    model = object.__new__(_ShippedModel)
    vars(model).update(vars(_shipped()))
    return model


def builtin_adapter() -> bytes:
    """The changes that tune the built-in model's encoder."""
    return _shipped()._contents.adapter


@cache
def _shipped() -> BuiltinModel:
    contents = modelfile.read(MODEL_FILE)
    # It learnt from `en_core_web_sm`'s parses, but runs with the built-in parser's, and so should a saved copy.
    parser = describe_parser(DEFAULT_PARSER)
    contents.about["parser"] |= {"name": parser.name, "version": parser.version}
    return BuiltinModel(contents)
