"""Whoosh's query language, applied record by record.

A document holds many records, so Whoosh's own search would let `noun:a AND verb:b` match two different ones. Here
Whoosh parses the query and its lexicon narrows the search; each candidate record is then tested alone.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from whoosh import query

from vsd_indexer.records.record import ROLES, Record, Role, is_relation
from vsd_indexer.store.syntax import Condition, parse
from vsd_indexer.support.errors import UsageError

Lexicon = Callable[[Role, str], Iterable[str]]


@dataclass(frozen=True)
class Query:
    """Every record that `matches` is in the entry of one of `words`, unless that is None."""

    matches: Callable[[Record], bool]
    words: set[tuple[Role, str]] | None


def parse_query(text: str, lexicon: Lexicon) -> Query:
    """`lexicon` gives the words of a role that begin with a prefix."""
    return _compile(parse(text, Record._fields, ROLES, "verb:eat AND NOT noun:soup AND frequency:>5"), lexicon)


def _compile(node: Any, lexicon: Lexicon) -> Query:
    parts = [_compile(child, lexicon) for child in node.children()]
    tests = [part.matches for part in parts]
    known = [part.words for part in parts if part.words is not None]
    match node:
        case query.Not():
            return Query(lambda record: not tests[0](record), None)
        case query.AndNot():
            return Query(lambda record: tests[0](record) and not tests[1](record), parts[0].words)
        case query.AndMaybe():
            return parts[0]
        case query.And() | query.Require():
            return Query(lambda record: all(test(record) for test in tests), min(known, key=len, default=None))
        case query.Or():
            words = set().union(*known) if len(known) == len(parts) else None
            return Query(lambda record: any(test(record) for test in tests), words)
        case query.Every():
            return Query(lambda record: True, None)
    return _leaf(Condition.of(node), lexicon)


def _leaf(condition: Condition, lexicon: Lexicon) -> Query:
    field = condition.field
    if field == "relation" and condition.is_exact and not is_relation(condition.prefix):
        raise UsageError(
            f"There is no relation {condition.value!r}. Use object, subject, indirect_object or prep_<word>."
        )
    accepts = cache(condition.test(_number if field == "frequency" else str))
    column = Record._fields.index(field)
    words: set[tuple[Role, str]] | None = None
    if field in ROLES:
        candidates = [condition.prefix] if condition.is_exact else lexicon(field, condition.prefix)
        words = {(field, word) for word in candidates if accepts(word)}
    return Query(lambda record: accepts(record[column]), words)


def _number(text: str) -> int:
    if not text.isdecimal():
        raise UsageError(f"A frequency is a whole number, not {text!r}. Write it like: frequency:>=10")
    return int(text)
