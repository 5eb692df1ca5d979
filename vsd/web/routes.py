"""The application: its routes and its errors. docs/web.md describes them, and /openapi.json has their schemas."""

from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field

from vsd.api.attaching import Attachment, attach
from vsd.api.index import Index
from vsd.api.tagging import load
from vsd.taggers.tags import Tag
from vsd.web.answers import JsonAnswer
from vsd.web.guard import Guard
from vsd.web.lookups import lookup_routes
from vsd.web.tables import Format, answer
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError, VsdError
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.overview import CorpusInfo

LONGEST_TEXT = 50_000
MOST_QUADS = 1_000
Word = Annotated[str, Field(max_length=200)]


class Text(BaseModel):
    text: str = Field(max_length=LONGEST_TEXT)


class Phrases(BaseModel):
    """A text, or in its place four words for each phrase."""

    text: str | None = Field(None, max_length=LONGEST_TEXT)
    quads: list[tuple[Word, Word, Word, Word]] | None = Field(None, max_length=MOST_QUADS)
    corpus: list[str] | None = Field(None, max_length=100)
    where: str | None = Field(None, min_length=1)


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

    @app.post("/api/tag", response_model=list[Tag])
    def tag(body: Text, format: Format = "json") -> Any:
        """Each verb's sense, with two runners-up and the evidence. Offsets count Unicode code points."""
        return answer(tagger().tag(body.text, explain=True, alternatives=2), Tag, format)

    @app.post("/api/attach", response_model=list[Attachment])
    def attach_phrases(body: Phrases, format: Format = "json") -> Any:
        """Whether each prepositional phrase belongs to the verb or to its object."""
        found = attach(body.text, quads=body.quads, index=index, corpus=body.corpus, where=body.where)
        return answer(found, Attachment, format)

    app.include_router(lookup_routes(index))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JsonAnswer({"detail": "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())}, 422)
    status = 404 if isinstance(error, NotFoundError) else 400 if isinstance(error, UsageError | InputError) else 503
    return JsonAnswer({"detail": str(error)}, status)
