"""Verbs that take like arguments."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from vsd_indexer.records.record import ALL_RELATIONS, PRONOUNS
from vsd_search.collocations.matrix import CountMatrix, unit_profiles
from vsd_search.collocations.ranking import check_relation
from vsd_search.corpora.counts import Counts

VERBS_COMPARED = 4_000
NOUNS_SHOWN = 5


class Likeness(NamedTuple):
    """Another verb, the cosine of the two verbs' arguments, and the nouns that add most to that."""

    verb: str
    score: float
    nouns: list[str]


class VerbProfiles(NamedTuple):
    """A row for each verb, and a column for each argument: a noun in a relation. `nouns` has each column's noun."""

    numbers: dict[str, int]
    profiles: sparse.csr_array
    nouns: list[str]
    totals: np.ndarray

    @classmethod
    def of(cls, counts: Counts, relation: str) -> "VerbProfiles":
        """The ones that are kept with the counts."""
        check_relation(relation)
        return counts.cached(("verb profiles", relation), lambda: _profiles(CountMatrix.of(counts), relation))

    def cosines(self, verb: str) -> np.ndarray:
        """Of one verb with every verb."""
        return (self.profiles @ self.profiles[[self.numbers[verb]]].toarray()[0]).astype(float).round(6)


def similar_verbs(counts: Counts, verb: str, relation: str, top: int) -> list[Likeness]:
    """The verbs whose arguments are most like one verb's, best first."""
    found = VerbProfiles.of(counts, relation)
    if verb not in found.numbers:
        return []
    scores = found.cosines(verb)
    # A verb seen with two or three nouns looks just like anything that shares them.
    scores[np.argsort(-np.diff(found.profiles.indptr), kind="stable")[VERBS_COMPARED:]] = 0
    scores[found.numbers[verb]] = 0
    best = np.argsort(-scores, kind="stable")[: min(top or len(scores), np.count_nonzero(scores))]
    verbs = list(found.numbers)
    own = found.profiles[[found.numbers[verb]]].toarray()[0]
    return [Likeness(verbs[row], float(scores[row]), _shared_nouns(found, own, row)) for row in best]


def _profiles(matrix: CountMatrix, relation: str) -> VerbProfiles:
    cells = matrix.frequencies.tocoo()
    relation_numbers = {name: number for number, name in enumerate(matrix.relations)}
    relations = np.array([relation_numbers[name] for _, name in matrix.contexts], int)[cells.col]
    is_wanted = (relations == relation_numbers.get(relation)) | (relation == ALL_RELATIONS)
    verbs, rows = np.unique(np.array([verb for verb, _ in matrix.contexts], object), return_inverse=True)
    keys = cells.row.astype(np.int64) * len(relation_numbers) + relations
    arguments, columns = np.unique(keys[is_wanted], return_inverse=True)
    frequencies = sparse.csr_array(
        (cells.data[is_wanted], (rows[cells.col[is_wanted]], columns)), (len(verbs), len(arguments))
    )
    totals = frequencies.sum(axis=0)
    nouns = np.array(matrix.nouns, object)[arguments // len(relation_numbers)].tolist()
    numbers = {verb: number for number, verb in enumerate(verbs.tolist())}
    return VerbProfiles(numbers, unit_profiles(frequencies, totals), nouns, totals)


def _shared_nouns(found: VerbProfiles, own: np.ndarray, row: int) -> list[str]:
    """PMI favours rare nouns, which make poor explanations, so commoner ones are lifted."""
    cells = slice(found.profiles.indptr[row], found.profiles.indptr[row + 1])
    columns = found.profiles.indices[cells]
    weights = found.profiles.data[cells] * own[columns] * np.log1p(found.totals[columns])
    best = np.argsort(-weights, kind="stable")[: 4 * NOUNS_SHOWN]
    nouns = dict.fromkeys(found.nouns[columns[at]] for at in best if weights[at] > 0)
    return [noun for noun in nouns if noun not in PRONOUNS][:NOUNS_SHOWN]
