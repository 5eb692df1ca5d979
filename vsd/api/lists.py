"""The look-ups that count the words of the text: frequency lists, keywords, and the words near a query's hits."""

from typing import TYPE_CHECKING, Annotated

from vsd.api import options as o
from vsd.api.collocations import ranking_of, two_sides
from vsd.api.concordances import AllForms, Query, pattern_of
from vsd.api.operations import OpenIndex, Option, look_up
from vsd_indexer.records.record import ALL_RELATIONS
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations.measures import ITEMS, LONGEST_RUN
from vsd_search.collocations.ranking import check_relation

if TYPE_CHECKING:
    from vsd_search.collocations.lists import Keyword, NearWord, WordFrequency

Of = Annotated[str, Option(f"What to count: {', '.join(ITEMS)}.", choices=ITEMS)]
Run = Annotated[int, Option("Count runs of this many, such as 3 for trigrams.", least=1, over_http=(1, LONGEST_RUN))]
Least = Annotated[int | None, Option("Leave out rarer ones.", least=1)]


@look_up()
def words(
    index: OpenIndex,
    *,
    of: Of = "words",
    n: Run = 1,
    top: o.Top = None,
    min_count: Least = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows["WordFrequency"]:
    """List the commonest words, lemmas or n-grams, with how evenly each is spread."""
    from vsd_search.collocations.items import Items
    from vsd_search.collocations.lists import WordFrequency, word_list

    _check_items(of)
    scope = index.reader.scope(index.reader.counts(corpus, where))
    return Rows(word_list(scope, Items(of, n), ranking_of(index, "frequency", top, min_count)), WordFrequency)


@look_up()
def keywords(
    index: OpenIndex,
    *,
    where: Annotated[str, o.FILTER._replace(help="The documents to describe.")],
    against: o.Against = None,
    of: Annotated[str, Option(f"{', '.join(ITEMS)} or records.", choices=(*ITEMS, "records"))] = "verbs",
    n: Run = 1,
    top: o.Top = None,
    relation: o.Relation = ALL_RELATIONS,
    min_count: Annotated[int | None, Option("Leave out rarer ones. Default: 3 with --n, else 1.", least=1)] = None,
    corpus: o.Corpus = None,
    pronouns: o.Pronouns = False,
) -> Rows["Keyword"]:
    """List the words, n-grams or records that are special to some documents."""
    from vsd_search.collocations.items import Items
    from vsd_search.collocations.lists import Keyword, keywords

    check_relation(relation := relation or ALL_RELATIONS)
    items = Items(of, n, keeps_names=True, relation=relation, pronouns=pronouns)
    focus, reference = two_sides(index, corpus, where, against)
    order = ranking_of(index, "frequency", top, 3 if n > 1 and min_count is None else min_count)
    return Rows(keywords(focus.scope, reference.scope, items, order), Keyword)


@look_up()
def collocates(
    index: OpenIndex,
    query: Query,
    *,
    left: Annotated[int, Option("How many words before a hit count.", least=0)] = 5,
    right: Annotated[int, Option("How many words after it count.", least=0)] = 5,
    of: Of = "words",
    rank: o.Rank = "logdice",
    top: o.Top = None,
    min_count: o.MinCount = None,
    all_forms: AllForms = False,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows["NearWord"]:
    """List the words that stand near a phrase or a pattern."""
    from vsd_search.collocations.items import Items
    from vsd_search.collocations.lists import NearWord, Window, collocates
    from vsd_search.concordance.hits import Hits

    _check_items(of)
    window = Window(Items(of), left, right)
    scope = index.reader.scope(index.reader.counts(corpus, where))
    hits = Hits(scope, pattern_of(query, scope, all_forms=all_forms))
    return Rows(collocates(scope, hits, window, ranking_of(index, rank, top, min_count)), NearWord)


def _check_items(of: str) -> None:
    if of == "records":
        raise UsageError(f"--of cannot be 'records' here. `vsd query` lists those. Use one of: {', '.join(ITEMS)}.")
