"""The look-ups that give a list from the counts: a word's partners, records, keywords and similar words."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, overload

from vsd.api import options as o
from vsd.api.operations import OpenIndex, Option, look_up, refuse_unused
from vsd_indexer.records.record import ALL_RELATIONS
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations import lookup, ranking
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import Hit
from vsd_search.corpora.counts import Corpora, Counts

if TYPE_CHECKING:
    from vsd.api.related import SimilarVerb
    from vsd_search.collocations.profiles import Similar, SimilarWord
    from vsd_search.collocations.trends import Trends

RecordQuery = Annotated[
    str, Option("Such as 'noun:break* AND verb:eat'.", is_argument=True, over_http=(1, o.LONGEST_QUERY))
]


@look_up()
def neighbors(
    index: OpenIndex,
    noun: o.Words,
    *,
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
) -> Rows[Hit]:
    """List the verbs that take a noun.

    An unknown noun raises `NotFoundError`, with near spellings.
    """
    counts = index.reader.counts(corpus, where)
    trends = trends_of(index, counts, by, bin)
    match = lookup.look_up(counts, noun, "noun", exact)
    hits = ranking.partners(counts, match, relation_of(index, relation), ranking_of(index, rank, top, min_count))
    return Rows(trends.of_rows("noun", match.lemma, hits) if trends else hits, Hit)


@look_up()
def arguments(
    index: OpenIndex,
    verb: o.Words,
    *,
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
) -> Rows[Hit]:
    """List the nouns that a verb takes."""
    counts = index.reader.counts(corpus, where)
    trends = trends_of(index, counts, by, bin)
    match = lookup.look_up(counts, verb, "verb", exact)
    order = ranking_of(index, rank, top, min_count)
    hits = ranking.partners(counts, match, relation_of(index, relation), order, pronouns)
    return Rows(trends.of_rows("verb", match.lemma, hits) if trends else hits, Hit)


@look_up()
def query(
    index: OpenIndex,
    query: RecordQuery,
    *,
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows[Hit]:
    """Find records with Whoosh's query language, by verb, relation, noun and frequency."""
    counts = index.reader.counts(corpus, where)
    return Rows(ranking.matching(counts, query, ranking_of(index, rank, top, min_count)), Hit)


@overload
def similar(index: OpenIndex, word: str, *, pos: Literal["noun"], **options: Any) -> Rows["Similar"]: ...
@overload
def similar(index: OpenIndex, word: str, *, pos: Literal["verb"], **options: Any) -> Rows["SimilarVerb"]: ...
@overload
def similar(index: OpenIndex, word: str | None = None, *, pos: o.WordClass = None, **options: Any) -> Rows[Any]: ...
@look_up()  # type: ignore[misc]
def similar(
    index: OpenIndex,
    word: o.AnyWord = None,
    *,
    noun: o.WordAs = None,
    verb: o.WordAs = None,
    pos: o.WordClass = None,
    top: o.Shown = 20,
    relation: o.Relation = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    exact: o.Exact = False,
) -> Rows["Similar"] | Rows["SimilarVerb"] | Rows["SimilarWord"]:
    """List the words whose partners are most like a word's."""
    counts = index.reader.counts(corpus, where)
    match = lookup.look_up(counts, *one_word(word, noun, verb, pos), exact, lookup.classes_in(counts, pos, relation))
    most = Ranking(top=top).top
    if match.kind == "grammar":
        from vsd_search.collocations.profiles import SimilarWord, similar_modifiers

        refuse_unused(f"with an {match.pos}", relation=relation)
        return Rows(similar_modifiers(counts, match, most), SimilarWord)
    if match.pos == "verb":
        from vsd.api.related import SimilarVerb, related_verbs

        return Rows(related_verbs(counts, match.lemma, relation or ALL_RELATIONS, most), SimilarVerb)
    from vsd_search.collocations.profiles import Similar, similar

    return Rows(similar(counts, match, relation_of(index, relation), most), Similar)


def one_word(word: str | None, noun: str | None, verb: str | None, pos: o.WordClass) -> tuple[str, o.WordClass]:
    """The one word that is given, and its part of speech if that is given too."""
    named: list[tuple[str | None, o.WordClass]] = [(word, pos), (noun, pos or "noun"), (verb, pos or "verb")]
    given = [(typed, its_pos) for typed, its_pos in named if typed is not None]
    if len(given) != 1:
        raise UsageError("Give one word.")
    return given[0]


def two_sides(index: OpenIndex, corpus: Corpora, where: str, against: str | None) -> tuple[Counts, Counts]:
    """The documents that match a filter, and those that match another, or else all the rest."""
    chosen = index.reader.counts(corpus, where)
    if against is not None:
        return chosen, index.reader.counts(corpus, against)
    try:
        return chosen, index.reader.counts(corpus, f"NOT ({where})")
    except NotFoundError:
        raise NotFoundError(f"Every document matches {where}, so none is left to compare with.") from None


def trends_of(index: OpenIndex, counts: Counts, by: o.By, bin: o.Bin) -> "Trends | None":
    check_by(by, bin)
    if by is None:
        return None
    from vsd_search.collocations.trends import Trends

    return Trends(index.reader.scope(counts), by, bin)


def check_by(by: o.By, bin: o.Bin) -> None:
    if not isinstance(by, str | None) and not (isinstance(by, list | tuple) and set(map(type, by)) == {str}):
        raise TypeError(f"Give `by` as a field's name or a list of two, not as {by!r}.")
    if by is None:
        refuse_unused("without --by", bin=bin)


def relation_of(index: OpenIndex, relation: str | None) -> str:
    return relation or index.settings.search.relation


def ranking_of(index: OpenIndex, rank: str | None, top: int | None, min_count: int | None) -> Ranking:
    """An option that is None comes from the settings."""
    usual = index.settings.search
    return Ranking(
        rank or usual.rank,
        usual.top if top is None else top,
        usual.min_count if min_count is None else min_count,
    )
