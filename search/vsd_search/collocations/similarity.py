"""Nouns with like neighbours: the nearest to one noun, and a verb's objects sorted into its uses."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from vsd_indexer.records.record import OBJECT, PRONOUNS
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.matrix import CountMatrix
from vsd_search.collocations.ranking import ALL_RELATIONS, Ranking, check_relation, partners
from vsd_search.corpora.counts import Counts

NOUNS_COMPARED = 20_000
VERBS_SHOWN = 5
OBJECTS_CLUSTERED = 200
MOST_USES = 12
# Objects seen once are mostly noise, and are clustered only if there are not this many others.
ENOUGH_OBJECTS = 30
# Being objects of the same verbs says most about a use; the other relations help where that is sparse.
OTHER_RELATIONS = 0.2


@dataclass(frozen=True)
class Similar:
    """`score` is a cosine, and `verbs` are those that add most to it."""

    noun: str
    score: float
    verbs: list[str]


@dataclass(frozen=True)
class Use:
    """A cluster of a verb's objects, most typical first, with the other verbs that they share."""

    nouns: list[str]
    verbs: list[str]
    frequency: int


def similar(counts: Counts, match: Match, relation: str, top: int) -> list[Similar]:
    check_relation(relation)
    matrix = CountMatrix.of(counts)
    if match.lemma not in matrix.numbers or (relation != ALL_RELATIONS and relation not in match.entry):
        return []

    def prepare() -> tuple[np.ndarray, sparse.csr_array, np.ndarray, sparse.csr_array]:
        columns = np.arange(len(matrix.contexts)) if relation == ALL_RELATIONS else matrix.columns(relation)
        profiles = matrix.profiles(columns)
        # A noun seen with two or three verbs looks just like anything that shares them.
        by_variety = np.argsort(-np.diff(profiles.indptr), kind="stable")[:NOUNS_COMPARED]
        candidates = np.array([row for row in by_variety if matrix.nouns[row] not in PRONOUNS], int)
        return columns, profiles, candidates, profiles[candidates]

    columns, profiles, candidates, compared = counts.cached(("compared", relation), prepare)
    own = profiles[[matrix.numbers[match.lemma]]].toarray()[0]
    scores = (compared @ own).astype(float).round(6)
    scores[candidates == matrix.numbers[match.lemma]] = 0
    found = []
    for place in np.argsort(-scores, kind="stable")[: min(top or len(scores), np.count_nonzero(scores))]:
        cells = slice(*compared.indptr[place : place + 2])
        shares = compared.data[cells] * own[compared.indices[cells]]
        verbs = _best_verbs(matrix, columns[compared.indices[cells]], shares)
        found.append(Similar(matrix.nouns[candidates[place]], float(scores[place]), verbs))
    return sorted(found, key=lambda each: (-each.score, each.noun))


def uses(counts: Counts, match: Match) -> list[Use]:
    """Commonest use first."""
    matrix = CountMatrix.of(counts)
    hits = partners(counts, match, OBJECT, Ranking("lmi", OBJECTS_CLUSTERED))
    repeated = [hit for hit in hits if hit.frequency > 1]
    if not (hits := repeated if len(repeated) >= ENOUGH_OBJECTS else hits):
        return []
    profiles = counts.cached("profiles", matrix.profiles)[[matrix.numbers[hit.noun] for hit in hits]]
    # All of them share the verb itself, which therefore says nothing.
    emphasis = [(verb != match.lemma) * (1 if it == OBJECT else OTHER_RELATIONS) for verb, it in matrix.contexts]
    profiles = sparse.csr_array(profiles * np.array(emphasis, np.float32))
    likeness = (profiles @ profiles.T).toarray()
    lengths = np.sqrt(likeness.diagonal()) + 1e-9
    likeness = likeness / lengths / lengths[:, None]
    clusters = _clusters(likeness)
    frequencies, objects = np.array([hit.frequency for hit in hits]), matrix.columns(OBJECT)
    found = []
    for members in (np.flatnonzero(clusters == cluster) for cluster in np.unique(clusters)):
        weights = np.log1p(frequencies[members])
        typical = np.argsort(-weights * (likeness[np.ix_(members, members)] @ weights), kind="stable")
        shared = weights @ profiles[members][:, objects].sqrt()
        nouns = [hits[member].noun for member in members[typical]]
        found.append(Use(nouns, _best_verbs(matrix, objects, shared), int(frequencies[members].sum())))
    return sorted(found, key=lambda use: (-use.frequency, use.nouns))


def _clusters(likeness: np.ndarray) -> np.ndarray:
    """Ward's clustering of the likeness matrix's leading eigenvectors, into the number with the best silhouette."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform

    size = len(likeness)
    if size < 3:
        return np.arange(size) if size < 2 or not likeness[0, 1] else np.zeros(size, int)
    degrees = np.sqrt(likeness.sum(axis=1) + 1e-9)
    values, vectors = np.linalg.eigh(likeness / degrees / degrees[:, None])
    points = (vectors * np.maximum(values, 0))[:, -2 * MOST_USES :]
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-9
    distances = pdist(points)
    tree, distances = linkage(distances, "ward"), squareform(distances)

    def silhouette(clusters: np.ndarray) -> float:
        members = clusters[:, None] == np.unique(clusters)
        means = distances @ members / np.maximum(members.sum(axis=0) - members, 1)
        own, nearest = means[members], np.where(members, np.inf, means).min(axis=1, initial=2)
        is_alone = (members @ members.sum(axis=0)) == 1
        return float(np.where(is_alone, 0, (nearest - own) / np.maximum(own, nearest + 1e-9)).mean())

    return max(
        (fcluster(tree, number, "maxclust") for number in range(2, min(MOST_USES, size - 1) + 1)), key=silhouette
    )


def _best_verbs(matrix: CountMatrix, contexts: np.ndarray, weights: np.ndarray) -> list[str]:
    """PMI favours rare verbs, which make poor explanations, so commoner ones are lifted."""
    best = np.argsort(-weights * np.log1p(matrix.context_totals[contexts]), kind="stable")[: 4 * VERBS_SHOWN]
    return list(dict.fromkeys(matrix.contexts[contexts[at]][0] for at in best if weights[at] > 0))[:VERBS_SHOWN]
