"""Verbs that are like a verb in the counts, with what WordNet says of each pair."""

from dataclasses import dataclass

from vsd.inventories import wordnet
from vsd_search.collocations.profiles import WordSpace
from vsd_search.corpora.counts import Counts


@dataclass(frozen=True)
class SimilarVerb:
    """A verb that is like another. `score` is the cosine of their arguments, and `nouns` add most to it.

    `wordnet` says whether it is "opposite" to the other verb, or "entailed" or "caused" by it, in any of their senses.
    """

    verb: str
    score: float
    wordnet: list[str]
    nouns: list[str]


def related_verbs(counts: Counts, verb: str, relation: str, top: int) -> list[SimilarVerb]:
    found = WordSpace.of(counts, "verb", relation).nearest(verb, top)
    links = wordnet.verb_links(verb) if found and counts.language in ("en", None) else {}
    return [
        SimilarVerb(other, score, [name for name, verbs in links.items() if other in verbs], nouns)
        for other, score, nouns in found
    ]
