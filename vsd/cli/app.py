"""The commands' places in the help. Only the command that is run is built, since each imports what it needs."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from vsd.api.calls import operation_named, operations

# Importing these registers their commands.
from vsd.cli import collocations, concordances, contents, learning, senses, setup, sketches, tags  # noqa: F401
from vsd.cli.commands import COMMANDS, Command, for_typer, plain_command

GROUPS = {
    "Start here": ("index", "find", "sketch", "events", "tag", "serve", "demo"),
    "Compare and look up": ("compare", "words", "keywords", "collocates", "examples", "similar", "senses"),
    "Teach it your own senses": ("suggest", "train", "evaluate"),
    "From the paper and the lecture": ("neighbors", "arguments", "query", "experiment", "frames", "attach"),
}
OTHERS = "More"
_GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}


class InGroups(TyperGroup):
    """Typer would list `index` after all the plain commands."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in {**_GROUP_OF, **self.commands} if name in self.commands]


def make_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(
        cls=InGroups,
        help="Find out what a word means in your own text, and who does it to whom.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="rich",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    index = typer.Typer(help="Put your text into an index, and look after it.", no_args_is_help=True)
    app.add_typer(index, name="index", rich_help_panel=_GROUP_OF["index"])
    for name, command in commands_for(arguments).items():
        if name.startswith("index "):
            index.command(name.removeprefix("index "))(for_typer(command))
        else:
            app.command(name, rich_help_panel=_GROUP_OF.get(name, OTHERS))(for_typer(command))
    return app


def commands_for(arguments: list[str]) -> dict[str, Command]:
    """The command that some arguments name, or for the help and for a mistake, all of them."""
    name = " ".join(arguments[: 2 if arguments[:1] == ["index"] else 1])
    if name in COMMANDS or name == "--version":
        return {name: COMMANDS[name]} if name in COMMANDS else {}
    if arguments[:1] == ["index"]:
        return {name: command for name, command in COMMANDS.items() if name.startswith("index ")}
    covered = {operation for command in COMMANDS.values() for operation in command.operations + command.calls}
    names = [name] if name not in covered and operation_named(name) else operations()
    plain = {name: plain_command(name) for name in names if name not in covered}
    return plain if name in plain else COMMANDS | plain


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"vsd {version('vsd')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass
