"""`vsd demo` and `download`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, print_table, say


def demo(
    folder: Annotated[Path, Option(help="Where the demo keeps its index and model.")] = Path("vsd-demo"),
    workers: o.Workers = None,
    quiet: o.Quiet = False,
) -> None:
    """Index real news, search it, train on SemCor, and tag new sentences."""
    from vsd.cli import demo

    say(f"1. Indexing NLTK's Reuters news into {folder / 'index'}")
    index = demo.index_reuters(folder, workers or 0)
    print_rows(index.corpora(), ("corpus", "words", "records"), False, False)

    say()
    say("2. Neighbours: the verbs that take a noun as their object")
    for noun in demo.NOUNS:
        say(f"{noun}: {', '.join(f'{hit.verb} {hit.frequency}' for hit in index.neighbors(noun, top=8))}")

    say()
    rows = demo.tagged_rows()
    say(f"3. Five-fold cross-validation on SemCor's {len(rows):,} instances of: {', '.join(demo.VERBS)}")
    print_table(("system", "accuracy"), demo.scores(rows, index))

    say()
    say(f"4. Training {folder / 'model.vsd'}, and tagging new sentences")
    model = demo.train_model(rows, index, folder / "model.vsd")
    for sentence in demo.SENTENCES:
        say(sentence)
        for tag in model.tag(sentence):
            say(f"    {tag.text}: {tag.gloss or tag.reason}")
    say()
    say(f"Try next: vsd sketch raise --index {folder / 'index'}")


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
