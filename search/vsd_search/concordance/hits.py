"""A query's hits: counting them, choosing and ordering some, and making lines of those."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.records.clauses import Clauses, clauses_of
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.store.texts.volumes import Spelling, Volume
from vsd_indexer.support.arrays import bounds_of, distinct, grouped, ranges, run_of
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.spreadsheets import marked
from vsd_search.concordance.examples import faults_of
from vsd_search.concordance.parts import Parts
from vsd_search.concordance.results import SORTS, Line
from vsd_search.concordance.spans import Spans
from vsd_search.corpora.scope import Scope
from vsd_search.patterns.matching import Matcher
from vsd_search.patterns.tokens import unknown_label
from vsd_search.patterns.tree import Pattern
from vsd_search.patterns.words import sort_key

WORDS_SORTED_BY = 5
MOST_CONTEXT = 50
LINES_AT_ONCE = 2_000
HITS_AT_ONCE = 200_000
# A corpus, a file, a document and its metadata.
Source = tuple[str, str, str, dict[str, Any]]
# It gives two rows: the tokens of an excerpt's volume at which hits start, in order, and those at which they end.
Finder = Callable[[Excerpt], np.ndarray]


class Passage(NamedTuple):
    """A hit as some tokens of its paragraph.

    `before` and `after` have the paragraph on that side in the document, if there is one and it was asked for.
    """

    clauses: Clauses
    tokens: range
    before: tuple[Clauses, ...]
    after: tuple[Clauses, ...]


class _Runs(NamedTuple):
    """A row for each stretch of text that has hits, in reading order. So no single hit need be looked at or sorted.

    It is in one of some `excerpts`, and has `sizes` of its volume's hits from `firsts` on. Its paragraphs' numbers are
    their rows plus `shifts`.
    """

    excerpts: np.ndarray
    firsts: np.ndarray
    sizes: np.ndarray
    shifts: np.ndarray

    @classmethod
    def of(cls, excerpts: list[tuple[int, Excerpt]], find: Finder) -> "_Runs":
        """Each excerpt comes with the number of its corpus."""
        runs = [np.empty((5, 0), int)]
        for number, (corpus, excerpt) in enumerate(excerpts):
            if len(starts := find(excerpt)[0]):
                firsts, ends = starts.searchsorted(excerpt.spans("token").astype(starts.dtype))
                places = excerpt.ranks + (corpus << 48)
                every = np.array(
                    [places, np.full(len(ends), number), firsts, ends - firsts, excerpt.numbers - excerpt.rows]
                )
                runs.append(every.compress(ends > firsts, axis=1))
        together = np.concatenate(runs, axis=1)
        return cls(*together[1:].take(together[0].argsort(), axis=1))


class Hits:
    """Hits are numbered in reading order, corpus after corpus. `with_copies` takes in repeated paragraphs too."""

    def __init__(self, scope: Scope, sought: Pattern | Finder, with_copies: bool = False) -> None:
        self.unsearched = scope.unsearched
        self._scope = scope
        pattern = sought if isinstance(sought, Pattern) else Pattern(())
        if pattern.tests_flags:
            scope.require_flags()
        matcher = Matcher(pattern)
        self._find: Finder = sought if callable(sought) else lambda excerpt: matcher.spans(excerpt.volume)
        self._excerpts = [
            (corpus, excerpt)
            for corpus, selection in enumerate(scope.selections)
            for excerpt in selection.excerpts(with_copies, matcher.volumes(selection.corpus))
        ]
        self._runs = _Runs.of(self._excerpts, self._find)
        self._bounds = bounds_of(self._runs.sizes)
        self.total = int(self._bounds[-1])
        self.sampled: int | None = None
        self.kept: Any = range(self.total)
        self._confidences: dict[int, float] = {}
        for test in pattern.labels:
            volumes = (it.text.volume(name) for it in scope.selections for name in it.text.volume_names)
            if not (message := unknown_label(test, volumes)):
                continue
            if not self.total:
                raise UsageError(message)
            log.warning(message)

    @property
    def field_names(self) -> list[str]:
        """The names of all the metadata that a line may have."""
        return self._scope.fields.metadata_names

    def keep(self, numbers: np.ndarray) -> None:
        """Have `chosen` choose among only some of the hits."""
        self.kept = numbers
        self.total = len(numbers)

    def keep_tagged(self, confidences: dict[int, float], tried: int) -> None:
        """Keep the hits of a sense, by number. If not all were `tried`, `sampled` says how many."""
        self.sampled = tried if tried < self.total else None
        self._confidences = confidences
        self.keep(np.array(sorted(confidences), int))

    def passages(self, numbers: np.ndarray, with_beside: bool) -> list[Passage]:
        """Some hits with their stored parses."""
        passages: dict[int, Passage] = {}
        for _, text, volume, places, paragraphs, starts, ends in self._batches(numbers):
            origins = volume.starts("token")[volume.paragraph_of("token", starts)]
            tokens = map(range, (starts - origins).tolist(), (ends - origins).tolist())
            sides = (_beside(text, paragraphs, step) if with_beside else [()] * len(places) for step in (-1, 1))
            made = map(Passage, _parses(text, paragraphs), tokens, *sides)
            passages |= zip(places.tolist(), made, strict=True)
        return [passages[place] for place in range(len(numbers))]

    def faults(self, numbers: np.ndarray) -> list[int]:
        """How far each one's sentence is from a good example."""
        faults = np.empty(len(numbers), int)
        for batch in self._batches(numbers):
            faults[batch.places] = faults_of(batch.volume, batch.volume.owners("token", batch.starts))
        return faults.tolist()

    def documents(self, numbers: np.ndarray) -> np.ndarray:
        """For each, a number that the hits of one document share."""
        documents = np.empty(len(numbers), int)
        for batch in self._batches(numbers):
            documents[batch.places] = (
                batch.text.documents(batch.paragraphs) * len(self._scope.selections) + batch.corpus
            )
        return documents

    def sources(self, numbers: np.ndarray) -> list[Source]:
        sources: dict[int, Source] = {}
        for batch in self._batches(numbers):
            sources |= zip(batch.places.tolist(), self._sources(batch), strict=True)
        return [sources[place] for place in range(len(numbers))]

    def chosen(self, top: int, sort: str, sample: int | None, seed: int, skip: int = 0) -> np.ndarray | range:
        """The numbers of a page of the hits, or of a `sample` of them. A `top` of 0 gives all the rest."""
        fields = self._scope.fields
        if sort not in SORTS and (sort := fields.name_of(sort)) not in fields.names:
            known = dict.fromkeys((*SORTS, *fields.names))
            raise UsageError(f"Lines cannot be sorted by {sort!r}. Use one of: {', '.join(known)}.")
        if min(top, seed, skip) < 0 or (sample is not None and sample < 1):
            raise UsageError("--sample starts at 1, and the other numbers at 0.")
        numbers = self.kept
        if sample is not None and sample < self.total:
            places = np.sort(np.random.default_rng(seed).choice(self.total, sample, replace=False))
            numbers = places if isinstance(numbers, range) else numbers[places]
        if sort != "document" and self.total:
            numbers = (self._sorted if sort in SORTS else self._by_field)(np.asarray(numbers), sort)
        return numbers[skip:][: top or None]

    def lines(self, numbers: np.ndarray | range, context: int = 0) -> Iterator[Line]:
        """Those of some hits, made a few at a time."""
        if not 0 <= context <= MOST_CONTEXT:
            raise UsageError(f"--context starts at 0, and ends at {MOST_CONTEXT}.")
        batches = (np.asarray(numbers[at : at + LINES_AT_ONCE]) for at in range(0, len(numbers), LINES_AT_ONCE))
        return (line for batch in batches for line in self._lines(batch, context))

    def _lines(self, numbers: np.ndarray, context: int) -> list[Line]:
        lines = np.empty(len(numbers), object)
        for batch in self._batches(numbers):
            rows = zip(batch.places.tolist(), self._sources(batch), *_line_texts(batch, context), strict=True)
            for place, source, left, match, right, sentence in rows:
                corpus, file, document, metadata = source
                confidence = self._confidences.get(numbers[place])
                lines[place] = Line(left, match, right, corpus, file, document, metadata, sentence, confidence)
        return lines.tolist()

    def _sources(self, batch: Spans) -> list[Source]:
        corpus = self._scope.selections[batch.corpus].corpus.name
        documents = batch.text.documents(batch.paragraphs)
        known = self._scope.sources(batch.corpus, distinct(documents))
        return [(corpus, file, id, dict(metadata)) for file, id, metadata in map(known.__getitem__, documents.tolist())]

    def spans(self) -> Iterator[Spans]:
        """All the hits, some at a time."""
        for start in range(0, self.total, HITS_AT_ONCE):
            for batch in self._batches(np.arange(start, min(start + HITS_AT_ONCE, self.total))):
                yield batch._replace(places=start + batch.places)

    def _batches(self, numbers: np.ndarray) -> Iterator[Spans]:
        runs = run_of(self._bounds, numbers)
        rows = self._runs.firsts[runs] + numbers - self._bounds[runs]
        for number, among in grouped(self._runs.excerpts[runs]):
            corpus, excerpt = self._excerpts[number]
            starts, ends = self._find(excerpt)[:, rows[among]].astype(int)
            paragraphs = excerpt.volume.paragraph_of("token", starts) + self._runs.shifts[runs[among]]
            yield Spans(corpus, self._scope.selections[corpus].text, excerpt.volume, among, paragraphs, starts, ends)

    def _by_field(self, numbers: np.ndarray, name: str) -> np.ndarray:
        """By the lowest of each document's values. Those with none come last, and ties stay in reading order."""
        parts = Parts(self._scope, [name], None)
        ranks = np.full(len(numbers), len(parts.values))
        for batch in self._batches(numbers):
            own, members = parts.with_copies(batch.corpus, batch.paragraphs)
            np.minimum.at(ranks, batch.places[own], parts.of_members[members])
        return numbers[ranks.argsort(kind="stable")]

    def _sorted(self, numbers: np.ndarray, sort: str) -> np.ndarray:
        """By a few words in alphabetical order, the nearest to the match first. Ties stay in reading order."""
        places = []
        words = []
        for batch in self._batches(numbers):
            tokens, is_there = _sort_tokens(batch.volume, batch.starts, batch.ends, sort)
            rows, columns = is_there.nonzero()
            places.append((batch.places[rows], columns))
            words.append(batch.volume.attribute("word", tokens[is_there]))
        everything = Coded.joined(words)
        ranks = Coded.of(list(map(sort_key, everything.values))).numbers + 1
        keys = np.zeros((WORDS_SORTED_BY, len(numbers)), np.int32)
        rows, columns = (np.concatenate(each) for each in zip(*places, strict=True))
        keys[columns, rows] = ranks[everything.numbers]
        return numbers[np.lexsort(keys[::-1])]


