"""`vsd neighbors`, `arguments` and `query`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from typer import Argument

from vsd.api.index import Index
from vsd.cli import options as o
from vsd.cli.distributions import print_trends, print_trends_tsv
from vsd.cli.output import print_rows, require, with_documents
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
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the verbs that take a noun."""
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, relation=relation, min_count=min_count))
    look_up = partial(opened.neighbors, corpus=corpus, where=where, by=by, bin=bin, exact=exact)
    _print_each(opened, nouns, look_up, json, tsv)


def arguments(
    verbs: Annotated[list[str], Argument(show_default=False)],
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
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
    look_up = partial(opened.arguments, corpus=corpus, where=where, by=by, bin=bin, exact=exact, pronouns=pronouns)
    _print_each(opened, verbs, look_up, json, tsv)


def query(
    query: Annotated[str, Argument(help="Such as 'noun:break* AND verb:eat'.", show_default=False)],
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Find records with Whoosh's query language, by verb, relation, noun and frequency."""
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, min_count=min_count))
    hits = opened.query(query, corpus=corpus, where=where)
    if len(hits) == opened.settings.search.top > 0:
        log.info("These are the best %d; --top 0 shows all.", len(hits))
    _print(opened, hits, json, tsv)
    require(hits, "No record matches. Words in a query are lemmas, and case matters.")


def _print_each(opened: Index, words: list[str], look_up: Callable[[str], list[Hit]], json: bool, tsv: bool) -> None:
    """One word's failure does not hold back the others' lists."""
    hits = []
    for word in words:
        try:
            found = look_up(word)
            require(found, _why_empty(opened, word))
            hits += found
        except NotFoundError as error:
            log.error("%s", error)
    _print(opened, hits, json, tsv)


def _why_empty(opened: Index, word: str) -> str:
    usual = opened.settings.search
    least = least_count(usual.rank, usual.min_count)
    if least > 1:
        return (
            f"{word!r} has no {usual.relation} record seen {least} times to list. Try --min-count 1 or --relation all."
        )
    return f"{word!r} has no {usual.relation} record to list. Try --relation all."


def _print(opened: Index, hits: list[Hit], json: bool, tsv: bool) -> None:
    is_score_redundant = opened.settings.search.rank == "frequency" and not tsv
    distributions = [hit.distribution for hit in hits if hit.distribution]
    if json or not distributions:
        print_rows(hits, with_documents(COLUMNS[:-1] if is_score_redundant else COLUMNS, hits), json, tsv)
    elif tsv:
        print_trends_tsv(hits, COLUMNS[:3])
    else:
        print_trends(COLUMNS[:4], [(it.verb, it.relation, it.noun, it.frequency) for it in hits], distributions)
