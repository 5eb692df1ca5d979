"""A query of `vsd find`, which is a phrase or a CQL pattern."""

import re

from vsd_indexer.records.record import respelt
from vsd_indexer.support.errors import UsageError
from vsd_search.patterns.cql import parse_cql
from vsd_search.patterns.phrases import parse_phrase
from vsd_search.patterns.tree import Pattern

LONGEST_QUERY = 2_000
# Stored text has straight quotes, whatever was typed.
_QUOTES = str.maketrans("“”„‘", '"""\'')


def parse_query(text: str) -> Pattern:
    if not isinstance(text, str):
        raise TypeError(f"Give the query as a string, not a {type(text).__name__}.")
    text = respelt(text.translate(_QUOTES))
    if not 0 < len(text) <= LONGEST_QUERY:
        raise UsageError(f"A query is a phrase or a pattern of 1 to {LONGEST_QUERY:,} characters, such as: in spite of")
    return parse_cql(text) if re.match(r"[( ]*\[", text) else parse_phrase(text)
