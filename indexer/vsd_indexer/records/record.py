"""What a record is: its relations, and the spelling of its words."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

from vsd_indexer.languages.inflections import ENGLISH_PRONOUNS, PRONOUN_LEMMAS, prefixed_spellings

# Raise this when a change in `records` changes what a parse gives. An index then counts its stored parses again.
EXTRACTION = 1

OBJECT = "object"
SUBJECT = "subject"
INDIRECT_OBJECT = "indirect_object"
PREPOSITIONAL = "prep_"
ALL_RELATIONS = "all"
# The relations of `grammar`, which are counted apart from records.
PATTERN = "pattern"
MODIFIER = "modifier"
POSSESSOR = "possessor"
# Between two verbs that are joined by "and", the earlier first.
AND = "and"
# These begin the relations of a noun's and an adjective's phrases, such as `noun_prep_in` and `adjective_prep_of`.
FRAME_PREFIXES = {"noun": f"noun_{PREPOSITIONAL}", "adjective": f"adjective_{PREPOSITIONAL}"}
# Between an adverb and the word that it modifies, by that one's class.
ADVERBIAL = {pos: f"{pos}_adverb" for pos in ("verb", "adjective", "adverb")}
# Between the "free" and the "trade" of "trade is free".
PREDICATE = "predicate"
# Between two other words that "and" or "or" joins, both ways round.
JOINED = {pos: f"{pos}_{AND}" for pos in ("noun", "adjective", "adverb")}
PATTERNS = (
    "intransitive",
    "transitive",
    "ditransitive",
    "passive",
    "that-clause",
    "to-infinitive",
    "-ing",
    "quotation",
)
# What is known of each use of a verb besides its pattern. The first value is the usual one, which is not stored.
FLAGS = {
    "negated": ("no", "yes"),
    "modality": ("asserted", "future", "possible", "required", "wanted", "hypothetical", "question", "command"),
    "voice": ("active", "passive"),
}
# A negated use's records and pattern are in `grammar` too, with this before their relations.
NOT = "not_"
LONGEST_WORD = 100

Role = Literal["verb", "noun"]
ROLES: tuple[Role, Role] = ("verb", "noun")

PRONOUNS = ENGLISH_PRONOUNS | set("ich du er sie es wir ihr sich mich mir dich dir ihn ihm uns euch ihnen".split())

_RELATION = re.compile(rf"{OBJECT}|{SUBJECT}|{INDIRECT_OBJECT}|{PREPOSITIONAL}\S{{1,{LONGEST_WORD}}}")
_LETTER = re.compile(r"[^\W\d_]")


class Record(NamedTuple):
    """How often a verb takes a noun in a relation."""

    frequency: int
    verb: str
    relation: str
    noun: str


class Group(str):
    """Several lemmas that are counted as one word. As text, they are joined by commas."""

    members: tuple[str, ...]

    @classmethod
    def of(cls, lemmas: Iterable[str]) -> str:
        """One lemma is no group."""
        distinct = tuple(dict.fromkeys(lemmas))
        group = cls(",".join(distinct))
        group.members = distinct
        return group if distinct[1:] else "".join(distinct)


def members(word: str) -> tuple[str, ...]:
    return word.members if isinstance(word, Group) else (word,)


def is_relation(name: str) -> bool:
    """Whether this is `object`, `subject`, `indirect_object`, or `prep_` and a word."""
    return name.isprintable() and _RELATION.fullmatch(name) is not None


def is_link(name: str) -> bool:
    """Whether this is a relation of `grammar` between two words."""
    links = MODIFIER, POSSESSOR, AND, PREDICATE, *ADVERBIAL.values(), *JOINED.values()
    return name in links or name.startswith(tuple(FRAME_PREFIXES.values()))


def is_word(lemma: str) -> bool:
    """Whether a record may hold this lemma: it is short enough, printable, and has a letter."""
    if len(lemma) > LONGEST_WORD:
        return False
    return lemma.isalpha() or (lemma.isprintable() and _LETTER.search(lemma) is not None)


def respelt(typed: str) -> str:
    """As records spell it: composed accents, straight apostrophes and single spaces."""
    return unicodedata.normalize("NFC", " ".join(typed.replace("’", "'").split()))


def recorded_spellings(typed: str, role: Role) -> set[str]:
    """A word as typed, and as records would have it: "i" for "I" and "me", "American" for "Americans".

    A verb has its spellings with and without a hyphen. "US" and "IT" are not pronouns.
    """
    if role == "verb":
        return set(prefixed_spellings(typed))
    if pronoun := pronoun_lemma(typed):
        return {typed, pronoun}
    if not typed.endswith(("s", "men")):
        return {typed}
    from vsd_indexer.languages.lemmas import singular_name

    first, space, last = typed.rpartition(" ")
    return {typed, first + space + singular_name(last)}


def pronoun_lemma(typed: str) -> str | None:
    return None if typed[1:].isupper() else PRONOUN_LEMMAS.get(typed.lower())


def head_word(noun: str) -> str:
    """The word that a name falls back on: "Blair" for "Tony Blair", and "Bank" for "Bank of England"."""
    return noun.partition(" of ")[0].rpartition(" ")[2]


def other_role(role: Role) -> Role:
    """The role of a word's partners: nouns for a verb, and verbs for a noun."""
    return "noun" if role == "verb" else "verb"
