"""A word's entry, which has each sense's share, partners and sentences in a corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count, starmap
from typing import Any, NamedTuple

import numpy as np

from vsd.features.contexts import Context
from vsd.features.partners import partners_of
from vsd.taggers.tagger import Tagger
from vsd.usage.uses import Meaning, Uses, priorities_of
from vsd_indexer.records.record import OBJECT, PRONOUNS, SUBJECT
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import HasRows
from vsd_search.concordance.distributions import Cell, Division
from vsd_search.concordance.results import Quotation
from vsd_search.corpora.intervals import wilson_interval
from vsd_search.corpora.spreads import Interval, Spread, by_document, whole_of

# How many uses are tagged by default, and how many if they are to be divided into parts.
SAMPLE = 500
SAMPLE_IN_PARTS = 2_000
# A use is sure if its sense has this confidence. Most wrong tags have less.
SURE = 0.8
# The lists of partners that the senses of nouns, adjectives and adverbs have.
OTHER_LISTS = ("verbs", "modifiers", "frames", "describes")
# In choosing examples, a sentence's fault costs this much confidence, and a typical partner is worth that.
FAULT = 0.04
TYPICAL = 0.1


@dataclass(frozen=True)
class NounCount:
    """How often a noun is a sense's subject or object, in the uses that were tagged."""

    noun: str
    frequency: int

    def __str__(self) -> str:
        return f"{self.noun} {self.frequency}"


@dataclass(frozen=True)
class WordCount:
    """How often a word goes with a sense of a noun, an adjective or an adverb, in the uses that were tagged."""

    word: str
    frequency: int

    def __str__(self) -> str:
        return f"{self.word} {self.frequency}"


@dataclass(frozen=True)
class PatternCount:
    """How often a sense has a pattern, such as `passive`, and the `share` of its uses that this is."""

    pattern: str
    frequency: int
    share: float


class _HasInterval:
    interval: tuple[float, float]
    low = property(lambda self: self.interval[0])
    high = property(lambda self: self.interval[1])


@dataclass(frozen=True)
class SenseShare(_HasInterval):
    """A sense's share of the uses in one part of the text, such as a year. `sampled` of its `total` were tagged.

    `per_million` is how often the sense then occurs in the part's words. The tagged uses are in so many `documents`.
    """

    COLUMNS = ("value", "total", "sampled", "share", "low", "high", "per_million", "documents")

    value: Any
    total: int
    sampled: int
    share: float
    interval: tuple[float, float]
    per_million: float
    documents: int


@dataclass(frozen=True)
class SenseUse(_HasInterval):
    """One sense in an entry. It is the likeliest one of `frequency` tagged uses, with that mean `confidence`.

    Its `share`, whose 95% `interval` is given, adds up its shares of the uses. Its partners and examples come
    only from the uses that are `sure`. A verb has `objects`, `subjects` and `patterns`, a noun has `verbs`, `modifiers`
    and `frames`, and any other word has what it `describes`. The uses that got no sense are listed with `sense` None.
    """

    KEY = ("sense", "lemma")
    COLUMNS = (
        *(*KEY, "gloss", "frequency", "share", "low", "high", "objects", "subjects", "synset"),
        *("confidence", "sure", *OTHER_LISTS),
    )

    sense: str | None
    lemma: str
    synset: str | None
    gloss: str | None
    frequency: int
    share: float
    interval: tuple[float, float]
    objects: list[NounCount]
    subjects: list[NounCount]
    patterns: list[PatternCount]
    examples: list[Quotation]
    confidence: float
    sure: int
    verbs: list[WordCount]
    modifiers: list[WordCount]
    frames: list[WordCount]
    describes: list[WordCount]
    distribution: list[SenseShare] | None = None


@dataclass(frozen=True)
class VerbEntry(HasRows):
    """A word's senses in a corpus, commonest first, from `sampled` of its `total` uses. `verb` is any `pos`'s lemma.

    The sampled uses are in so many `documents`. If those are under three, the intervals do not allow for them.
    """

    ROWS = "senses"

    verb: str
    total: int
    sampled: int
    senses: list[SenseUse]
    pos: str = "verb"
    documents: int = 0


class Sampling(NamedTuple):
    """How many uses to tag, with 0 for all, and the seed that chooses them."""

    size: int
    seed: int


class Listing(NamedTuple):
    """What to list for a sense: its `top` partners of each kind, with 0 for all, and so many `examples`."""

    top: int
    examples: int = 0
    pronouns: bool = False


class Summary(NamedTuple):
    """All that an entry needs of a use, so that its parse can be let go."""

    number: int
    shares: dict[Meaning, float]
    confidence: float
    faults: int
    lists: dict[str, list[str]]


