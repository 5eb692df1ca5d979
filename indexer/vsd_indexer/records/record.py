"""What a record is: its relations, and the spelling of its words."""

import re
import unicodedata
from typing import Literal, NamedTuple

OBJECT, SUBJECT, INDIRECT_OBJECT = "object", "subject", "indirect_object"
PREPOSITIONAL = "prep_"
LONGEST_WORD = 100

Role = Literal["verb", "noun"]
ROLES: tuple[Role, Role] = ("verb", "noun")

_ENGLISH_PRONOUNS = {
    "i": "me",
    "you": "ya",
    "he": "him",
    "she": "her",
    "it": "",
    "we": "us 's",
    "they": "them 'em em",
    **dict.fromkeys("myself yourself himself herself itself oneself ourselves yourselves themselves".split(), ""),
}
PRONOUN_LEMMAS = {form: lemma for lemma, forms in _ENGLISH_PRONOUNS.items() for form in (lemma, *forms.split())}
# As lemmas, and as the inflected forms that other tools' exports keep.
PRONOUNS = frozenset(_ENGLISH_PRONOUNS).union(
    "I me him her us them".split(), "ich du er sie es wir ihr sich mich mir dich dir ihn ihm uns euch ihnen".split()
)

_RELATION = re.compile(rf"{OBJECT}|{SUBJECT}|{INDIRECT_OBJECT}|{PREPOSITIONAL}\S{{1,{LONGEST_WORD}}}")
_LETTER = re.compile(r"[^\W\d_]")


class Record(NamedTuple):
    frequency: int
    verb: str
    relation: str
    noun: str


def is_relation(name: str) -> bool:
    return name.isprintable() and _RELATION.fullmatch(name) is not None


def is_word(lemma: str) -> bool:
    return len(lemma) <= LONGEST_WORD and (lemma.isalpha() or (lemma.isprintable() and bool(_LETTER.search(lemma))))


def respelt(typed: str) -> str:
    """As records spell it: composed accents, straight apostrophes and single spaces."""
    return unicodedata.normalize("NFC", " ".join(typed.replace("’", "'").split()))


def other_role(role: Role) -> Role:
    return "noun" if role == "verb" else "verb"
