"""`--by` for the rows of a look-up: each gets its distribution over a field."""

from dataclasses import replace
from typing import TypeVar

from vsd_indexer.records.record import MODIFIER, PATTERN, POSSESSOR, Role
from vsd_search.collocations.ranking import Hit
from vsd_search.collocations.sketches import Collocate, Dependent, Sketch
from vsd_search.concordance.distributions import Bin, Parts, RecordDistributions
from vsd_search.corpora.scope import Scope

Row = TypeVar("Row", Hit, Collocate)


class Trends:
    def __init__(self, scope: Scope, by: str, bin: Bin) -> None:
        self._scope = scope
        self._parts = Parts(scope, by, bin)

    def of_rows(self, role: Role, word: str, rows: list[Row]) -> list[Row]:
        records = RecordDistributions(self._scope, self._parts, "records", role, word)
        return [replace(row, distribution=records.of(row.verb, row.relation, row.noun)) for row in rows]

    def of_sketch(self, sketch: Sketch) -> Sketch:
        word = sketch.word
        grammar = RecordDistributions(self._scope, self._parts, "grammar", sketch.pos, word)

        def of_dependents(rows: list[Dependent] | None, relation: str) -> list[Dependent] | None:
            return rows and [replace(row, distribution=grammar.of(row.word, relation, word)) for row in rows]

        patterns = [replace(it, distribution=grammar.of(word, PATTERN, it.pattern)) for it in sketch.patterns or ()]
        return replace(
            sketch,
            rows=self.of_rows(sketch.pos, word, sketch.rows),
            patterns=sketch.patterns and patterns,
            modifiers=of_dependents(sketch.modifiers, MODIFIER),
            possessors=of_dependents(sketch.possessors, POSSESSOR),
        )
