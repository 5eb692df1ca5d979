"""An `Index`'s searches of its text. Each method is one command, and its keywords are the command's options."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar, Union, overload

from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.notebooks import Rows, as_rows
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.measures import Ranking
from vsd_search.concordance.results import Concordance, Line, Share
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import Corpora, IndexReader

if TYPE_CHECKING:
    from vsd.api.usage import Asking
    from vsd.taggers.tagger import Tagger
    from vsd_search.concordance.hits import Hits

Bin = str | int | float | None
ModelName = Union["Tagger", str, os.PathLike[str], None]
InventoryName = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | None
Options = ParamSpec("Options")
Answer = TypeVar("Answer")
Owner = TypeVar("Owner", bound="Finding")


def on_one_commit(
    method: Callable[Concatenate[Owner, Options], Answer],
) -> Callable[Concatenate[Owner, Options], Answer]:
    """Start the method again if a commit takes its files away."""

    @wraps(method)
    def retried(self: Owner, /, *arguments: Options.args, **options: Options.kwargs) -> Answer:
        return as_rows(self.reader.retrying(lambda: method(self, *arguments, **options)))

    return retried


class Finding:
    """`corpus` is a name or a list. `where` is a filter over documents, and `by` a field to give distributions over."""

    settings: Settings
    reader: IndexReader

    @overload
    def find(
        self,
        query: str,
        *,
        top: int | None = None,
        skip: int = 0,
        sort: str = "document",
        sample: int | None = None,
        seed: int | None = None,
        context: int = 0,
        sense: str | None = None,
        model: ModelName = None,
        inventory: InventoryName = None,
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
        skip: int = 0,
        sort: str = "document",
        sample: int | None = None,
        seed: int | None = None,
        context: int = 0,
        sense: str | None = None,
        model: ModelName = None,
        inventory: InventoryName = None,
        by: str | None = None,
        bin: Bin = None,
        corpus: Corpora = None,
        where: str | None = None,
    ) -> Concordance | list[Share]:
        """The hits of a phrase or a CQL pattern, or with `by`, their distribution.

        With `sense`, only those whose verb has that sense, and one plain word stands for a verb in all its forms.
        """

        def concordance() -> Concordance:
            hits = self.hits(query, corpus, where, sense, model, inventory, seed, top == 0)
            lines = Rows(self.chosen(hits, top, sort, sample, seed, context, skip))
            return Concordance(hits.total, lines, hits.unsearched, hits.sampled)

        def distribution(by: str) -> list[Share]:
            from vsd_search.concordance.distributions import hit_distribution
            from vsd_search.patterns.queries import parse_query

            pattern = parse_query(query)
            shares = hit_distribution(self.reader.scope(self.counts(corpus, where)), pattern, by, bin)
            return Rows(shares[: Ranking(top=top or 0).top or None])

        check_bin(by, bin)
        if by is None:
            return self.reader.retrying(concordance)
        if any(option is not None for option in (sense, model, inventory)):
            raise UsageError("For a sense's distribution, use `vsd sketch VERB --senses --by FIELD`.")
        if sample is not None or context or skip or sort != "document":
            raise UsageError("--by counts every hit, so it cannot go with --sample, --skip, --sort or --context.")
        return self.reader.retrying(lambda: distribution(by))

    def lines(
        self, query: str, *, context: int = 0, corpus: Corpora = None, where: str | None = None
    ) -> Iterator[Line]:
        """Every hit of `find`, in reading order, made a few at a time as they are taken."""
        return self.chosen(self.hits(query, corpus, where), 0, "document", None, None, context)

    def counts(self, corpus: Corpora = None, where: str | None = None) -> Counts:
        """For the rest of `vsd`; not part of the documented API."""
        return self.reader.counts(corpus, where)

    @on_one_commit
    def hits(
        self,
        query: str,
        corpus: Corpora,
        where: str | None,
        sense: str | None = None,
        model: ModelName = None,
        inventory: InventoryName = None,
        seed: int | None = None,
        is_whole: bool = False,
    ) -> "Hits":
        """For the command line, which wants the total before the lines; not part of the documented API."""
        from vsd_search.concordance.hits import Hits
        from vsd_search.patterns.queries import parse_query

        if sense is not None:
            return self._asking(model, inventory, None, seed).hits(self.counts(corpus, where), query, sense, is_whole)
        refuse_without("--sense", model=model, inventory=inventory)
        pattern = parse_query(query)
        return Hits(self.reader.scope(self.counts(corpus, where)), pattern)

    def chosen(
        self,
        hits: "Hits",
        top: int | None,
        sort: str,
        sample: int | None,
        seed: int | None,
        context: int,
        skip: int = 0,
    ) -> Iterator[Line]:
        """Likewise. A sample is shown whole unless `top` says otherwise."""
        if top is None:
            top = 0 if sample else self.settings.search.top
        return hits.lines(top, sort, sample, self.settings.vsd.seed if seed is None else seed, context, skip)

    def _asking(self, model: ModelName, inventory: InventoryName, sample: int | None, seed: int | None) -> "Asking":
        from vsd.api.usage import Asking

        return Asking(self.reader, self.settings, model, inventory, sample, seed)


def refuse_without(needed: str, **options: object) -> None:
    """Raise an error if any of some options is given, since they would do nothing."""
    if given := [f"--{name.replace('_', '-')}" for name, value in options.items() if value is not None]:
        raise UsageError(f"{' and '.join(given)} cannot be used without {needed}.")


def check_bin(by: str | None, bin: Bin) -> None:
    if not isinstance(by, str | None):
        raise TypeError(f"Give `by` as one field's name, not a {type(by).__name__}.")
    if by is None and bin is not None:
        raise UsageError("--bin groups the values of a field. Name the field with --by.")
