"""`vsd suggest`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vsd.cli import options as o
from vsd.cli.output import print_json, printable
from vsd_indexer.support.spreadsheets import write_rows


def suggest(
    verb: Annotated[str, Argument(show_default=False)],
    labelled: Annotated[
        Path | None, Option(help="The rows that you have labelled so far.", metavar="ROWS", show_default=False)
    ] = None,
    top: Annotated[int, Option(help="How many rows to write.", min=1)] = 20,
    inventory: Annotated[
        str | None, Option(help="Add each row's sense in wordnet, propbank or a dictionary.", show_default=False)
    ] = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    parser: o.ParserName = None,
    seed: o.Seed = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Write, as CSV, the sentences of a verb that are most worth labelling with your own senses."""
    from vsd.api.suggesting import suggest

    settings = o.settings_of(config, index, parser=parser, seed=seed)
    rows = suggest(verb, labelled=labelled, top=top, inventory=inventory, corpus=corpus, where=where, settings=settings)
    if json:
        print_json(rows)
        return
    columns = ("sense", "text", "lemma", *(["guess"] if inventory else []), "file", "document")
    cells = ([printable(getattr(row, column) or "") for column in columns] for row in rows)
    write_rows(sys.stdout, columns, cells, "\t" if tsv else ",")
