"""Who did what to whom, and did they? A row for each use of a verb, from the stored parses."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from vsd.features.contexts import Context, Sentence
from vsd.inventories.inventory import Links
from vsd.taggers.tagger import Tagger, event_of, word_decided
from vsd.taggers.tags import Argument, Decision
from vsd.usage.uses import sentences_at
from vsd_indexer.records.record import OBJECT, SUBJECT
from vsd_indexer.support.results import Rows, Table
from vsd_search.concordance.hits import Hits, Source
from vsd_search.concordance.results import Value

ROLES = tuple(f"ARG{number}" for number in range(5))
# The flat table has a phrase in each slot's column, and its head's lemma in the next. `others` has all other arguments.
_SLOTS = (SUBJECT, OBJECT, *ROLES)
COLUMNS = (
    *("verb", "sense", "confidence", "negated", "modality", "voice"),
    *(name for slot in _SLOTS for name in (slot, f"{slot}_head")),
    *("others", "sentence", "start", "end", "corpus", "file", "document"),
)


class _Sense(NamedTuple):
    key: str | None = None
    confidence: float | None = None
    links: Links = Links()


@dataclass(frozen=True)
class Event:
    """One use of a `verb`, which is `sentence[start:end]`. Its arguments' offsets are in the sentence too."""

    verb: str
    sense: str | None
    confidence: float | None
    negated: bool
    modality: str
    voice: str
    arguments: list[Argument]
    sentence: str
    start: int
    end: int
    corpus: str
    file: str
    document: str
    metadata: dict[str, Value | list[Value]]


class Events(Rows[Event]):
    """`fields` names all the metadata that they may have."""

    def __init__(self, rows: Iterable[Event], fields: Sequence[str]) -> None:
        super().__init__(rows, Event)
        self.fields = fields

    def table(self) -> Table:
        """Flat, with columns for the subject, the object and each core role, and one for each field."""
        names = [f"meta.{name}" if name in COLUMNS else name for name in self.fields]
        rows = [[*_cells(event), *map(event.metadata.get, self.fields)] for event in self]
        return Table((*COLUMNS, *names), rows, verbatim=names)


def events_of(hits: Hits, numbers: np.ndarray, tagger: Tagger | None) -> Events:
    """Those of some hits that are each a verb."""
    reads_around = bool(tagger and tagger.reads_around)
    passages = hits.passages(numbers, reads_around)
    places = list(zip(sentences_at(passages, 0, reads_around), (it.tokens[0] for it in passages), strict=True))
    senses: Iterable[_Sense] = repeat(_Sense())
    if tagger:
        contexts = [Context(tagger.scorer.lemma_of(it.clauses, verb), "verb", it, verb) for it, verb in places]
        senses = map(partial(_sense, tagger), contexts, tagger.decide(contexts))
    return Events(map(_event, places, senses, hits.sources(numbers)), hits.field_names)


def _sense(tagger: Tagger, context: Context, decision: Decision) -> _Sense:
    if decision.sense is None:
        return _Sense()
    links = tagger.scorer.links(decision.sense, *word_decided(context, decision))
    return _Sense(decision.sense, round(decision.confidence, 4), links)


def _event(place: tuple[Sentence, int], sense: _Sense, source: Source) -> Event:
    sentence, verb = place
    clauses = sentence.clauses
    parse = clauses.parse
    origin = sentence.start
    use = clauses.use_of(verb)
    said = event_of(clauses, use, sense.links, lambda start, end: (parse.text[start:end], start - origin, end - origin))
    corpus, file, document, metadata = source
    return Event(
        use.lemma,
        sense.key,
        sense.confidence,
        **said,
        sentence=sentence.text,
        start=parse.starts[clauses.verb_tokens(verb)[0]] - origin,
        end=parse.end(verb) - origin,
        corpus=corpus,
        file=file,
        document=document,
        metadata=metadata,
    )


def _cells(event: Event) -> list[Any]:
    """Several arguments in one slot are parted by semicolons."""
    slots: dict[str | None, list[str]] = {}
    others = []
    for argument in event.arguments:
        for slot in (argument.relation, argument.role):
            earlier = slots.get(slot)
            own = [argument.phrase, argument.lemma]
            slots[slot] = list(map("{}; {}".format, earlier, own)) if earlier else own
        if argument.relation not in _SLOTS:
            others.append(f"{argument.relation}: {argument.phrase}")
    cells: list[Any] = [event.verb, event.sense, event.confidence, event.negated, event.modality, event.voice]
    for slot in _SLOTS:
        cells += slots.get(slot, (None, None))
    place = event.sentence, event.start, event.end, event.corpus, event.file, event.document
    return [*cells, "; ".join(others) or None, *place]
