"""Whoosh's searcher over a corpus's documents.

It needs no segments for this. Each condition's postings come from the stored columns when it is asked, which is
quicker than indexing every word a second time, and takes no disk.
"""

from collections.abc import Callable
from typing import Any

from whoosh import query
from whoosh.fields import Schema
from whoosh.matching import ListMatcher
from whoosh.reading import EmptyReader
from whoosh.searching import Searcher

from vsd_indexer.store.syntax import Condition

Postings = Callable[[Condition], list[int]]


class _Documents(EmptyReader):
    def __init__(self, count: int) -> None:
        super().__init__(Schema())
        self._count = count

    def doc_count_all(self) -> int:
        return self._count

    def doc_count(self) -> int:
        return self._count


class _Listed(query.Query):
    def __init__(self, documents: list[int]) -> None:
        self._documents = documents

    def estimate_size(self, reader: Any) -> int:
        return len(self._documents)

    def matcher(self, searcher: Any, context: Any = None) -> ListMatcher:
        return ListMatcher(self._documents)


def matching_documents(tree: Any, count: int, postings: Postings) -> list[int]:
    """Those of `count` documents that match a parsed query. `postings` lists a condition's documents in order."""
    return list(Searcher(_Documents(count)).docs_for_query(_searchable(tree, count, postings)))


def _searchable(node: Any, count: int, postings: Postings) -> Any:
    parts = [_searchable(child, count, postings) for child in node.children()]
    match node:
        case query.Not():
            return query.Not(parts[0])
        case query.AndNot():  # Whoosh's matcher for it can let the first excluded document through.
            return query.And([parts[0], query.Not(parts[1])])
        case query.AndMaybe():
            return parts[0]
        case query.And() | query.Require():
            return query.And(parts)
        case query.Or():  # The other kinds of Or want scores.
            return query.compound.DefaultOr(parts)
        case query.Every():
            return _Listed(list(range(count)))
    return _Listed(postings(Condition.of(node)))
