"""A trained model: one linear SVM for each verb, and all that they need to tag without the index."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vsd.features.contexts import Context
from vsd.features.vectoriser import Describer
from vsd.taggers import modelfile
from vsd.taggers.modelfile import Contents
from vsd.taggers.svm import Classifier, Vector
from vsd.taggers.tagger import Decision, Evidence, Tagger, ranking, strongest, undecided
from vsd_indexer.support.errors import VsdError

# Margins times this, through a softmax, are calibrated best on the cross-validated Senseval training sets.
SHARPNESS = 3.1


class Model(Tagger):
    """`about` records the settings, versions and fingerprints that the model was made with."""

    def __init__(self, contents: Contents, parser: str, encoder: str | None) -> None:
        self._contents, self._encoder_name = contents, encoder
        self.about: dict[str, Any] = contents.about
        self.parser_name, self.language = parser, contents.about["language"]

    @property
    def verbs(self) -> list[str]:
        return list(self._contents.classifiers)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file. An earlier model there stays until the new one is whole."""
        modelfile.check_replaceable(Path(path), self.about["counts"])
        modelfile.write(Path(path), self._contents)

    @cached_property
    def describer(self) -> Describer:
        encoder = None
        if self._encoder_name:
            from vsd.features.encoder import Encoder

            encoder = Encoder(self._encoder_name, self._contents.adapter)
            if encoder.fingerprint != self.about["encoder"]["fingerprint"]:
                raise VsdError(
                    f"The encoder {self._encoder_name} is not the one that the model was trained with. Train again."
                )
        return Describer(tuple(self.about["features"]), lambda: self.parser, self._contents.neighbours, encoder)

    def knows(self, verb: str) -> bool:
        return verb in self._contents.classifiers

    def describe(self, sense: str) -> tuple[str | None, str | None]:
        synset, gloss = self._contents.glosses.get(sense, (None, None))
        return synset, gloss

    def baseline(self, lemma: str, pos: str) -> str | None:
        classifier = self._classifier(lemma)
        return classifier.senses[0] if classifier else None

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        classifiers = [self._classifier(context.lemma) for context in contexts]
        open_ones = [context for context, it in zip(contexts, classifiers, strict=True) if it and len(it.senses) > 1]
        vectors = iter(self.describer.vectors(open_ones) if open_ones else ())
        decisions = []
        for context, classifier in zip(contexts, classifiers, strict=True):
            if classifier is None:
                decisions.append(undecided(f"the model was not trained on the verb {context.lemma!r}"))
            elif len(classifier.senses) == 1:
                decisions.append(Decision([(classifier.senses[0], 1.0)], "only-sense"))
            else:
                vector = next(vectors)
                ranked = ranking(classifier.senses, SHARPNESS * classifier.scores([vector])[0])
                found = weigh(classifier, vector, self.describer.names(context), ranked) if explain else []
                decisions.append(Decision(ranked, "svm", evidence=strongest(found)))
        return decisions

    def _classifier(self, lemma: str) -> Classifier | None:
        classifiers, spellings = self._contents.classifiers, (lemma, lemma.replace(" ", "_"), lemma.replace("_", " "))
        return next((classifiers[each] for each in spellings if each in classifiers), None)


def weigh(
    classifier: Classifier, vector: Vector, names: Mapping[int | str, str], ranked: list[tuple[str, float]]
) -> list[Evidence]:
    """How far each feature puts the best sense ahead of the best other one that the SVM knows."""
    known = [classifier.senses.index(sense) for sense, _ in ranked if sense in classifier.senses]
    if len(known) < 2 or ranked[0][0] not in classifier.senses:
        return []
    lead = np.zeros(len(classifier.senses), np.float32)
    lead[known[:2]] = 1, -1
    found = []
    for keys in vector.sparse.values():
        weights = classifier.weights_of(keys) @ lead / np.sqrt(len(keys) or 1)
        found += [Evidence(names[key], weight) for key, weight in zip(keys.tolist(), weights.tolist(), strict=True)]
    for block in vector.dense.keys() & classifier.dense.keys():
        found.append(Evidence(names[block], float(classifier.dense_scores(block, [vector])[0] @ lead)))
    return found
