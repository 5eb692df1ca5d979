"""What a phrase or a CQL query is turned into: tests of one token, and parts that match several."""

from collections.abc import Callable
from dataclasses import dataclass

from vsd_indexer.records.record import FLAGS, PATTERNS

# What every token has. `verb`, `pattern` and the flags are those of a sketch, and only its verbs have them.
# A relation, such as `object`, is an attribute too: its values are the nouns that the verb has in it.
ATTRIBUTES = ("word", "lemma", "tag", "pos", "dep", "verb", "pattern", *FLAGS)


@dataclass(frozen=True)
class Is:
    """An attribute is one of some `spellings`, or if there are none, matches `expression` and begins with `prefix`.

    With `any_accent`, it is enough that it does so without its accents.
    """

    attribute: str
    spellings: tuple[str, ...] = ()
    expression: str = ""
    prefix: str = ""
    any_case: bool = False
    any_accent: bool = False


@dataclass(frozen=True)
class Unspaced:
    """No space follows the token."""


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class And:
    """With no tests, any token passes."""

    tests: tuple["Test", ...] = ()


@dataclass(frozen=True)
class Or:
    tests: tuple["Test", ...]


Test = Is | Unspaced | Not | And | Or


@dataclass(frozen=True)
class Token:
    test: Test


@dataclass(frozen=True)
class SplitWord:
    """Tokens that match `pieces`, and pass `test` as one word, as "do" and "n't" pass `word="don't"`."""

    pieces: "Part"
    test: Test


@dataclass(frozen=True)
class Boundary:
    """The place where a sentence starts or ends."""


@dataclass(frozen=True)
class Series:
    parts: tuple["Part", ...]


@dataclass(frozen=True)
class Choice:
    options: tuple["Part", ...]


@dataclass(frozen=True)
class Repeat:
    """`most` is None for no limit."""

    part: "Part"
    least: int
    most: int | None


Part = Token | SplitWord | Boundary | Series | Choice | Repeat


@dataclass(frozen=True)
class Pattern(Series):
    """A whole query. With `nested`, a match that lies inside another is a hit too.

    No match leaves its paragraph. `labels` are the tests of `tag` and `dep` that the user typed.
    A hit must start `inside` a match of another pattern, if one is given.
    """

    nested: bool = False
    is_phrase: bool = False
    crosses_sentences: bool = False
    labels: tuple[Is, ...] = ()
    tests_flags: bool = False
    inside: "Pattern | None" = None


ANY_USE = Is("pattern", PATTERNS)


def can_be_empty(part: Part) -> bool:
    match part:
        case Series(parts):
            return all(map(can_be_empty, parts))
        case Choice(options):
            return any(map(can_be_empty, options))
        case Repeat(inner, least):
            return least == 0 or can_be_empty(inner)
    return isinstance(part, Boundary)


def holders(node: Part | Test, holders_of: Callable[[str], set[str]]) -> set[str] | None:
    """The volumes that have the words which a match must have, given each word's; or None if it needs no word."""
    match node:
        case Is("word" | "lemma", spellings, expression=""):
            return set().union(*map(holders_of, spellings))
        case Token(inner) | SplitWord(inner) | Repeat(inner) if not (isinstance(node, Repeat) and node.least == 0):
            return holders(inner, holders_of)
        case Series(nodes) | And(nodes):
            known = [names for each in nodes if (names := holders(each, holders_of)) is not None]
            return set.intersection(*known) if known else None
        case Choice(nodes) | Or(nodes):
            known = [names for each in nodes if (names := holders(each, holders_of)) is not None]
            return set().union(*known) if len(known) == len(nodes) else None
    return None
