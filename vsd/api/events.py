"""`events`: choosing the uses, and making their rows on several workers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from vsd.api import options as o
from vsd.api.operations import OpenIndex, Option, look_up, refuse_unused
from vsd_indexer.records.record import OBJECT, SUBJECT, Role, members
from vsd_indexer.store.disk.memory import MEGABYTES_OF_COMMAND, memory
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.reporting import log, progress
from vsd_search.collocations import lookup
from vsd_search.corpora.counts import Counts

if TYPE_CHECKING:
    import numpy as np

    from vsd.taggers.tagger import Tagger
    from vsd.usage.events import Event, Events
    from vsd_search.concordance.hits import Hits
    from vsd_search.patterns.tree import Pattern, Test

T = TypeVar("T")
# So many uses are one job: without senses, and with them.
AT_ONCE = 2_000, 500
# Starting workers takes longer than this many jobs.
TOO_FEW_FOR_WORKERS = 6

Verbs = Annotated[
    str | None,
    Option(
        "A verb, a group such as raise,cut, or a pattern. Default: all.",
        is_argument=True,
        over_http=(1, o.LONGEST_QUERY),
    ),
]
Output = Annotated[
    o.FilePath | None,
    Option("Write a .csv, .tsv, .parquet or .jsonl file.", str, flags=("--output", "-o"), names_file=True),
]


@dataclass(frozen=True)
class EventStream:
    """The `total` events of a question, made a few at a time as they are taken."""

    total: int
    _fields: list[str]
    _search: "_Search"
    _numbers: "np.ndarray | range"
    _workers: int

    def __iter__(self) -> Iterator["Event"]:
        return (event for batch in self.batches(list) for event in batch)

    def listed(self) -> "Events":
        from vsd.usage.events import Events

        return Events(self, self._fields)

    def batches(self, render: Callable[["Events"], T]) -> Iterator[T]:
        """What a function makes of each batch, of which there is at least one. It must pickle."""
        from vsd_indexer.support.workers import Resident, local_pool

        size = AT_ONCE[self._search.has_senses]
        starts = range(0, max(self.total, 1), size)
        workers = self._workers if len(starts) >= TOO_FEW_FOR_WORKERS else 1
        resident = Resident(partial(self._search.opened, is_worker=workers > 1))
        with local_pool(workers) as pool, progress("Events", len(starts)) as advance:
            jobs = ((None, pool.submit(_rendered, resident, self._numbers[at : at + size], render)) for at in starts)
            for _, future in pool.in_order(jobs):
                yield future.result()
                advance(1)


@look_up(o.TAGGING)
def events(
    index: OpenIndex,
    verbs: Verbs = None,
    *,
    subject: Annotated[str | None, Option("Only with this subject, or one of a group.")] = None,
    object: Annotated[str | None, Option("Only with this object, or one of a group.")] = None,
    senses: Annotated[bool, Option("Give senses and roles, which takes most of the time.")] = True,
    inventory: Annotated[o.RowsOrFile | None, o.INVENTORY._replace(help="The senses. Default: propbank.")] = None,
    model: o.Model = None,
    sample: Annotated[int | None, Option("Take this many uses at random.", least=1)] = None,
    seed: o.Seed = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    exact: o.Exact = False,
    workers: o.Workers = None,
    output: Output = None,
    lazy: bool = False,
) -> "Events":
    """List who did what to whom, and whether they did: a row for each use of a verb.

    With `lazy` or an `output`, it returns an iterable with a `total`, which makes a few events at a time.
    """
    from vsd.usage.uses import sample_of
    from vsd_indexer.support.workers import worker_count

    counts = index.reader.counts(corpus, where)
    index.reader.scope(counts)
    if not senses:
        refuse_unused("with --no-senses", model=model, inventory=inventory)
    elif model is None and inventory is None:
        inventory = "propbank"
        if not (senses := counts.language in ("en", None)):
            log.info("The built-in senses are for English, so these events have none.")
    pattern = pattern_of_events(counts, verbs, subject, object, exact)
    search = _Search(index, counts.names, where, counts.fingerprint, pattern, senses, model, inventory)
    hits, _ = search.opened(is_worker=False)
    if sample is not None and sample < 1:
        raise UsageError("--sample starts at 1.")
    seed = index.settings.vsd.seed if seed is None else seed
    numbers = sample_of(hits.total, sample, seed) if sample else range(hits.total)
    count = worker_count((index.settings.named("workers") or 1) if workers is None else workers)
    stream: Any = EventStream(len(numbers), hits.field_names, search, numbers, count)
    if output is not None:
        from vsd.api.event_files import write_events

        write_events(stream, Path(output), counts.scope.fields)
    return stream if lazy or output is not None else stream.listed()


def pattern_of_events(
    counts: Counts, verbs: str | None, subject: str | None, object: str | None, exact: bool, *more: "Test"
) -> "Pattern":
    """Of one token, which is a verb. If the user gives a pattern, the verb is inside one of its matches."""
    from vsd_search.patterns.queries import is_cql, parse_query
    from vsd_search.patterns.tree import ANY_USE, And, Is, Pattern, Token

    inside = parse_query(verbs) if verbs is not None and is_cql(verbs) else None
    tests = []
    for attribute, typed in {"verb": None if inside else verbs, SUBJECT: subject, OBJECT: object}.items():
        role: Role = "verb" if attribute == "verb" else "noun"
        if typed is not None:
            tests.append(Is(attribute, members(lookup.look_up(counts, typed, role, exact).lemma)))
    test = And((*(tests or [ANY_USE]), *more))
    return replace(inside or Pattern(()), parts=(Token(test),), inside=inside)


@dataclass(frozen=True)
class _Search:
    """All that a worker needs to find the same uses for itself, so that no parse is sent to it."""

    index: OpenIndex
    corpora: list[str]
    where: str | None
    fingerprint: str
    pattern: "Pattern"
    has_senses: bool
    model: o.Model
    inventory: o.Inventory

    def opened(self, is_worker: bool) -> tuple["Hits", "Tagger | None"]:
        from vsd.api.usage import UseTagger
        from vsd_search.concordance.hits import Hits

        counts = self.index.reader.counts(self.corpora, self.where)
        if counts.fingerprint != self.fingerprint:
            raise VsdError("The index changed while its events were being listed. Ask again.")
        tagger = UseTagger(self.index, self.model, self.inventory).model_for(counts) if self.has_senses else None
        if is_worker:
            memory.megabytes = MEGABYTES_OF_COMMAND // 3
            tagger = tagger and tagger.with_options(threads=1, cache=None)
        return Hits(counts.scope, self.pattern), tagger


def _rendered(resident: Any, numbers: "np.ndarray | range", render: Callable[["Events"], T]) -> T:
    import numpy as np

    from vsd.usage.events import events_of

    hits, tagger = resident.value
    return render(events_of(hits, np.asarray(numbers, int), tagger))
