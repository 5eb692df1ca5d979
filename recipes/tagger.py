"""Rebuild the built-in model, after `recipes.finetune` has filled WORK_FOLDER.

    python -m recipes.tagger DATA_FOLDER WORK_FOLDER

The signals' weights are fitted on semeval2007 and on the SemCor documents that the encoder never saw, with SVMs trained
on the rest. Their common scale, which sets the confidence, is fitted on semeval2007 alone: users' text is less like the
training data than the rest of SemCor is. The SVMs that ship are then trained on everything.
"""

import re
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipes import choices, semcor
from recipes.choices import Choices
from recipes.examples import example_instances
from recipes.options import arguments
from vsd.api.index import Index
from vsd.datasets import Dataset, Instance
from vsd.features.contexts import Context
from vsd.features.encoder import Encoder
from vsd.features.neighbours import FORMS, Neighbours, dense_vectors
from vsd.features.vectoriser import Vectoriser
from vsd.features.vectors import Vector
from vsd.inventories import WORDNET
from vsd.learning.folds import by_lemma
from vsd.learning.plan import make_plan
from vsd.taggers import modelfile, svm
from vsd.taggers.builtin import LONGEST_EXPRESSION, MODEL_FILE, SIGNALS, BuiltinModel
from vsd.taggers.knowledge import KnowledgeTagger
from vsd.taggers.modelfile import Contents
from vsd.taggers.svm import Classifier
from vsd_indexer.resources.table import ENCODER
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.matrix import CountMatrix
from vsd_search.collocations.measures import Ranking
from vsd_search.corpora.builtin import BUILTIN

# Smaller than a user's model has them, to fit 30 MB.
SETTINGS = Settings().updated(
    features="lexical,syntactic,ddn", ddn_nouns=20_000, top=20, cost=0.5, cache_megabytes=2_000
)
DIMENSIONS = 64
LEAST_WEIGHT = 0.16
FUNCTION_WORDS = frozenset(
    """about across after against along around as at away back by down for from in into it of off on out over
    through to together up upon with""".split()
)


class Vectorised(NamedTuple):
    """Ambiguous instances, with the context and the vector of each."""

    instances: list[Instance]
    contexts: list[Context]
    vectors: list[Vector]


def classifiers(instances: list[Instance], vectors: list[Vector]) -> dict[str, Classifier]:
    """Each verb's SVM, without its weakest features.

    The SVMs do not see the encoder, which has all but learnt their training data by heart.
    """
    fitted = {}
    for verb, numbers in tracked(by_lemma(instances).items(), "Training"):
        plain = [without_encoder(vectors[number]) for number in numbers]
        whole = svm.fit(plain, [instances[number].senses for number in numbers], SETTINGS.vsd.cost, SETTINGS.vsd.seed)
        if len(whole.senses) > 1:
            is_strong = np.ptp(whole.weights, axis=1) >= LEAST_WEIGHT
            fitted[verb] = replace(whole, keys=whole.keys[is_strong], weights=whole.weights[is_strong])
    return fitted


def without_encoder(vector: Vector) -> Vector:
    """A vector's other blocks."""
    return Vector(vector.sparse, {block: values for block, values in vector.dense.items() if block != "encoder"})


def expressions(instances: list[Instance]) -> list[str]:
    """WordNet's verbs of several words that, where those words occur in a row, are usually meant as one.

    One that SemCor lacks is taken to be, unless it is only a verb and prepositions.
    """
    listed = {lemma for lemma in WORDNET.verbs() if 0 < lemma.count("_") < LONGEST_EXPRESSION}
    votes = Counter[str]()
    for instance in instances:
        following = re.findall(r"\S+", instance.text[instance.end : instance.end + 80].lower())
        for length in range(1, LONGEST_EXPRESSION):
            if (lemma := "_".join([instance.lemma.partition("_")[0], *following[:length]])) in listed:
                votes[lemma] += 1 if lemma == instance.lemma else -1
    unseen = [lemma for lemma in listed - votes.keys() if not set(lemma.split("_")[1:]) <= FUNCTION_WORDS]
    return sorted([*unseen, *(lemma for lemma, balance in votes.items() if balance > 0)])


