"""The routes. Each calls one method of `Index`; docs/web.md describes them, and /openapi.json has their schemas."""

import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from vsd.api.index import CorpusInfo, Index
from vsd.api.tagging import load
from vsd.taggers.tags import Tag
from vsd.web.answers import JsonAnswer
from vsd.web.guard import Guard
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError, VsdError
from vsd_indexer.support.spreadsheets import write_rows
from vsd_search.collocations.lookup import completions
from vsd_search.collocations.ranking import Hit
from vsd_search.collocations.similarity import Similar, Use
from vsd_search.collocations.sketches import Collocate, Comparison, Contrast, Sketch
from vsd_search.concordance.examples import Example, Examples
from vsd_search.corpora.builtin import BUILTIN

LONGEST_TEXT = 50_000

Word = Annotated[str, Query(min_length=1, max_length=200)]
MaybeWord = Annotated[str | None, Query(min_length=1, max_length=200)]
Corpora = Annotated[list[str] | None, Query(max_length=100)]
Top = Annotated[int, Query(ge=1, le=1_000)]
Rank = Literal["frequency", "mi", "lmi", "logdice"]
Pos = Literal["verb", "noun"] | None
Format = Literal["json", "csv"]


class Text(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)


class Overview(BaseModel):
    """`default` are the corpora that answer when none is named."""

    corpora: list[CorpusInfo]
    default: list[str]
    builtin: str | None


def make_app(index: Index, model: Path | None = None, host: str = "127.0.0.1", token: str | None = None) -> FastAPI:
    # The pages that FastAPI makes from a schema load their scripts from the internet, so they are off.
    app = FastAPI(title="vsd", version=version("vsd"), docs_url=None, redoc_url=None, default_response_class=JsonAnswer)
    app.add_middleware(Guard, host=host, token=token)
    app.add_exception_handler(VsdError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    tagger = cache(lambda: load(model, settings=index.settings))
    if model:
        tagger()
    if not index.corpora() and "index" not in index.settings.given:
        with suppress(NotFoundError):
            index.counts()

    @app.get("/api/corpora")
    def corpora() -> Overview:
        """The index's corpora, with their sizes."""
        own = index.corpora()
        is_english = all(corpus.language in ("en", None) for corpus in own)
        return Overview(corpora=own, default=index.counts().names, builtin=BUILTIN if is_english else None)

    @app.get("/api/complete")
    def complete(prefix: Word, corpus: Corpora = None) -> list[str]:
        """The commonest words that begin with `prefix`."""
        return completions(index.counts(corpus), prefix)

    @app.get("/api/neighbors", response_model=list[Hit])
    def neighbors(
        noun: Word,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """The verbs that take a noun."""
        return _answer(index.neighbors(noun, rank=rank, top=top, relation=relation, corpus=corpus), Hit, format)

    @app.get("/api/arguments", response_model=list[Hit])
    def arguments(
        verb: Word,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """The nouns that a verb takes."""
        return _answer(index.arguments(verb, rank=rank, top=top, relation=relation, corpus=corpus), Hit, format)

    @app.get("/api/sketch", response_model=Sketch)
    def sketch(
        word: Word,
        pos: Pos = None,
        rank: Rank = "logdice",
        top: Top = 12,
        relation: Word = "all",
        corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """A word's top partners in each relation."""
        made = index.sketch(word, pos=pos, rank=rank, top=top, relation=relation, corpus=corpus)
        return _answer(made, Collocate, format, made.rows)

    @app.get("/api/uses", response_model=list[Use])
    def uses(verb: Word, corpus: Corpora = None, format: Format = "json") -> Any:
        """A verb's objects, clustered by their neighbours."""
        return _answer(index.uses(verb, corpus=corpus), Use, format)

    @app.get("/api/similar", response_model=list[Similar])
    def similar(
        noun: Word, top: Top = 20, relation: Word = "object", corpus: Corpora = None, format: Format = "json"
    ) -> Any:
        """The nouns with the most alike neighbours."""
        return _answer(index.similar(noun, top=top, relation=relation, corpus=corpus), Similar, format)

    @app.get("/api/compare", response_model=Comparison)
    def compare(
        word: Word,
        other: MaybeWord = None,
        pos: Pos = None,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """Two words, or one word in two corpora."""
        made = index.compare(word, other, pos=pos, rank=rank, top=top, relation=relation, corpus=corpus)
        return _answer(made, Contrast, format, made.rows)

    @app.get("/api/examples", response_model=Examples)
    def examples(
        verb: Word,
        noun: MaybeWord = None,
        top: Top = 5,
        relation: Word = "all",
        corpus: Corpora = None,
        exact: bool = False,
        format: Format = "json",
    ) -> Any:
        """Sentences behind a count."""
        found = index.examples(verb, noun, top=top, relation=relation, corpus=corpus, exact=exact)
        return _answer(found, Example, format, found.sentences)

    @app.post("/api/tag", response_model=list[Tag])
    def tag(body: Text, format: Format = "json") -> Any:
        """Each verb's sense, with two runners-up and the evidence. Offsets count Unicode code points."""
        return _answer(tagger().tag(body.text, explain=True, alternatives=2), Tag, format)

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _answer(value: Any, kind: type, format: Format, rows: Sequence[Any] | None = None) -> Any:
    if format == "json":
        return value
    columns = [field.name for field in fields(kind) if field.name not in ("alternatives", "evidence")]
    cells = ([_cell(getattr(row, column)) for column in columns] for row in (value if rows is None else rows))
    # The byte-order mark tells Excel that the file is UTF-8.
    sheet = io.StringIO("\ufeff")
    sheet.seek(1)
    write_rows(sheet, columns, cells, ",")
    disposition = f'attachment; filename="vsd-{kind.__name__.lower()}s.csv"'
    return Response(
        sheet.getvalue().encode(errors="backslashreplace"),
        media_type="text/csv",
        headers={"Content-Disposition": disposition},
    )


def _cell(value: Any) -> Any:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JsonAnswer({"detail": "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())}, 422)
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, UsageError | InputError) else 503
    return JsonAnswer({"detail": str(error)}, status)