class Tally:
    """What some tagged uses, by their numbers, count for towards each meaning in each document."""

    def __init__(self, uses: Uses, shares: Mapping[int, Mapping[Meaning, float]]) -> None:
        self._shares = list(shares.values())
        self._documents = np.unique(uses.hits.documents(np.array(list(shares), int)), return_inverse=True)[1]
        self.counts = _added(self._shares)
        self.documents = len(np.bincount(self._documents))

    def spread(self, meanings: Iterable[Meaning]) -> Spread:
        """A document's size is its tagged uses."""
        numbering = dict(zip(meanings, count()))
        rows = [
            (numbering[it], at, own[it]) for at, own in zip(self._documents, self._shares, strict=True) for it in own
        ]
        items, documents, weights = np.reshape(rows, (-1, 3)).T
        items, documents, sums = by_document(items.astype(int), documents.astype(int), weights)
        sizes = np.bincount(self._documents)
        return Spread.of(items, sums, sizes[documents.astype(int)], len(numbering), whole_of(sizes))

    def intervals(self, meanings: Collection[Meaning]) -> list[Interval]:
        """With too few documents, each use is taken as independent of the others."""
        found = zip(meanings, self.spread(meanings).intervals(is_share=True), strict=True)
        return [interval or wilson_interval(self.counts[it], len(self._shares)) for it, interval in found]


def gathered(uses: Uses, numbers: np.ndarray, tagger: Tagger, pronouns: bool) -> dict[Meaning, list[Summary]]:
    """Some uses, by the likeliest meaning of each."""
    by_meaning = defaultdict(list)
    for use in uses.tagged(numbers, tagger):
        summary = Summary(use.number, use.shares, use.decision.confidence, use.faults, lists_of(use.context, pronouns))
        by_meaning[use.meaning].append(summary)
    return by_meaning


def trusted(uses: list[Summary], sense: str | None) -> list[Summary]:
    """Those of a sense's uses that give it its partners and examples."""
    return [use for use in uses if use.confidence >= SURE or not sense]


def entry_of(uses: Uses, tagger: Tagger, sampling: Sampling, listing: Listing) -> tuple[VerbEntry, Tally]:
    """Tag a sample of a word's uses, and gather them by sense."""
    numbers = uses.sample(*sampling)
    by_meaning = gathered(uses, numbers, tagger, listing.pronouns)
    sampled = sum(map(len, by_meaning.values()))
    tally = Tally(uses, {use.number: use.shares for own in by_meaning.values() for use in own})
    counts = tally.counts
    ranked = sorted(counts, key=lambda meaning: (-counts[meaning], str(meaning)))
    senses = [
        _sense_use(it, by_meaning[it], counts[it] / sampled, interval, uses, tagger, listing)
        for it, interval in zip(ranked, tally.intervals(ranked), strict=True)
    ]
    total = _scaled(uses.total, sampled, len(numbers))
    return VerbEntry(uses.lemma, total, sampled, senses, uses.pos, tally.documents), tally


def with_distributions(entry: VerbEntry, division: Division, tagger: Tagger, sampling: Sampling) -> VerbEntry:
    """The parts of the text have equal claims on a sample, so that a small one is measured as well as a large one."""
    uses = Uses(division.scope, entry.verb, entry.pos, with_copies=True)
    parts = division.cells(map(division.place, uses.hits.spans()))
    samples = _samples(parts, uses.total, sampling)
    if left_out := sum(not len(sample) for sample in samples):
        log.info("%s of the %s parts had no use tagged. Raise --sample for them.", f"{left_out:,}", f"{len(parts):,}")
    numbers = np.unique(np.concatenate([np.empty(0, int), *samples]))
    tagged = {use.number: use.shares for use in uses.tagged(numbers, tagger)}
    # The sample of the whole text may have missed a sense that only a small part has.
    missed = sorted(_added(tagged.values()).keys() - {(sense.lemma, sense.sense) for sense in entry.senses}, key=str)
    senses = entry.senses + [
        _sense_use(it, [], 0, wilson_interval(0, entry.sampled), uses, tagger, Listing(0)) for it in missed
    ]
    shares: dict[Meaning, list[SenseShare]] = {(sense.lemma, sense.sense): [] for sense in senses}
    for part, sample in zip(parts, samples, strict=True):
        own = {number: tagged[number] for number in sample.tolist() if number in tagged}
        total = _scaled(len(part.numbers), len(own), len(sample))
        tally = Tally(uses, own)
        for meaning, interval in zip(shares, tally.intervals(shares), strict=True) if own else ():
            share = tally.counts[meaning] / len(own)
            rate = 1e6 * share * total / part.words
            shares[meaning].append(SenseShare(part.value, total, len(own), share, interval, rate, tally.documents))
    return replace(entry, senses=[replace(it, distribution=shares[it.lemma, it.sense]) for it in senses])


