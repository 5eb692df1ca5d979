"""A command is its operations' options, and perhaps a function here that prints for people or adds options of its own.

An operation that has no such function is a command all the same, and prints its table.
"""

import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from glob import glob
from inspect import Parameter, Signature, getdoc, signature
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

import typer

from vsd.api.calls import Call, operation_named, parameters_of
from vsd.api.index import Index
from vsd.api.operations import Function, Option, given_values, option_of
from vsd.cli.output import print_json, print_table, require, say
from vsd_indexer.store.disk.memory import MEGABYTES_OF_COMMAND, memory
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import load_settings

IndexFolder = Annotated[str | None, Option("The index folder. Default: index_store.", metavar="DIR", names_file=True)]
Config = Annotated[str | None, Option("The settings file. Default: config.yaml.", metavar="FILE", names_file=True)]


def _shared(
    index: IndexFolder = None,
    config: Config = None,
    json: Annotated[bool, Option("Print one JSON value.")] = False,
    tsv: Annotated[bool, Option("Print tab-separated rows.")] = False,
    quiet: Annotated[bool, Option("Print no messages but errors.", flags=("--quiet", "-q"))] = False,
) -> tuple[Index, bool, bool, bool]:
    """The options that every command has, as an `Invocation` takes them."""
    log.setLevel(logging.ERROR if quiet else logging.INFO)
    settings = load_settings(config)
    if settings.indexer.mirror:
        os.environ["VSD_MIRROR"] = settings.indexer.mirror  # Downloads start anywhere, in workers too.
    memory.megabytes = MEGABYTES_OF_COMMAND
    opened = Index(index, settings)
    opened.reader.workers = settings.indexer.workers
    return opened, json, tsv, quiet


SHARED = dict(signature(_shared).parameters)


@dataclass
class Invocation(Call):
    """A command that was typed, with how it is to print."""

    json: bool = False
    tsv: bool = False
    quiet: bool = False

    @property
    def is_for_people(self) -> bool:
        return not (self.json or self.tsv)

    def show(self, result: Any, for_people: Callable[[Any], object] | None = None, if_empty: str = "") -> None:
        """Print a result as JSON, as TSV, or for people, who by default get its table. `if_empty` is an error."""
        if self.json:
            print_json(result)
        elif self.tsv:
            result.table().write(sys.stdout)
        elif for_people:
            for_people(result)
        else:
            table = result.table()
            print_table(table.columns, list(table.rows))
        if if_empty:
            require(result, if_empty)

    def report(self, done: object, *lines: str) -> None:
        """Print what was done as JSON, or else some lines about it, unless the command is to be quiet."""
        if self.json:
            print_json(done)
        elif not self.quiet:
            for line in lines:
                say(line)

    def on_all_cores(self) -> Self:
        """Python uses one process unless it is told otherwise, and a command uses the setting `workers`."""
        self.options.setdefault("workers", self.index.settings.indexer.workers)
        return self


class Command(NamedTuple):
    """`function` takes an `Invocation`, and then any options of its own, which replace those of the `operations`.

    It has those and the `SHARED` options, but for any that it is `without`. It `calls` some more operations with them.
    """

    function: Callable[..., None]
    operations: tuple[str, ...]
    calls: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def parameters(self) -> dict[str, Parameter]:
        offered, own = parameters_of(self.operations, self.function)
        everything = offered | own | SHARED
        return {name: it for name, it in everything.items() if _option(it).in_commands and name not in self.without}

    def summary(self) -> str:
        described = self.function if self.function.__doc__ else operation_named(self.operations[0])
        return (getdoc(described) or "").partition("\n\n")[0]


COMMANDS: dict[str, Command] = {}


def command(name: str, *operations: str, **details: tuple[str, ...]) -> Callable[[Function], Function]:
    """Register a function as the `Command` of some operations."""

    def registered(function: Function) -> Function:
        COMMANDS[name] = Command(function, operations, **details)
        return function

    return registered


def plain_command(operation: str) -> Command:
    return Command(lambda call: call.show(call.run()), (operation,))


def for_typer(made: Command) -> Callable[..., None]:
    """A function with the signature that Typer makes a command of."""
    _, *own = signature(made.function).parameters
    operation: Any = operation_named(made.operations[0]) if made.operations else None
    parameters = made.parameters()

    def invoked(**values: Any) -> None:
        if os.name == "nt":
            values |= {name: _expanded(value) for name, value in values.items() if _option(parameters[name]).names_file}
        index, *printing = _shared(**{name: values.pop(name) for name in SHARED if name in values})
        own_values = {name: values.pop(name) for name in own}
        made.function(Invocation(operation, index, given_values(values, parameters), *printing), **own_values)

    typed = [_for_typer(each) for each in parameters.values()]
    invoked.__signature__ = Signature(typed)  # type: ignore[attr-defined]
    invoked.__annotations__ = {each.name: each.annotation for each in typed}
    invoked.__doc__ = made.summary()
    return invoked


def _option(parameter: Parameter) -> Option:
    option = option_of(parameter)
    assert option, f"{parameter.name} has no Option"
    return option


def _for_typer(parameter: Parameter) -> Parameter:
    option = _option(parameter)
    details: dict[str, Any] = {
        "help": option.help_text.replace("[", r"\[") or None,  # Rich would take [lemma='run'] for a style.
        "metavar": option.metavar,
        "min": option.least,
        "show_default": bool(parameter.default) and parameter.default is not Parameter.empty,
        "rich_help_panel": "Shared options" if parameter.name in SHARED else None,
    }
    # Typer would give every switch a --no- form, which only one that starts out on needs.
    flags = option.flags or ([] if parameter.default is True else [f"--{parameter.name.replace('_', '-')}"])
    marker = typer.Argument(**details) if option.is_argument else typer.Option(*flags, **details)
    kind = option.kind | None if parameter.default is None else option.kind
    return parameter.replace(kind=Parameter.KEYWORD_ONLY, annotation=Annotated[kind, marker])


def _expanded(paths: str | list[str] | None) -> str | list[str] | None:
    """Windows's shells leave ~ and * to the program. Typer would expand them everywhere, even in the query `tax*`."""
    if not isinstance(paths, list):
        return paths and os.path.expanduser(paths)  # noqa: PTH111
    expanded = []
    for path in map(os.path.expanduser, paths):
        matches = [] if Path(path).exists() else sorted(glob(path, recursive=True))  # noqa: PTH207
        expanded += matches or [path]
    return expanded
