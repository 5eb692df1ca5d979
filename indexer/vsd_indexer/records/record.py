"""What a record is: its relations, and the spelling of its words."""

import re
import unicodedata
from typing import Literal, NamedTuple

from vsd_indexer.languages.known import ANY_LANGUAGE

OBJECT = "object"
SUBJECT = "subject"
INDIRECT_OBJECT = "indirect_object"
PREPOSITIONAL = "prep_"
ALL_RELATIONS = "all"
# The relations of `grammar`, which are counted apart from records.
PATTERN = "pattern"
MODIFIER = "modifier"
POSSESSOR = "possessor"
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
LONGEST_WORD = 100

Role = Literal["verb", "noun"]
ROLES: tuple[Role, Role] = ("verb", "noun")

PRONOUNS = ANY_LANGUAGE.pronouns

_RELATION = re.compile(rf"{OBJECT}|{SUBJECT}|{INDIRECT_OBJECT}|{PREPOSITIONAL}\S{{1,{LONGEST_WORD}}}")
_LETTER = re.compile(r"[^\W\d_]")


class Record(NamedTuple):
    """How often a verb takes a noun in a relation."""

    frequency: int
    verb: str
    relation: str
    noun: str


def is_relation(name: str) -> bool:
    """Whether this is `object`, `subject`, `indirect_object`, or `prep_` and a word."""
    return name.isprintable() and _RELATION.fullmatch(name) is not None


def is_word(lemma: str) -> bool:
    """Whether a record may hold this lemma: it is short enough, printable, and has a letter."""
    if len(lemma) > LONGEST_WORD:
        return False
    return lemma.isalpha() or (lemma.isprintable() and _LETTER.search(lemma) is not None)


def respelt(typed: str) -> str:
    """As records spell it: composed accents, straight apostrophes and single spaces."""
    return unicodedata.normalize("NFC", " ".join(typed.replace("’", "'").split()))


def other_role(role: Role) -> Role:
    """The role of a word's partners: nouns for a verb, and verbs for a noun."""
    return "noun" if role == "verb" else "verb"
