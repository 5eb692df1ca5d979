"""What WordNet holds for a word, with the objects that the counts show for each verb sense."""

import os
from collections import defaultdict
from dataclasses import dataclass

from vsd.api.index import Index
from vsd.api.tagging import open_index
from vsd.features.counts import counts_for_senses
from vsd.inventories import WORDNET, find_lemma
from vsd.taggers.builtin import builtin_model
from vsd_indexer.records.record import OBJECT
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import partners
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import Corpora

OBJECTS_TRIED = 80
OBJECTS_SHOWN = 6


@dataclass(frozen=True)
class SenseInfo:
    """One sense of a word, as `vsd senses` lists it. `count` is its frequency in SemCor."""

    sense: str
    synset: str
    pos: str
    gloss: str
    examples: list[str]
    synonyms: list[str]
    count: int
    objects: list[str]


def senses(
    word: str,
    *,
    pos: str | None = None,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    where: str | None = None,
) -> list[SenseInfo]:
    """A word's senses in WordNet's order: as a verb if it is one, else as a noun."""
    lemma, pos = find_lemma(WORDNET, word, pos)
    objects = {}
    if pos == "verb":
        objects = _typical_objects(lemma, counts_for_senses(open_index(index).reader, corpus, where=where))
    return [
        SenseInfo(
            sense=sense.key,
            synset=sense.synset,
            pos=pos,
            gloss=sense.gloss,
            examples=list(sense.examples),
            synonyms=[name.replace("_", " ") for name in sense.synonyms],
            count=sense.count,
            objects=objects.get(sense.key, [])[:OBJECTS_SHOWN],
        )
        for sense in WORDNET.senses(lemma, pos)
    ]


def _typical_objects(verb: str, counts: Counts) -> dict[str, list[str]]:
    """The verb's strongest objects in the counts, each under the sense that the built-in model gives the pair."""
    match = Match(verb, "verb", counts.entry("verb", verb))
    hits = partners(counts, match, OBJECT, Ranking("lmi", OBJECTS_TRIED))
    nouns = [hit.noun for hit in hits if hit.noun.islower()]
    tagged = builtin_model().pipe((f"They will {verb} the {noun}." for noun in nouns), word=verb)
    found = defaultdict(list)
    for noun, tags in zip(nouns, tagged, strict=True):
        if tags and tags[0].sense:
            found[tags[0].sense].append(noun)
    return found
