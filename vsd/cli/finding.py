"""`vsd find` and `examples`: the commands that show the text itself."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from vsd.cli import options as o
from vsd.cli.distributions import print_shares
from vsd.cli.output import highlighted, print_rows, print_tsv, printable, require, say, to_json
from vsd_indexer.records.record import ALL_RELATIONS
from vsd_indexer.support.reporting import counted, log
from vsd_search.concordance.results import Example, Line

if TYPE_CHECKING:
    from vsd_search.concordance.hits import Hits

LINE_COLUMNS = ("sentence", "left", "match", "right", "corpus", "file", "document")
# Training rows give these names a meaning, so a field of the user's that has one gets a prefix.
TRAINING_COLUMNS = ("sense", "verb", "pos", "start", "end")
EXAMPLE_COLUMNS = ("sentence", "verb", "relation", "noun", "corpus", "file", "document", "text")
PIPED_WIDTH = 110
LONGEST_SOURCE = 28
LEAST_SIDE = 15
LINES_MEASURED = 200
NO_HITS = "Nothing matches. A phrase is of word forms in any case; in a pattern, case matters unless a value has %c."
NO_SENTENCES = "built-in and imported counts have no sentences, nor has text indexed with the setting `examples: 0`."


def find(
    query: Annotated[
        str, Argument(help=r'A phrase, or a pattern such as \[lemma="run"] \[word="out"].', show_default=False)
    ],
    top: Annotated[int | None, Option(help="How many to show; 0 for all. Default: 50.", min=0)] = None,
    skip: Annotated[int, Option(help="Pass over this many first, for the next page.", min=0)] = 0,
    sort: Annotated[str, Option(help="document, left, match or right.")] = "document",
    sample: Annotated[int | None, Option(help="Take this many hits at random.", min=1)] = None,
    seed: o.Seed = None,
    context: Annotated[int, Option(help="Add this many sentences on each side.", min=0)] = 0,
    sense: Annotated[str | None, Option(help="Only where the verb has this sense.", show_default=False)] = None,
    model: o.ModelFile = None,
    inventory: o.Inventory = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    by: Annotated[str | None, Option(help="Count by a field, `corpus`, or the match's `word` or `lemma`.")] = None,
    bin: o.Bin = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Show every occurrence of a phrase or a pattern, or how often it occurs by year or any other field."""
    opened = o.index_of(config, index, parser=parser, encoder=encoder)
    if by is not None or bin is not None:
        options: Any = {"by": by, "bin": bin, "sort": sort, "sample": sample, "context": context}
        options |= {"skip": skip, "sense": sense, "model": model, "inventory": inventory}
        shares: Any = opened.find(query, corpus=corpus, where=where, **options)
        print_shares(shares[: top or None], by or "", json, tsv)
        require(any(share.frequency for share in shares), NO_HITS)
        if top and top < len(shares):
            log.info("These are %s of %s.", f"{top:,}", counted(len(shares), "value"))
        return
    hits = opened.hits(query, corpus, where, sense, model, inventory, seed, top == 0)
    lines = opened.chosen(hits, top, sort, sample, seed, context, skip)
    if json:
        _print_json(hits, lines)
    elif tsv:
        shown = _print_tsv(hits.field_names, lines)
    else:
        shown = _print_passages(lines) if context else print_aligned(lines)
    require(hits.total, f"No hit has the sense {sense!r}." if sense else NO_HITS)
    if not json:
        scope = " in the files searched" if hits.unsearched else ""
        (log.info if tsv else say)(f"{shown:,} of {counted(hits.total, 'hit')}{scope}")