def lists_of(context: Context, pronouns: bool) -> dict[str, list[str]]:
    """What a use adds to the lists of a `SenseUse`, by their names."""
    clauses = context.clauses
    if context.pos == "verb":
        use = clauses.use_of(context.token)
        kinds = {OBJECT: "objects", SUBJECT: "subjects"}
        found = [(kinds.get(relation), clauses.noun_lemma(token)) for relation, token in use.arguments]
        found.append(("patterns", use.pattern))
    else:
        found = [(kind, word) for kind, _, word in partners_of(context)]
    lists = defaultdict(list)
    for kind, word in found:
        if kind and word and (pronouns or word.rpartition(" ")[2] not in PRONOUNS):
            lists[kind].append(word)
    return dict(lists)


def _samples(parts: list[Cell], total: int, sampling: Sampling) -> list[np.ndarray]:
    """Each part in turn takes its next use, until the sample is full. A use that is in several parts counts once."""
    if not 0 < sampling.size < total:
        return [part.numbers for part in parts]
    priorities = priorities_of(total, sampling.seed, sampling.size)
    queues = [part.numbers[priorities[part.numbers].argsort()] for part in parts]
    # Within one round, the part that goes first is chosen at random too.
    turns = [np.arange(len(queue)) + priorities[queue] for queue in queues]
    earliest = np.full(total, np.inf)
    np.minimum.at(earliest, np.concatenate(queues), np.concatenate(turns))
    last_turn = np.sort(earliest)[sampling.size - 1]
    return [queue[own <= last_turn] for queue, own in zip(queues, turns, strict=True)]


def _sense_use(
    meaning: Meaning,
    own: list[Summary],
    share: float,
    interval: Interval,
    uses: Uses,
    tagger: Tagger,
    listing: Listing,
) -> SenseUse:
    lemma, sense = meaning
    shown = trusted(own, sense)
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, words in (listed for use in shown for listed in use.lists.items()):
        tallies[kind].update(dict.fromkeys(words, 1))  # "Jobs and more jobs" is one use.
    patterns = tallies.pop("patterns", Counter()).most_common()
    typical = {word for tally in tallies.values() for word, times in _commonest(tally, 3) if times > 1}
    kinds = dict.fromkeys(("objects", "subjects"), NounCount) | dict.fromkeys(OTHER_LISTS, WordCount)
    lists: Any = {name: list(starmap(kind, _commonest(tallies[name], listing.top))) for name, kind in kinds.items()}
    return SenseUse(
        sense,
        lemma,
        *(tagger.describe(sense, lemma, uses.pos) if sense else (None, None)),
        frequency=len(own),
        share=share,
        interval=interval,
        confidence=round(sum(use.confidence for use in own) / max(len(own), 1), 4),
        sure=sum(use.confidence >= SURE for use in own),
        patterns=[PatternCount(name, times, times / len(shown)) for name, times in patterns],
        examples=_examples(uses, shown, typical, listing.examples) if listing.examples else [],
        **lists,
    )


def _added(shares: Iterable[Mapping[Meaning, float]]) -> Counter[Meaning]:
    counts = Counter[Meaning]()
    for own in shares:
        counts.update(own)
    return counts


def _scaled(places: int, kept: int, tagged: int) -> int:
    """If 30 of 50 tagged places were uses of "take place", then of 200 places about 120 are.

    An estimate is always above `kept`, which tells it from a count.
    """
    return max(round(places * kept / tagged), kept + (places > tagged)) if kept else 0


def _commonest(tally: Counter[str], top: int) -> list[tuple[str, int]]:
    """Among equals, common nouns come before names."""
    return sorted(tally.items(), key=lambda pair: (-pair[1], not pair[0].islower(), pair[0]))[: top or None]


def _examples(uses: Uses, own: list[Summary], typical: set[str], wanted: int) -> list[Quotation]:
    """Sure, whole and typical sentences. "Raise money" and "raise funds" come before a second "raise money"."""

    def worth(use: Summary) -> float:
        is_typical = any(not typical.isdisjoint(words) for words in use.lists.values())
        return use.confidence - FAULT * use.faults + TYPICAL * is_typical

    def chief_partners(use: Summary) -> tuple[str, ...]:
        return tuple(word for kind in ("objects", "verbs", "describes") for word in use.lists.get(kind, ()))

    best = sorted(own, key=worth, reverse=True)[: 3 * wanted]
    first_with = {chief_partners(use) or use.number: use for use in reversed(best)}
    chosen = sorted(best, key=lambda use: use not in first_with.values())[: wanted + 1]
    quotations = zip(uses.quotations([use.number for use in chosen]), chosen, strict=True)
    distinct = {it.text: replace(it, confidence=round(use.confidence, 4)) for it, use in quotations}
    return list(distinct.values())[:wanted]
