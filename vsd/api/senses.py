"""What WordNet holds for a word, with the objects that the counts show for each verb sense."""

import os
from collections import defaultdict
from dataclasses import dataclass
from difflib import get_close_matches

from vsd.api.index import Corpora, Index
from vsd.api.tagging import load
from vsd.inventories import wordnet
from vsd.taggers.knowledge.methods import english_counts
from vsd_indexer.records.record import OBJECT
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.ranking import Ranking, partners

OBJECTS_TRIED, OBJECTS_SHOWN = 80, 6


@dataclass(frozen=True)
class SenseInfo:
    """`count` is the sense's frequency in SemCor."""

    sense: str
    synset: str
    pos: str
    gloss: str
    examples: list[str]
    synonyms: list[str]
    count: int
    objects: list[str]


def senses(
    word: str, *, pos: str | None = None, index: Index | str | os.PathLike[str] | None = None, corpus: Corpora = None
) -> list[SenseInfo]:
    """A word's senses in WordNet's order: as a verb if it is one, else as a noun."""
    lemma, pos = wordnet_lemma(word, pos)
    objects = (
        typical_objects(lemma, index if isinstance(index, Index) else Index(index), corpus) if pos == "verb" else {}
    )
    return [
        SenseInfo(
            it.key,
            it.synset,
            pos,
            it.gloss,
            list(it.examples),
            [name.replace("_", " ") for name in it.synonyms],
            it.count,
            objects.get(it.key, [])[:OBJECTS_SHOWN],
        )
        for it in wordnet.senses(lemma, pos)
    ]


def wordnet_lemma(word: str, pos: str | None) -> tuple[str, str]:
    if pos not in (None, "verb", "noun"):
        raise UsageError(f"A word is looked up as a verb or a noun, not as {pos!r}.")
    head, *rest = word.lower().replace("_", " ").split() or [""]
    for each in [pos] if pos else ["verb", "noun"]:
        for form in (head, *wordnet.base_forms(head, each)):
            if wordnet.senses(lemma := " ".join([form, *rest]), each):
                return lemma, each
    near = get_close_matches(word.lower(), wordnet.verb_lemmas(), 3, 0.75)
    advice = f"Did you mean: {', '.join(near).replace('_', ' ')}?" if near else "Check its spelling."
    raise NotFoundError(f"WordNet has no {pos or 'verb or noun'} {word!r}. {advice}")


def typical_objects(verb: str, index: Index, corpus: Corpora) -> dict[str, list[str]]:
    """The verb's strongest objects in the counts, each under the sense that the built-in model gives the pair."""
    counts, tagger = english_counts(index, corpus), load()
    hits = partners(counts, Match(verb, "verb", counts.entry("verb", verb)), OBJECT, Ranking("lmi", OBJECTS_TRIED))
    nouns = [hit.noun for hit in hits if hit.noun.islower()]
    found = defaultdict(list)
    for noun, tags in zip(
        nouns, tagger.pipe((f"They will {verb} the {noun}." for noun in nouns), word=verb), strict=True
    ):
        if tags and tags[0].sense:
            found[tags[0].sense].append(noun)
    return found