def examples(
    word: Annotated[str, Argument(help="A verb, or a noun alone.", show_default=False)],
    noun: Annotated[str | None, Argument(help="The verb's argument.", show_default=False)] = None,
    pos: o.Pos = None,
    top: o.Shown = 5,
    relation: o.Relation = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Show real sentences behind a count, good ones first."""
    role: Any = pos
    found = o.index_of(config, index).examples(
        word, noun, pos=role, top=top, relation=relation or ALL_RELATIONS, corpus=corpus, where=where, exact=exact
    )
    if json or tsv:
        print_rows(found.sentences, EXAMPLE_COLUMNS, json, tsv)
    else:
        for example in found.sentences:
            print(_marked(example))
            say(f"    {_source(example.file, example.document)}")
    require(found.total, f"{word!r} has no record{f' with {noun!r}' if noun else ''}.")
    require(found.sentences, f"0 of {found.total:,}: {NO_SENTENCES}")
    unit = "" if noun else " records; one sentence can have several"
    (log.info if json or tsv else say)(f"{len(found.sentences):,} of {found.total:,}{unit}")


def _print_json(hits: "Hits", lines: Iterable[Line]) -> None:
    """What `print_json` would make of a `Concordance`, without holding all its lines."""
    print(f'{{"total": {hits.total}, "hits": [', end="")
    for number, line in enumerate(lines):
        print(",\n" if number else "", to_json(vars(line)), sep="", end="")
    print(f'], "unsearched": {to_json(hits.unsearched)}, "sampled": {to_json(hits.sampled)}}}')


def _print_tsv(fields: list[str], lines: Iterable[Line]) -> int:
    shown = 0

    def rows() -> Iterator[list[Any]]:
        nonlocal shown
        for line in lines:
            shown += 1
            yield [*(getattr(line, column) for column in LINE_COLUMNS), *map(line.metadata.get, fields)]

    names = (f"meta.{name}" if name in LINE_COLUMNS + TRAINING_COLUMNS else name for name in fields)
    print_tsv((*LINE_COLUMNS, *names), rows())
    return shown


def print_aligned(lines: Iterator[Line]) -> int:
    """The source, then as much of each side as fits, with the matches starting in one column."""
    first = list(islice(lines, LINES_MEASURED))
    source_width = min(max((_width(_short_source(line)) for line in first), default=0), LONGEST_SOURCE)
    match_width = min(max((_width(line.match) for line in first), default=0), 2 * LEAST_SIDE)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPED_WIDTH
    side = max((width - source_width - match_width - 4) // 2, LEAST_SIDE)
    shown = 0
    for line in chain(first, lines):
        source = _ending(_short_source(line), source_width)
        left = _ending(printable(line.left), side)
        right = _beginning(printable(line.right), max(side + match_width - _width(line.match), LEAST_SIDE))
        gap = " " * (source_width - _width(source) + 2 + side - _width(left))
        print(source, gap, left, highlighted(line.match), right, sep="")
        shown += 1
    return shown


def _print_passages(lines: Iterable[Line]) -> int:
    shown = 0
    for line in lines:
        print(printable(line.left), highlighted(line.match), printable(line.right), sep="")
        say(f"    {_source(line.file, line.document)}")
        shown += 1
    return shown


def _source(file: str, document: str) -> str:
    return f"{_short_name(file)}, document {document}" if document else _short_name(file)


def _short_source(line: Line) -> str:
    name = _short_name(line.file)
    return printable(f"{name}:{line.document}" if line.document else name)


def _short_name(file: str) -> str:
    """A file in the working folder goes by its path from there."""
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file


def _beginning(text: str, width: int) -> str:
    if _width(text) <= width:
        return text
    text = text[: width - 1]
    while _width(text) >= width:
        text = text[:-1]
    return text + "…"


def _ending(text: str, width: int) -> str:
    return _beginning(text[::-1], width)[::-1]


def _width(text: str) -> int:
    """In a terminal's cells, of which a Chinese character takes two and a combining accent none."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _marked(example: Example) -> str:
    pieces = []
    position = 0
    for start, end in sorted({example.verb_span, example.noun_span}):
        pieces += [printable(example.text[position:start]), highlighted(example.text[start:end])]
        position = end
    return "".join(pieces) + printable(example.text[position:])
