"""The look-ups of an `Index`. Each method is one command, and its keywords are the command's options."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar, overload

from vsd_indexer.records.record import ALL_RELATIONS, Record, Role
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.settings import Settings
from vsd_search.collocations import comparison, ranking, sketches
from vsd_search.collocations.lookup import Match, look_up, look_up_verb_first
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import Hit
from vsd_search.concordance.results import Concordance, Examples, Line, Share
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import Corpora, IndexReader

if TYPE_CHECKING:
    from vsd_search.collocations.keywords import Keyword
    from vsd_search.collocations.similarity import Similar, Use
    from vsd_search.collocations.trends import Trends
    from vsd_search.concordance.hits import Hits

Bin = str | int | float | None
Options = ParamSpec("Options")
Answer = TypeVar("Answer")
Owner = TypeVar("Owner", bound="Searching")


def on_one_commit(
    method: Callable[Concatenate[Owner, Options], Answer],
) -> Callable[Concatenate[Owner, Options], Answer]:
    """Start the method again if a commit takes its files away."""

    @wraps(method)
    def retried(self: Owner, /, *arguments: Options.args, **options: Options.kwargs) -> Answer:
        return self.reader.retrying(lambda: method(self, *arguments, **options))

    return retried


class Searching:
    """`corpus` is a name or a list. `where` is a filter over documents, and `by` a field to give distributions over."""

    settings: Settings
    reader: IndexReader

    @overload
    def find(
        self,
        query: str,
        *,
        top: int | None = None,
        sort: str = "document",
        sample: int | None = None,
        seed: int | None = None,
        context: int = 0,
        corpus: Corpora = None,
        where: str | None = None,
    ) -> Concordance: ...

    @overload
    def find(
        self,
        query: str,
        *,
        by: str,
        bin: Bin = None,
        top: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
    ) -> list[Share]: ...

    def find(
        self,
        query: str,
        *,
        top: int | None = None,
        sort: str = "document",
        sample: int | None = None,
        seed: int | None = None,
        context: int = 0,
        by: str | None = None,
        bin: Bin = None,
        corpus: Corpora = None,
        where: str | None = None,
    ) -> Concordance | list[Share]:
        """The hits of a phrase or a CQL pattern, or with `by`, their distribution."""

        def concordance() -> Concordance:
            hits = self.hits(query, corpus, where)
            return Concordance(hits.total, list(self.chosen(hits, top, sort, sample, seed, context)), hits.unsearched)

        def distribution(by: str) -> list[Share]:
            from vsd_search.concordance.distributions import hit_distribution
            from vsd_search.patterns.queries import parse_query

            pattern = parse_query(query)
            shares = hit_distribution(self.reader.scope(self.counts(corpus, where)), pattern, by, bin)
            return shares[: Ranking(top=top or 0).top or None]

        _check_bin(by, bin)
        if by is None:
            return self.reader.retrying(concordance)
        if sample is not None or context or sort != "document":
            raise UsageError("--by counts every hit, so it cannot go with --sample, --sort or --context.")
        return self.reader.retrying(lambda: distribution(by))

    def lines(
        self, query: str, *, context: int = 0, corpus: Corpora = None, where: str | None = None
    ) -> Iterator[Line]:
        """Every hit of `find`, in reading order, made a few at a time as they are taken."""
        return self.chosen(self.hits(query, corpus, where), 0, "document", None, None, context)

    @on_one_commit
    def neighbors(
        self,
        noun: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        by: str | None = None,
        bin: Bin = None,
        exact: bool = False,
    ) -> list[Hit]:
        """The verbs that take a noun. An unknown noun raises `NotFoundError`, with near spellings."""
        counts = self.counts(corpus, where)
        trends = self._trends(counts, by, bin)
        match = look_up(counts, noun, "noun", exact)
        hits = ranking.partners(counts, match, self._relation(relation), self._ranking(rank, top, min_count))
        return trends.of_rows(match.role, match.lemma, hits) if trends else hits

    @on_one_commit
    def arguments(
        self,
        verb: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        by: str | None = None,
        bin: Bin = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> list[Hit]:
        """The nouns that a verb takes."""
        counts = self.counts(corpus, where)
        trends = self._trends(counts, by, bin)
        match = look_up(counts, verb, "verb", exact)
        hits = ranking.partners(counts, match, self._relation(relation), self._ranking(rank, top, min_count), pronouns)
        return trends.of_rows(match.role, match.lemma, hits) if trends else hits

    @on_one_commit
    def query(
        self,
        query: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
    ) -> list[Hit]:
        """The records that match a query in Whoosh's language, such as `noun:break* AND verb:eat`."""
        return ranking.matching(self.counts(corpus, where), query, self._ranking(rank, top, min_count))

    @on_one_commit
    def sketch(
        self,
        word: str,
        *,
        pos: Role | None = None,
        rank: str = "logdice",
        top: int = 12,
        relation: str = ALL_RELATIONS,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        by: str | None = None,
        bin: Bin = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> sketches.Sketch:
        """A word's top partners in each relation, with a verb's patterns or a noun's modifiers and possessors."""
        counts = self.counts(corpus, where)
        trends = self._trends(counts, by, bin)
        order = self._ranking(rank, top, min_count)
        sketch = sketches.sketch(counts, look_up(counts, word, pos, exact), relation, order, pronouns)
        return trends.of_sketch(sketch) if trends else sketch

    @on_one_commit
    def uses(self, verb: str, *, corpus: Corpora = None, where: str | None = None, exact: bool = False) -> list["Use"]:
        """A verb's objects, clustered by their neighbours."""
        from vsd_search.collocations.similarity import uses

        counts = self.counts(corpus, where)
        return uses(counts, look_up(counts, verb, "verb", exact))

    @on_one_commit
    def compare(
        self,
        word: str,
        other: str | None = None,
        *,
        pos: Role | None = None,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        against: str | None = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> comparison.Comparison:
        """Two words; or one word in two corpora, or in the documents of `where` and those of `against` or the rest."""
        asked = comparison.Asked(self._relation(relation), self._ranking(rank, top, min_count), pronouns)
        if other is not None:
            if against is not None:
                raise UsageError("--against compares one word in two sub-corpora. Leave out the second word.")
            return comparison.compare_words(self.counts(corpus, where), (word, other), pos, exact, asked)
        names = [corpus] if isinstance(corpus, str) else list(dict.fromkeys(corpus or ()))
        if len(names) == 2 and against is None:
            first, second = (self.counts(name, where) for name in names)
        elif where is not None:
            first, second = self._sides(corpus, where, against)
        else:
            raise UsageError("Give two words to compare, or one word with --where or with two --corpus options.")
        return comparison.compare_texts(look_up(self.counts(corpus), word, pos, exact), first, second, asked)

    @on_one_commit
    def keywords(
        self,
        *,
        where: str,
        against: str | None = None,
        of: str = "verbs",
        top: int | None = None,
        relation: str = ALL_RELATIONS,
        min_count: int | None = None,
        corpus: Corpora = None,
        pronouns: bool = False,
    ) -> list["Keyword"]:
        """The verbs, nouns or records commoner in the documents of `where` than in those of `against` or the rest."""
        from vsd_search.collocations.keywords import keywords

        focus, reference = self._sides(corpus, where, against)
        return keywords(focus, reference, of, relation, self._ranking("frequency", top, min_count), pronouns)

    @on_one_commit
    def similar(
        self,
        noun: str,
        *,
        top: int = 20,
        relation: str | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> list["Similar"]:
        """The nouns with the most alike neighbours."""
        from vsd_search.collocations.similarity import similar

        counts = self.counts(corpus, where)
        return similar(counts, look_up(counts, noun, "noun", exact), self._relation(relation), Ranking(top=top).top)

    @on_one_commit
    def examples(
        self,
        verb: str | None = None,
        noun: str | None = None,
        *,
        pos: Role | None = None,
        top: int = 5,
        relation: str = ALL_RELATIONS,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> Examples:
        """Sentences behind the records of a verb, of a noun, or of the two together. Good ones come first.

        One word is taken as a verb, unless `pos` says otherwise or it is hardly ever one.
        """
        from vsd_search.concordance.examples import Wanted, examples

        counts = self.counts(corpus, where)
        match, partner = _words_of_examples(counts, verb, noun, pos, exact)
        hits = ranking.partners(counts, match, relation, Ranking(top=0), pronouns=True)
        records = [Record(it.frequency, it.verb, it.relation, it.noun) for it in hits if partner in (None, it.noun)]
        wanted = Wanted(match.role, match.lemma, None if relation == ALL_RELATIONS else relation, partner)
        total = sum(record.frequency for record in records)
        return Examples(examples(counts, wanted, records, Ranking(top=top).top), total)

    def counts(self, corpus: Corpora = None, where: str | None = None) -> Counts:
        """For the rest of `vsd`; not part of the documented API."""
        return self.reader.counts(corpus, where)

    @on_one_commit
    def hits(self, query: str, corpus: Corpora, where: str | None) -> "Hits":
        """For the command line, which wants the total before the lines; not part of the documented API."""
        from vsd_search.concordance.hits import Hits
        from vsd_search.patterns.queries import parse_query

        pattern = parse_query(query)
        return Hits(self.reader.scope(self.counts(corpus, where)), pattern)

    def chosen(
        self, hits: "Hits", top: int | None, sort: str, sample: int | None, seed: int | None, context: int
    ) -> Iterator[Line]:
        """Likewise. A sample is shown whole unless `top` says otherwise."""
        if top is None:
            top = 0 if sample else self.settings.search.top
        return hits.lines(top, sort, sample, self.settings.vsd.seed if seed is None else seed, context)

    def _sides(self, corpus: Corpora, where: str, against: str | None) -> tuple[Counts, Counts]:
        chosen = self.counts(corpus, where)
        if against is not None:
            return chosen, self.counts(corpus, against)
        try:
            return chosen, self.counts(corpus, f"NOT ({where})")
        except NotFoundError:
            raise NotFoundError(f"Every document matches {where}, so none is left to compare with.") from None

    def _trends(self, counts: Counts, by: str | None, bin: Bin) -> "Trends | None":
        _check_bin(by, bin)
        if by is None:
            return None
        from vsd_search.collocations.trends import Trends

        return Trends(self.reader.scope(counts), by, bin)

    def _relation(self, relation: str | None) -> str:
        return relation or self.settings.search.relation

    def _ranking(self, rank: str | None, top: int | None, min_count: int | None) -> Ranking:
        usual = self.settings.search
        return Ranking(
            rank or usual.rank,
            usual.top if top is None else top,
            usual.min_count if min_count is None else min_count,
        )


def _check_bin(by: str | None, bin: Bin) -> None:
    if not isinstance(by, str | None):
        raise TypeError(f"Give `by` as one field's name, not a {type(by).__name__}.")
    if by is None and bin is not None:
        raise UsageError("--bin groups the values of a field. Name the field with --by.")


def _words_of_examples(
    counts: Counts, verb: str | None, noun: str | None, pos: Role | None, exact: bool
) -> tuple[Match, str | None]:
    """The word whose records are wanted, and the lemma of the noun that they must have, if any."""
    if verb is None:
        if noun is None:
            raise UsageError("Give a verb, a noun, or both.")
        return look_up(counts, noun, "noun", exact), None
    if noun is not None:
        return look_up(counts, verb, "verb", exact), look_up(counts, noun, "noun", exact).lemma
    return look_up(counts, verb, pos, exact) if pos else look_up_verb_first(counts, verb, exact), None
