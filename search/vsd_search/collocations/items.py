"""Counting items in the stored text: words, lemmas, those of one part of speech, runs of any of them, or records."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from vsd_indexer.records.record import ALL_RELATIONS, PATTERN, PRONOUNS, is_word
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import distinct, numbered, run_starts
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import tracked
from vsd_search.collocations.lookup import TAGS
from vsd_search.collocations.measures import ITEMS, LONGEST_RUN
from vsd_search.concordance.spans import covering
from vsd_search.corpora.scope import Scope, Selection
from vsd_search.corpora.spreads import by_document

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
# A run's key is a polynomial in this, which is odd and has no pattern in its bits.
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# So many runs' keys are sorted at once, at 8 bytes each. More text is read several times, for a part of the keys.
RUNS_AT_ONCE = 40_000_000


class Items:
    """An item is `n` strings in a row, and has a key. Strings are numbered as they are met, and 0 stands for none.

    With `keeps_names`, a name among nouns has its capitals. The `relation` and `pronouns` choose among records.
    """

    def __init__(
        self, of: str, n: int = 1, keeps_names: bool = False, relation: str = ALL_RELATIONS, pronouns: bool = True
    ) -> None:
        if of not in (*ITEMS, "records"):
            raise UsageError(f"--of cannot be {of!r}. Use one of: {', '.join(ITEMS)}.")
        if not 1 <= n <= (1 if of == "records" else LONGEST_RUN):
            raise UsageError(f"--n cannot be {n}. It is from 1 to {LONGEST_RUN}, and not for records.")
        self.is_every_word = of in ("words", "lemmas")
        self._of = of
        self._n = 3 if of == "records" else n
        self._keeps_names = keeps_names
        self._relation = relation
        self._hidden = () if pronouns else PRONOUNS
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._types: dict[Path, np.ndarray] = {}
        # The strings of each of the keys that were last asked for `in_documents`.
        self._spellings = np.empty((self._n, 0), np.int32)

    @property
    def strings(self) -> list[str]:
        return list(self._numbers)

    def at(self, volume: Volume, tokens: np.ndarray) -> np.ndarray:
        """The string of each of some tokens."""
        if self._of == "verbs":
            return self._verbs(volume)[tokens]
        return self._of_types(volume)[volume.numbers("token.type", tokens)]

    def spans(self, item: str, excerpt: Excerpt) -> np.ndarray:
        """A `Finder` of the occurrences that are counted as an item. A record's runs from its verb to its noun."""
        columns = self._columns(excerpt)
        strings = np.array(self.strings, object)
        # A string may have spaces, as "give up" does, so the item cannot simply be split.
        is_part = np.array([f" {string} " in f" {item} " for string in strings])
        places = np.flatnonzero(np.logical_and.reduce([is_part[column] for column in columns]))
        runs = zip(*(strings[column[places]] for column in columns), strict=True)
        places = places[np.array([" ".join(run) == item for run in runs], bool)]
        rows = distinct(excerpt.owned("records" if self._of == "records" else "token")[places])
        if self._of != "records":
            return np.array([rows, rows + self._n])
        verbs = excerpt.volume.first_tokens("records", rows)
        nouns = verbs + excerpt.volume.numbers("records.distance", rows)
        return covering(verbs, verbs + 1, nouns)

    def frequencies(self, scope: Scope) -> np.ndarray:
        """Of each string alone."""
        totals = np.zeros(1, int)
        for excerpt in _excerpts(scope):
            if self._of == "verbs":
                own = np.bincount(self._columns(excerpt)[0])
            else:
                own = np.bincount(self._of_types(excerpt.volume), excerpt.type_frequencies()).astype(int)
            totals = np.pad(totals, (0, len(self._numbers) - len(totals)))
            totals[1 : len(own)] += own[1:]
        return totals

    def commonest(self, scope: Scope, least: int, top: int) -> tuple[np.ndarray, np.ndarray]:
        """The keys, in order, of those that occur `least` times and may be among the `top`; and their frequencies."""
        keys, frequencies = np.empty(0, np.uint64), np.empty(0, int)
        for more, theirs in self._tallies(scope):
            best = np.partition(theirs, -top)[-top] if 0 < top < len(theirs) else 0
            kept = theirs >= max(least, best)
            keys, frequencies = np.append(keys, more[kept]), np.append(frequencies, theirs[kept])
        order = keys.argsort()
        return keys[order], frequencies[order]

    def in_documents(self, scope: Scope, keys: np.ndarray) -> Iterator[np.ndarray]:
        """Three rows at a time, with a column for each key in each document: its place, count and words."""
        if self._spellings.shape[1] != len(keys):
            self._spellings = np.zeros((self._n, len(keys)), np.int32)
        for selection in scope.selections if len(keys) else ():
            sizes = selection.document_words
            for items, documents, counts in self._counted(selection, keys):
                yield np.array([items, counts, sizes[documents]])

    def spelt(self, keys: np.ndarray, places: np.ndarray) -> list[str]:
        """Some of the keys that have been found `in_documents`."""
        strings = self.strings
        columns = [keys[places]] if self._n == 1 else self._spellings[:, places]
        return list(map(" ".join, zip(*(map(strings.__getitem__, it.tolist()) for it in columns), strict=True)))

    def _counted(self, selection: Selection, keys: np.ndarray) -> Iterator[np.ndarray]:
        """`by_document`, a volume at a time. The documents that are in several volumes come last."""
        excerpts = selection.excerpts()
        each = np.concatenate([np.empty(0, int), *map(distinct, selection.paragraph_documents)])
        is_split = np.bincount(each) > 1
        held = [np.empty((3, 0), int)]
        for excerpt, documents in zip(tracked(excerpts, "Counting"), selection.paragraph_documents, strict=True):
            sizes = np.diff(excerpt.volume.starts("records" if self._of == "records" else "token"))
            items = self._places(self._columns(excerpt), keys)
            is_item = items >= 0
            table = by_document(items[is_item], documents.repeat(sizes[excerpt.owned("paragraph")])[is_item])
            held.append(table.compress(is_split[table[1]], axis=1))
            yield table.compress(~is_split[table[1]], axis=1)
        yield by_document(*np.concatenate(held, axis=1)).astype(int)

    def _places(self, columns: list[np.ndarray], keys: np.ndarray) -> np.ndarray:
        """Each run's place among some keys, or -1."""
        if self._n == 1:
            places = np.full(len(self._numbers), -1, np.int32)
            places[keys] = np.arange(len(keys))
            return places.take(columns[0])
        own = _keys(columns)
        # Most runs have none of the keys, which a table of their upper bits tells far sooner than a search does.
        may_be = np.zeros(2**24, bool)
        may_be[keys >> 40] = True
        tried = np.flatnonzero(may_be[own >> 40])
        found = keys.searchsorted(own[tried])
        is_there = keys.take(found, mode="clip") == own[tried]
        places = np.full(len(own), -1, np.int32)
        places[tried[is_there]] = found[is_there]
        self._spellings[:, found[is_there]] = [column[tried[is_there]] for column in columns]
        return places

    def _tallies(self, scope: Scope) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Distinct keys and their frequencies, in parts."""
        if self._n == 1:
            frequencies = self.frequencies(scope)
            yield np.arange(len(frequencies), dtype=np.uint64), frequencies
            return
        parts = sum(selection.words for selection in scope.selections) // RUNS_AT_ONCE + 1
        for part in range(parts):
            each = (_keys(self._columns(excerpt)) for excerpt in tracked(_excerpts(scope), "Counting"))
            keys = np.concatenate(
                [it[(it != 0) & ((it >> 32) % parts == part) if parts > 1 else it != 0] for it in each]
            )
            keys.sort()
            starts = run_starts(keys)
            yield keys[starts], np.diff(starts, append=len(keys))

    def _columns(self, excerpt: Excerpt) -> list[np.ndarray]:
        """The first string of the run at each token or record, the second, and so on. No run leaves its sentence."""
        volume = excerpt.volume
        if self._of == "records":
            names = [f"records.{name}" for name in ("verb", "relation", "noun")]
            verbs, relations, nouns = (volume.lexicon(name).values for name in names)
            relations = [it if self._relation in (it, ALL_RELATIONS) else "" for it in relations]
            nouns = ["" if it in self._hidden else it for it in nouns]
            lists = zip(names, (verbs, relations, nouns), strict=True)
            return [self._numbered(strings).take(excerpt.numbers_of(name)) for name, strings in lists]
        if self._of == "verbs":
            columns = [self._verbs(volume)[excerpt.owned("token")]]
        else:
            columns = [self._of_types(volume).take(excerpt.numbers_of("token.type"))]
        goes_on = excerpt.numbers_of("token.opens") == 0 if self._n > 1 else None
        while len(columns) < self._n:
            columns.append(np.roll(columns[-1] * goes_on, -1))
        return columns

    def _verbs(self, volume: Volume) -> np.ndarray:
        """Each token's. They are those of the counts, with their particles."""
        rows = volume.strings("grammar.relation").rows_of(PATTERN)
        verbs = volume.strings("grammar.verb", rows).pruned()
        numbers = np.zeros(volume.rows("token.type"), np.int32)
        numbers[volume.first_tokens("grammar", rows)] = self._numbered(verbs.values)[verbs.numbers]
        return numbers

    def _of_types(self, volume: Volume) -> np.ndarray:
        if volume.path not in self._types:
            numbers = self._types[volume.path] = np.zeros(volume.rows("type.pos"), np.int32)
            for tag in TAGS.get(self._of.removesuffix("s"), [None]):
                types = volume.strings("type.pos").rows_of(tag) if tag else np.arange(len(numbers))
                column = volume.strings("type.word" if self._of == "words" else "type.lemma", types).pruned()
                if tag == "PROPN":
                    column = _singular_names(column, volume.strings("type.tag", types))
                strings = column.values if tag == "PROPN" and self._keeps_names else map(str.lower, column.values)
                is_item = is_word if tag else _LETTER_OR_DIGIT.search
                numbers[types] = self._numbered(it if it.isalpha() or is_item(it) else "" for it in strings)[
                    column.numbers
                ]
        return self._types[volume.path]

    def _numbered(self, strings: Iterable[str]) -> np.ndarray:
        return numbered(list(strings), self._numbers)


def _singular_names(lemmas: Coded, tags: Coded) -> Coded:
    """ "American" for "Americans", as records have it."""
    from vsd_indexer.languages.lemmas import singular_name
    from vsd_indexer.languages.table import ENGLISH

    pairs = zip(lemmas.tolist(), tags.tolist(), strict=True)
    names = [singular_name(lemma) if tag in ENGLISH.plural_tags else lemma for lemma, tag in pairs]
    return Coded(names, np.arange(len(names)))


def _keys(columns: list[np.ndarray]) -> np.ndarray:
    """It is 0 unless every string is there. Two of 20 million runs share a key once in 100,000 lists."""
    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        keys ^= keys >> 32
        keys += column.view(np.uint32)
        keys *= _MIXER
    keys *= np.logical_and.reduce([column != 0 for column in columns])
    return keys


def _excerpts(scope: Scope) -> list[Excerpt]:
    return [excerpt for selection in scope.selections for excerpt in selection.excerpts()]
