"""The lines behind any number on the page. They are found as they were counted, so there are just as many."""

import json
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Response

from vsd.api import options as o
from vsd.api.concordances import Sample, Skip, Sort
from vsd.api.events import Verbs, pattern_of_events
from vsd.api.lists import Run
from vsd.api.operations import OpenIndex, Option
from vsd.api.usage import UseTagger
from vsd.usage.entries import Summary, gathered, trusted
from vsd.usage.events import Event, events_of
from vsd.usage.uses import Uses, sample_of
from vsd.web.answers import csv_answer
from vsd.web.endpoints import HttpCall, route
from vsd.web.taggers import InventoryName, Taggers
from vsd_indexer.records.record import FLAGS
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations.items import Items
from vsd_search.collocations.lists import Window
from vsd_search.concordance.distributions import Division
from vsd_search.concordance.hits import Finder, Hits
from vsd_search.concordance.results import Concordance, Line, Share
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.forms import in_all_forms
from vsd_search.patterns.matching import Matcher
from vsd_search.patterns.queries import parse_query
from vsd_search.patterns.tree import Is, Not, Pattern, Test

SENTENCES_AROUND = 2
EVENTS_AT_ONCE = 500
_DENIED = Is("negated", ("yes",))
_MODAL = Is("modality", FLAGS["modality"][1:])
# Each event has one of these. "Will not raise" is denied.
STATUSES: dict[str, tuple[Test, ...]] = {
    "stated": (Not(_DENIED), Not(_MODAL)),
    "denied": (_DENIED,),
    "modal": (Not(_DENIED), _MODAL),
}
Text = Annotated[str | None, Option(over_http=(1, o.LONGEST_QUERY))]
Number = Annotated[int, Option(least=0)]
Flag = Annotated[bool, Option()]


@dataclass
class Counted:
    """What a number counts. Its `kind` says what the `query` is, and which of the other options matter."""

    index: OpenIndex
    taggers: Taggers
    kind: Annotated[Literal["query", "item", "uses", "events"], Option()] = "query"
    query: Verbs = None
    corpus: o.Corpus = None
    where: o.Where = None
    # Only those in one `part` of a distribution, whose value is given as JSON.
    by: o.By = None
    bin: o.Bin = None
    part: Text = None
    # A query's hits, or each time that a collocate stands `near` one.
    all_forms: Flag = False
    near: Text = None
    left: Number = 5
    right: Number = 5
    # An item of a word list. A keyword `keeps_names`.
    of: Annotated[str, Option()] = "words"
    n: Run = 1
    keeps_names: Flag = False
    # Those of a word's `tagged` uses that have a meaning, and perhaps a `partner` in one of its lists.
    pos: o.WordClass = None
    inventory: Annotated[InventoryName, o.INVENTORY] = None
    tagged: Annotated[int | None, Option(least=0)] = None
    lemma: Text = None
    sense: Text = None
    listed: Annotated[str, Option()] = "objects"
    partner: Text = None
    # Events.
    subject: Text = None
    object: Text = None
    status: Annotated[str | None, Option(choices=tuple(STATUSES))] = None

    @cached_property
    def counts(self) -> Counts:
        return self.index.reader.counts(self.corpus, self.where)

    @cached_property
    def tagger(self) -> UseTagger:
        return UseTagger(self.index, sample=self.tagged, **self.taggers.for_index(self.inventory))

    @cached_property
    def division(self) -> Division:
        return Division(self.counts.scope, self.by or "file", self.bin)

    def hits(self) -> tuple[Hits, int]:
        """With the number of words that they were sought in."""
        scope = self.counts.scope
        has_part = self.part is not None
        if self.kind == "uses":
            uses = Uses(scope, *self.tagger.word(self.counts, self.query or "", self.pos, exact=True), has_part)
        hits = uses.hits if self.kind == "uses" else Hits(scope, self.sought(), has_part)
        words = self._keep_part(hits) if has_part else self.counts.words
        if self.kind == "uses":
            self._keep_meaning(uses)
        return hits, words

    def sought(self) -> Pattern | Finder:
        if self.kind == "events":
            tests = STATUSES[self.status] if self.status else ()
            self.counts.scope.require_flags()
            return pattern_of_events(self.counts, self.query, self.subject, self.object, False, *tests)
        if self.kind == "item":
            return cache(partial(Items(self.of, self.n, self.keeps_names).spans, self.query or ""))
        pattern = parse_query(self.query or "")
        if self.all_forms and pattern.is_phrase:
            pattern = in_all_forms(pattern, self.counts.scope)
        if self.near is None:
            return pattern
        return cache(partial(Window(Items(self.of), self.left, self.right).spans, Matcher(pattern), self.near))

    def _keep_part(self, hits: Hits) -> int:
        try:
            value = json.loads(self.part or "")
        except (ValueError, RecursionError):
            raise UsageError('Give the part as JSON, such as 1990 or "Whig".') from None
        cells = self.division.cells(map(self.division.place, hits.spans()))
        cell = next((it for it in cells if it.value == value), None)
        hits.keep(cell.numbers if cell else np.empty(0, int))
        return cell.words if cell else 0

    def _keep_meaning(self, uses: Uses) -> None:
        """The sample is the one that an entry takes. Its tags are kept for the next page of lines."""
        numbers = np.asarray(uses.hits.kept)[sample_of(uses.hits.total, *self.tagger.sampling)]
        tag = partial(gathered, uses, numbers, self.tagger.model_for(self.counts), pronouns=False)
        key = uses.lemma, uses.pos, self.taggers, self.inventory, self.tagged, str(self.by), self.bin, self.part
        kept: list[Summary] = []
        for (lemma, sense), own in self.counts.cached(key, tag).items():
            if self.lemma in (None, lemma) and (sense == self.sense or not (self.lemma or self.sense)):
                with_partner = (use for use in trusted(own, sense) if self.partner in use.lists.get(self.listed, ()))
                kept += with_partner if self.partner else own
        uses.hits.keep_tagged({use.number: round(use.confidence, 4) for use in kept}, len(numbers))


