"""Cross-validating systems on the same folds, with features computed once and answers kept on disk."""

import hashlib
import json
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vsd.datasets import Instance
from vsd.datasets.instance import by_word
from vsd.features.contexts import Context
from vsd.features.neighbours import Form, Neighbours, dense_vectors
from vsd.features.vectors import Vector
from vsd.learning.evaluation import VerbFolds
from vsd.learning.plan import Plan
from vsd.learning.study.design import System
from vsd_indexer.records.record import OBJECT
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import progress
from vsd_indexer.support.workers import Pool
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.profiles import CountMatrix
from vsd_search.corpora.counts import Counts

COSTS = (0.25, 1.0, 4.0)
USUAL_COST = 1.0


class Outcome(NamedTuple):
    """`right` has 1 or 0 for each instance that the system is scored on, and `costs` the C of each fold."""

    right: np.ndarray
    costs: list[float]


def tune(verb: VerbFolds, fold_count: int) -> np.ndarray:
    """Right answers for each fold and cost, from that fold's training data alone: the next fold is held out of it."""
    right = np.zeros((fold_count, len(COSTS)), int)
    for fold in range(fold_count):
        for column, cost in enumerate(COSTS):
            answers = verb.test((fold + 1) % fold_count, cost, unseen=[fold])
            right[fold, column] = sum(verb.is_right(number, answer) for number, answer in answers.items())
    return right


def mark(verb: VerbFolds, costs: list[float]) -> list[int]:
    """1 for each instance that cross-validation gets right, and 0 for the others."""
    return [int(verb.is_right(number, answer)) for number, answer in enumerate(verb.cross_validate(costs))]


@dataclass(eq=False)
class Trials:
    """Runs systems on the same data, and keeps each outcome in `folder`.

    Each instance's fold is from 0 to below `fold_count`. `counts` are those of each of the plan's corpora.
    `identity` names all but the system that an outcome depends on.
    """

    plan: Plan
    systems: dict[str, System]
    instances: list[Instance]
    contexts: list[Context]
    folds: list[int]
    fold_count: int
    counts: dict[str, Counts]
    folder: Path
    identity: str
    pool: Pool

    def __post_init__(self) -> None:
        self._seed = self.plan.settings.vsd.seed
        self._group = cache(self._vectors_in_group)
        self._matrix = lru_cache(2)(self._thinned)
        self._dense = lru_cache(2)(lambda corpus, share: dense_vectors(self._matrix(corpus, share), self._seed))

    def scored(self, system: System) -> list[int]:
        """The numbers of the instances that a system is trained and tested on."""
        return self._with_object if system.objects_only else list(range(len(self.instances)))

    def outcome(self, system: System, label: str = "") -> Outcome:
        """Cross-validate a system, unless that was done before. `label` is for the progress bar."""
        name = hashlib.sha256(f"{self.identity} {COSTS} {system}".encode()).hexdigest()[:24]
        path = self.folder / f"{name}.json"
        if not path.exists():
            outcome = self._run(system, label)
            with new_file(path) as file:
                file.write(json.dumps({"right": outcome.right.tolist(), "costs": outcome.costs}).encode())
        stored = json.loads(path.read_bytes())
        return Outcome(np.array(stored["right"]), stored["costs"])

    @cached_property
    def _with_object(self) -> list[int]:
        contexts = enumerate(self.contexts)
        return [number for number, it in contexts if any(relation == OBJECT for relation, _ in it.arguments)]

    def _run(self, system: System, label: str) -> Outcome:
        costs = self.outcome(self.systems[system.costs_of], label).costs if system.costs_of else None
        scored = self.scored(system)
        places_by_verb = by_word([self.instances[number] for number in scored]).values()
        numbers_by_verb = [[scored[place] for place in places] for places in places_by_verb]
        verbs = list(self._verbs(system, numbers_by_verb))
        rounds = 1 if costs else 1 + len(COSTS)
        with progress(label, len(verbs) * rounds) as advance:

            def for_each_verb(job: Callable[..., Any], argument: object, work: int) -> Iterator[Any]:
                for _, future in self.pool.in_order((None, self.pool.submit(job, verb, argument)) for verb in verbs):
                    yield future.result()
                    advance(work)

            if costs is None:
                right_by_cost = sum(for_each_verb(tune, self.fold_count, len(COSTS)))
                tie_break = 0.5 * (np.array(COSTS) == USUAL_COST)
                costs = [COSTS[best] for best in (right_by_cost + tie_break).argmax(axis=1)]
            right = np.zeros(len(scored), int)
            for places, marks in zip(places_by_verb, for_each_verb(mark, costs, 1), strict=True):
                right[places] = marks
        return Outcome(right, costs)

    def _verbs(self, system: System, numbers_by_verb: list[list[int]]) -> Iterator[VerbFolds]:
        groups = [self._group(name) for name in system.groups]
        neighbours = self._neighbours(system) if system.listed else None

        def vector_of(number: int) -> Vector:
            vector = Vector()
            for group in groups:
                vector |= group[number]
            return vector | neighbours.vector(self.contexts[number]) if neighbours else vector

        shuffler = random.Random(self._seed)
        for numbers in numbers_by_verb:
            yield VerbFolds(
                vectors=list(map(vector_of, numbers)),
                senses=[self.instances[number].senses for number in numbers],
                folds=[self.folds[number] for number in numbers],
                seed=self._seed,
                teachable=[shuffler.random() < system.taught for _ in numbers],
            )

    def _vectors_in_group(self, name: str) -> list[Vector]:
        plan = replace(self.plan, groups=(name,), counts=None)
        return plan.vectors(plan.vectoriser(), self.contexts)

    def _neighbours(self, system: System) -> Neighbours | None:
        matrix = self._matrix(system.corpus, system.share)
        if not matrix.nouns:
            return None
        vectors = self._dense(system.corpus, system.share) if system.dense else None
        ranking = Ranking(system.rank, system.top, system.min_count)
        return Neighbours.of(matrix, Form(system.listed, system.dense), ranking, vectors)

    def _thinned(self, corpus: str | None, share: float) -> CountMatrix:
        counts = self.plan.counts if corpus is None else self.counts[corpus]
        assert counts
        return CountMatrix.of(counts).thinned(share, self._seed).commonest(self.plan.settings.vsd.ddn_nouns)
