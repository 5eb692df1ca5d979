"""`vsd neighbors`, `arguments`, `query`, `words`, `keywords`, `similar` and the other commands that print one table."""

from collections.abc import Iterator
from typing import Annotated

from vsd.api import options as o
from vsd.api.collocations import ranking_of, relation_of
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import print_rows, print_trends, require, with_known
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import Rows
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import Hit

COLUMNS = ("verb", "relation", "noun", "frequency")
SEPARATORS = ("\t", None, ",", ";")

Words = Annotated[list[str], Option(is_argument=True)]
Quad = Annotated[
    tuple[str, str, str, str] | None, Option("Four words in place of a text.", metavar="VERB NOUN PREP NOUN")
]
QuadFile = Annotated[
    str | None,
    Option("A file, or -, with four such words a line.", flags=("--input", "-i"), metavar="FILE", names_file=True),
]


@command("neighbors", "neighbors")
def neighbors(call: Invocation, noun: Words) -> None:
    _show_partners(call, "noun", noun)


@command("arguments", "arguments")
def arguments(call: Invocation, verb: Words) -> None:
    _show_partners(call, "verb", verb)


@command("query", "query")
def query(call: Invocation) -> None:
    hits = call.run()
    if len(hits) == _ranking(call).top > 0:
        log.info("These are the best %d; --top 0 shows all.", len(hits))
    _show_hits(call, hits)
    require(hits, "No record matches. Words in a query are lemmas, and case matters.")


@command("keywords", "keywords")
def keywords(call: Invocation) -> None:
    of = call.options.get("of", "verbs")
    call.show(call.run(), if_empty=f"None of the {of} is commoner there. Try other documents, or a lower --min-count.")


@command("words", "words")
def words(call: Invocation) -> None:
    call.show(call.run(), if_empty="There are none to list. Try a lower --n or --min-count.")


@command("collocates", "collocates")
def collocates(call: Invocation) -> None:
    call.show(call.run(), if_empty="Nothing matches, or no word is near it often enough. `vsd find` shows its lines.")


@command("similar", "similar")
def similar(call: Invocation) -> None:
    word = call.options["word"]
    call.show(call.run(), if_empty=f"No other word shares a partner with {word!r}. Try --relation all, or more text.")


@command("attach", "attach")
def attach(call: Invocation, quad: Quad = None, input: QuadFile = None, encoding: o.Encoding = None) -> None:
    text = call.options.get("text")
    if [text, quad, input].count(None) != 2:
        raise UsageError('Give a text, as in `vsd attach "I saw the boy with a telescope."`, --quad or --input.')
    found = call.run(quads=[quad] if quad else None if input is None else list(_quads(input, encoding)))
    call.show(found, lambda rows: print_rows(rows, rows.table().without("start", "end").columns))
    if not found:
        log.info("The text has no prepositional phrase after a verb and its object." if text else "There are no words.")


def _show_partners(call: Invocation, role: str, words: list[str]) -> None:
    """One word's failure does not hold back the others' lists."""
    hits: Rows[Hit] = Rows([], Hit)
    for word in words:
        try:
            found = call.run(**{role: word})
            require(found, _why_empty(call, word))
            hits += found
        except NotFoundError as error:
            log.error("%s", error)
    _show_hits(call, hits)


def _ranking(call: Invocation) -> Ranking:
    return ranking_of(call.index, *map(call.options.get, ("rank", "top", "min_count")))


def _why_empty(call: Invocation, word: str) -> str:
    relation = relation_of(call.index, call.options.get("relation"))
    least = _ranking(call).least
    if least > 1:
        return f"{word!r} has no {relation} record seen {least} times to list. Try --min-count 1 or --relation all."
    return f"{word!r} has no {relation} record to list. Try --relation all."


def _show_hits(call: Invocation, hits: Rows[Hit]) -> None:
    if hits and hits[0].distribution:
        call.show(hits, lambda rows: print_trends(rows, COLUMNS, COLUMNS))
    else:
        columns = COLUMNS if _ranking(call).rank == "frequency" else (*COLUMNS, "score")
        call.show(hits, lambda rows: print_rows(rows, with_known((*columns, "documents"), rows)))


def _quads(path: str, encoding: str | None) -> Iterator[list[str]]:
    """A line's words may be parted by tabs, spaces, commas or semicolons."""
    from vsd_indexer.readers import Unreadable, naming_errors, walk
    from vsd_indexer.readers.charsets import lines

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
