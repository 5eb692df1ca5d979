"""`vsd neighbors`, `arguments` and `query`."""

from collections.abc import Callable
from typing import Annotated

from typer import Argument, Exit

from vsd.api.index import Index
from vsd.cli import options as o
from vsd.cli.output import print_rows
from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.reporting import log
from vsd_search.collocations.measures import least_count
from vsd_search.collocations.ranking import Hit

COLUMNS = ("verb", "relation", "noun", "frequency", "score")


def neighbors(
    nouns: Annotated[list[str], Argument(show_default=False)],
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the verbs that take a noun."""
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, relation=relation, min_count=min_count))
    _print_each(opened, nouns, lambda noun: opened.neighbors(noun, corpus=corpus, exact=exact), json, tsv)


def arguments(
    verbs: Annotated[list[str], Argument(show_default=False)],
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the nouns that a verb takes."""
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, relation=relation, min_count=min_count))
    _print_each(
        opened, verbs, lambda verb: opened.arguments(verb, corpus=corpus, exact=exact, pronouns=pronouns), json, tsv
    )


def query(
    query: Annotated[str, Argument(help="Such as 'noun:break* AND verb:eat'.", show_default=False)],
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Find records with Whoosh's query language, by verb, relation, noun and frequency."""
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, min_count=min_count))
    hits = opened.query(query, corpus=corpus)
    if len(hits) == opened.settings.search.top > 0:
        log.info("These are the best %d; --top 0 shows all.", len(hits))
    _print(opened, hits, json, tsv)
    if not hits:
        raise NotFoundError("No record matches. Words in a query are lemmas, and case matters.")


def _print_each(opened: Index, words: list[str], look_up: Callable[[str], list[Hit]], json: bool, tsv: bool) -> None:
    """One word's failure does not hold back the others' lists."""
    hits, is_complete, usual = [], True, opened.settings.search
    for word in words:
        try:
            found = look_up(word)
            if not found:
                least = least_count(usual.rank, usual.min_count)
                often, advice = (f" seen {least} times", "--min-count 1 or ") if least > 1 else ("", "")
                raise NotFoundError(
                    f"{word!r} has no {usual.relation} record{often} to list. Try {advice}--relation all."
                )
            hits += found
        except NotFoundError as error:
            log.error("%s", error)
            is_complete = False
    _print(opened, hits, json, tsv)
    if not is_complete:
        raise Exit(1)


def _print(opened: Index, hits: list[Hit], json: bool, tsv: bool) -> None:
    is_redundant = opened.settings.search.rank == "frequency" and not tsv
    print_rows(hits, COLUMNS[:-1] if is_redundant else COLUMNS, json, tsv)
