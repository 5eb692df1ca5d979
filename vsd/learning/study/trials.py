"""Cross-validating systems on the same folds, with features computed once and answers kept on disk."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from operator import or_
from pathlib import Path

import numpy as np

from vsd.datasets import Instance
from vsd.features.contexts import Context
from vsd.features.neighbours import Neighbours, dense_vectors
from vsd.learning.folds import by_lemma
from vsd.learning.study.design import Ddn, System
from vsd.learning.training import Plan
from vsd.taggers import svm
from vsd.taggers.svm import Vector
from vsd_indexer.records.record import OBJECT
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import progress
from vsd_indexer.support.workers import Pool
from vsd_search.collocations.matrix import CountMatrix
from vsd_search.corpora.counts import Counts

COSTS = (0.25, 1.0, 4.0)


@dataclass(frozen=True)
class Outcome:
    """`right` has 1 or 0 for each instance that the system is scored on, and `costs` the C of each fold."""

    right: list[int]
    costs: list[float]


@dataclass(frozen=True)
class Task:
    """One verb's instances, for a worker. `kept` marks those that may be trained on."""

    vectors: list[Vector]
    senses: list[tuple[str, ...]]
    folds: list[int]
    kept: list[bool]
    seed: int

    def right(self, tested: int, left_out: set[int], cost: float) -> dict[int, int]:
        test = [number for number, fold in enumerate(self.folds) if fold == tested]
        allowed = [number for number, fold in enumerate(self.folds) if fold not in left_out]
        taught = [number for number in allowed if self.kept[number]] or allowed[:1]
        if not test or not taught:
            return {}
        classifier = svm.fit([self.vectors[at] for at in taught], [self.senses[at] for at in taught], cost, self.seed)
        answers = classifier.predict([self.vectors[at] for at in test])
        return {number: int(answer in self.senses[number]) for number, answer in zip(test, answers, strict=True)}


def _tune(task: Task, folds: int) -> np.ndarray:
    """Right answers for each fold and cost, from that fold's training data alone: the next fold is held out of it."""
    inner = [(fold + 1) % folds for fold in range(folds)]
    return np.array(
        [[sum(task.right(inner[fold], {fold, inner[fold]}, cost).values()) for cost in COSTS] for fold in range(folds)]
    )


def _test(task: Task, costs: list[float]) -> list[int]:
    right = reduce(or_, (task.right(fold, {fold}, cost) for fold, cost in enumerate(costs)))
    return [right.get(number, 0) for number in range(len(task.folds))]


class Trials:
    """`identity` names everything but the system that an outcome depends on."""

    def __init__(
        self,
        plan: Plan,
        instances: list[Instance],
        contexts: list[Context],
        folds: list[int],
        fold_count: int,
        counts_of: Callable[[str | None], Counts],
        folder: Path,
        identity: str,
        pool: Pool,
    ) -> None:
        self.instances, self.contexts, self.folds = instances, contexts, folds
        self._plan, self._fold_count, self._counts_of = plan, fold_count, counts_of
        self._folder, self._identity, self._pool = folder, identity, pool
        self._seed = plan.settings.vsd.seed
        self._groups: dict[str, list[Vector]] = {}
        self._matrix = lru_cache(2)(self._thinned)
        self._dense = lru_cache(2)(lambda *key: dense_vectors(self._matrix(*key), self._seed))

    def scored(self, system: System) -> list[int]:
        """The numbers of the instances that a system is trained and tested on."""
        return self._with_object if system.objects_only else list(range(len(self.instances)))

    def outcome(self, system: System, label: str = "") -> Outcome:
        path = self._folder / f"{hashlib.sha256(f'{self._identity} {COSTS} {system}'.encode()).hexdigest()[:24]}.json"
        if not path.exists():
            outcome = self._run(system, label)
            with new_file(path) as file:
                file.write(json.dumps(vars(outcome)).encode())
        return Outcome(**json.loads(path.read_bytes()))

    @cached_property
    def _with_object(self) -> list[int]:
        return [at for at, it in enumerate(self.contexts) if any(relation == OBJECT for relation, _ in it.arguments)]

    def _run(self, system: System, label: str) -> Outcome:
        costs = self.outcome(system.costs_of, label).costs if system.costs_of else None
        scored = self.scored(system)
        verbs = list(by_lemma([self.instances[number] for number in scored]).values())
        tasks = list(self._tasks(system, [[scored[place] for place in places] for places in verbs]))
        with progress(label, len(tasks) * (1 if costs else 4)) as advance:

            def results(job: Callable[..., object], argument: object, size: int) -> Iterator:
                for _, future in self._pool.in_order((None, self._pool.submit(job, task, argument)) for task in tasks):
                    yield future.result()
                    advance(size)

            if costs is None:
                tuned = sum(results(_tune, self._fold_count, 3))
                # Ties go to the middle value.
                costs = [COSTS[best] for best in (tuned + 0.5 * (np.array(COSTS) == COSTS[1])).argmax(axis=1)]
            right = {
                place: mark
                for places, marks in zip(verbs, results(_test, costs, 1), strict=True)
                for place, mark in zip(places, marks, strict=True)
            }
        return Outcome([right[place] for place in range(len(scored))], costs)

    def _tasks(self, system: System, verbs: list[list[int]]) -> Iterator[Task]:
        groups = [self._group(name) for name in system.groups]
        neighbours = system.ddn and self._neighbours(system.ddn)
        shuffler = random.Random(self._seed)
        for numbers in verbs:
            vectors = [reduce(or_, (group[number] for group in groups)) for number in numbers]
            if neighbours:
                vectors = [
                    it | neighbours.vector(self.contexts[number]) for it, number in zip(vectors, numbers, strict=True)
                ]
            kept = [shuffler.random() < system.training_share for _ in numbers]
            senses = [self.instances[number].senses for number in numbers]
            yield Task(vectors, senses, [self.folds[number] for number in numbers], kept, self._seed)

    def _group(self, name: str) -> list[Vector]:
        if name not in self._groups:
            settings = self._plan.settings
            describer = replace(self._plan, groups=(name,), counts=None).describer()
            self._groups[name] = describer.vectors(
                self.contexts, settings.vsd.cache_megabytes, settings.indexer.workers
            )
        return self._groups[name]

    def _neighbours(self, ddn: Ddn) -> Neighbours | None:
        matrix = self._matrix(ddn.corpus, ddn.share)
        if not matrix.nouns:
            return None
        return Neighbours.of(
            matrix, ddn.form, ddn.ranking, self._dense(ddn.corpus, ddn.share) if ddn.form.dense else None
        )

    def _thinned(self, corpus: str | None, share: float) -> CountMatrix:
        whole = CountMatrix.of(self._counts_of(corpus))
        return whole.thinned(share, self._seed).commonest(self._plan.settings.vsd.ddn_nouns)
