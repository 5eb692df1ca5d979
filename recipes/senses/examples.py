"""WordNet's example sentences for verbs, as sense-tagged data."""

import re
from collections.abc import Iterator
from typing import Any

from vsd.datasets import Instance
from vsd.inventories import wordnet


def example_instances() -> Iterator[Instance]:
    """Each example as an instance of the synonym that it uses, if it uses any."""
    for synset in wordnet.reader().all_synsets("v"):
        for number, example in enumerate(synset.examples()):
            if use := _use(synset, example):
                word, entry = use
                name = f"{synset.name()}.{number}"
                yield Instance(name, entry.name().lower(), example, *word.span(), (entry.key(),), document=name)


def _use(synset: Any, example: str) -> tuple[re.Match[str], Any] | None:
    """The longest of a synset's lemmas that an example has all the words of, and where its first word is."""
    words = list(re.finditer(r"[A-Za-z]+(?:-[A-Za-z]+)*", example))
    forms = [{word[0].lower(), *wordnet.base_forms(word[0], "verb")} for word in words]
    for entry in sorted(synset.lemmas(), key=lambda entry: -len(entry.name())):
        first, *rest = entry.name().lower().split("_")
        for place, word in enumerate(words):
            if first in forms[place] and set(rest) <= set().union(*forms[place + 1 :]):
                return word, entry
    return None
