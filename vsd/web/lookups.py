"""The routes that search the index. Each calls one method of `Index`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query

from vsd.api.index import Index
from vsd.api.related import SimilarVerb
from vsd.web.parameters import Corpora, Filter, MaybeWord, Pos, Rank, Top, Word, require_text
from vsd.web.tables import Format, answer
from vsd.web.taggers import InventoryName, Taggers
from vsd_search.collocations.keywords import Keyword
from vsd_search.collocations.ranking import Hit
from vsd_search.collocations.similarity import Similar
from vsd_search.concordance.results import Concordance, Example, Examples, Line, Share


def lookup_routes(index: Index, taggers: Taggers) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/find", response_model=Concordance | list[Share])
    def find(
        query: str,
        top: Annotated[int | None, Query(ge=1, le=1_000)] = None,
        skip: int = 0,
        sort: Literal["document", "left", "match", "right"] = "document",
        sample: Annotated[int | None, Query(ge=1, le=1_000)] = None,
        seed: int | None = None,
        context: int = 0,
        sense: MaybeWord = None,
        inventory: InventoryName = None,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        corpus: Corpora = None,
        where: Filter = None,
        format: Format = "json",
    ) -> Any:
        """The hits of a phrase or a CQL pattern, or with `by`, their distribution."""
        require_text(index, corpus, by, format == "csv")
        if top is None and sample is None:
            top = 1_000 if by in ("word", "lemma") else None if by else 50
        options: Any = {"top": top, "skip": skip, "sort": sort, "sample": sample, "seed": seed, "context": context}
        options |= {"by": by, "bin": bin, "sense": sense}
        options |= taggers.for_index(inventory) if sense else {"inventory": inventory}
        found = index.find(query, corpus=corpus, where=where, **options)
        return answer(found, Share, format) if by else answer(found, Line, format, found.hits)

    @router.get("/neighbors", response_model=list[Hit])
    def neighbors(
        noun: Word,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        where: Filter = None,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        format: Format = "json",
    ) -> Any:
        """The verbs that take a noun."""
        require_text(index, corpus, where, by)
        hits = index.neighbors(noun, rank=rank, top=top, relation=relation, corpus=corpus, where=where, by=by, bin=bin)
        return answer(hits, Hit, format)

    @router.get("/arguments", response_model=list[Hit])
    def arguments(
        verb: Word,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        where: Filter = None,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        format: Format = "json",
    ) -> Any:
        """The nouns that a verb takes."""
        require_text(index, corpus, where, by)
        hits = index.arguments(verb, rank=rank, top=top, relation=relation, corpus=corpus, where=where, by=by, bin=bin)
        return answer(hits, Hit, format)

    @router.get("/similar", response_model=list[Similar] | list[SimilarVerb])
    def similar(
        noun: MaybeWord = None,
        verb: MaybeWord = None,
        top: Top = 20,
        relation: MaybeWord = None,
        corpus: Corpora = None,
        where: Filter = None,
        format: Format = "json",
    ) -> Any:
        """The nouns with the most alike neighbours, or the verbs with the most alike arguments."""
        require_text(index, corpus, where)
        if verb and not noun:
            verbs = index.similar(verb, pos="verb", top=top, relation=relation, corpus=corpus, where=where)
            return answer(verbs, SimilarVerb, format)
        if noun and not verb:
            nouns = index.similar(noun, top=top, relation=relation or "object", corpus=corpus, where=where)
            return answer(nouns, Similar, format)
        raise HTTPException(422, "Give either noun or verb.")

    @router.get("/keywords", response_model=list[Keyword])
    def keywords(
        where: str,
        against: Filter = None,
        of: Literal["verbs", "nouns", "records"] = "verbs",
        top: Top = 50,
        relation: Word = "all",
        corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """What is special to some documents."""
        require_text(index, corpus, where)
        found = index.keywords(where=where, against=against, of=of, top=top, relation=relation, corpus=corpus)
        return answer(found, Keyword, format)

    @router.get("/examples", response_model=Examples)
    def examples(
        verb: MaybeWord = None,
        noun: MaybeWord = None,
        pos: Pos = None,
        top: Top = 5,
        relation: Word = "all",
        corpus: Corpora = None,
        where: Filter = None,
        exact: bool = False,
        format: Format = "json",
    ) -> Any:
        """Sentences behind a count, of a verb, a noun or both."""
        require_text(index, corpus, where)
        found = index.examples(verb, noun, pos=pos, top=top, relation=relation, corpus=corpus, where=where, exact=exact)
        return answer(found, Example, format, found.sentences)

    return router