def _sort_tokens(volume: Volume, starts: np.ndarray, ends: np.ndarray, sort: str) -> tuple[np.ndarray, np.ndarray]:
    """For each span, a row of the tokens that it is sorted by, and a row that says which of them exist."""
    sentences = volume.owners("token", starts if sort == "left" else ends - 1)
    steps = np.arange(WORDS_SORTED_BY, dtype=np.int32)
    if sort == "left":
        tokens = starts[:, None] - 1 - steps
        return tokens, tokens >= volume.bounds("token")[sentences, None]
    tokens = (starts if sort == "match" else ends)[:, None] + steps
    limits = ends if sort == "match" else volume.bounds("token")[sentences + 1]
    return tokens, tokens < limits[:, None]


def _line_texts(batch: Spans, context: int) -> list[list[str]]:
    """The text before each hit, in it and after it, and its marked sentence. A phrase may run over several."""
    _, text, volume, _, paragraphs, starts, ends = batch
    firsts, lasts = volume.owners("token", np.array([starts, ends - 1]))
    bounds = volume.bounds("token")
    spelling = Spelling(volume, bounds[firsts], bounds[lasts + 1])
    wholes = list(map(str.rstrip, spelling.texts()))
    spans = list(zip(wholes, spelling.characters(starts, ends), strict=True))
    lefts = [whole[:start] for whole, (start, _) in spans]
    matches = [whole[start:end].rstrip() for whole, (start, end) in spans]
    rights = [whole[len(left) + len(match) :] for whole, left, match in zip(wholes, lefts, matches, strict=True)]
    sentences = list(map(marked, wholes, spelling.characters(*_verb_or_match(volume, starts, ends))))
    if context:
        # The volume numbers its sentences in one order, and the corpus in another.
        next_rows = volume.starts("sentence")[volume.paragraph_of("token", starts) + 1]
        shifts = text.numbers_after("sentence", paragraphs) - next_rows
        before, after = _around(text, text.documents(paragraphs), firsts + shifts, lasts + shifts, context)
        lefts = [" ".join([*earlier, left]) for earlier, left in zip(before, lefts, strict=True)]
        rights = [" ".join([right, *later]) for later, right in zip(after, rights, strict=True)]
    return [lefts, matches, rights, sentences]


