"""WordNet 3.0, through NLTK."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from vsd.datasets.instance import Instance
from vsd_indexer.resources.downloads import nltk_corpus

POS_LETTERS = {"verb": "v", "noun": "n", "adjective": "a", "adverb": "r"}


@dataclass(frozen=True)
class Sense:
    """One sense of one lemma. `count` is how often SemCor has it, by WordNet's own tally."""

    key: str
    synset: str
    gloss: str
    examples: tuple[str, ...]
    synonyms: tuple[str, ...]
    count: int


@cache
def wordnet() -> Any:
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the slow mapping between versions, which only the multilingual data needs."""

    from nltk.data import find

    nltk_corpus("wordnet")
    try:
        root = find("corpora/wordnet")
    except LookupError:
        root = find("corpora/wordnet.zip/wordnet/")
    with warnings.catch_warnings(action="ignore"):
        return EnglishWordNet(root, None)


@cache
def senses(lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
    """A lemma's senses in WordNet's order, commonest first."""
    found: dict[str, Sense] = {}
    for entry in wordnet().lemmas(lemma.replace(" ", "_"), POS_LETTERS[pos]):
        meaning = entry.synset()
        synonyms = tuple(name for name in meaning.lemma_names() if name != entry.name())
        count = _counts().get(entry.key(), 0)
        sense = Sense(entry.key(), meaning.name(), meaning.definition(), tuple(meaning.examples()), synonyms, count)
        found.setdefault(sense.synset, sense)
    return tuple(found.values())


@cache
def synset(name: str) -> Any:
    return wordnet().synset(name)


@cache
def hypernyms(name: str) -> frozenset[str]:
    """A synset and all above it."""
    parents = synset(name).hypernyms() + synset(name).instance_hypernyms()
    return frozenset({name}).union(*(hypernyms(parent.name()) for parent in parents))


def base_forms(word: str, pos: str) -> list[str]:
    return list(wordnet()._morphy(word.lower(), POS_LETTERS[pos]))


def all_glosses() -> list[str]:
    """Read straight from the data files, which is twenty times as fast as through each synset."""
    glosses = []
    for kind in ("noun", "verb", "adj", "adv"):
        with wordnet().open(f"data.{kind}") as file:
            glosses += re.findall(r"\| (.*)", file.read())
    return glosses


def verb_lemmas() -> list[str]:
    return sorted(wordnet().all_lemma_names("v"))


def example_instances() -> Iterator[Instance]:
    """WordNet's example sentences for verbs, each as an instance of the synonym that it uses."""
    for meaning in wordnet().all_synsets("v"):
        for number, example in enumerate(meaning.examples()):
            words = list(re.finditer(r"[A-Za-z]+(?:-[A-Za-z]+)*", example))
            forms = [{word[0].lower(), *base_forms(word[0], "verb")} for word in words]
            uses = [
                (word, entry)
                for entry in sorted(meaning.lemmas(), key=lambda entry: -len(entry.name()))
                for first, *rest in [entry.name().lower().split("_")]
                for place, word in enumerate(words)
                if first in forms[place] and set(rest) <= set().union(*forms[place + 1 :])
            ]
            for word, entry in uses[:1]:
                name = f"{meaning.name()}.{number}"
                yield Instance(name, entry.name().lower(), example, *word.span(), (entry.key(),), document=name)


@cache
def _counts() -> dict[str, int]:
    with wordnet().open("index.sense") as file:
        rows = (line.split() for line in file.read().splitlines() if not line.endswith(" 0"))
        return {row[0]: int(row[3]) for row in rows}
