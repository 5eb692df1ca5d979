"""All the counts at once, as a matrix of nouns by contexts. A context is a verb and a relation."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, repeat

import numpy as np
from scipy import sparse

from vsd_indexer.support.reporting import progress
from vsd_search.collocations.measures import measure
from vsd_search.collocations.ranking import Ranking
from vsd_search.corpora.counts import Counts

# Raising contexts' counts to this power keeps rare ones from dominating PMI (Levy, Goldberg & Dagan 2015).
SMOOTHING = 0.75


@dataclass(frozen=True)
class CountMatrix:
    """Contexts are in alphabetical order. Pruned counts have totals above their sums, so those are kept apart.

    `noun_totals` has a column for each of `relations`.
    """

    nouns: list[str]
    contexts: list[tuple[str, str]]
    relations: list[str]
    frequencies: sparse.csr_array
    context_totals: np.ndarray
    noun_totals: sparse.csc_array
    relation_totals: np.ndarray

    @classmethod
    def of(cls, counts: Counts) -> "CountMatrix":
        return counts.cached("matrix", lambda: _read(counts))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {noun: number for number, noun in enumerate(self.nouns)}

    def columns(self, relation: str) -> np.ndarray:
        return np.flatnonzero([name == relation for _, name in self.contexts])

    def commonest(self, most: int) -> "CountMatrix":
        """Only the nouns above a minimum count: the lowest that leaves no more than `most`."""
        sizes = self.frequencies.sum(axis=1)
        kept = np.flatnonzero(sizes > (np.sort(sizes)[-most - 1] if len(sizes) > most else 0))
        kept = kept if len(kept) else np.flatnonzero(sizes)[:most]
        nouns = [self.nouns[row] for row in kept]
        return replace(self, nouns=nouns, frequencies=self.frequencies[kept], noun_totals=self.noun_totals[kept])

    def thinned(self, share: float, seed: int) -> "CountMatrix":
        """The counts of a random share of the text, with each occurrence kept or dropped alone."""
        if share >= 1:
            return self
        frequencies = self.frequencies.copy()
        frequencies.data = np.random.default_rng(seed).binomial(frequencies.data, share)
        frequencies.eliminate_zeros()
        kinds = np.array([self.relations.index(relation) for _, relation in self.contexts])
        membership = sparse.csr_array(
            (np.ones(len(kinds), np.int64), (np.arange(len(kinds)), kinds)), (len(kinds), len(self.relations))
        )
        by_noun = sparse.csc_array(frequencies @ membership)
        return replace(
            self,
            frequencies=frequencies,
            context_totals=frequencies.sum(axis=0),
            noun_totals=by_noun,
            relation_totals=by_noun.sum(axis=0),
        )

    def top(self, relation: str, ranking: Ranking) -> sparse.csr_array:
        """Every noun's neighbours as `vsd neighbors` ranks them. An entry is its place in the list, from 1."""
        if relation not in self.relations:
            return sparse.csr_array(self.frequencies.shape, dtype=np.int32)
        columns, kind = self.columns(relation), self.relations.index(relation)
        cells = self.frequencies[:, columns].tocoo()
        enough = cells.data >= ranking.least
        rows, contexts, both = cells.row[enough], columns[cells.col[enough]], cells.data[enough]
        totals = self.noun_totals[:, [kind]].toarray()[rows, 0].tolist(), self.context_totals[contexts].tolist()
        everything = repeat(int(self.relation_totals[kind]))
        scores = np.fromiter(map(measure(ranking.rank), both.tolist(), *totals, everything), float)
        order = np.lexsort((contexts, -scores, rows))
        rows, contexts = rows[order], contexts[order]
        places = np.arange(len(rows), dtype=np.int32) - rows.searchsorted(rows).astype(np.int32) + 1
        kept = places <= (ranking.top or len(rows))
        return sparse.csr_array((places[kept], (rows[kept], contexts[kept])), self.frequencies.shape)

    def profiles(self, columns: np.ndarray | None = None) -> sparse.csr_array:
        """Each noun's positive PMI with each context, at unit length, over all contexts or some."""
        frequencies = self.frequencies if columns is None else self.frequencies[:, columns]
        weights = (self.context_totals if columns is None else self.context_totals[columns]) ** SMOOTHING
        cells = frequencies.tocoo()
        expected = frequencies.sum(axis=1)[cells.row] * weights[cells.col] / max(weights.sum(), 1)
        # The floor lets nouns be compared in an index so small that nothing is above chance.
        values = np.maximum(np.log(cells.data / expected), 0.01) * (cells.data / (cells.data + 0.5))
        lengths = np.sqrt(np.bincount(cells.row, values**2))
        return sparse.csr_array(((values / lengths[cells.row]).astype(np.float32), cells.coords), frequencies.shape)


def _read(counts: Counts) -> CountMatrix:
    numbers: dict[str, int] = defaultdict(count().__next__)
    contexts, totals, rows, frequencies, bounds = [], [], array("q"), array("q"), [0]
    with progress("Reading the counts", counts.relations.total()) as advance:
        for verb, entry in counts.entries("verb"):
            for relation, listed in sorted(entry.items()):
                if listed.frequencies:
                    contexts.append((verb, relation))
                    totals.append(listed.total)
                    rows.extend(map(numbers.__getitem__, listed.names.split("\t")))
                    frequencies.extend(listed.frequencies)
                    bounds.append(len(rows))
            advance(sum(listed.total for listed in entry.values()))
    matrix = sparse.csc_array((np.array(frequencies), np.array(rows), bounds), (len(numbers), len(contexts))).tocsr()
    relations = sorted(counts.relations)
    cells = [
        (total, numbers[noun], kind)
        for kind, relation in enumerate(relations)
        for corpus in counts.corpora
        for noun, total in corpus.totals("noun", relation).items()
        if noun in numbers
    ]
    sums, nouns, kinds = np.array(cells, np.int64).reshape(-1, 3).T
    noun_totals = sparse.csc_array((sums, (nouns, kinds)), (len(numbers), len(relations)))
    relation_totals = np.array([counts.relations[relation] for relation in relations])
    return CountMatrix(list(numbers), contexts, relations, matrix, np.array(totals), noun_totals, relation_totals)
