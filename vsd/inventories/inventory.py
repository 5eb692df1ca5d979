"""What the rest of `vsd` may ask of a sense inventory."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Protocol

from vsd_indexer.support.errors import NotFoundError, UsageError


@dataclass(frozen=True)
class Sense:
    """One sense of one lemma.

    `synset` names the meaning that it shares with its `synonyms`, where the inventory has such names, and `count` is
    how often it occurs in the inventory's own tagged text.
    """

    key: str
    gloss: str
    synset: str = ""
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    count: int = 0


@dataclass(frozen=True)
class Links:
    """What a sense is called elsewhere: PropBank's roleset, VerbNet's classes, and WordNet's file and interlingual id.

    Only a roleset itself has `roles`.
    """

    roleset: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    verbnet: list[str] = field(default_factory=list)
    supersense: str | None = None
    ili: str | None = None


class Inventory(Protocol):
    """A dictionary of senses. `pos` is "verb" or "noun", and a lemma's words are joined by spaces or underscores."""

    name: str

    def is_key(self, label: str) -> bool:
        """Whether a label has the form of this inventory's keys."""

    def lemma_of(self, key: str) -> str:
        """The lemma that a key is a sense of."""

    def sense(self, key: str) -> Sense | None:
        """The sense with that key, if there is one."""

    def links(self, key: str) -> Links:
        """What the sense with that key is called elsewhere."""

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        """A lemma's senses, commonest first."""

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The inventory's lemmas that a word may be a form of."""

    def verbs(self) -> list[str]:
        """Every verb, in alphabetical order."""


def find_lemma(inventory: Inventory, word: str, pos: str | None) -> tuple[str, str]:
    """The lemma and part of speech that a user means by a word or a key: with no `pos`, a verb if it is one."""
    if pos not in (None, "verb", "noun"):
        raise UsageError(f"A word is looked up as a verb or a noun, not as {pos!r}.")
    if sense := inventory.sense(word.strip()):
        lemma = inventory.lemma_of(sense.key).replace("_", " ")
        if tried := next((tried for tried in ("verb", "noun") if sense in inventory.senses(lemma, tried)), None):
            return lemma, tried
    head, *rest = word.lower().replace("_", " ").split() or [""]
    for tried in [pos] if pos else ["verb", "noun"]:
        for form in (head, *inventory.base_forms(head, tried)):
            lemma = " ".join([form, *rest])
            if inventory.senses(lemma, tried):
                return lemma, tried
    if inventory.is_key(word.strip()):
        raise NotFoundError(f"{inventory.name} has no such sense as {word!r}. `vsd senses WORD` lists a word's keys.")
    near = get_close_matches(word.lower(), inventory.verbs(), 3, 0.75)
    advice = f"Did you mean: {', '.join(near).replace('_', ' ')}?" if near else "Check its spelling."
    raise NotFoundError(f"{inventory.name} has no {pos or 'verb or noun'} {word!r}. {advice}")
