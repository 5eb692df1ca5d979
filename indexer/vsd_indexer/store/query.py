"""Whoosh's query language, applied record by record.

A document holds many records, so Whoosh's own search would let `noun:a AND verb:b` match two different ones. Here
Whoosh parses the query and its lexicon narrows the search; each candidate record is then tested alone.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import translate
from functools import cache
from itertools import accumulate
from typing import Any

from whoosh import qparser, query
from whoosh.fields import ID, Schema
from whoosh.support.levenshtein import damerau_levenshtein

from vsd_indexer.records.record import ROLES, Record, Role, is_relation, respelt
from vsd_indexer.support.errors import UsageError

LONGEST_QUERY = 2_000
DEEPEST_QUERY = 30
_SCHEMA = Schema(**dict.fromkeys(Record._fields, ID))

Lexicon = Callable[[Role, str], Iterable[str]]


@dataclass(frozen=True)
class Query:
    """Every record that `matches` is in the entry of one of `words`, unless that is None."""

    matches: Callable[[Record], bool]
    words: set[tuple[Role, str]] | None


def parse_query(text: str, lexicon: Lexicon) -> Query:
    """`lexicon` gives the words of a role that begin with a prefix."""
    text = respelt(text)
    _check(text)
    parser = qparser.MultifieldParser(list(ROLES), _SCHEMA)
    parser.remove_plugin_class(qparser.WildcardPlugin)  # It cuts "c??k" in two.
    parser.add_plugins([qparser.GtLtPlugin(), qparser.FuzzyTermPlugin()])
    try:
        tree = parser.parse(text, normalize=False)
    except Exception as error:  # Whoosh's parser trips over some malformed queries instead of rejecting them.
        raise UsageError(f"Cannot read the query {text!r}. Write it like: noun:break* AND verb:eat") from error
    return _compile(tree, lexicon)


def _check(text: str) -> None:
    bare = re.sub(r'"[^"]*"', "x", text)
    depths = [0, *accumulate((mark == "(") - (mark == ")") for mark in bare)]
    if len(text) > LONGEST_QUERY or max(depths) > DEEPEST_QUERY:
        raise UsageError(f"A query can have {LONGEST_QUERY:,} characters and {DEEPEST_QUERY} levels. Shorten it.")
    is_unfinished = re.search(r"(^|\()\s*(AND|OR)\b|(\b(AND|OR|NOT)|[:(])\s*($|\))|^\s*$|\"", bare)
    if depths[-1] or min(depths) or is_unfinished or len(re.findall(r"[\[{]", bare)) != len(re.findall(r"[\]}]", bare)):
        raise UsageError(f"The query {text!r} is unfinished. Check its brackets, quotes and operators.")
    if slip := re.search(r"(?<!\S)(?:(?:and|or|not)(?= )|-\w+:)|\bfrequency ?[<>=]|\w: ", bare):
        raise UsageError(
            f"A query cannot have {slip[0].strip()!r} there. Write it like: verb:eat AND NOT noun:soup AND frequency:>5"
        )
    for field in re.findall(r"(\w+):", bare):
        if field not in Record._fields:
            raise UsageError(f"There is no field {field!r}. Use one of: {', '.join(Record._fields)}.")


def _compile(node: Any, lexicon: Lexicon) -> Query:
    parts = [_compile(child, lexicon) for child in node.children()]
    tests, known = [part.matches for part in parts], [part.words for part in parts if part.words is not None]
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
    if getattr(node, "fieldname", None) not in Record._fields:
        raise UsageError("Part of the query has no meaning. Write it like: noun:break* AND verb:eat")
    if isinstance(node, query.Phrase):
        node = query.Term(node.fieldname, " ".join(node.words))
    field, (accepts, prefix) = node.fieldname, _leaf(node)
    accepts, column = cache(accepts), Record._fields.index(field)
    if field not in ROLES:
        return Query(lambda record: accepts(record[column]), None)
    candidates = [prefix] if type(node) is query.Term and prefix == node.text else lexicon(field, prefix)
    return Query(lambda record: accepts(record[column]), {(field, word) for word in candidates if accepts(word)})


def _leaf(node: Any) -> tuple[Callable[[Any], bool], str]:
    """A test of one field's value, and a prefix that all its matches have."""
    typed = _number if node.fieldname == "frequency" else str
    match node:
        case query.TermRange():
            low, high = (None if end is None else typed(end) for end in (node.start, node.end))
            excluded = {end for end, is_out in ((low, node.startexcl), (high, node.endexcl)) if is_out}
            return lambda it: (low is None or low <= it) and (high is None or it <= high) and it not in excluded, ""
        case query.FuzzyTerm():
            prefix, limit = node.text[: node.prefixlength], node.maxdist
            return (
                lambda it: str(it).startswith(prefix) and damerau_levenshtein(str(it), node.text, limit) <= limit,
                prefix,
            )
    if re.search("[*?]", node.text):
        pattern = re.compile(translate(node.text))
        return lambda it: pattern.match(str(it)) is not None, re.split(r"[*?\[]", node.text)[0]
    if node.fieldname == "relation" and not is_relation(node.text):
        raise UsageError(f"There is no relation {node.text!r}. Use object, subject, indirect_object or prep_<word>.")
    wanted = typed(node.text)
    return lambda it: it == wanted, node.text


def _number(text: str) -> Any:
    if not text.isdecimal():
        raise UsageError(f"A frequency is a whole number, not {text!r}. Write it like: frequency:>=10")
    return int(text)
