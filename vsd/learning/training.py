"""From sense-tagged data to a model, with what a word's untagged uses in the index can add."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from vsd.datasets import Dataset
from vsd.datasets.instance import by_word, plain_lemma
from vsd.features.contexts import Context
from vsd.features.groups import Vectoriser
from vsd.features.vectors import Vector, points_of
from vsd.inventories import inventory_of
from vsd.learning.plan import Plan
from vsd.taggers import svm
from vsd.taggers.models import Model
from vsd.taggers.scorer import Contents
from vsd.taggers.svm import SHARPNESS, Classifier
from vsd.taggers.tags import softmax
from vsd.taggers.trained import SvmScorer, centres_of
from vsd.usage.uses import Uses
from vsd_indexer.support.reporting import log, tracked

# No score is at stake in training, so a few rows that the encoder has seen do no harm.
MOST_FAMILIAR_IN_TRAINING = 1 / 3

# The most untagged uses of one word that are looked at.
POOL = 1_000
# However sure the model is of a use, it keeps this much weight, since it may have a sense that nobody has labelled.
LEAST_DOUBT = 0.02
# Labels spread from each use to this many of the most similar, in this many steps.
NEAREST = 10
STEPS = 20
# The share of a use's senses that comes from those at each step. The rest is the first SVM's guess.
FROM_NEAREST = 0.5
# That guess is made softer than a tag's confidence, so that similar uses can overrule it.
GUESS_SHARPNESS = 1.5
# The tuned encoder widens an SVM's margins, and so does learning from its own guesses. These factors undo that. They
# give the least log loss on half of the noad-verbs verbs, and on Senseval-3's training set.
TUNED_SOFTENING = 0.7
POOL_SOFTENING = 0.65


def train(dataset: Dataset, plan: Plan) -> Model:
    """Fit one linear SVM for each word."""
    plan.check_language(dataset)
    chosen = plan.settings.vsd
    contexts = plan.contexts(dataset)
    vectoriser = plan.fair_to(contexts, MOST_FAMILIAR_IN_TRAINING).vectoriser(contexts)
    vectors = plan.vectors(vectoriser, contexts)
    encoder = vectoriser.encoder
    classifiers = {}
    for numbers in tracked(by_word(dataset.instances).values(), "Training"):
        first = dataset.instances[numbers[0]]
        answers = [dataset.instances[number].senses for number in numbers]
        own = [vectors[number] for number in numbers]
        pool = _unlabelled([contexts[number] for number in numbers], plan, vectoriser)
        classifier = fit_with_pool(own, answers, pool, chosen.cost, chosen.seed)
        if encoder and encoder.tuned:  # An untuned encoder's distances say little about senses.
            classifier = replace(classifier, centres=centres_of(own, answers))
        classifiers[first.lemma, first.pos] = classifier
    senses = {sense for classifier in classifiers.values() for sense in classifier.senses}
    contents = Contents(
        about=plan.about(dataset, encoder) | {"scorer": "svm"},
        classifiers=classifiers,
        neighbours=vectoriser.neighbours,
        glosses=_glosses(sorted(senses)) if plan.parser.info.language == "en" else {},
        network=encoder.tuned if encoder else None,
    )
    return Model(SvmScorer(contents), plan.settings.indexer.parser)


def _unlabelled(labelled: list[Context], plan: Plan, vectoriser: Vectoriser) -> list[Vector]:
    if plan.unlabelled is None:
        return []
    lemma = plain_lemma(labelled[0].lemma)
    pool = pool_of(Uses(plan.unlabelled, lemma, labelled[0].pos), labelled, plan.settings.vsd.seed)
    if not pool:
        log.info("The index has no other use of %r to learn from.", lemma)
    return plan.vectors(vectoriser, list(pool.values()), [it.corpus for it in plan.unlabelled.selections])


def _glosses(labels: Iterable[str]) -> dict[str, list[str]]:
    """The synset and gloss of each label that is an inventory's key. No inventory is opened for any other."""
    glosses = {}
    for label in labels:
        inventory = inventory_of(label)
        if inventory and (sense := inventory.sense(label)):
            glosses[label] = [sense.synset, sense.gloss]
    return glosses


