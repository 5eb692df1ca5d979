"""A route is its operations' options, less any that name a file, and perhaps a function that adds options of its own.

An operation that has an HTTP method and no such function is a route all the same.
"""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature, getdoc
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from fastapi import FastAPI, HTTPException, Query, Response
from pydantic import ConfigDict, Field, create_model

import vsd
from vsd.api.calls import Call, Operation, operation_named, operations, parameters_of
from vsd.api.index import Index
from vsd.api.operations import Function, Option, given_values, offer_of, option_of
from vsd.web.answers import JsonAnswer, csv_answer
from vsd.web.taggers import Taggers
from vsd_indexer.support.errors import UsageError

LONGEST_WORD = 200
MOST_NAMES = 100
Name = Annotated[str, Field(max_length=LONGEST_WORD)]
FORMAT = Parameter("format", Parameter.KEYWORD_ONLY, default="json", annotation=Literal["json", "csv"])


@dataclass
class HttpCall(Call):
    """A request that was sent, with the server's `taggers`."""

    taggers: Taggers
    format: str

    def look_up(self, may_lack_text: bool = False) -> Any:
        """Run the operation. A list of rows cannot say that it leaves files out, so one that would is refused."""
        given = self.options
        reads_text = given.keys() & {"where", "by", "senses"} or self.operation in (Index.words, Index.collocates)
        if reads_text and not may_lack_text:
            self.require_text(given.get("corpus"))
        if given.keys() & {"against", "senses"}:
            self.require_text(given.get("against_corpus") or given.get("corpus"))
        if given.keys() & {"sense", "senses"}:
            return self.run(**self.taggers.for_index(given.get("inventory")))
        return self.run()

    def require_text(self, corpus: list[str] | None) -> None:
        if not (counts := self.index.counts(corpus)).has_text:
            raise HTTPException(409, f"Some files have no text to search. {counts.scope.gaps}")


class Route(NamedTuple):
    """`function` takes a `HttpCall`, and then any options of its own, which replace those of the `operations`."""

    method: str
    function: Callable[..., Any]
    operations: tuple[str | Operation, ...]
    without: tuple[str, ...] = ()


ROUTES: dict[str, Route] = {}


def route(
    method: str, name: str, *operations: str | Operation, without: tuple[str, ...] = ()
) -> Callable[[Function], Function]:
    """Register a function as the `Route` at /api/NAME. An operation that it names gets no other route."""

    def registered(function: Function) -> Function:
        ROUTES[name] = Route(method, function, operations, without)
        return function

    return registered


def all_routes() -> dict[str, Route]:
    covered = {operation for each in ROUTES.values() for operation in each.operations}
    methods = {name: offer_of(function).http for name, function in operations().items() if name not in covered}
    plain = {"GET": _look_up, "POST": _run}
    return {name: Route(method, plain[method], (name,)) for name, method in methods.items() if method} | ROUTES


def add_route(app: FastAPI, name: str, made: Route, index: Index, taggers: Taggers) -> None:
    offered, own = parameters_of(made.operations, made.function)
    first: Any = next(iter(made.operations), None)
    operation: Any = operation_named(first) if isinstance(first, str) else first
    parameters = {key: it for key, it in (offered | own).items() if _is_offered(it) and key not in made.without}
    marker = Query if made.method == "GET" else Field
    fields = [it.replace(kind=Parameter.KEYWORD_ONLY, annotation=_limited(it, marker)) for it in parameters.values()]

    def endpoint(format: str, body: Any = None, **values: Any) -> Response:
        values = values if body is None else body.model_dump()
        if values.get("top") == 0 and format != "csv":
            raise HTTPException(422, "top: Only format=csv gives all the rows.")
        own_values = {key: values.pop(key) for key in own}
        request = HttpCall(operation, index, given_values(values, parameters), taggers, format)
        result = index.reader.retrying(lambda: made.function(request, **own_values))
        return _answer(result, name.rpartition("/")[2], format)

    if made.method == "POST":
        fields = [Parameter("body", Parameter.KEYWORD_ONLY, annotation=_body(name, fields))]
    endpoint.__signature__ = Signature([*fields, FORMAT])  # type: ignore[attr-defined]
    described = operation if made.function.__doc__ is None and operation else made.function
    app.add_api_route(
        f"/api/{name}",
        endpoint,
        methods=[made.method],
        name=name,
        description=(getdoc(described) or "").partition("\n\n")[0],
        response_model=_result_type(described),
    )


def _look_up(request: HttpCall) -> Any:
    return request.look_up()


def _run(request: HttpCall) -> Any:
    return request.run()


def _answer(result: Any, name: str, format: str) -> Response:
    if isinstance(result, Response):
        return result
    if format == "json":
        return JsonAnswer(result)
    if not hasattr(result, "table"):
        raise UsageError("This answer is not a table. Leave out format=csv.")
    return csv_answer([result.table()], name)


def _is_offered(parameter: Parameter) -> bool:
    option = option_of(parameter) or Option()
    return option.over_http is not False and bool(option.choices or not option.names_file)


def _limited(parameter: Parameter, marker: Callable[..., Any]) -> Any:
    """A parameter's type with its limits. One that has no `Option` is already written for pydantic."""
    if not (option := option_of(parameter)):
        return parameter.annotation
    kind, *_ = get_args(option.kind) if type(None) in get_args(option.kind) else [option.kind]
    if option.choices:
        kind, limits = Literal[option.choices], {}
    elif kind is int:
        limits = dict(zip(("ge", "le"), option.over_http or (option.least, None), strict=True))
    elif kind is str or get_origin(kind) is list:
        usual = (1, LONGEST_WORD) if kind is str else (0, MOST_NAMES)
        limits = dict(zip(("min_length", "max_length"), option.over_http or usual, strict=True))
    else:
        limits = {}
    kind = list[Name] if kind == list[str] else kind
    kind = kind | None if parameter.default is None else kind
    return Annotated[kind, marker(description=option.help_text or None, **limits)]


def _body(name: str, parameters: list[Parameter]) -> type:
    fields: Any = {it.name: (it.annotation, ... if it.default is Parameter.empty else it.default) for it in parameters}
    return create_model(f"{name.title().replace('/', '')}Body", __config__=ConfigDict(extra="forbid"), **fields)


def _result_type(function: Callable[..., Any]) -> Any:
    """An operation may import a type only for the type checker. It is then among what `vsd` exports."""
    exported: dict[str, Any] = {}
    while True:
        try:
            result = get_type_hints(function, localns=exported)["return"]
        except NameError as error:
            exported[str(error.name)] = getattr(vsd, str(error.name))
        else:
            return None if Response in (result, *get_args(result)) else result
