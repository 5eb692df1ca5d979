"""Rebuild the English lemmatiser's lexicon from WordNet.

    python -m recipes.lemmas

It holds the one-word lemmas of each word class with their counts in SemCor, the irregular forms, and the nouns that
are mostly names.
"""

import gzip
import json
from collections import Counter, defaultdict

from recipes.options import arguments
from vsd_indexer.languages.lemmas import LEXICON_FILE
from vsd_indexer.resources.downloads import nltk_corpus
from vsd_indexer.support.atomic import new_file

# WordNet's name for each word class, and its numbers in sense keys.
WORD_CLASSES = {"noun": "1", "verb": "2", "adj": "35", "adv": "4"}


def lines(name: str) -> list[list[str]]:
    """The fields of each line of one of WordNet's files, without its licence."""
    with nltk_corpus("wordnet").open(name) as file:
        return [line.split() for line in file.read().splitlines() if not line.startswith(" ")]


def names(tagged: Counter[str]) -> dict[str, int]:
    """The nouns that have a capital in all their senses, or in those with most of their uses, and their counts."""
    uses: dict[str, Counter[bool]] = defaultdict(Counter)
    for synset in nltk_corpus("wordnet").all_synsets("n"):
        for lemma in synset.lemmas():
            if lemma.name().isalpha():
                uses[lemma.name().lower()][lemma.name().islower()] += tagged[lemma.key()]
    return {noun: own[False] for noun, own in sorted(uses.items()) if False in own and own[False] >= own[True]}


def main() -> None:
    tagged = Counter[tuple[str, str]]()
    for key, _, count in lines("cntlist.rev"):
        lemma, _, rest = key.partition("%")
        tagged[lemma, rest[0]] += int(count)
    lexicon = {}
    for name, numbers in WORD_CLASSES.items():
        lemmas = [lemma for lemma, *_ in lines(f"index.{name}") if lemma.isalpha()]
        lexicon[name] = {
            "counts": {lemma: sum(tagged[lemma, number] for number in numbers) for lemma in lemmas},
            "irregular": {form: bases[0] for form, *bases in lines(f"{name}.exc") if form.isalpha()},
        }
    lexicon["noun"]["names"] = names(Counter({key: int(count) for key, _, count in lines("cntlist.rev")}))
    with new_file(LEXICON_FILE) as output:
        output.write(gzip.compress(json.dumps(lexicon, separators=(",", ":")).encode(), mtime=0))


if __name__ == "__main__":
    arguments(__doc__)
    main()