def pool_of(uses: Uses, labelled: Sequence[Context], seed: int, size: int = POOL) -> dict[int, Context]:
    """A sample by number, with no sentence twice and none that is labelled."""
    seen = {context.mark for context in labelled}
    pool = {}
    for number, context in zip(*uses.targets(uses.sample(size + len(labelled), seed)), strict=True):
        if (mark := context.mark) not in seen:
            seen.add(mark)
            pool[number] = context
    return pool


def most_telling(
    pool: Sequence[Vector],
    labelled: Sequence[Vector],
    senses: Sequence[tuple[str, ...]],
    top: int,
    cost: float,
    seed: int,
) -> list[int]:
    """The numbers of some of the pool, best first.

    Each in turn is the use that best stands for those that no labelled or chosen row resembles yet. Once two senses
    have been labelled, a use counts by how unsure a model of the labels is of it.
    """
    points = points_of([*pool, *labelled])
    likeness = np.maximum(points @ points[: len(pool)].T, 0)
    covered = likeness[len(pool) :].max(axis=0, initial=0)
    likeness = likeness[: len(pool)]
    doubts = np.ones(len(pool))
    if labelled and len((classifier := svm.fit(labelled, senses, cost, seed)).senses) > 1:
        confidences = np.sort(softmax(SHARPNESS * classifier.scores(pool)), axis=1)
        doubts = LEAST_DOUBT + (1 - confidences[:, -1] + confidences[:, -2]) ** 2
    chosen: list[int] = []
    for _ in range(min(top, len(pool))):
        gains = doubts**0.5 * (np.maximum(likeness - covered, 0) @ doubts)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return chosen


def fit_with_pool(
    labelled: Sequence[Vector], senses: Sequence[tuple[str, ...]], pool: Sequence[Vector], cost: float, seed: int
) -> Classifier:
    """One word's SVM, from its labelled rows and from the senses that spread to a pool of its other uses."""
    first = svm.fit(labelled, senses, cost, seed)
    softening = TUNED_SOFTENING if labelled[0].is_tuned else 1
    if not pool or len(first.senses) < 2:
        return first.softened(softening)
    known = np.array([[sense in right for sense in first.senses] for right in senses], float)
    shares = _spread(points_of([*pool, *labelled]), softmax(GUESS_SHARPNESS * first.scores(pool)), known)
    ranked = np.sort(shares, axis=1)
    best = shares.argmax(axis=1)
    # Each sense gets an equal share of the weight, or the commonest would win everywhere. All the guesses together
    # count for as much as the labelled rows.
    trust = (ranked[:, -1] - ranked[:, -2] + 1e-6) / np.bincount(best)[best]
    trust *= min(len(labelled), len(pool)) / trust.sum()
    guesses = [(first.senses[number],) for number in best]
    trust = np.concatenate([np.ones(len(labelled)), trust])
    return svm.fit([*labelled, *pool], [*senses, *guesses], cost, seed, trust).softened(softening * POOL_SOFTENING)


def _spread(points: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each use's shares of the senses, once they have settled. `points` are the pool's, and then the labelled rows'."""
    likeness = points[: len(guesses)] @ points.T
    np.fill_diagonal(likeness, -1)
    nearest = np.argsort(-likeness, axis=1)[:, :NEAREST]
    weights = np.maximum(np.take_along_axis(likeness, nearest, axis=1), 1e-3) ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    shares = guesses
    for _ in range(STEPS):
        around = np.einsum("un,uns->us", weights, np.vstack([shares, known])[nearest])
        shares = FROM_NEAREST * around + (1 - FROM_NEAREST) * guesses
    return shares
