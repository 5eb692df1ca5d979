"""The prepositional phrases that could belong to a verb or to its object."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.labels import Link
from vsd_indexer.records.phrases import is_spelt_out

_PHRASES = (Link.PREPOSITION, Link.OBLIQUE, Link.INDIRECT_OBJECT)


class AmbiguousPhrase(NamedTuple):
    """The tokens of a verb, its object, the phrase's first word and its noun, and its head in the parse."""

    verb: int
    noun: int
    start: int
    preposition: str
    filler: int
    head: int


def ambiguous_phrases(clauses: Clauses) -> Iterator[AmbiguousPhrase]:
    """Each phrase that comes straight after a verb's object, whichever of the two the parser chose."""
    for verb in clauses.verbs:
        for head in _objects(clauses, verb):
            noun = _last_word(clauses, head)
            for site in (head, verb):
                for preposition, filler in _phrases_from(clauses, site, noun + 1)[:1]:
                    if is_spelt_out(preposition) and filler > noun:
                        yield AmbiguousPhrase(verb, noun, noun + 1, preposition, _last_word(clauses, filler), site)


def _objects(clauses: Clauses, verb: int) -> list[int]:
    """The last of each run of coordinated objects, since the phrase follows that one."""
    return [_last_conjunct(clauses, head) for head in clauses.dependents(verb, Link.OBJECT) if head > verb]


def _last_conjunct(clauses: Clauses, token: int) -> int:
    later = [it for it in clauses.dependents(token, Link.CONJUNCT, Link.CONJUNCTION) if it > token]
    return _last_conjunct(clauses, later[-1]) if later else token


def _phrases_from(clauses: Clauses, head: int, start: int) -> Sequence[tuple[str, int]]:
    """A word's phrases whose preposition is at some token. It is the phrase's head, or hangs on that."""
    for phrase in clauses.dependents(head, *_PHRASES):
        if min([phrase, *clauses.dependents(phrase, Link.CASE)]) == start:
            return clauses.phrases(phrase)
    return []


def _last_word(clauses: Clauses, noun: int) -> int:
    return max([noun, *clauses.dependents(noun, Link.NAME_PART)])
