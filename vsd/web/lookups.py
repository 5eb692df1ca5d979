"""The routes that search the index. Each calls one method of `Index`."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query

from vsd.api.frames import Frames, frames
from vsd.api.index import Index
from vsd.api.related import SimilarVerb
from vsd.web.tables import Format, answer
from vsd_search.collocations.comparison import Comparison, Contrast
from vsd_search.collocations.keywords import Keyword
from vsd_search.collocations.lookup import completions
from vsd_search.collocations.ranking import Hit
from vsd_search.collocations.similarity import Similar, Use
from vsd_search.collocations.sketches import Collocate, Sketch, WordClass
from vsd_search.concordance.results import Concordance, Example, Examples, Line, Share
from vsd_search.corpora.overview import FieldInfo

Word = Annotated[str, Query(min_length=1, max_length=200)]
MaybeWord = Annotated[str | None, Query(min_length=1, max_length=200)]
Filter = Annotated[str | None, Query(min_length=1)]
Corpora = Annotated[list[str] | None, Query(max_length=100)]
Top = Annotated[int, Query(ge=1, le=1_000)]
Rank = Literal["frequency", "mi", "lmi", "logdice"]
Pos = Literal["verb", "noun"] | None


def lookup_routes(index: Index) -> APIRouter:
    router = APIRouter(prefix="/api")

    def require_text(corpus: list[str] | None, *needs: object) -> None:
        """A list of rows cannot say that it leaves files out, so one that would is refused."""
        if any(needs) and not (counts := index.counts(corpus)).has_text:
            gaps = index.reader.retrying(lambda: index.reader.scope(counts)).gaps
            raise HTTPException(409, f"Some files have no text to search. {gaps}")

    @router.get("/fields")
    def fields() -> list[FieldInfo]:
        """Each corpus's metadata, with ranges or commonest values."""
        return index.fields()

    @router.get("/complete")
    def complete(prefix: Word, corpus: Corpora = None) -> list[str]:
        """The commonest words that begin with `prefix`."""
        return index.reader.retrying(lambda: completions(index.counts(corpus), prefix))

    @router.get("/find", response_model=Concordance | list[Share])
    def find(
        query: str,
        top: Annotated[int | None, Query(ge=1, le=1_000)] = None,
        sort: Literal["document", "left", "match", "right"] = "document",
        sample: Annotated[int | None, Query(ge=1, le=1_000)] = None,
        seed: int | None = None,
        context: int = 0,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        corpus: Corpora = None,
        where: Filter = None,
        format: Format = "json",
    ) -> Any:
        """The hits of a phrase or a CQL pattern, or with `by`, their distribution."""
        require_text(corpus, by, format == "csv")
        if top is None and sample is None:
            top = 1_000 if by in ("word", "lemma") else None if by else 50
        options: Any = {
            "top": top,
            "sort": sort,
            "sample": sample,
            "seed": seed,
            "context": context,
            "by": by,
            "bin": bin,
        }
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
        require_text(corpus, where, by)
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
        require_text(corpus, where, by)
        hits = index.arguments(verb, rank=rank, top=top, relation=relation, corpus=corpus, where=where, by=by, bin=bin)
        return answer(hits, Hit, format)

    @router.get("/sketch", response_model=Sketch)
    def sketch(
        word: Word,
        pos: WordClass | None = None,
        rank: Rank = "logdice",
        top: Top = 12,
        relation: Word = "all",
        corpus: Corpora = None,
        where: Filter = None,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        format: Format = "json",
    ) -> Any:
        """A word's top partners in each relation, with a verb's patterns, a noun's modifiers, and frames."""
        require_text(corpus, where, by)
        made = index.sketch(
            word, pos=pos, rank=rank, top=top, relation=relation, corpus=corpus, where=where, by=by, bin=bin
        )
        return answer(made, Collocate, format, made.rows)

    @router.get("/uses", response_model=list[Use])
    def uses(verb: Word, corpus: Corpora = None, where: Filter = None, format: Format = "json") -> Any:
        """A verb's objects, clustered by their neighbours."""
        require_text(corpus, where)
        return answer(index.uses(verb, corpus=corpus, where=where), Use, format)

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
        require_text(corpus, where)
        if verb and not noun:
            verbs = index.similar(verb, pos="verb", top=top, relation=relation, corpus=corpus, where=where)
            return answer(verbs, SimilarVerb, format)
        if noun and not verb:
            nouns = index.similar(noun, top=top, relation=relation or "object", corpus=corpus, where=where)
            return answer(nouns, Similar, format)
        raise HTTPException(422, "Give either noun or verb.")

    @router.get("/frames")
    def frames_of(word: Word, pos: WordClass | None = None, corpus: Corpora = None, where: Filter = None) -> Frames:
        """The frames of a verb, a noun or an adjective, and what each slot prefers."""
        require_text(corpus, where)
        return frames(word, pos=pos, index=index, corpus=corpus, where=where)

    @router.get("/compare", response_model=Comparison)
    def compare(
        word: Word,
        other: MaybeWord = None,
        pos: Pos = None,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        where: Filter = None,
        against: Filter = None,
        format: Format = "json",
    ) -> Any:
        """Two words, or one word in two corpora or sub-corpora."""
        require_text(corpus, where)
        made = index.compare(
            word, other, pos=pos, rank=rank, top=top, relation=relation, corpus=corpus, where=where, against=against
        )
        return answer(made, Contrast, format, made.rows)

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
        require_text(corpus, where)
        found = index.keywords(where=where, against=against, of=of, top=top, relation=relation, corpus=corpus)
        return answer(found, Keyword, format)

    @router.get("/examples", response_model=Examples)
    def examples(
        verb: MaybeWord = None,
        noun: MaybeWord = None,
        top: Top = 5,
        relation: Word = "all",
        corpus: Corpora = None,
        where: Filter = None,
        exact: bool = False,
        format: Format = "json",
    ) -> Any:
        """Sentences behind a count, of a verb, a noun or both."""
        require_text(corpus, where)
        found = index.examples(verb, noun, top=top, relation=relation, corpus=corpus, where=where, exact=exact)
        return answer(found, Example, format, found.sentences)

    return router
