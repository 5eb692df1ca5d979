"""The scorer of a user's own model: a linear SVM for each lemma, and all that they need to tag without the index."""

from collections.abc import Sequence

import numpy as np

from vsd.features.contexts import Context
from vsd.features.groups import Vectoriser
from vsd.features.vectors import Vector
from vsd.taggers.expressions import Expressions, Reading, spaced
from vsd.taggers.scorer import Contents, Options, StoredScorer
from vsd.taggers.svm import SHARPNESS, Classifier
from vsd.taggers.tags import Decision, Evidence, by_confidence, only_sense, strongest, undecided
from vsd_indexer.records.clauses import Clauses

# A cosine in the tuned encoders' space. `benchmarks/labelling.py` measures what it catches and what it costs.
LEAST_NEARNESS = 0.4


class SvmScorer(StoredScorer):
    """It abstains on a use that is unlike all its rows, if its classifiers have `centres`."""

    def __init__(self, contents: Contents, encoder_name: str | None = None) -> None:
        super().__init__(contents, encoder_name)
        self._classifiers = {(spaced(lemma), pos): each for (lemma, pos), each in contents.classifiers.items()}
        # Where the model has the plain verb too, only the parser's particles tell the two apart.
        verbs = {lemma for lemma, pos in self._classifiers if pos == "verb"}
        self._expressions = Expressions({verb for verb in verbs if verb.partition(" ")[0] not in verbs})
        self._take_own_parts()

    def lemmas(self, pos: str) -> list[str]:
        return [lemma for lemma, own_pos in self.contents.classifiers if own_pos == pos]

    def senses(self, lemma: str, pos: str) -> list[str]:
        classifier = self._classifiers.get((spaced(lemma), pos))
        return classifier.senses if classifier else []

    def describe(self, sense: str, lemma: str, pos: str) -> tuple[str | None, str | None]:
        synset, gloss = self.contents.glosses.get(sense, (None, None))
        return synset or None, gloss

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """Besides a particle, the next words may make an expression with the verb: "take place", "deal with"."""
        return self._expressions.unbroken(clauses, verb) or super().lemma_of(clauses, verb)

    def choose_among(self, context: Context, readings: list[Reading], vector: Vector, options: Options) -> Decision:
        classifier = self._classifier(context)
        if options.abstains and is_far(classifier.centres, vector):
            return undecided(f"this use of {context.lemma!r} is unlike all the model's rows")
        if len(classifier.senses) == 1:
            return only_sense(classifier.senses[0])
        ranked = by_confidence(classifier.senses, SHARPNESS * classifier.scores([vector])[0])
        evidence = strongest(*self._evidence(context, vector, ranked, options)) if options.explain else []
        return Decision(ranked, "svm", evidence=evidence)

    def _needs_features(self, readings: list[Reading], options: Options) -> bool:
        return (options.abstains and self.is_tuned) or super()._needs_features(readings, options)

    def features(self, contexts: Sequence[Context], options: Options) -> list[Vector]:
        return self._vectoriser(options).vectors(contexts, options.cache, options.threads)

    def _vectoriser(self, options: Options) -> Vectoriser:
        encoder = self.encoder if self.about["encoder"] else None
        return Vectoriser(tuple(self.about["features"]), self.contents.neighbours, encoder, options.parser)

    def _classifier(self, context: Context) -> Classifier:
        return self._classifiers[spaced(context.lemma), context.pos]

    def _evidence(
        self, context: Context, vector: Vector, ranked: list[tuple[str, float]], options: Options
    ) -> tuple[list[Evidence], list[Evidence]]:
        """How far each feature puts the best sense ahead of the SVM's next, and those features that are neighbours."""
        classifier = self._classifier(context)
        best, rival, *_ = (classifier.senses.index(sense) for sense, _ in ranked if sense in classifier.senses)
        lead = np.zeros(len(classifier.senses), np.float32)
        lead[[best, rival]] = 1, -1
        names = self._vectoriser(options).names(context)
        by_block = {}
        for block, keys in vector.sparse.items():
            weights = classifier.weights_of(keys) @ lead / np.sqrt(len(keys) or 1)
            by_block[block] = list(map(Evidence, map(names.__getitem__, keys.tolist()), weights.tolist()))
        for block in vector.dense.keys() & classifier.dense.keys():
            by_block[block] = [Evidence(names[block], float(classifier.dense_scores(block, [vector])[0] @ lead))]
        listed = self.contents.neighbours.vector(context).sparse if self.contents.neighbours else ()
        everything = [each for found in by_block.values() for each in found]
        return everything, [each for block in listed for each in by_block[block]]


def centres_of(vectors: Sequence[Vector], senses: Sequence[tuple[str, ...]]) -> np.ndarray:
    """For each sense of one lemma, the mean encoder vector of its training rows, at unit length."""
    encoded = np.array([vector.dense["encoder"] for vector in vectors], np.float32)
    firsts = np.array([right[0] for right in senses])
    sums = np.array([encoded[firsts == sense].sum(axis=0) for sense in np.unique(firsts)])
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)


def is_far(centres: np.ndarray | None, vector: Vector) -> bool:
    """Whether a use is near none of its lemma's senses."""
    return centres is not None and (centres @ vector.dense["encoder"].astype(np.float32)).max() < LEAST_NEARNESS