def _verb_or_match(volume: Volume, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each span's verb if it has just one, else the span."""
    tokens = ranges(starts, ends - starts)
    if len(tokens) == len(starts):
        return starts, ends
    verbs = volume.attribute("pos", tokens).rows_of("VERB")
    owners = run_of(bounds_of(ends - starts), verbs)
    is_alone = np.bincount(owners, minlength=len(starts))[owners] == 1
    starts = starts.copy()
    ends = ends.copy()
    starts[owners[is_alone]] = tokens[verbs[is_alone]]
    ends[owners[is_alone]] = tokens[verbs[is_alone]] + 1
    return starts, ends


def _around(
    text: CorpusText, documents: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, context: int
) -> list[list[list[str]]]:
    """The sentences before each first one and after each last, as far as their documents go."""
    openings, closings = text.document_spans(documents)
    earliest = np.maximum(
        firsts - context, text.numbers_after("sentence", openings) - text.column("sentence", openings)
    )
    ends = np.minimum(lasts + context + 1, text.numbers_after("sentence", closings - 1))
    sides = []
    for starts, sizes in ((earliest, firsts - earliest), (lasts + 1, ends - lasts - 1)):
        sentences = iter(text.sentences(ranges(starts, sizes)))
        sides.append([[next(sentences) for _ in range(size)] for size in sizes.tolist()])
    return sides


def _parses(text: CorpusText, paragraphs: np.ndarray) -> list[Clauses]:
    different = distinct(paragraphs)
    parses: dict[int, Clauses] = {}
    for volume, among, own in text.by_volume(different):
        parses |= zip(different[among].tolist(), clauses_of(volume.parses(own)), strict=True)
    return [parses[paragraph] for paragraph in paragraphs.tolist()]


def _beside(text: CorpusText, paragraphs: np.ndarray, step: int) -> list[tuple[Clauses, ...]]:
    """The paragraph that is a step from each, if it is in the same document."""
    others = np.clip(paragraphs + step, 0, text.size("paragraph") - 1)
    is_there = (others != paragraphs) & (text.documents(others) == text.documents(paragraphs))
    parses = iter(_parses(text, others[is_there]))
    return [(next(parses),) if there else () for there in is_there.tolist()]
