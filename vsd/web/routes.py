"""The application: its routes and its errors. docs/api.md describes them, and /openapi.json has their schemas."""

import gc
from collections import Counter
from contextlib import suppress
from difflib import get_close_matches
from importlib.metadata import version
from inspect import signature
from pathlib import Path
from typing import get_args, get_origin

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from vsd.api.index import Index, open_index

# Importing these registers their routes.
from vsd.web import lines, overview, page, senses  # noqa: F401
from vsd.web.answers import JsonAnswer
from vsd.web.charts import chart
from vsd.web.endpoints import add_route, all_routes
from vsd.web.guard import Guard
from vsd.web.taggers import Taggers
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError, VsdError


def make_app(
    index: Index,
    model: str | Path | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    inventory: str | None = None,
) -> FastAPI:
    # The pages that FastAPI makes from a schema load their scripts from the internet, so they are off.
    app = FastAPI(
        title="vsd", version=version("vsd"), docs_url=None, redoc_url=None, dependencies=[Depends(_check_names)]
    )
    app.add_middleware(Guard, host=host, token=token)
    app.add_exception_handler(VsdError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    # The page's rows are sentences of the index, so they must leave the disk when those do.
    index = open_index(index, cache_rows="index")
    # What is cached with a commit refers back to it, so only a full collection frees its memory and its deleted files.
    index.reader.on_commit = gc.collect
    taggers = Taggers(index.settings, model, inventory)
    if not index.corpora() and "index" not in index.settings.given:
        with suppress(NotFoundError):
            index.counts()
    for name, route in all_routes().items():
        add_route(app, name, route, index, taggers)
    app.post("/api/chart")(chart)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


async def _check_names(request: Request) -> None:
    """FastAPI passes over a parameter that it does not know, and over all but the last of one that is repeated."""
    parameters = signature(request.scope["endpoint"]).parameters
    known = parameters.keys() - {"body"}
    for name, times in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in known and name != "token":
            names = get_close_matches(name, known, 1) or sorted(known)
            raise HTTPException(422, f"There is no parameter {name!r} here. Try: {', '.join(names)}.")
        if times > 1 and not (name in known and _has_list(parameters[name].annotation)):
            raise HTTPException(422, f"Give {name} only once.")


def _has_list(annotation: object) -> bool:
    return get_origin(annotation) is list or any(map(_has_list, get_args(annotation)))


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JsonAnswer({"detail": "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())}, 422)
    if isinstance(error, NotFoundError):
        return JsonAnswer({"detail": str(error), "near": error.near}, 404)
    return JsonAnswer({"detail": str(error)}, 400 if isinstance(error, UsageError | InputError) else 503)
