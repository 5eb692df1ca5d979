"""A verb's uses sorted into clusters, with no inventory."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from vsd_indexer.records.record import OBJECT, members
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.profiles import Profiles
from vsd_search.collocations.ranking import partners
from vsd_search.concordance.results import Quotation
from vsd_search.corpora.counts import Counts

MOST_CLUSTERS = 12
# Clusters are joined until that would add this much to the mean squared distance of the vectors from their centres.
LEAST_GAIN = 0.02
# A few vectors differ by chance, so a split must also gain this much in all.
LEAST_TOTAL_GAIN = 0.8
OBJECTS_CLUSTERED = 200
# Objects seen once are mostly noise, and are clustered only if there are not this many others.
ENOUGH_OBJECTS = 30
# Being objects of the same verbs says most about a use; the other relations help where that is sparse.
OTHER_RELATIONS = 0.5
DIMENSIONS = 12
NOUNS_OF_A_USE = 12
VERBS_SHOWN = 5


@dataclass(frozen=True)
class Use:
    """A cluster of a verb's uses: its objects, most typical first, and the other verbs that they share.

    A noun's has its own `verbs` and `modifiers`, and the `nouns` of an adjective or adverb are what it describes.
    Where the uses themselves were clustered, `examples` has each that was sampled, the most typical first.
    """

    COLUMNS = ("frequency", "nouns", "verbs", "modifiers")

    nouns: list[str]
    verbs: list[str]
    frequency: int
    examples: list[Quotation] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)


def clustered(vectors: np.ndarray) -> np.ndarray:
    """A cluster's number for each unit vector, by Ward's method."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    tree = linkage(vectors, "ward")
    gains = tree[:, 2] ** 2 / 2
    splits = np.count_nonzero(gains > max(LEAST_GAIN * len(vectors), LEAST_TOTAL_GAIN))
    return fcluster(tree, min(1 + splits, MOST_CLUSTERS), "maxclust")


def members_of(vectors: np.ndarray, weights: np.ndarray | float = 1) -> list[list[int]]:
    """Each cluster's rows, first those that are nearest to its centre and have most weight."""
    numbers = clustered(vectors)
    weighted = vectors * np.reshape(weights, (-1, 1))
    clusters = []
    for number in np.unique(numbers):
        rows = np.flatnonzero(numbers == number)
        nearness = weighted[rows] @ weighted[rows].mean(axis=0)
        clusters.append(rows[np.argsort(-nearness, kind="stable")].tolist())
    return clusters


def uses(counts: Counts, verb: Match) -> list[Use]:
    """A verb's objects, clustered by the other verbs that they go with. The commonest use is first."""
    hits = partners(counts, verb, OBJECT, Ranking("lmi", OBJECTS_CLUSTERED))
    repeated = [hit for hit in hits if hit.frequency > 1]
    if len(repeated) >= ENOUGH_OBJECTS:
        hits = repeated
    if not hits:
        return []
    vectors = _reduced(_cosines(Profiles.of(counts), verb.lemma, [hit.noun for hit in hits]))
    found = []
    for cluster in members_of(vectors, np.log1p([hit.frequency for hit in hits])):
        nouns = {hits[member].noun: hits[member].frequency for member in cluster}
        found.append(Use(list(nouns), shared_verbs(counts, verb.lemma, nouns), sum(nouns.values())))
    return sorted(found, key=lambda use: (-use.frequency, use.nouns))


def shared_verbs(counts: Counts, verb: str, nouns: dict[str, int]) -> list[str]:
    """The other verbs that take most of some nouns as objects, given each noun's frequency."""
    scores = Counter[str]()
    totals = counts.totals("verb", OBJECT)
    for noun, frequency in list(nouns.items())[:NOUNS_OF_A_USE]:
        if listed := counts.entry("noun", noun).get(OBJECT):
            for other, count in listed.pairs():
                scores[other] += np.log1p(frequency) * count / np.sqrt(listed.total * totals[other]) * (count > 1)
    return [other for other, score in scores.most_common() if score and other.split()[0] not in members(verb)][
        :VERBS_SHOWN
    ]


def _cosines(profiles: Profiles, verb: str, objects: list[str]) -> np.ndarray:
    """Of each object with each. All of them share the verb itself, which therefore says nothing."""
    columns = profiles.contexts.columns
    emphasis = np.full(len(profiles.contexts.shares), OTHER_RELATIONS, np.float32)
    emphasis[list(columns[OBJECT].values())] = 1
    emphasis[[by_verb[it] for by_verb in columns.values() for it in members(verb) if it in by_verb]] = 0
    rows = sparse.vstack(list(map(profiles.profile, objects))) * emphasis
    products = (rows @ rows.T).toarray()
    lengths = np.sqrt(products.diagonal()) + 1e-9
    return products / lengths / lengths[:, None]


def _reduced(cosines: np.ndarray) -> np.ndarray:
    """Short unit vectors from the leading eigenvectors, as in spectral clustering."""
    degrees = np.sqrt(cosines.sum(axis=1) + 1e-9)
    values, vectors = np.linalg.eigh(cosines / degrees / degrees[:, None])
    points = (vectors * np.maximum(values, 0))[:, -DIMENSIONS:]
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)
