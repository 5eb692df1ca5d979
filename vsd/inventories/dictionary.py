"""A user's own dictionary. `vsd.datasets.dictionaries` reads one from a table."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from vsd.inventories.inventory import Links, Sense
from vsd_indexer.languages.inflections import base_forms


class Entry(NamedTuple):
    """One sense of one verb. Its `examples` have the verb marked like [[this]], and `wordnet` has keys or synsets."""

    lemma: str
    sense: str
    gloss: str
    examples: list[str]
    wordnet: list[str]


class Dictionary:
    """The `Inventory` of some entries. Different verbs may use the same labels, so a label alone is no key."""

    def __init__(self, name: str, entries: Iterable[Entry]) -> None:
        self.name = name
        by_lemma = defaultdict(list)
        for entry in entries:
            by_lemma[entry.lemma].append(entry)
        self.entries: dict[str, list[Entry]] = dict(by_lemma)

    def is_key(self, label: str) -> bool:
        return False

    def lemma_of(self, key: str) -> str:
        return key

    def sense(self, key: str) -> Sense | None:
        return None

    def links(self, key: str) -> Links:
        return Links()

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        entries = self.entries.get(lemma.replace("_", " "), ()) if pos == "verb" else ()
        return tuple(Sense(entry.sense, entry.gloss, examples=tuple(entry.examples)) for entry in entries)

    def base_forms(self, word: str, pos: str) -> list[str]:
        return sorted(base_forms(word))

    def verbs(self) -> list[str]:
        return sorted(self.entries)
