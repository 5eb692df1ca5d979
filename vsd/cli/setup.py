"""`vsd serve`, `demo` and `download`."""

from pathlib import Path
from typing import Annotated

from vsd.api import options as o
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import print_json, print_rows
from vsd_indexer.store.disk.memory import MEGABYTES, memory
from vsd_indexer.support.errors import UsageError

LAST_PORT = 65_535
Host = Annotated[str, Option("The address to listen on. Off loopback, requests need the token in the printed URL.")]


@command("serve", without=("json", "tsv"))
def serve(
    call: Invocation,
    port: Annotated[int, Option("0 takes any free one.", least=0)] = 8000,
    host: Host = "127.0.0.1",
    model: Annotated[str | None, o.MODEL] = None,
    inventory: Annotated[str | None, o.INVENTORY] = None,
    parser: o.Parser = None,
    encoder: o.Encoder = None,
) -> None:
    """Do all this in a browser; there is a JSON API too."""
    from vsd.web import serve

    memory.megabytes = MEGABYTES
    if port > LAST_PORT:
        raise UsageError(f"There is no port {port}. They end at {LAST_PORT}.")
    call.index.settings = call.index.settings.updated(parser=parser, encoder=encoder)
    serve(call.index, model, inventory, host, port)


@command("demo", without=("index", "config", "json", "tsv"))
def demo(
    call: Invocation,
    folder: Annotated[str, Option("Where the demo keeps its index and model.", names_file=True)] = "vsd-demo",
    workers: o.Workers = None,
) -> None:
    """See it all work on real news: index it, search it, tag new sentences, and train a model."""
    from vsd.cli import demo

    demo.run(Path(folder), workers or 0)


@command("download", "download", without=("index", "tsv"))
def download(
    call: Invocation,
    show: Annotated[
        bool, Option("Fetch nothing; list what ships and what can be downloaded, with licences.", flags=("--list",))
    ] = False,
) -> None:
    from vsd_indexer.resources.table import RESOURCES

    if not show:
        folder = call.run()
        call.report({"folder": str(folder)}, f"Everything is ready in {folder}.")
    elif call.json:
        print_json([it._asdict() | {"files": [file._asdict() for file in it.files]} for it in RESOURCES.values()])
    else:
        print_rows(RESOURCES.values(), ("name", "source", "version", "licence", "checksum"))
