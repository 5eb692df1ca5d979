"""The parameters that routes share, with their limits."""

from typing import Annotated, Literal

from fastapi import HTTPException, Query
from pydantic import Field

from vsd.api.index import Index

Word = Annotated[str, Query(min_length=1, max_length=200)]
MaybeWord = Annotated[str | None, Query(min_length=1, max_length=200)]
Filter = Annotated[str | None, Query(min_length=1)]
Corpora = Annotated[list[str] | None, Query(max_length=100)]
Top = Annotated[int, Query(ge=1, le=1_000)]
Sample = Annotated[int | None, Query(ge=0)]
Rank = Literal["frequency", "mi", "lmi", "logdice"]
Pos = Literal["verb", "noun"] | None
# These are for JSON bodies.
Name = Annotated[str, Field(max_length=200)]
CorpusNames = Annotated[list[Name] | None, Field(max_length=100)]


def require_text(index: Index, corpus: list[str] | None, *needs: object) -> None:
    """A list of rows cannot say that it leaves files out, so one that would is refused."""
    if any(needs) and not (counts := index.counts(corpus)).has_text:
        gaps = index.reader.retrying(lambda: index.reader.scope(counts)).gaps
        raise HTTPException(409, f"Some files have no text to search. {gaps}")