def choices_of(model: BuiltinModel, data: Vectorised) -> Choices:
    """The model's signals for each sense, followed by the clues of the `selectional` method."""
    clues = KnowledgeTagger("selectional", Index().reader, BUILTIN, SETTINGS.vsd).clues(data.contexts)
    signals = []
    right = []
    for instance, vector, by_sense in zip(data.instances, data.vectors, clues, strict=True):
        values = [[clue.value for clue in own.values()] for own in by_sense]
        signals.append(np.hstack([model.signals(instance.lemma, vector), values]))
        right.append([sense.key in instance.senses for sense in WORDNET.senses(instance.lemma)])
    return Choices.of(signals, right)


def signal_weights(model: BuiltinModel, sets: dict[str, Vectorised]) -> dict[str, float]:
    """Fit the signals' weights, and show what some of them, or frames and preferences as well, would score."""
    made = {name: choices_of(model, data) for name, data in sets.items()}
    nearness, margin, *frequency = range(len(SIGNALS))
    trials = {
        "sense frequency alone": frequency,
        "with the SVM": [margin, *frequency],
        "with the encoder": [nearness, *frequency],
        "with both, frames and preferences": list(range(made["semeval2007"].signals.shape[2])),
        "with both": [nearness, margin, *frequency],
    }
    fitted = {}
    for trial, columns in trials.items():
        chosen = {name: each.only(columns) for name, each in made.items()}
        fitted[trial] = choices.fit(list(chosen.values()))
        log.info("%s: %s", trial, choices.accuracies(chosen, fitted[trial]))
    weights = fitted["with both"]
    foreign = made["semeval2007"].only(trials["with both"])
    scale = choices.fit([replace(foreign, signals=foreign.signals @ weights[:, None])])
    return dict(zip(SIGNALS, (weights * scale).round(3).tolist(), strict=True))


def main(data: Path, work: Path) -> None:
    tuned = np.load(work / "tuned.npz")
    plan = make_plan(SETTINGS, Index().reader, BUILTIN)
    matrix = CountMatrix.of(plan.counts).commonest(SETTINGS.vsd.ddn_nouns)
    ranking = Ranking(top=SETTINGS.search.top)
    neighbours = Neighbours.of(matrix, FORMS["blended"], ranking, dense_vectors(matrix, 0, DIMENSIONS))
    encoder = Encoder(ENCODER, zlib.compress(tuned["adapter"].tobytes(), 9))

    def vectorised(instances: list[Instance], encoder: Encoder | None) -> Vectorised:
        ambiguous = [instance for instance in instances if len(WORDNET.senses(instance.lemma)) > 1]
        contexts = plan.contexts(Dataset("", ambiguous, 0))
        return Vectorised(ambiguous, contexts, plan.vectors(Vectoriser(plan.groups, neighbours, encoder), contexts))

    training, held_out = semcor.split()
    examples = list(example_instances())
    taught = vectorised(training + examples, None)
    unseen = vectorised(held_out, encoder)
    sets = {"held-out SemCor": unseen, "semeval2007": vectorised(choices.semeval2007(data), encoder)}
    senses = [sense for lemma in WORDNET.verbs() for sense in WORDNET.senses(lemma)]
    rows = {name: row for row, name in enumerate(tuned["synsets"].tolist())}
    meanings = tuned["vectors"]

    def contents(fitted: dict[str, Classifier], counted: list[Instance], weights: dict[str, float]) -> Contents:
        counts = Counter(key for instance in counted for key in instance.senses)
        extras = {
            "synset_vectors": np.rint(meanings * 127 / np.abs(meanings).max(axis=1, keepdims=True)).astype(np.int8),
            "synset_rows": np.array([rows[sense.synset] for sense in senses], np.int16),
            "counts": np.array([counts[sense.key] for sense in senses], np.int32),
            "expressions": np.frombuffer(" ".join(expressions(counted)).encode(), np.uint8),
        }
        about = plan.about(Dataset("SemCor and WordNet's examples", counted + examples, 0), encoder)
        about |= {"features": [*plan.groups, "encoder"], "weights": weights}
        glosses = {sense.key: [sense.synset, sense.gloss] for sense in senses}
        return Contents(about, fitted, neighbours, glosses, encoder.adapter, extras)

    trial_model = BuiltinModel(contents(classifiers(taught.instances, taught.vectors), training, {}))
    weights = signal_weights(trial_model, sets)
    final = classifiers(taught.instances + unseen.instances, taught.vectors + unseen.vectors)
    modelfile.write(MODEL_FILE, contents(final, training + held_out, weights))
    log.info("%s: %.1f MB", MODEL_FILE, MODEL_FILE.stat().st_size / 1e6)


if __name__ == "__main__":
    main(**arguments(__doc__, "data", "work"))
