"""A word's senses in an index: what `sketch`, `compare`, `find` and `uses` do when they are asked about senses."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from vsd.api.operations import OpenIndex
from vsd.datasets.dataset import InventoryName
from vsd.datasets.instance import plain_lemma
from vsd.features.cache import index_cache
from vsd.inventories import NAMED, PROPBANK, wordnet
from vsd.inventories.inventory import Dictionary
from vsd.taggers.models import builtin_model, is_builtin, open_model
from vsd.taggers.tagger import Tagger
from vsd.usage import entries, uses
from vsd.usage.clusters import clusters_of
from vsd.usage.comparisons import SenseComparison, compared
from vsd.usage.entries import SAMPLE, SAMPLE_IN_PARTS, Listing, Sampling, Tally, VerbEntry
from vsd.usage.lookup import NO_NAMES, Word, word_meant
from vsd.usage.uses import Uses, pattern_of
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_search.collocations.clusters import Use
from vsd_search.collocations.comparison import names_of
from vsd_search.concordance.distributions import Division
from vsd_search.concordance.hits import Hits
from vsd_search.concordance.parts import Bin
from vsd_search.concordance.results import By
from vsd_search.corpora.counts import Counts
from vsd_search.patterns.queries import parse_query

# Ward's method holds every pair of uses in memory.
MOST_CLUSTERED = 5_000
AnyTagger = TypeVar("AnyTagger", bound=Tagger)


@dataclass(frozen=True)
class UseTagger:
    """Tags the uses of a word in an index, as the options of a look-up ask."""

    index: OpenIndex
    model: Tagger | str | os.PathLike[str] | None = None
    inventory: InventoryName | Dictionary = None
    sample: int | None = None
    seed: int | None = None

    @property
    def sampling(self) -> Sampling:
        size = SAMPLE if self.sample is None else self.sample
        return Sampling(size, self.index.settings.vsd.seed if self.seed is None else self.seed)

    @property
    def _is_fixed(self) -> bool:
        """Whether it names no file, which might change, so that its answers can be kept for the next page of lines."""
        is_named = self.inventory is None or (isinstance(self.inventory, str) and self.inventory in NAMED)
        return is_named and (self.model is None or isinstance(self.model, Tagger) or is_builtin(self.model))

    @cached_property
    def _tagger(self) -> Tagger:
        if not isinstance(self.model, Tagger):
            return open_model(self.model, self.inventory, self.index.settings)
        if self.inventory is not None:
            raise UsageError("An open tagger already has its inventory. Give `inventory` to `load`.")
        return self.model

    def model_for(self, counts: Counts) -> Tagger:
        tagger = self._tagger
        if counts.language not in (tagger.language, None):
            raise UsageError(
                f"The tagger is for {tagger.language!r}, and the text is in {counts.language!r}. "
                "Train a model for it, and give --model."
            )
        return self._in_bulk(tagger, counts)

    def word(self, counts: Counts, typed: str, pos: str | None, exact: bool = False, is_tagged: bool = True) -> Word:
        """What a user means. Unless its uses are to be tagged, the tagger need not have it."""
        return word_meant(counts, typed, pos, exact, self.model_for(counts) if is_tagged else None)

    def entry(self, counts: Counts, word: Word, listing: Listing, by: By | None = None, bin: Bin = None) -> VerbEntry:
        tagger = self.model_for(counts)
        if by is None:
            return self._entry(counts, word, tagger, self.sampling, listing)[0]
        sampling = self.sampling if self.sample is not None else self.sampling._replace(size=SAMPLE_IN_PARTS)
        made, _ = self._entry(counts, word, tagger, sampling, listing)
        return entries.with_distributions(made, Division(self.index.reader.scope(counts), by, bin), tagger, sampling)

    def comparison(self, first: Counts, second: Counts, word: Word, listing: Listing) -> SenseComparison:
        tagger = self.model_for(first)
        sides = [self._entry(side, word, tagger, self.sampling, listing) for side in (first, second)]
        return compared(names_of(first, second), *sides)

    def uses(self, counts: Counts, word: Word) -> list[Use]:
        found = Uses(self.index.reader.scope(counts), *word)
        if (self.sampling.size or found.total) > MOST_CLUSTERED < found.total:
            raise UsageError(f"At most {MOST_CLUSTERED:,} uses can be clustered. Give a smaller --sample.")
        return clusters_of(found, counts, self._in_bulk(builtin_model(), counts), self.sampling)

    def hits(self, counts: Counts, query: str, nested: bool, sense: str, least: float, is_whole: bool) -> Hits:
        """One plain word or lemma stands for itself in all its forms. A roleset needs no `inventory`."""
        is_roleset = self.model is None and self.inventory is None and PROPBANK.is_key(sense)
        chosen = replace(self, inventory="propbank") if is_roleset else self
        tagger = chosen.model_for(counts)
        parts = _parts_with(sense, plain_lemma(query), tagger)
        pattern = parse_query(query, nested)
        is_lemma = any(tagger.knows(plain_lemma(query), pos) for pos in parts)
        if pattern.is_phrase and (is_lemma or query.strip().replace("-", "").isalpha()):
            word = chosen.word(counts, query, parts[0] if len(parts) == 1 else None)
            pattern = pattern_of(*word)
            parts = (word.pos,)
        hits = Hits(self.index.reader.scope(counts), pattern)
        everything = hits.total
        tag = partial(uses.tagged_hits, hits, tagger, parts, self.sampling.seed, is_whole)
        key: Any = pattern, parts, chosen.model, str(chosen.inventory), self.sampling.seed, is_whole
        uses.keep_sense(hits, counts.cached(key, tag) if chosen._is_fixed else tag(), sense, least, tagger)
        if hits.sampled is not None:
            log.info("%s of the %s hits were tagged. --top 0 tags them all.", f"{hits.sampled:,}", f"{everything:,}")
        return hits

    def _in_bulk(self, tagger: AnyTagger, counts: Counts) -> AnyTagger:
        """On all the cores, and with the index's cache, so that asking again is quick."""
        settings = self.index.settings
        cache = index_cache(counts.corpora, settings.vsd.cache_megabytes)
        return tagger.with_options(threads=settings.indexer.workers, cache=cache)

    def _entry(
        self, counts: Counts, word: Word, tagger: Tagger, sampling: Sampling, listing: Listing
    ) -> tuple[VerbEntry, Tally]:
        if not word.is_known(tagger):
            owner = tagger.inventory.name if tagger.inventory else "The model"
            raise NotFoundError(f"{owner} has no {word.pos} {word.lemma!r}. `vsd sketch --uses` needs no inventory.")
        made, tally = entries.entry_of(Uses(self.index.reader.scope(counts), *word), tagger, sampling, listing)
        if not made.sampled:
            raise NotFoundError(f"There is no use of {word.lemma!r} in {counts.label}. {NO_NAMES}")
        return made, tally


def _parts_with(sense: str, lemma: str, tagger: Tagger) -> Sequence[str]:
    """The parts of speech that a sense may be in: that of WordNet's name for it, or of a lemma that has it."""
    own = [
        pos for pos in tagger.parts_of_speech if pos == wordnet.pos_of(sense) or sense in tagger.senses_of(lemma, pos)
    ]
    return tuple(own) or tagger.parts_of_speech
