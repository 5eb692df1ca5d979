"""What the rest of `vsd` may ask of a sense inventory, and a user's own dictionary as one."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple, Protocol

from vsd_indexer.languages.inflections import base_forms, prefixed_spellings
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log

# Where a word is equally common in two, the earlier is meant.
PARTS_OF_SPEECH = ("verb", "noun", "adjective", "adverb")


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

    `roles` are the roleset's.
    """

    roleset: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    verbnet: list[str] = field(default_factory=list)
    supersense: str | None = None
    ili: str | None = None


class Inventory(Protocol):
    """A dictionary of senses. `pos` is such as "verb" or "noun", and a lemma's words are joined by spaces or `_`.

    Unless it says otherwise, an inventory has only verbs, and its senses have no keys of their own.
    """

    name: str
    parts_of_speech: tuple[str, ...] = ("verb",)

    def is_key(self, label: str) -> bool:
        """Whether a label has the form of this inventory's keys."""
        return False

    def lemma_of(self, key: str) -> str:
        """The lemma that a key is a sense of."""
        return key

    def sense(self, key: str) -> Sense | None:
        """The sense with that key, if there is one."""
        return None

    def links(self, key: str) -> Links:
        """What the sense with that key is called elsewhere."""
        return Links()

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        """A lemma's senses, commonest first."""

    def base_forms(self, word: str, pos: str) -> list[str]:
        """The inventory's lemmas that a word may be a form of."""
        return sorted(base_forms(word))

    def lemmas(self, pos: str) -> list[str]:
        """All that it has in a part of speech, in alphabetical order."""


def parts_named(pos: str) -> tuple[str, ...]:
    """What `--pos` stands for: one part of speech, or `all`."""
    if pos not in (*PARTS_OF_SPEECH, "all"):
        raise UsageError(f"--pos cannot be {pos!r}. Use one of: {', '.join(PARTS_OF_SPEECH)}, all.")
    return PARTS_OF_SPEECH if pos == "all" else (pos,)


def parts_meant(pos: str | None) -> tuple[str, ...]:
    """Where one word is named, the parts of speech that it may be in."""
    if pos not in (None, *PARTS_OF_SPEECH):
        raise UsageError(f"--pos cannot be {pos!r} here. Use one of: {', '.join(PARTS_OF_SPEECH)}.")
    return (pos,) if pos else PARTS_OF_SPEECH


def find_lemma(inventory: Inventory, word: str, pos: str | None) -> tuple[str, str]:
    """The lemma and part of speech that a user means by a word or a key.

    With no `pos` it is the commonest, by the inventory's counts, and a message names the others.
    """
    parts = parts_meant(pos)
    if sense := inventory.sense(word.strip()):
        lemma = inventory.lemma_of(sense.key).replace("_", " ")
        if own := next((each for each in PARTS_OF_SPEECH if sense in inventory.senses(lemma, each)), None):
            return lemma, own
    lemmas = {each: lemma for each in parts if (lemma := lemma_in(inventory, word, each))}
    if not lemmas:
        raise _not_found(inventory, word, pos)
    best, *others = sorted(lemmas, key=lambda each: -sum(it.count for it in inventory.senses(lemmas[each], each)))
    if others:
        remarks = (f"It is also {with_article(other)}: give --pos {other}." for other in others)
        log.info("Showing the %s %r. %s", best, lemmas[best], " ".join(remarks))
    return lemmas[best], best


def with_article(pos: str) -> str:
    return f"an {pos}" if pos.startswith("a") else f"a {pos}"


def lemma_in(inventory: Inventory, word: str, pos: str) -> str:
    """The inventory's lemma for a word as it is typed, or "". "Gave up" and "ice creams" have one word inflected."""
    words = word.lower().replace("_", " ").split()
    for place in (0, len(words) - 1) if words else ():
        spellings = (words[place], *prefixed_spellings(words[place])) if pos == "verb" else (words[place],)
        for form in (form for spelling in spellings for form in (spelling, *inventory.base_forms(spelling, pos))):
            if inventory.senses(lemma := " ".join([*words[:place], form, *words[place + 1 :]]), pos):
                return lemma
    return ""


def _not_found(inventory: Inventory, word: str, pos: str | None) -> NotFoundError:
    if inventory.is_key(word.strip()):
        return NotFoundError(f"{inventory.name} has no such sense as {word!r}. `vsd senses WORD` lists a word's keys.")
    opening = word.lower()[:1]
    lemmas = {lemma for each in parts_meant(pos) for lemma in inventory.lemmas(each) if lemma.startswith(opening)}
    near = get_close_matches(word.lower(), lemmas, 3, 0.75)
    advice = f"Did you mean: {', '.join(near).replace('_', ' ')}?" if near else "Check its spelling."
    return NotFoundError(f"{inventory.name} has no {pos or 'word'} {word!r}. {advice}")


class Entry(NamedTuple):
    """One sense of one word. Its `examples` have the word marked like [[this]], and `wordnet` has keys or synsets."""

    lemma: str
    sense: str
    gloss: str
    examples: list[str]
    wordnet: list[str]
    pos: str = "verb"


class Dictionary(Inventory):
    """The `Inventory` of some entries. Different words may use the same labels, so a label alone is no key."""

    parts_of_speech = PARTS_OF_SPEECH

    def __init__(self, name: str, entries: Iterable[Entry]) -> None:
        self.name = name
        self.entries = list(entries)
        self._by_word: dict[tuple[str, str], list[Entry]] = {}
        for entry in self.entries:
            self._by_word.setdefault((entry.lemma, entry.pos), []).append(entry)

    def entries_of(self, lemma: str, pos: str) -> list[Entry]:
        return self._by_word.get((lemma.replace("_", " "), pos), [])

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        return tuple(Sense(it.sense, it.gloss, examples=tuple(it.examples)) for it in self.entries_of(lemma, pos))

    def lemmas(self, pos: str) -> list[str]:
        return sorted(lemma for lemma, own in self._by_word if own == pos)