@dataclass(frozen=True)
class Lines:
    """A page of a `Concordance` in so many `words`, and the same lines with the sentences `around` them."""

    total: int
    words: int
    sampled: int | None
    unsearched: list[str]
    hits: list[Line]
    around: list[Line]


@dataclass(frozen=True)
class EventPage:
    total: int
    events: list[Event]


@route("GET", "page/lines", Counted)
def lines(
    request: HttpCall,
    top: o.Shown = 50,
    skip: Skip = 0,
    sort: Sort = "document",
    sample: Sample = None,
    seed: o.Seed = 0,
) -> Lines | Response:
    """Some lines. They come with their context, since their numbers change when the index does."""
    hits, words = _counted(request, may_lack_text=request.format == "json").hits()
    numbers = hits.chosen(top, sort, sample, seed or 0, skip)
    if request.format == "csv":
        streamed: Any = hits.lines(numbers)
        sense = request.options.get("sense")
        return csv_answer([Concordance(hits.total, streamed, [], None, hits.field_names, sense).table()], "lines")
    wider = list(hits.lines(numbers, SENTENCES_AROUND))
    return Lines(hits.total, words, hits.sampled, hits.unsearched, list(hits.lines(numbers)), wider)


@route("GET", "page/shares", Counted)
def shares(request: HttpCall, top: o.Shown = o.MOST_ROWS) -> Rows[Share]:
    """The distribution of some lines, as `find --by` gives it."""
    counted = _counted(request)
    hits = Hits(counted.counts.scope, counted.sought(), with_copies=True)
    return Rows(counted.division.shares(map(counted.division.place, hits.spans()))[: top or None], Share)


@route("GET", "page/events", Counted, without=("kind",))
def events(request: HttpCall, top: o.Shown = 50, skip: Skip = 0, senses: bool = True) -> EventPage | Response:
    """Some lines as events."""
    counted = _counted(request, kind="events")
    tagger = counted.tagger.model_for(counted.counts) if senses else None
    hits, _ = counted.hits()
    numbers = np.asarray(hits.chosen(top, "document", None, 0, skip), int)
    batches = (events_of(hits, some, tagger) for some in np.array_split(numbers, len(numbers) // EVENTS_AT_ONCE + 1))
    if request.format == "csv":
        return csv_answer((batch.table() for batch in batches), "events")
    return EventPage(hits.total, [event for batch in batches for event in batch])


def _counted(request: HttpCall, may_lack_text: bool = False, **more: Any) -> Counted:
    if not may_lack_text:
        request.require_text(request.options.get("corpus"))
    return request.run(taggers=request.taggers, **more)
