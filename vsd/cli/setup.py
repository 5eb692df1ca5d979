"""`vsd demo` and `download`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, say


def demo(
    folder: Annotated[Path, Option(help="Where the demo keeps its index and model.")] = Path("vsd-demo"),
    workers: o.Workers = None,
    quiet: o.Quiet = False,
) -> None:
    """Index real news, search it, write a verb's entry, tag new sentences, and train a model."""
    from vsd.cli import demo

    demo.run(folder, workers or 0)


def download(
    parser: Annotated[list[str] | None, Option(help="Also fetch this spaCy pipeline.", show_default=False)] = None,
    model: Annotated[list[str] | None, Option(help="Also fetch builtin:large.", show_default=False)] = None,
    show: Annotated[
        bool, Option("--list", help="Fetch nothing; list what ships and what can be downloaded, with licences.")
    ] = False,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Fetch, check and prepare all that vsd needs, for later use with no network."""
    if show:
        _list_resources(json)
        return
    from vsd.api.download import download

    folder = download(parser or (), model or ())
    if json:
        print_json({"folder": str(folder)})
    elif not quiet:
        say(f"Everything is ready in {folder}.")


def _list_resources(as_json: bool) -> None:
    from vsd_indexer.resources.table import RESOURCES

    if as_json:
        print_json([resource._asdict() for resource in RESOURCES.values()])
    else:
        print_rows(list(RESOURCES.values()), ("name", "source", "version", "licence", "checksum"), False, False)
