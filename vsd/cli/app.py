"""The commands' names and their order in the help."""

from typing import Annotated

import typer

from vsd.cli import attaching, exploring, finding, indexing, inventory, searching, senses, setup, suggesting

app = typer.Typer(
    help="Find out what a verb means in your own text, and who does it to whom.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
index = typer.Typer(help="Build and look after an index.", no_args_is_help=True)
app.add_typer(index, name="index", rich_help_panel="Index")

for command in (
    indexing.add,
    indexing.list_,
    indexing.remove,
    indexing.check,
    indexing.export,
    indexing.import_,
    indexing.upgrade,
):
    index.command(command.__name__.rstrip("_"))(command)

for panel, commands in {
    "Start": (setup.demo, setup.download),
    "Search": (finding.find, finding.examples, searching.neighbors, searching.arguments, searching.query),
    "Explore": (
        exploring.sketch,
        exploring.compare,
        exploring.keywords,
        exploring.similar,
        attaching.attach,
        exploring.serve,
    ),
    "Senses": (
        senses.tag,
        suggesting.suggest,
        senses.train,
        senses.evaluate,
        senses.experiment,
        inventory.senses,
        inventory.frames,
    ),
}.items():
    for each in commands:
        app.command(rich_help_panel=panel)(each)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"vsd {version('vsd')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass
