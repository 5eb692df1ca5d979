"""Sketches and comparisons, of a word's partners or of its senses."""

from typing import TYPE_CHECKING, Annotated, Literal

from vsd.api import options as o
from vsd.api.collocations import check_by, ranking_of, relation_of, trends_of, two_sides
from vsd.api.operations import OpenIndex, Option, look_up, refuse_unused
from vsd_indexer.records.record import ALL_RELATIONS
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations import comparison, lookup, sketches
from vsd_search.collocations.comparison import Comparison
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.sketches import Sketch
from vsd_search.corpora.counts import Corpora, Counts, corpus_names

if TYPE_CHECKING:
    from vsd.usage.comparisons import SenseComparison
    from vsd.usage.entries import VerbEntry
    from vsd_search.collocations.clusters import Use

Senses = Annotated[
    Literal[True],
    Option(
        "Show which senses the word has in your text. `vsd senses` lists all that a dictionary has, and "
        "`sketch --uses` needs no dictionary.",
        bool,
    ),
]
Sample = Annotated[int | None, Option("How many uses to tag; 0 for all. Default: 500, or 2,000 with --by.", least=0)]
AgainstCorpus = Annotated[Corpora, Option("The corpus to compare with; repeat it for several.", list[str])]


@look_up()
def partners(
    index: OpenIndex,
    word: o.Words,
    *,
    pos: o.WordClass = None,
    rank: o.Rank = "logdice",
    top: o.Shown = 12,
    relation: o.Relation = ALL_RELATIONS,
    min_count: o.MinCount = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
) -> Sketch:
    """Show the words that go with a word, or with --senses what it means in your text.

    A sketch has the top partners in each relation, with the word's patterns, modifiers and frames.
    """
    counts = index.reader.counts(corpus, where)
    trends = trends_of(index, counts, by, bin)
    order = ranking_of(index, rank, top, min_count)
    made = sketches.sketch(counts, word, pos, exact, relation or ALL_RELATIONS, order, pronouns)
    return trends.of_sketch(made) if trends else made


@look_up(o.TAGGING)
def entry(
    index: OpenIndex,
    word: o.Words,
    *,
    senses: Senses,
    model: o.Model = None,
    inventory: o.Inventory = None,
    sample: Sample = None,
    seed: o.Seed = None,
    examples: Annotated[int, Option("How many sentences a sense shows.", least=0, over_http=(0, 100))] = 3,
    pos: o.WordClass = None,
    top: o.Shown = 12,
    corpus: o.Corpus = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
) -> "VerbEntry":
    """A `sample` of the word's uses is tagged by a `model`, or by the built-in one for an `inventory`."""
    from vsd.api.usage import UseTagger
    from vsd.usage.entries import Listing

    check_by(by, bin)
    tagger = UseTagger(index, model, inventory, sample, seed)
    counts = index.reader.counts(corpus, where)
    listing = Listing(Ranking(top=top).top, max(examples, 0), pronouns)
    return tagger.entry(counts, tagger.word(counts, word, pos, exact), listing, by, bin)


@look_up()
def uses(
    index: OpenIndex,
    verb: o.Words,
    *,
    pos: o.WordClass = None,
    sample: Sample = None,
    seed: o.Seed = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    exact: o.Exact = False,
) -> Rows["Use"]:
    """Cluster a word's uses, with no dictionary.

    Uses in English text go by their vectors. Otherwise a verb's objects go by their neighbours.
    """
    from vsd_search.collocations.clusters import Use, uses

    counts = index.reader.counts(corpus, where)
    if counts.has_text and counts.language == "en":
        from vsd.api.usage import UseTagger

        tagger = UseTagger(index, sample=sample, seed=seed)
        return Rows(tagger.uses(counts, tagger.word(counts, verb, pos, exact, is_tagged=False)), Use)
    if pos not in (None, "verb"):
        raise UsageError("With no English text, only a verb's uses can be clustered. Leave out --pos.")
    return Rows(uses(counts, lookup.look_up(counts, verb, "verb", exact)), Use)


@look_up()
def compare_partners(
    index: OpenIndex,
    word: o.Words,
    other: Annotated[str | None, Option("Leave it out to compare two texts.", is_argument=True)] = None,
    *,
    pos: o.WordClass = None,
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    against: o.Against = None,
    against_corpus: AgainstCorpus = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
) -> Comparison:
    """Compare two words' partners, or one word's partners or senses in two corpora or sub-corpora.

    With `against_corpus`, the second side is that corpus, or its documents that match `against`. The first then
    leaves it out, unless `corpus` names it.
    """
    asked = comparison.Asked(relation_of(index, relation), ranking_of(index, rank, top, min_count), pronouns)
    if other is not None:
        refuse_unused("with a second word", against=against, against_corpus=against_corpus or None)
        return comparison.compare_words(index.reader.counts(corpus, where), (word, other), pos, exact, asked)
    first, second = _two_texts(index, corpus, where, against, against_corpus)
    both = index.reader.counts(first.names + second.names)
    match = lookup.look_up(both, word, pos, exact, comparison.comparable(both, pos, asked.relation))
    return comparison.compare_texts(match, first, second, asked)


@look_up(o.TAGGING)
def compare_senses(
    index: OpenIndex,
    word: o.Words,
    *,
    senses: Senses,
    model: o.Model = None,
    inventory: o.Inventory = None,
    sample: Sample = None,
    seed: o.Seed = None,
    pos: o.WordClass = None,
    top: o.Top = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    against: o.Against = None,
    against_corpus: AgainstCorpus = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
) -> "SenseComparison":
    """Each side's uses are tagged as for `sketch`, and each sense lists its `top` partners, five by default."""
    from vsd.api.usage import UseTagger
    from vsd.usage.entries import Listing

    tagger = UseTagger(index, model, inventory, sample, seed)
    first, second = _two_texts(index, corpus, where, against, against_corpus)
    meant = tagger.word(index.reader.counts(first.names + second.names), word, pos, exact)
    listing = Listing(Ranking(top=5 if top is None else top).top, pronouns=pronouns)
    return tagger.comparison(first, second, meant, listing)


def _two_texts(
    index: OpenIndex, corpus: Corpora, where: str | None, against: str | None, against_corpus: Corpora
) -> tuple[Counts, Counts]:
    counts = index.reader.counts
    if against_corpus:
        others = corpus or [name for name in counts().names if name not in corpus_names(against_corpus)]
        if not others and where is None and against is None:
            raise UsageError("No other corpus is left to compare with that. Name the first side with --corpus.")
        return counts(others, where), counts(against_corpus, against)
    names = corpus_names(corpus)
    if len(names) == 2 and against is None:
        return counts(names[0], where), counts(names[1], where)
    if where is None:
        raise UsageError("Give two words to compare, or one word with --where or --against-corpus.")
    return two_sides(index, corpus, where, against)
