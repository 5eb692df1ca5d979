"""`vsd attach`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from vsd.cli import options as o
from vsd.cli.output import print_rows
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.reporting import log

COLUMNS = ("phrase", "head", "site", "by", "verb", "verb_fit", "noun", "noun_fit")
SEPARATORS = ("\t", None, ",", ";")
Quad = tuple[str, str, str, str]


def attach(
    text: Annotated[str | None, Argument(help="One or more sentences.", show_default=False)] = None,
    quad: Annotated[
        Quad | None, Option(help="Four words in place of a text.", metavar="VERB NOUN PREP NOUN", show_default=False)
    ] = None,
    input: Annotated[
        str | None,
        Option("--input", "-i", help="A file, or -, with four such words a line.", metavar="FILE", show_default=False),
    ] = None,
    encoding: o.Encoding = None,
    parser: o.ParserName = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Say whether each prepositional phrase belongs to the verb or to its object."""
    from vsd.api.attaching import attach
    from vsd.api.index import Index

    if [text, quad, input].count(None) != 2:
        raise UsageError('Give a text, as in `vsd attach "I saw the boy with a telescope."`, --quad or --input.')
    quads = [quad] if quad else None if input is None else list(_quads(input, encoding))
    opened = Index(settings=o.settings_of(config, index, parser=parser))
    found = attach(text, quads=quads, index=opened, corpus=corpus, where=where)
    print_rows(found, COLUMNS, json, tsv)
    if not found:
        log.info("The text has no prepositional phrase after a verb and its object." if text else "There are no words.")


def _quads(path: str, encoding: str | None) -> Iterator[list[str]]:
    """A line's words may be parted by tabs, spaces, commas or semicolons."""
    from vsd_indexer.readers import Unreadable, naming_errors, walk
    from vsd_indexer.readers.decoding import lines

    for source in walk([path]):
        if isinstance(source, Unreadable):
            raise InputError(f"{source.place.name}: {source.reason}.")
        with naming_errors(source.place.name):
            for number, line in enumerate(lines(source, encoding), 1):
                splits = (line.strip().split(mark) for mark in SEPARATORS)
                if words := next((words for words in splits if len(words) == 4), None):
                    yield [word.strip(' "') or word for word in words]
                elif line.strip():
                    raise InputError(f"line {number} is not a verb, a noun, a preposition and a noun; give four words")
