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

import numpy as np

from recipes import choices, semcor
from recipes.choices import Choices
from recipes.options import arguments
from vsd.api.index import Index
from vsd.datasets import Dataset, Instance
from vsd.features.contexts import Context, contexts_of
from vsd.features.encoder import Encoder
from vsd.features.neighbours import FORMS, Neighbours, dense_vectors
from vsd.features.vectoriser import Describer
from vsd.inventories import wordnet
from vsd.learning.folds import by_lemma
from vsd.learning.training import make_plan
from vsd.taggers import modelfile, svm
from vsd.taggers.builtin import LONGEST_EXPRESSION, MODEL_FILE, SIGNALS, BuiltinModel
from vsd.taggers.knowledge import open_method
from vsd.taggers.modelfile import Contents
from vsd.taggers.svm import Classifier, Vector
from vsd_indexer.resources.downloads import ENCODER
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.matrix import CountMatrix
from vsd_search.collocations.ranking import Ranking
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


def classifiers(instances: list[Instance], vectors: list[Vector]) -> dict[str, Classifier]:
    """The SVMs do not see the encoder, which has all but learnt their training data by heart."""
    fitted = {}
    for verb, numbers in tracked(by_lemma(instances).items(), "Training"):
        plain = [
            Vector(vectors[at].sparse, {k: v for k, v in vectors[at].dense.items() if k != "encoder"}) for at in numbers
        ]
        whole = svm.fit(plain, [instances[at].senses for at in numbers], SETTINGS.vsd.cost, SETTINGS.vsd.seed)
        if len(whole.senses) > 1:
            kept = np.ptp(whole.weights, axis=1) >= LEAST_WEIGHT
            fitted[verb] = replace(whole, keys=whole.keys[kept], weights=whole.weights[kept])
    return fitted


def expressions(instances: list[Instance]) -> list[str]:
    """WordNet's verbs of several words that, where those words occur in a row, are usually meant as one.

    One that SemCor lacks is taken to be, unless it is only a verb and prepositions.
    """
    listed = {lemma for lemma in wordnet.verb_lemmas() if 0 < lemma.count("_") < LONGEST_EXPRESSION}
    votes = Counter[str]()
    for instance in instances:
        following = re.findall(r"\S+", instance.text[instance.end : instance.end + 80].lower())
        for length in range(1, LONGEST_EXPRESSION):
            if (lemma := "_".join([instance.lemma.partition("_")[0], *following[:length]])) in listed:
                votes[lemma] += 1 if lemma == instance.lemma else -1
    return sorted(
        it for it in listed if (votes[it] > 0 if it in votes else not set(it.split("_")[1:]) <= FUNCTION_WORDS)
    )


def compare(model: BuiltinModel, sets: dict[str, tuple[list[Instance], list[Context], list[Vector]]]) -> np.ndarray:
    """Fit the signals' weights, and show what some of them, or frames and preferences as well, would score."""
    knowledge = open_method("selectional", Index(), BUILTIN, SETTINGS.vsd)
    made = []
    for instances, contexts, vectors in sets.values():
        signals = [
            np.hstack([model.signals(instance.lemma, vector), [[value for value, _ in it.values()] for it in clues]])
            for instance, vector, clues in zip(instances, vectors, knowledge.clues(contexts), strict=True)
        ]
        made.append(Choices.of(signals, [[key in it.senses for key in model.senses(it.lemma)] for it in instances]))
    trials = {
        "sense frequency alone": [2, 3, 4],
        "with the SVM": [1, 2, 3, 4],
        "with the encoder": [0, 2, 3, 4],
        "with both, frames and preferences": list(range(made[0].signals.shape[2])),
        "with both": list(range(len(SIGNALS))),
    }
    for name, columns in trials.items():
        chosen = [each.only(columns) for each in made]
        weights = choices.fit(chosen)
        log.info(
            "%s: %s",
            name,
            ", ".join(f"{it} {each.accuracy(weights):.1f}" for it, each in zip(sets, chosen, strict=True)),
        )
    foreign = chosen[list(sets).index("semeval2007")]
    return weights * choices.fit([replace(foreign, signals=foreign.signals @ weights[:, None])])


def main(data: Path, work: Path) -> None:
    tuned, plan = np.load(work / "tuned.npz"), make_plan(SETTINGS, None, BUILTIN)
    matrix = CountMatrix.of(plan.counts).commonest(SETTINGS.vsd.ddn_nouns)
    neighbours = Neighbours.of(
        matrix, FORMS["blended"], Ranking(top=SETTINGS.search.top), dense_vectors(matrix, 0, DIMENSIONS)
    )
    plain = Describer(plan.groups, lambda: plan.parser, neighbours)
    whole = replace(plain, encoder=Encoder(ENCODER, zlib.compress(tuned["adapter"].tobytes(), 9)))

    def described(
        instances: list[Instance], describer: Describer
    ) -> tuple[list[Instance], list[Context], list[Vector]]:
        ambiguous = [instance for instance in instances if len(wordnet.senses(instance.lemma)) > 1]
        contexts = contexts_of(ambiguous, plan.parser, SETTINGS.vsd.cache_megabytes)
        return ambiguous, contexts, describer.vectors(contexts, SETTINGS.vsd.cache_megabytes, 0)

    training, held_out = semcor.split()
    examples = list(wordnet.example_instances())
    taught, _, vectors = described(training + examples, plain)
    sets = {"held-out SemCor": described(held_out, whole), "semeval2007": described(choices.semeval2007(data), whole)}
    senses = [sense for lemma in wordnet.verb_lemmas() for sense in wordnet.senses(lemma)]
    rows, meanings = {name: row for row, name in enumerate(tuned["synsets"].tolist())}, tuned["vectors"]

    def contents(fitted: dict[str, Classifier], counted: list[Instance], weights: dict[str, float]) -> Contents:
        counts = Counter(key for instance in counted for key in instance.senses)
        extras = {
            "synset_vectors": np.rint(meanings * 127 / np.abs(meanings).max(axis=1, keepdims=True)).astype(np.int8),
            "synset_rows": np.array([rows[sense.synset] for sense in senses], np.int16),
            "counts": np.array([counts[sense.key] for sense in senses], np.int32),
            "expressions": np.frombuffer(" ".join(expressions(counted)).encode(), np.uint8),
        }
        about = plan.about(Dataset("SemCor and WordNet's examples", counted + examples, 0), whole)
        about |= {"features": [*plan.groups, "encoder"], "weights": weights}
        glosses = {sense.key: [sense.synset, sense.gloss] for sense in senses}
        return Contents(about, fitted, neighbours, glosses, whole.encoder.adapter, extras)

    weights = compare(BuiltinModel(contents(classifiers(taught, vectors), training, {})), sets)
    more, _, more_vectors = sets["held-out SemCor"]
    final = classifiers(taught + more, vectors + more_vectors)
    modelfile.write(
        MODEL_FILE, contents(final, training + held_out, dict(zip(SIGNALS, weights.round(3).tolist(), strict=True)))
    )
    log.info("%s: %.1f MB", MODEL_FILE, MODEL_FILE.stat().st_size / 1e6)


if __name__ == "__main__":
    main(**arguments(__doc__, "data", "work"))
