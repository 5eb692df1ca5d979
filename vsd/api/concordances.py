"""The look-ups that give the text itself: a query's lines and their distribution, and the sentences behind a count."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from vsd.api import options as o
from vsd.api.collocations import check_by, one_word
from vsd.api.operations import OpenIndex, Option, look_up, refuse_unused
from vsd_indexer.records.record import ALL_RELATIONS, Group, Record, Role, is_link, members, respelt
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations import lookup, ranking
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.measures import Ranking
from vsd_search.concordance.results import ATTRIBUTES, By, Concordance, Examples, Line, Share
from vsd_search.corpora.counts import Counts

if TYPE_CHECKING:
    from vsd_search.corpora.scope import Scope
    from vsd_search.patterns.tree import Pattern

Query = Annotated[
    str,
    Option(
        "A phrase, or a pattern such as [lemma='run'] [word='out'].", is_argument=True, over_http=(1, o.LONGEST_QUERY)
    ),
]
Skip = Annotated[int, Option("Pass over this many first, for the next page.", least=0)]
Sort = Annotated[str, Option("document, left, match, right, or a field.")]
Sample = Annotated[int | None, Option("Take this many hits at random.", least=1, over_http=(1, o.MOST_ROWS))]
Nested = Annotated[bool, Option("Also count a hit that lies inside another.")]
AllForms = Annotated[bool, Option("Find a phrase's words in all their forms: take, takes, took.")]
Context = Annotated[int, Option("Add this many sentences on each side.", least=0)]


@look_up(o.TAGGING)
def concordance(
    index: OpenIndex,
    query: Query,
    *,
    top: o.Top = None,
    skip: Skip = 0,
    sort: Sort = "document",
    sample: Sample = None,
    seed: o.Seed = None,
    context: Context = 0,
    nested: Nested = False,
    all_forms: AllForms = False,
    sense: Annotated[str | None, Option("Only where the word has this sense. `sketch --senses` lists them.")] = None,
    min_confidence: Annotated[float | None, Option("Only where the sense is at least this sure, from 0 to 1.")] = None,
    model: o.Model = None,
    inventory: o.Inventory = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    lazy: bool = False,
) -> Concordance:
    """Show every occurrence of a phrase or a pattern, or how often it occurs by year or any other field.

    A `sample` is given whole unless `top` says otherwise. With `sense`, one plain word stands for a lemma in all its
    forms. With `lazy`, the `hits` are an iterator, which makes a few lines at a time.
    """
    from vsd_search.concordance.hits import Hits

    seed = index.settings.vsd.seed if seed is None else seed
    if sense is None:
        refuse_unused("without --sense", min_confidence=min_confidence, model=model, inventory=inventory)
        scope = index.reader.scope(index.reader.counts(corpus, where))
        hits = Hits(scope, pattern_of(query, scope, nested, all_forms))
    else:
        from vsd.api.usage import UseTagger

        if not 0 <= (min_confidence or 0) <= 1:
            raise UsageError(f"--min-confidence cannot be {min_confidence}. It is from 0 to 1, such as 0.8.")
        tagger = UseTagger(index, model, inventory, seed=seed)
        hits = tagger.hits(index.reader.counts(corpus, where), query, nested, sense, min_confidence or 0, top == 0)
    if top is None:
        top = 0 if sample else index.settings.search.top
    lines: Any = hits.lines(hits.chosen(top, sort, sample, seed, skip), context)
    return Concordance(
        hits.total, lines if lazy else Rows(lines), hits.unsearched, hits.sampled, hits.field_names, sense
    )


@look_up()
def distribution(
    index: OpenIndex,
    query: Query,
    *,
    by: Annotated[By, o.BY._replace(help=f"Count by one field or two, or by the match's {ATTRIBUTES}.")],
    bin: o.Bin = None,
    top: o.Top = None,
    nested: Nested = False,
    all_forms: AllForms = False,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows[Share]:
    """Count the hits for each value of a field."""
    from vsd_search.concordance.distributions import Division
    from vsd_search.concordance.hits import Hits

    check_by(by, bin)
    division = Division(index.reader.scope(index.reader.counts(corpus, where)), by, bin)
    hits = Hits(division.scope, pattern_of(query, division.scope, nested, all_forms), with_copies=True)
    shares = division.shares(map(division.place, hits.spans()))
    return Rows(shares[: Ranking(top=top or 0).top or None], Share)


def pattern_of(query: str, scope: "Scope", nested: bool = False, all_forms: bool = False) -> "Pattern":
    from vsd_search.corpora.forms import in_all_forms
    from vsd_search.patterns.queries import parse_query

    pattern = parse_query(query, nested)
    if all_forms and not pattern.is_phrase:
        raise UsageError("--all-forms is for a phrase. In a pattern, write [lemma='take'].")
    return in_all_forms(pattern, scope) if all_forms else pattern


def lines(
    index: OpenIndex,
    query: Query,
    *,
    context: Context = 0,
    nested: Nested = False,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Iterator[Line]:
    """Every hit of `find`, in reading order, made a few at a time as they are taken."""
    return iter(concordance(index, query, top=0, context=context, nested=nested, corpus=corpus, where=where, lazy=True))


@look_up()
def examples(
    index: OpenIndex,
    word: o.AnyWord = None,
    noun: Annotated[str | None, Option("The verb's argument.", is_argument=True)] = None,
    *,
    verb: o.WordAs = None,
    pos: o.WordClass = None,
    top: o.Shown = 5,
    relation: o.Relation = ALL_RELATIONS,
    corpus: o.Corpus = None,
    where: o.Where = None,
    exact: o.Exact = False,
) -> Examples:
    """Show real sentences behind a count, good ones first.

    They are of a verb, of a noun, or of the two together. With a sketch's other relations, such as `modifier` or
    `noun_prep_of`, the two are its first and second word as it spells them.
    """
    from vsd_search.concordance.examples import Wanted, examples

    counts = index.reader.counts(corpus, where)
    relation = relation or ALL_RELATIONS
    partner = None
    if is_link(relation):
        match, partner = _linked_words(counts.grammar, word or verb, noun)
    elif noun is not None and (word or verb):
        match = lookup.look_up(counts, *one_word(word, None, verb, "verb"), exact)
        partner = lookup.look_up(counts, noun, "noun", exact).lemma
    else:
        match = lookup.look_up(counts, *one_word(word, noun, verb, pos), exact, lookup.WORD_CLASSES)
    if match.kind == "grammar" and relation == ALL_RELATIONS:
        relation = max(match.entry, key=lambda name: match.entry[name].total)
    if is_link(relation):
        hits = ranking.ranked(counts.grammar, match, [relation], Ranking(top=0), pronouns=True)
    else:
        hits = ranking.partners(counts, match, relation, Ranking(top=0), pronouns=True)
    records = [
        Record(it.frequency, it.verb, it.relation, it.noun) for it in hits if it.noun in members(partner or it.noun)
    ]
    wanted = Wanted(match.role, match.lemma, None if relation == ALL_RELATIONS else relation, partner)
    total = sum(record.frequency for record in records)
    return Examples(examples(counts, wanted, records, Ranking(top=top).top), total)


def _linked_words(grammar: Counts, first: str | None, second: str | None) -> tuple[Match, str | None]:
    """The first word of a triple is stored as a verb is, and the second as a noun."""
    role: Role = "verb" if first else "noun"
    word, partner = (Group.of(lookup.words_in(respelt(it or ""))) for it in (first or second, first and second))
    return Match(word, role, grammar.entry(role, word)), partner or None
