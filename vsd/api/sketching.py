"""An `Index`'s sketches and comparisons, of a word's partners or of a verb's senses."""

from typing import TYPE_CHECKING, Any, Literal, overload

from vsd.api.finding import Bin, InventoryName, ModelName, check_bin, on_one_commit, refuse_without
from vsd.api.searching import Searching
from vsd_indexer.records.record import ALL_RELATIONS, Role
from vsd_indexer.support.errors import UsageError
from vsd_search.collocations import comparison, sketches
from vsd_search.collocations.comparison import Comparison
from vsd_search.collocations.lookup import look_up
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.sketches import Sketch
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import Corpora

if TYPE_CHECKING:
    from vsd.usage.contrasts import SenseComparison
    from vsd.usage.entries import VerbEntry
    from vsd_search.collocations.similarity import Use


class Sketching(Searching):
    """With `senses`, a `sample` of a verb's uses is tagged by a `model`, or by the built-in one for an `inventory`."""

    @overload
    def sketch(self, word: str, *, senses: Literal[False] = False, **options: Any) -> Sketch: ...

    @overload
    def sketch(self, word: str, *, senses: Literal[True], **options: Any) -> "VerbEntry": ...

    def sketch(  # type: ignore[misc]
        self,
        word: str,
        *,
        senses: bool = False,
        model: ModelName = None,
        inventory: InventoryName = None,
        sample: int | None = None,
        seed: int | None = None,
        examples: int | None = None,
        pos: sketches.WordClass | None = None,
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
    ) -> "Sketch | VerbEntry":
        """A word's top partners in each relation, with its patterns, modifiers and frames; or a verb's `senses`."""

        def of_partners() -> Sketch:
            counts = self.counts(corpus, where)
            trends = self._trends(counts, by, bin)
            made = sketches.sketch(counts, word, pos, exact, relation, self._ranking(rank, top, min_count), pronouns)
            return trends.of_sketch(made) if trends else made

        def of_senses() -> "VerbEntry":
            from vsd.usage.entries import EXAMPLES, Listing

            asking = self._asking(model, inventory, sample, seed)
            counts = self.counts(corpus, where)
            listing = Listing(Ranking(top=top).top, EXAMPLES if examples is None else max(examples, 0), pronouns)
            return asking.entry(counts, asking.verb(counts, word, exact), listing, by, bin)

        if not senses:
            refuse_without("--senses", model=model, inventory=inventory, sample=sample, seed=seed, examples=examples)
            return self.reader.retrying(of_partners)
        check_bin(by, bin)
        _check_for_senses(pos, None if relation == ALL_RELATIONS else relation, min_count)
        return self.reader.retrying(of_senses)

    @on_one_commit
    def uses(
        self,
        verb: str,
        *,
        sample: int | None = None,
        seed: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        exact: bool = False,
    ) -> list["Use"]:
        """A verb's uses in English text, clustered by their vectors; or else its objects, by their neighbours."""
        counts = self.counts(corpus, where)
        if counts.has_text and counts.language == "en":
            asking = self._asking(None, None, sample, seed)
            return asking.uses(counts, asking.verb(counts, verb, exact))
        from vsd_search.collocations.similarity import uses

        return uses(counts, look_up(counts, verb, "verb", exact))

    @overload
    def compare(
        self, word: str, other: str | None = None, *, senses: Literal[False] = False, **options: Any
    ) -> Comparison: ...

    @overload
    def compare(self, word: str, *, senses: Literal[True], **options: Any) -> "SenseComparison": ...

    def compare(  # type: ignore[misc]
        self,
        word: str,
        other: str | None = None,
        *,
        senses: bool = False,
        model: ModelName = None,
        inventory: InventoryName = None,
        sample: int | None = None,
        seed: int | None = None,
        pos: Role | None = None,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        where: str | None = None,
        against: str | None = None,
        against_corpus: Corpora = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> "Comparison | SenseComparison":
        """Two words; or one word in two corpora, or in the documents of `where` and those of `against` or the rest.

        With `against_corpus`, the second side is that corpus, or its documents that match `against`.
        """

        def both(first: Counts, second: Counts) -> Counts:
            return self.counts(first.names + second.names)

        def of_partners() -> Comparison:
            asked = comparison.Asked(self._relation(relation), self._ranking(rank, top, min_count), pronouns)
            if other is not None:
                return comparison.compare_words(self.counts(corpus, where), (word, other), pos, exact, asked)
            first, second = self._texts(corpus, where, against, against_corpus)
            return comparison.compare_texts(look_up(both(first, second), word, pos, exact), first, second, asked)

        def of_senses() -> "SenseComparison":
            asking = self._asking(model, inventory, sample, seed)
            first, second = self._texts(corpus, where, against, against_corpus)
            return asking.comparison(first, second, asking.verb(both(first, second), word, exact), pronouns)

        if other is not None and (against is not None or against_corpus or senses):
            option = "--senses" if senses else "--against-corpus" if against_corpus else "--against"
            raise UsageError(f"{option} compares one word in two texts. Leave out the second word.")
        if not senses:
            refuse_without("--senses", model=model, inventory=inventory, sample=sample, seed=seed)
            return self.reader.retrying(of_partners)
        _check_for_senses(pos, relation, min_count)
        return self.reader.retrying(of_senses)

    def _texts(
        self, corpus: Corpora, where: str | None, against: str | None, against_corpus: Corpora
    ) -> tuple[Counts, Counts]:
        if against_corpus:
            return self.counts(corpus, where), self.counts(against_corpus, against)
        names = [corpus] if isinstance(corpus, str) else list(dict.fromkeys(corpus or ()))
        if len(names) == 2 and against is None:
            return self.counts(names[0], where), self.counts(names[1], where)
        if where is None:
            raise UsageError("Give two words to compare, or one word with --where or --against-corpus.")
        return self._sides(corpus, where, against)


def _check_for_senses(pos: str | None, relation: str | None, min_count: int | None) -> None:
    if pos not in (None, "verb"):
        raise UsageError("Only verbs are tagged with senses. Leave out --pos.")
    if relation is not None or min_count is not None:
        raise UsageError("--senses is about whole uses, not records. Leave out --relation and --min-count.")
