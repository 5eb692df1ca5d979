"""A simulated user of `suggest`, `train --unlabelled` and `sketch --uses`, whose answers are those of noad-verbs.

Only the rows that the encoder was not trained on are used. Settings were chosen on every other verb in alphabetical
order, from the first, and this reports the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import contains
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

import vsd
from benchmarks.common import arguments
from vsd.datasets import load_dataset
from vsd.datasets.instance import by_word
from vsd.features.vectors import Vector
from vsd.learning.plan import make_plan
from vsd.learning.training import fit_with_pool, most_telling
from vsd.taggers import svm
from vsd.taggers.models import are_familiar
from vsd.taggers.tags import softmax
from vsd.taggers.trained import centres_of, is_far
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.records.record import OBJECT
from vsd_search.collocations.clusters import clustered
from vsd_search.corpora.builtin import BUILTIN

LEAST_ROWS = 120
DRAWS = 3
STEP = 10
MOST_LABELS = 60
FEW_LABELS = 20


class Rows(NamedTuple):
    """Some rows of one verb, with the object of each, or ""."""

    vectors: list[Vector]
    senses: list[tuple[str, ...]]
    objects: list[str]

    def at(self, numbers: list[int] | np.ndarray) -> "Rows":
        return Rows(*([column[number] for number in numbers] for column in self))

    def accuracy(self, classifier: svm.Classifier) -> float:
        answers = classifier.predict(self.vectors)
        return 100 * np.mean([answer in right for answer, right in zip(answers, self.senses, strict=True)])


def rows_by_verb(data: Path, **options: str) -> dict[str, Rows]:
    dataset = load_dataset(data / "senses" / "noad-verbs.jsonl.xz", None, DEFAULT_PARSER)
    plan = make_plan(vsd.Settings().updated(**options), vsd.Index().reader, BUILTIN)
    contexts = plan.contexts(dataset)
    vectoriser = plan.vectoriser()
    is_familiar = are_familiar(contexts)
    verbs = {}
    for verb, numbers in sorted(by_word(dataset.instances).items()):
        unseen = [number for number in numbers if not is_familiar[number]]
        own = [contexts[number] for number in unseen]
        objects = [next((it.noun(at) for relation, at in it.arguments if relation == OBJECT), "") for it in own]
        verbs[verb] = Rows(plan.vectors(vectoriser, own), [dataset.instances[at].senses for at in unseen], objects)
    return verbs


def draws(verbs: dict[str, Rows]) -> Iterator[tuple[Rows, Rows]]:
    """The user's corpus, in random order, and the third of the rows that is left to test on."""
    for rows in (rows for rows in verbs.values() if len(rows.senses) >= LEAST_ROWS):
        for seed in range(DRAWS):
            order = np.random.default_rng(seed).permutation(len(rows.senses))
            yield rows.at(order[len(order) // 3 :][:1_000]), rows.at(order[: len(order) // 3])


def suggesting(verbs: dict[str, Rows]) -> None:
    scores = defaultdict(list)
    for corpus, test in draws(verbs):
        chosen: list[int] = []
        for size in range(STEP, MOST_LABELS + 1, STEP):
            left = [number for number in range(len(corpus.senses)) if number not in chosen]
            labelled = corpus.at(chosen)
            chosen += [left[at] for at in most_telling(corpus.at(left).vectors, *labelled[:2], STEP, 1.0, 0)]
            for name, rows in (("suggested", corpus.at(chosen)), ("random", corpus.at(list(range(size))))):
                scores[name, size].append(test.accuracy(svm.fit(rows.vectors, rows.senses, 1.0, 0)))
    for name in ("random", "suggested"):
        curve = (f"{size}: {np.mean(each):.1f}" for (kind, size), each in scores.items() if kind == name)
        print(f"{name}, {len(scores[name, STEP]) // DRAWS} verbs: {', '.join(curve)}")


def spreading(verbs: dict[str, Rows]) -> None:
    scores = []
    for corpus, test in draws(verbs):
        few = corpus.at(list(range(FEW_LABELS)))
        pools = [], corpus.vectors[FEW_LABELS:]
        scores.append([test.accuracy(fit_with_pool(few.vectors, few.senses, pool, 1.0, 0)) for pool in pools])
    plain, spread = np.mean(scores, axis=0)
    print(f"--unlabelled: {plain:.1f} to {spread:.1f}, {(spread - plain) / (100 - plain):.1%} of the errors removed")


def calibration(verbs: dict[str, Rows]) -> None:
    answers = defaultdict(list)
    for corpus, test in draws(verbs):
        few = corpus.at(list(range(FEW_LABELS)))
        for name, pool in {"Plain": [], "--unlabelled": corpus.vectors[FEW_LABELS:]}.items():
            classifier = fit_with_pool(few.vectors, few.senses, pool, 1.0, 0)
            if len(classifier.senses) > 1:
                confidences = softmax(svm.SHARPNESS * classifier.scores(test.vectors)).max(axis=1)
                is_right = map(contains, test.senses, classifier.predict(test.vectors))
                answers[name] += zip(confidences, is_right, strict=True)
    for name, pairs in answers.items():
        confidence, accuracy = np.mean(pairs, axis=0)
        print(f"{name}: mean confidence {confidence:.1%}, accuracy {accuracy:.1%}")


def abstaining(verbs: dict[str, Rows]) -> None:
    abstained = defaultdict(list)
    for corpus, test in draws(verbs):
        few = corpus.at(list(range(FEW_LABELS)))
        known = centres_of(few.vectors, few.senses)
        answers = svm.fit(few.vectors, few.senses, 1.0, 0).predict(test.vectors)
        for vector, right, answer in zip(test.vectors, test.senses, answers, strict=True):
            kind = "right answers" if answer in right else "wrong ones" if right in few.senses else "unknown senses"
            abstained[kind].append(is_far(known, vector))
    print("Abstains on", ", ".join(f"{np.mean(each):.1%} of {kind}" for kind, each in sorted(abstained.items())))


def clustering(verbs: dict[str, Rows]) -> None:
    """Both ways are scored on the rows whose object the built-in counts cluster."""
    index = vsd.Index()
    totals = defaultdict(Counter)
    for verb, rows in verbs.items():
        if not index.counts(BUILTIN).entry("verb", verb):  # The data has modals too.
            continue
        by_object = {noun: number for number, use in enumerate(index.uses(verb, corpus=BUILTIN)) for noun in use.nouns}
        rows = rows.at(list(range(min(len(rows.senses), 500))))
        scored = [number for number, noun in enumerate(rows.objects) if noun in by_object]
        if not scored:
            continue
        senses = [rows.senses[number][0] for number in scored]
        every = clustered(np.array([vector.dense["encoder"] for vector in rows.vectors], np.float32))
        ours = every[scored]
        for name, clusters in {
            "the uses": ours.tolist(),
            "their objects": [by_object[rows.objects[number]] for number in scored],
            "random, of the first's sizes": np.random.default_rng(0).permutation(ours).tolist(),
        }.items():
            commonest = dict(
                reversed([(at, count) for (at, _), count in Counter(zip(clusters, senses, strict=True)).most_common()])
            )
            totals[name].update(rows=len(scored), pure=sum(commonest.values()), verbs=1)
            totals[name]["clusters"] += len(set(by_object.values() if name == "their objects" else every.tolist()))
            totals[name]["rand"] += len(scored) * adjusted_rand_score(senses, clusters) * (len(set(senses)) > 1)
    for name, total in totals.items():
        print(
            f"Clusters of {name}: purity {total['pure'] / total['rows']:.1%} on {total['rows']:,} rows, "
            f"adjusted Rand {total['rand'] / total['rows']:.2f}, {total['clusters'] / total['verbs']:.1f} a verb"
        )


if __name__ == "__main__":
    reported = dict(list(rows_by_verb(arguments(__doc__, "data").data).items())[1::2])
    for measure in (suggesting, spreading, calibration, abstaining, clustering):
        measure(reported)
