"""The application: its routes and its errors. docs/web.md describes them, and /openapi.json has their schemas."""

from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles

from vsd.api.index import Index
from vsd.web.answers import JsonAnswer
from vsd.web.charts import chart_routes
from vsd.web.guard import Guard
from vsd.web.labelling import labelling_routes
from vsd.web.lookups import lookup_routes
from vsd.web.overview import overview_routes
from vsd.web.sketching import sketching_routes
from vsd.web.taggers import Taggers
from vsd.web.tagging import tagging_routes
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError, VsdError


def make_app(
    index: Index,
    model: Path | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    inventory: str | None = None,
) -> FastAPI:
    # The pages that FastAPI makes from a schema load their scripts from the internet, so they are off.
    app = FastAPI(title="vsd", version=version("vsd"), docs_url=None, redoc_url=None, default_response_class=JsonAnswer)
    app.add_middleware(Guard, host=host, token=token)
    app.add_exception_handler(VsdError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    taggers = Taggers(index.settings, model, inventory)
    if not index.corpora() and "index" not in index.settings.given:
        with suppress(NotFoundError):
            index.counts()
    app.include_router(overview_routes(index, taggers))
    app.include_router(lookup_routes(index, taggers))
    app.include_router(sketching_routes(index, taggers))
    app.include_router(tagging_routes(index, taggers))
    app.include_router(labelling_routes(index))
    app.include_router(chart_routes())
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return JsonAnswer({"detail": "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())}, 422)
    if isinstance(error, NotFoundError):
        return JsonAnswer({"detail": str(error), "near": error.near}, 404)
    return JsonAnswer({"detail": str(error)}, 400 if isinstance(error, UsageError | InputError) else 503)
