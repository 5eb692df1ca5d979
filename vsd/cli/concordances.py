"""`vsd find` and `examples`: the commands that show the text itself."""

import shutil
import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, count, islice, pairwise
from pathlib import Path

from vsd.cli.commands import Invocation, command
from vsd.cli.output import print_json_items, print_shares, require, say, say_below, say_highlighted
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.results import Rows, to_json
from vsd_indexer.support.spreadsheets import printable
from vsd_search.concordance.results import Concordance, Example, Line, Share

PIPED_WIDTH = 110
LONGEST_SOURCE = 28
LEAST_SIDE = 15
LINES_MEASURED = 200
NO_HITS = "Nothing matches. A phrase is of word forms in any case; in a pattern, case matters unless a value has %c."
NO_SENTENCES = "built-in and imported counts have no sentences, nor has text indexed with the setting `examples: 0`."


@command("find", "find")
def find(call: Invocation) -> None:
    if "by" in call.options:
        _show_distribution(call)
        return
    found = call.run(lazy=True)
    numbers = count()
    if call.json:
        _print_json(found)
    else:
        lines = (line for line, _ in zip(found.hits, numbers, strict=False))  # Counts them as they are printed.
        call.show(replace(found, hits=lines), _print_passages if "context" in call.options else print_aligned)
    sense = call.options.get("sense")
    require(found.total, f"None of the uses searched has the sense {sense!r}." if sense else NO_HITS)
    if not call.json:
        scope = " in the files searched" if found.unsearched else ""
        (log.info if call.tsv else say)(f"{next(numbers):,} of {counted(found.total, 'hit')}{scope}")


@command("examples", "examples")
def examples(call: Invocation) -> None:
    found = call.run()
    call.show(Rows(found.sentences, Example), _print_examples)
    noun = call.options.get("noun")
    require(found.total, f"{call.options['word']!r} has no record{f' with {noun!r}' if noun else ''}.")
    require(found.sentences, f"0 of {found.total:,}: {NO_SENTENCES}")
    unit = "" if noun else " records; one sentence can have several"
    (say if call.is_for_people else log.info)(f"{len(found.sentences):,} of {found.total:,}{unit}")


def _show_distribution(call: Invocation) -> None:
    top = call.options.get("top")
    shares = call.run(top=None)
    shown = Rows(shares[: top or None], Share)
    call.show(shown, lambda shown: print_shares(shown, call.options["by"]))
    require(any(share.frequency for share in shares), NO_HITS)
    if any(share.interval is None for share in shown):
        log.info("A part with under three documents has no interval.")
    if top and top < len(shares):
        log.info("These are %s of %s.", f"{top:,}", counted(len(shares), "value"))


def _print_json(found: Concordance) -> None:
    """What `print_json` would print, without holding all the lines."""
    before, _, after = to_json(replace(found, hits=[])).partition('"hits": [')
    print(before, end='"hits": [')
    print_json_items(map(to_json, found.hits))
    print(after)


def _print_examples(examples: Iterable[Example]) -> None:
    for example in examples:
        cuts = chain([0], *sorted({example.verb_span, example.noun_span}), [len(example.text)])
        say_highlighted(*(example.text[start:end] for start, end in pairwise(cuts)))
        say_below(source_of(example.file, example.document))


def print_aligned(lines: Iterable[Line]) -> None:
    """The source, then as much of each side as fits, with the matches starting in one column."""
    rest = iter(lines)
    first = list(islice(rest, LINES_MEASURED))
    source_width = min(max((_width(_short_source(line)) for line in first), default=0), LONGEST_SOURCE)
    match_width = min(max((_width(line.match) for line in first), default=0), 2 * LEAST_SIDE)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else PIPED_WIDTH
    width -= len(_confidence(first[0])) if first else 0
    side = max((width - source_width - match_width - 4) // 2, LEAST_SIDE)
    for line in chain(first, rest):
        source = _ending(_short_source(line), source_width)
        left = _ending(printable(line.left), side)
        right = _beginning(printable(line.right), max(side + match_width - _width(line.match), LEAST_SIDE))
        gap = " " * (source_width - _width(source) + 2 + side - _width(left))
        say_highlighted(_confidence(line) + source + gap + left, line.match, right)


def _print_passages(lines: Iterable[Line]) -> None:
    for line in lines:
        say_highlighted(line.left, line.match, line.right)
        say_below(_confidence(line) + source_of(line.file, line.document))


def _confidence(line: Line) -> str:
    return "" if line.confidence is None else f"{line.confidence:4.0%}  "


def source_of(file: str, document: str) -> str:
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
