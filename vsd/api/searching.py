"""An `Index`'s look-ups in its counts. Each method is one command, and its keywords are the command's options."""

from typing import TYPE_CHECKING, Literal, overload

from vsd.api.finding import Bin, Finding, check_bin, on_one_commit
from vsd_indexer.records.record import ALL_RELATIONS, Record, Role, is_link, respelt
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.notebooks import as_rows
from vsd_search.collocations import ranking
from vsd_search.collocations.lookup import Match, look_up, look_up_verb_first
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import Hit
from vsd_search.concordance.results import Examples
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import Corpora

if TYPE_CHECKING:
    from vsd.api.related import SimilarVerb
    from vsd_search.collocations.keywords import Keyword
    from vsd_search.collocations.similarity import Similar
    from vsd_search.collocations.trends import Trends


class Searching(Finding):
    """`corpus` is a name or a list. `where` is a filter over documents, and `by` a field to give distributions over."""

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

    @overload
    def similar(
        self,
        noun: str,
        *,
        pos: Literal["noun"] = "noun",
        top: int = 20,
        relation: str | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> list["Similar"]: ...

    @overload
    def similar(
        self,
        noun: str,
        *,
        pos: Literal["verb"],
        top: int = 20,
        relation: str | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> list["SimilarVerb"]: ...

    def similar(
        self,
        noun: str,
        *,
        pos: Role = "noun",
        top: int = 20,
        relation: str | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> list["Similar"] | list["SimilarVerb"]:
        """The nouns with the most alike neighbours. With `pos="verb"`, the verbs with the most alike arguments."""

        def most_alike() -> list["Similar"] | list["SimilarVerb"]:
            counts = self.counts(corpus, where)
            match = look_up(counts, noun, pos, exact)
            if match.role == "verb":
                from vsd.api.related import related_verbs

                return related_verbs(counts, match.lemma, relation or ALL_RELATIONS, Ranking(top=top).top)
            from vsd_search.collocations.similarity import similar

            return similar(counts, match, self._relation(relation), Ranking(top=top).top)

        return as_rows(self.reader.retrying(most_alike))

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

        One word is taken as a verb, unless `pos` says otherwise or it is hardly ever one. With a sketch's other
        relations, such as `modifier` or `noun_prep_of`, the two are its first and second word as it spells them.
        """
        from vsd_search.concordance.examples import Wanted, examples

        counts = self.counts(corpus, where)
        if is_link(relation):
            match, partner = _linked_words(counts.grammar, verb, noun)
            hits = ranking.ranked(counts.grammar, match, [relation], Ranking(top=0), pronouns=True)
        else:
            match, partner = _words_of_examples(counts, verb, noun, pos, exact)
            hits = ranking.partners(counts, match, relation, Ranking(top=0), pronouns=True)
        records = [Record(it.frequency, it.verb, it.relation, it.noun) for it in hits if partner in (None, it.noun)]
        wanted = Wanted(match.role, match.lemma, None if relation == ALL_RELATIONS else relation, partner)
        total = sum(record.frequency for record in records)
        return Examples(examples(counts, wanted, records, Ranking(top=top).top), total)

    def _sides(self, corpus: Corpora, where: str, against: str | None) -> tuple[Counts, Counts]:
        chosen = self.counts(corpus, where)
        if against is not None:
            return chosen, self.counts(corpus, against)
        try:
            return chosen, self.counts(corpus, f"NOT ({where})")
        except NotFoundError:
            raise NotFoundError(f"Every document matches {where}, so none is left to compare with.") from None

    def _trends(self, counts: Counts, by: str | None, bin: Bin) -> "Trends | None":
        check_bin(by, bin)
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


def _linked_words(grammar: Counts, first: str | None, second: str | None) -> tuple[Match, str | None]:
    """The first word of a triple is stored as a verb is, and the second as a noun."""
    role: Role = "verb" if first else "noun"
    word = respelt(first or second or "")
    return Match(word, role, grammar.entry(role, word)), respelt(second) if first and second else None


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
