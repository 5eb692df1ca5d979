"""`--by` for the rows of a look-up: each gets its distribution over one field or two."""

from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.counts.occurrences import Occurrences
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.store.manifest import Kind
from vsd_indexer.support.arrays import matches
from vsd_search.collocations.ranking import Hit
from vsd_search.collocations.sketches import PARTS, ROLE_OF_SIDE, Collocate, Sketch
from vsd_search.concordance.distributions import Division
from vsd_search.concordance.parts import Bin
from vsd_search.concordance.results import By, Share
from vsd_search.concordance.spans import Spans
from vsd_search.corpora.scope import Scope

Ranked = TypeVar("Ranked", Hit, Collocate)


class Trends(Division):
    def __init__(self, scope: Scope, by: By, bin: Bin) -> None:
        super().__init__(scope, by, bin)
        self._kept = Memo()

    def of_record(self, kind: Kind, role: Role, word: str, relation: str, partner: str) -> list[Share]:
        """The distribution of one record of a word. Its occurrences are kept for the word's other records."""
        verb, noun = (None, partner) if role == "verb" else (partner, None)
        # All a word's records are placed together, so that they have the same cells.
        together = relation if kind == "grammar" else None
        occurrences = self._kept.get((kind, role, word), lambda: self._find(kind, role, word))
        each = self._kept.get((kind, role, word, together), lambda: self._place_all(occurrences, kind, together))
        wanted = (found.having(relation, verb, noun) for found in occurrences)
        return self.shares(placed[:, matches(placed[0], own)[1]] for placed, own in zip(each, wanted, strict=True))

    def _find(self, kind: Kind, role: Role, word: str) -> list[Occurrences]:
        return [Occurrences.of(it.excerpts(with_copies=True), kind, (role, word)) for it in self.scope.selections]

    def _place_all(self, occurrences: list[Occurrences], kind: Kind, relation: str | None) -> list[np.ndarray]:
        """For each corpus, what `place` makes of a word's occurrences, in their order."""
        each = []
        for corpus, found in enumerate(occurrences):
            text = self.scope.selections[corpus].text
            places = found.having(relation)
            parts = [np.empty((4, 0), np.int32)]
            for volume, among, _ in text.by_volume(found.paragraphs[places]):
                own = places[among]
                verbs = volume.first_tokens(kind, found.rows[own])
                parts.append(self.place(Spans(corpus, text, volume, own, found.paragraphs[own], verbs, verbs + 1)))
            placed = np.concatenate(parts, axis=1)
            each.append(placed[:, placed[0].argsort(kind="stable")])
        return each

    def of_rows(self, role: Role, word: str, rows: list[Ranked]) -> list[Ranked]:
        partners = (row.noun if role == "verb" else row.verb for row in rows)
        return [
            replace(row, distribution=self.of_record("records", role, word, row.relation, partner))
            for row, partner in zip(rows, partners, strict=True)
        ]

    def of_sketch(self, sketch: Sketch) -> Sketch:
        def divided(rows: Any, role: Role) -> Any:
            """`role` is that of the sketch's word. A row's `KEY` names its partner."""
            shares = partial(self.of_record, "grammar", role, sketch.word)
            return rows and [replace(it, distribution=shares(it.relation, getattr(it, *it.KEY))) for it in rows]

        roles = {name: by_pos[sketch.pos][0] for name, by_pos in PARTS.items() if sketch.pos in by_pos}
        roles |= {"patterns": "verb", **ROLE_OF_SIDE}
        return replace(
            sketch,
            rows=self.of_rows("noun" if sketch.pos == "noun" else "verb", sketch.word, sketch.rows),
            frames=sketch.frames and [replace(frame, nouns=divided(frame.nouns, "verb")) for frame in sketch.frames],
            **{name: divided(getattr(sketch, name), role) for name, role in roles.items()},
        )
