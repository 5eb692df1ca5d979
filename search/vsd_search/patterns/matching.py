"""The spans of a volume's tokens that match a pattern.

The pattern's rarest part is found first, in the postings. Walking back from there gives the places where a match may
start, and walking forward from those gives the matches. All the candidates take each step together.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.postings import OPENINGS, term_of
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import distinct, grouped
from vsd_indexer.support.errors import UsageError
from vsd_search.patterns import tree
from vsd_search.patterns.tokens import Tokens, Verdicts
from vsd_search.patterns.tree import Boundary, Choice, Part, Pattern, Repeat, Series, SplitWord, Token, can_be_empty

# A walk is one number: the token that it set out from times this, plus the tokens that it has passed.
LENGTH_BITS = 20
LONGEST_WALK = 2**LENGTH_BITS
# A volume is searched in windows in which about this many walks set out, and a pattern is stopped once those of one
# window have taken so many steps.
WALKS_AT_ONCE = 500_000
MOST_STEPS = 30_000_000
# What it costs to try a part, and to take a step, however few the walks.
STEPS_A_PART = 50
LEAST_STEPS = 1_000
# Looking for a word in this many volumes is quicker than loading Whoosh to ask which have it.
FEW_VOLUMES = 8
# A volume forgets its spans when memory is short. So few take little room and long to find, so a matcher holds them.
FEW_SPANS = 20_000


class Matcher:
    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self._key = repr(pattern)  # A string keeps its hash.
        self._verdicts = Verdicts()
        self._held: dict[Volume, np.ndarray] = {}

    def spans(self, volume: Volume) -> np.ndarray:
        """Two rows, the starts and the ends, sorted. Spans may overlap."""
        if (spans := self._held.get(volume)) is None:
            spans = volume.cached(self._key, lambda: self._spans(volume))
        if spans.shape[1] <= FEW_SPANS:
            self._held[volume] = spans
        return spans

    def _spans(self, volume: Volume) -> np.ndarray:
        spans = _Search(volume, self._verdicts, self._pattern).all_spans()
        if self._pattern.inside:
            starts, ends = _Search(volume, self._verdicts, self._pattern.inside).all_spans()
            reaches = np.maximum.accumulate(np.append(0, ends))
            return spans.compress(reaches[starts.searchsorted(spans[0], side="right")] > spans[0], axis=1)
        return spans

    def volumes(self, corpus: StoredCorpus) -> list[str]:
        """Those that have the words which a match must have, and perhaps others."""
        names = corpus.state.volumes
        holders_of = cache(lambda word: corpus.volumes_with(term_of(word)))
        holders = tree.holders(self._pattern, holders_of) if len(names) > FEW_VOLUMES else None
        return [name for name in names if holders is None or name in holders]


class _Search:
    def __init__(self, volume: Volume, verdicts: Verdicts, pattern: Pattern) -> None:
        verdicts.start_clock()
        self._volume = volume
        self._pattern = pattern
        self._tokens = Tokens(volume, verdicts, self._spend)
        self._within = OPENINGS["paragraph" if pattern.crosses_sentences else "sentence"]
        self._window = range(self._tokens.size)
        self._steps_left = MOST_STEPS
        self._split_words: dict[SplitWord, np.ndarray] = {}
        self._estimates: dict[int, int] = {}

    def all_spans(self) -> np.ndarray:
        edges = [0, self._tokens.size]
        if (windows := self._estimate(self._pattern) // WALKS_AT_ONCE + 1) > 1:
            paragraphs = self._volume.starts("token")
            edges = distinct(paragraphs[np.linspace(0, len(paragraphs) - 1, windows + 1, dtype=int)]).tolist()
        found = []
        for start, end in pairwise(edges):
            self._window = range(start, end)
            self._steps_left = MOST_STEPS
            self._split_words.clear()
            found.append(self._hits())
        return np.concatenate(found, axis=1) if found[1:] else found[0]

    def _hits(self) -> np.ndarray:
        match self._pattern.parts:
            case [Token(test)]:  # There is nowhere to walk.
                starts = self._tokens.passing(test, self._window)
                return np.array([starts, starts + 1], np.int32)
        spans = self._spans(self._pattern)
        return (spans if self._pattern.nested else _outermost(spans)).astype(np.int32)

    def _spans(self, part: Part) -> np.ndarray:
        walks = self._matches(part)
        return np.array([walks >> LENGTH_BITS, _places(walks, is_forward=True)])

    def _estimate(self, part: Part) -> int:
        """About how many places a part that cannot be empty may start at."""
        if id(part) not in self._estimates:
            estimate = self._tokens.size
            match part:
                case Token(test):
                    estimate = self._tokens.estimate(test)
                case Series(parts):
                    estimate = min(self._estimate(each) for each in parts if not can_be_empty(each))
                case Choice(options):
                    estimate = sum(map(self._estimate, options))
                case SplitWord(inner) | Repeat(inner):
                    estimate = self._estimate(inner)
            self._estimates[id(part)] = estimate
        return self._estimates[id(part)]

    def _matches(self, part: Part) -> np.ndarray:
        """The walks through a part that cannot be empty, from all the places where it starts."""
        if not self._estimate(part):
            return np.empty(0, int)
        match part:
            case Token(test):
                return self._tokens.passing(test, self._window).astype(np.int64) * LONGEST_WALK + 1
            case Choice(options):
                return _union([self._spent(self._matches(option)) for option in options])
            case SplitWord():
                starts, ends = self._spans_of(part)
                return starts * LONGEST_WALK + (ends - starts)
            case Repeat(inner, least, most):
                rest = Repeat(inner, least - 1, None if most is None else most - 1)
                return self._walk(rest, self._matches(inner), is_forward=True)
        assert isinstance(part, Series)
        return self._matches_of_series(part.parts)

    def _matches_of_series(self, parts: tuple[Part, ...]) -> np.ndarray:
        needed = [place for place, each in enumerate(parts) if not can_be_empty(each)]
        rarest = min(needed, key=lambda place: self._estimate(parts[place]))
        walks = self._matches(parts[rarest])
        if rarest == 0:
            return self._walk(Series(parts[1:]), walks, is_forward=True)
        anchors = distinct(walks >> LENGTH_BITS) * LONGEST_WALK
        starts = distinct(_places(self._walk(Series(parts[:rarest]), anchors, is_forward=False), is_forward=False))
        return self._walk(Series(parts), starts * LONGEST_WALK, is_forward=True)

    def _walk(self, part: Part, walks: np.ndarray, is_forward: bool) -> np.ndarray:
        """Every way in which some walks go on through a part."""
        if not len(walks):
            return walks
        self._spend(STEPS_A_PART)
        match part:
            case Boundary():
                return self._spent(walks)[self._volume.numbers("token.opens", _places(walks, is_forward)) > 0]
            case Series(parts):
                for each in parts if is_forward else reversed(parts):
                    walks = self._walk(each, walks, is_forward)
                return walks
            case Choice(options):
                return _union([self._spent(self._walk(option, walks, is_forward)) for option in options])
            case Repeat(Token() as token, 0) if not self._estimate(token):
                return walks
            case Repeat():
                return self._repeat(part, walks, is_forward)
        return self._step(part, walks, is_forward)

    def _repeat(self, repeat: Repeat, walks: np.ndarray, is_forward: bool) -> np.ndarray:
        for _ in range(repeat.least):
            walks = self._walk(repeat.part, walks, is_forward)
        ends = [walks]
        may_stand_still = can_be_empty(repeat.part)
        for _ in range((LONGEST_WALK if repeat.most is None else repeat.most) - repeat.least):
            walks = self._walk(repeat.part, walks, is_forward)
            if may_stand_still:  # Those that did would be tried for ever.
                walks = np.setdiff1d(walks, self._spent(_union(ends)), assume_unique=True)
            if not len(walks):
                break
            ends.append(walks)
        return _union(ends)

    def _step(self, part: Token | SplitWord, walks: np.ndarray, is_forward: bool) -> np.ndarray:
        if not self._estimate(part):
            return walks[:0]
        self._spend(max(len(walks), LEAST_STEPS))
        places = _places(walks, is_forward)
        if isinstance(part, Token):
            tokens = np.minimum(places, self._tokens.size - 1) if is_forward else np.maximum(places - 1, 0)
            passes = self._tokens.passes(part.test, tokens)
            return self._inside(walks[passes], places[passes], is_forward) + 1
        walks = self._inside(walks, places, is_forward)
        places = _places(walks, is_forward)
        starts, ends = self._spans_of(part)
        near = starts if is_forward else ends
        return _union([walks[:0], *(walks[np.isin(places, near[own])] + size for size, own in grouped(ends - starts))])

    def _inside(self, walks: np.ndarray, places: np.ndarray, is_forward: bool) -> np.ndarray:
        """The walks that would not leave their sentence or paragraph with the next step."""
        stays = self._volume.numbers("token.opens", places) < self._within
        if is_forward:  # A walk that has not moved yet may well be at the start of a sentence.
            stays |= places == walks >> LENGTH_BITS
        return walks[stays]

    def _spans_of(self, word: SplitWord) -> np.ndarray:
        if word not in self._split_words:
            # The parser may have ended a sentence inside "e-mailed".
            within, self._within = self._within, OPENINGS["paragraph"]
            spans = self._spans(word.pieces)
            self._within = within
            self._split_words[word] = spans[:, self._tokens.passes(word.test, *spans)] if spans.size else spans
        return self._split_words[word]

    def _spent(self, walks: np.ndarray) -> np.ndarray:
        self._spend(len(walks))
        return walks

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise UsageError(
                "The pattern matches in too many ways, and was stopped. Limit its repeats, as in []{0,5}, "
                "or give it a rarer word."
            )


def _places(walks: np.ndarray, is_forward: bool) -> np.ndarray:
    """Where walks stand, as the number of the token on their right."""
    origins = walks >> LENGTH_BITS
    lengths = walks & (LONGEST_WALK - 1)
    return origins + lengths if is_forward else origins - lengths


def _outermost(spans: np.ndarray) -> np.ndarray:
    """Of sorted spans, those that are not inside another."""
    starts, ends = spans
    if (starts[1:] > starts[:-1]).all() and (ends[1:] > ends[:-1]).all():
        return spans
    longest = spans.compress(np.diff(starts, append=-1) != 0, axis=1)
    return longest.compress(np.diff(np.maximum.accumulate(longest[1]), prepend=-1) > 0, axis=1)


def _union(arrays: list[np.ndarray]) -> np.ndarray:
    filled = [array for array in arrays if len(array)] or arrays[:1]
    return distinct(np.concatenate(filled)) if filled[1:] else filled[0]
