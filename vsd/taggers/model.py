"""A trained model: one linear SVM for each verb, and all that they need to tag without the index."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vsd.features.contexts import Context
from vsd.features.encoder import open_encoder
from vsd.features.vectoriser import Vectoriser
from vsd.features.vectors import Vector
from vsd.inventories import WORDNET
from vsd.inventories.wordnet import tidy_gloss
from vsd.taggers import centres, modelfile
from vsd.taggers.modelfile import Contents
from vsd.taggers.svm import Classifier
from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Decision, Evidence, by_confidence, only_sense, strongest, undecided
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.support.errors import VsdError

# Margins times this, through a softmax, are calibrated best on the cross-validated Senseval training sets.
SHARPNESS = 3.1
LONGEST_EXPRESSION = 4


class Model(Tagger):
    """A `Tagger` that was trained on sense-tagged data. `vsd.train` makes one, and `vsd.load` opens one.

    `about` records the settings, versions and fingerprints that it was made with.
    """

    def __init__(self, contents: Contents, parser: str, encoder: str | None) -> None:
        self._contents = contents
        self._encoder_name = encoder
        self.about: dict[str, Any] = contents.about
        self.parser_name = parser
        self.is_tuned = contents.tuning is not None
        self.language = contents.about["language"]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).copy().items() if name != "_vectoriser"}

    @property
    def verbs(self) -> list[str]:
        """The verbs that it can give a sense."""
        return list(self._contents.classifiers)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file. An earlier model there stays until the new one is whole."""
        modelfile.check_replaceable(Path(path), self.about["counts"])
        modelfile.write(Path(path), self._contents)

    def knows(self, verb: str) -> bool:
        return verb in self._contents.classifiers

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """Besides a particle, the next words may make an expression with the verb: "take place", "deal with"."""
        head = clauses.parse.lemmas[verb].lower()
        following = [word.lower() for word in clauses.parse.words[verb + 1 : verb + LONGEST_EXPRESSION]]
        for length in range(len(following), 0, -1):
            if self._is_expression([head, *following[:length]]):
                return " ".join([head, *following[:length]])
        return super().lemma_of(clauses, verb)

    def _is_expression(self, words: list[str]) -> bool:
        """Where the model has the plain verb too, only the parser's particles tell the two apart."""
        return self._classifier(" ".join(words)) is not None and not self.knows(words[0])

    def describe(self, sense: str, lemma: str = "") -> tuple[str | None, str | None]:
        if sense not in self._contents.glosses:
            return None, None
        synset, gloss = self._contents.glosses[sense]
        # Release 1.0 stored WordNet's glosses as NLTK gives them.
        return synset or None, tidy_gloss(gloss) if WORDNET.is_key(sense) else gloss

    def baseline(self, lemma: str, pos: str) -> str | None:
        return next(iter(self.senses_of(lemma)), None)

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        choices = [self.senses_of(context.lemma) for context in contexts]
        may_abstain = self.abstains and centres.are_in(self._contents)
        needed = [number for number, senses in enumerate(choices) if len(senses) > (0 if may_abstain else 1)]
        vectors = dict(zip(needed, self._vectors([contexts[number] for number in needed]), strict=True))
        decisions = []
        for number, (context, senses) in enumerate(zip(contexts, choices, strict=True)):
            if not senses:
                decisions.append(undecided(self._why_unknown(context.lemma)))
            elif may_abstain and self._is_far(context.lemma, vectors[number]):
                decisions.append(undecided(f"this use of {context.lemma!r} is unlike all the model's rows"))
            elif len(senses) == 1:
                decisions.append(only_sense(senses[0]))
            else:
                decisions.append(self._choose(context, vectors[number], explain))
        return decisions

    def _is_far(self, lemma: str, vector: Vector) -> bool:
        return centres.is_far(centres.of_verb(self._contents, self._spelling(lemma)), vector)

    def _vectors(self, contexts: Sequence[Context]) -> list[Vector]:
        """With no contexts, the encoder is not even opened."""
        return self._vectoriser.vectors(contexts, self.cache_megabytes, self.threads) if contexts else []

    @cached_property
    def _vectoriser(self) -> Vectoriser:
        groups = tuple(self.about["features"])
        name = self._encoder_name
        encoder = open_encoder(name, self._contents.adapter, self._contents.tuning) if name else None
        if encoder and encoder.fingerprint != self.about["encoder"]["fingerprint"]:
            raise VsdError(
                f"The encoder {self._encoder_name} is not the one that the model was trained with. Train again."
            )
        return Vectoriser(groups, self._contents.neighbours, encoder, self.parser if "entities" in groups else None)

    def senses_of(self, lemma: str) -> list[str]:
        """A verb's senses, commonest first."""
        classifier = self._classifier(lemma)
        return classifier.senses if classifier else []

    def _why_unknown(self, lemma: str) -> str:
        return f"the model was not trained on the verb {lemma!r}"

    def _choose(self, context: Context, vector: Vector, explain: bool) -> Decision:
        """Decide on a verb that has several senses."""
        classifier = self._classifier(context.lemma)
        assert classifier
        ranked = by_confidence(classifier.senses, SHARPNESS * classifier.scores([vector])[0])
        found = weigh(classifier, vector, self._vectoriser.names(context), ranked) if explain else []
        return Decision(ranked, "svm", evidence=strongest(found))

    def _classifier(self, lemma: str) -> Classifier | None:
        return self._contents.classifiers.get(self._spelling(lemma))

    def _spelling(self, lemma: str) -> str:
        """As the training data had it."""
        spellings = (lemma, lemma.replace(" ", "_"), lemma.replace("_", " "))
        return next(filter(self._contents.classifiers.__contains__, spellings), lemma)


def weigh(
    classifier: Classifier, vector: Vector, names: Mapping[int | str, str], ranked: list[tuple[str, float]]
) -> list[Evidence]:
    """How far each feature puts the best sense ahead of the best other one that the SVM knows."""
    known = [classifier.senses.index(sense) for sense, _ in ranked if sense in classifier.senses]
    if len(known) < 2 or ranked[0][0] not in classifier.senses:
        return []
    lead = np.zeros(len(classifier.senses), np.float32)
    lead[known[0]] = 1
    lead[known[1]] = -1
    found = []
    for keys in vector.sparse.values():
        weights = classifier.weights_of(keys) @ lead / np.sqrt(len(keys) or 1)
        found += [Evidence(names[key], weight) for key, weight in zip(keys.tolist(), weights.tolist(), strict=True)]
    for block in vector.dense.keys() & classifier.dense.keys():
        found.append(Evidence(names[block], float(classifier.dense_scores(block, [vector])[0] @ lead)))
    return found
