"""The inventories' own example sentences and glosses, as sense-tagged data."""

import re
from collections.abc import Iterator

from vsd.datasets import Instance
from vsd.inventories import PARTS_OF_SPEECH, PROPBANK, WORDNET
from vsd.inventories.wordnet import Synset, all_synsets, base_forms
from vsd.taggers.glosses import as_example


def example_instances() -> Iterator[Instance]:
    """Each of WordNet's examples as an instance of the synonym that it uses, if it uses any."""
    for synset in (synset for pos in PARTS_OF_SPEECH for synset in all_synsets(pos)):
        for example in synset.examples:
            if use := _use(synset, example):
                word, key = use
                yield Instance("", WORDNET.lemma_of(key), example, *word.span(), (key,), synset.pos)


def gloss_instances() -> Iterator[Instance]:
    """The gloss of each sense of an ambiguous word, written as the glosses of a user's dictionary will be."""
    words = ((it, lemma, pos) for it in (WORDNET, PROPBANK) for pos in PARTS_OF_SPEECH for lemma in it.lemmas(pos))
    for inventory, lemma, pos in words:
        senses = inventory.senses(lemma, pos)
        for sense in senses if len(senses) > 1 else ():
            text, span = as_example(lemma.replace("_", " "), pos, sense.gloss)
            yield Instance("", lemma, text, *span, (sense.key,), pos)


def _use(synset: Synset, example: str) -> tuple[re.Match[str], str] | None:
    """The head and the key of the longest of a synset's lemmas that an example has all the words of."""
    words = list(re.finditer(r"[A-Za-z]+(?:-[A-Za-z]+)*", example))
    forms = [{word[0].lower(), *base_forms(word[0], synset.pos)} for word in words]
    for lemma, key in sorted(zip(synset.words, synset.keys, strict=True), key=lambda pair: -len(pair[0])):
        parts = lemma.lower().split("_")
        head = parts[0] if synset.pos == "verb" else parts[-1]
        for word, own in zip(words, forms, strict=True):
            if head in own and set(parts) <= set().union(*forms):
                return word, key
    return None
