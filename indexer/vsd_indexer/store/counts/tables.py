"""Many records as columns of numbers: summed, and grouped by word."""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from operator import itemgetter

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.counts.entries import UNLISTED, Entry, Partners
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.support.arrays import numbered, run_starts
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import tracked

MOST_WORDS = 2**25
MOST_RELATIONS = 2**13
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class RecordTable:
    """A row for each record. `words` and `relations` are in alphabetical order, and a row's key numbers its three.

    `recurrences` are a record's occurrences after the first in each document.
    """

    words: list[str]
    relations: list[str]
    keys: np.ndarray
    frequencies: np.ndarray
    recurrences: np.ndarray

    @classmethod
    def unpack(cls, packed: bytes) -> "RecordTable":
        """The words and relations as a line of JSON, then keys and frequencies: every row's first byte, and so on."""
        names, _, numbers = packed.partition(b"\n")
        words, relations = json.loads(names)
        row_bytes = np.frombuffer(numbers, np.uint8).reshape(16, -1).T.copy()
        keys, frequencies = row_bytes.view("<i8").T
        return cls(words, relations, keys, frequencies, np.zeros(len(keys), np.int32))

    @classmethod
    def of_verbs(cls, entries: Iterable[tuple[str, Entry]]) -> "RecordTable":
        """It is only for summing, since its words are in no order."""
        words: dict[str, int] = defaultdict(count().__next__)
        relations: dict[str, int] = defaultdict(count().__next__)
        verbs, kinds, nouns, frequencies, recurrences = columns = [array("q") for _ in range(5)]
        for verb, entry in entries:
            for relation, partners in entry.items():
                size = len(partners.frequencies)
                verbs.extend([words[verb]] * size)
                kinds.extend([relations[relation]] * size)
                nouns.extend(map(words.__getitem__, partners.names.split("\t")))
                frequencies.extend(partners.frequencies)
                recurrences.extend([*partners.recurrences, *[0] * (size - len(partners.recurrences))])
        *parts, totals, again = map(np.array, columns)
        return cls(list(words), list(relations), _key_of(*parts), totals, again.astype(np.int32))

    def listed(self) -> int:
        """How many of its rows are records, and not sums of pruned ones."""
        verbs, _, nouns = _parts_of(self.keys)
        return int(np.count_nonzero((verbs > 0) & (nouns > 0))) if self.words[:1] == [UNLISTED] else len(self.keys)

    def records(self) -> Iterator[tuple[str, str, str]]:
        verbs, relations, nouns = _parts_of(self.keys)
        for verb, relation, noun in zip(verbs.tolist(), relations.tolist(), nouns.tolist(), strict=True):
            yield self.words[verb], self.relations[relation], self.words[noun]

    def relation_totals(self) -> dict[str, int]:
        verbs, relations, nouns = _parts_of(self.keys)
        frequencies = self.frequencies
        if self.words[:1] == [UNLISTED]:
            # A pruned "eat gruel" is in both ("eat", UNLISTED) and (UNLISTED, "gruel"), and must count once.
            is_nouns_remainder = (verbs == 0) & (nouns > 0)
            frequencies = np.where(is_nouns_remainder, 0, frequencies)
        totals = np.zeros(len(self.relations), np.int64)
        np.add.at(totals, relations, frequencies)
        return dict(zip(self.relations, totals.tolist(), strict=True))

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        """Each verb or each noun, in alphabetical order, with its partners."""
        keys = self.keys if role == "verb" else _key_of(*reversed(_parts_of(self.keys)))
        order = keys.argsort()
        keys = keys[order]
        # Rows become Python objects a block at a time, and a block starts with a word's first row.
        sampled_words = _parts_of(keys[::ROWS_AT_ONCE])[0]
        starts = keys.searchsorted(_key_of(sampled_words, 0, 0)).tolist()
        blocks = list(pairwise(sorted({*starts, len(keys)})))
        spellings = np.array(self.words, object)
        for start, end in tracked(blocks, f"Sorting {role}s"):
            yield from self._entries(keys[start:end], order[start:end], spellings)

    def _entries(self, keys: np.ndarray, rows: np.ndarray, spellings: np.ndarray) -> Iterator[tuple[str, Entry]]:
        """`keys` are sorted, and begin with the word whose entry they belong to."""
        words, relations, partners = _parts_of(keys)
        lists = _key_of(words, relations, 0)
        starts = run_starts(lists)
        totals = np.add.reduceat(self.frequencies[rows], starts)
        is_listed = spellings[partners] != UNLISTED
        ends = starts + np.add.reduceat(is_listed, starts, dtype=np.int64)

        commonest_first = np.lexsort((-self.frequencies[rows], ~is_listed, lists))
        names = spellings[partners[commonest_first]].tolist()
        frequencies = self.frequencies[rows[commonest_first]].tolist()
        recurring = self.recurrences[rows[commonest_first]]
        recurrences = recurring.tolist()
        recurrence_ends = np.maximum.reduceat(np.where(recurring, np.arange(len(rows)) + 1, 0), starts)

        columns = words[starts], relations[starts], totals, starts, ends, recurrence_ends
        for word, group in groupby(zip(*(column.tolist() for column in columns), strict=True), itemgetter(0)):
            entry = {}
            for _, relation, total, start, end, recurrence_end in group:
                entry[self.relations[relation]] = Partners(
                    total, "\t".join(names[start:end]), frequencies[start:end], recurrences[start:recurrence_end]
                )
            if self.words[word] != UNLISTED:
                yield self.words[word], entry


def keyed(verbs: Coded, relations: Coded, nouns: Coded) -> tuple[list[str], list[str], np.ndarray]:
    """The words, the relations and the keys of a table of these records."""
    verbs, relations, nouns = verbs.pruned(), relations.pruned(), nouns.pruned()
    words = sorted({*verbs.values, *nouns.values})
    names = sorted(relations.values)
    _check_fits(len(words), len(names))
    word_numbers = dict(zip(words, count()))
    keys = _key_of(
        numbered(list(verbs.values), word_numbers)[verbs.numbers],
        numbered(list(relations.values), dict(zip(names, count())))[relations.numbers],
        numbered(list(nouns.values), word_numbers)[nouns.numbers],
    )
    return words, names, keys


def summed(terms: Iterable[tuple[RecordTable, int]]) -> RecordTable:
    """Add up tables, each times a whole number. Memory grows with the distinct records, not with the tables."""
    # Words are numbered as they come, and sorted last. Each list has the rows summed so far, then those that wait.
    word_numbers: dict[str, int] = defaultdict(count().__next__)
    relation_numbers: dict[str, int] = defaultdict(count().__next__)
    keys, frequencies, recurrences = ([np.empty(0, kind)] for kind in (np.int64, np.int64, np.int32))
    for table, times in terms:
        numbers = numbered(table.words, word_numbers), numbered(table.relations, relation_numbers)
        _check_fits(len(word_numbers), len(relation_numbers))
        keys.append(_renumbered(table.keys, *numbers))
        frequencies.append(table.frequencies * times)
        recurrences.append(table.recurrences * times)
        if sum(map(len, keys[1:])) > max(len(keys[0]) // 2, 40 * ROWS_AT_ONCE):
            _compact(keys, frequencies, recurrences)
    _compact(keys, frequencies, recurrences)

    words = sorted(word_numbers)
    relations = sorted(relation_numbers)
    ranks = numbered(words, word_numbers).argsort(), numbered(relations, relation_numbers).argsort()
    for start in range(0, len(keys[0]), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        keys[0][block] = _renumbered(keys[0][block], *ranks)
    return RecordTable(words, relations, keys[0], frequencies[0], recurrences[0])


def _compact(keys: list[np.ndarray], *counts: list[np.ndarray]) -> None:
    """Leave no key twice, and no row of zeros. Each step replaces one list's arrays, so that they are freed."""
    for arrays in (keys, *counts):
        arrays[:] = [np.concatenate(arrays)]
    order = keys[0].argsort()
    for arrays in (keys, *counts):
        arrays[0] = arrays[0][order]
    del order
    starts = run_starts(keys[0])
    keys[0] = keys[0][starts]
    for arrays in counts:
        arrays[0] = np.add.reduceat(arrays[0], starts, dtype=arrays[0].dtype)
    is_left = np.any([arrays[0] != 0 for arrays in counts], axis=0)
    for arrays in (keys, *counts):
        arrays[0] = arrays[0][is_left]


def _check_fits(words: int, relations: int) -> None:
    if words > MOST_WORDS or relations > MOST_RELATIONS:
        raise VsdError("One commit cannot hold 33 million distinct words or 8,192 relations. Split the input.")


def _renumbered(keys: np.ndarray, words: np.ndarray, relations: np.ndarray) -> np.ndarray:
    verb, relation, noun = _parts_of(keys)
    return _key_of(words[verb], relations[relation], words[noun])


def _key_of(first: np.ndarray, relation: np.ndarray | int, last: np.ndarray | int) -> np.ndarray:
    """Three numbers as the digits of one, so that keys sort by the first word, the relation, and the last word."""
    return (first.astype(np.int64) * MOST_RELATIONS + relation) * MOST_WORDS + last


def _parts_of(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first = (keys // (MOST_RELATIONS * MOST_WORDS)).astype(np.int32)
    relation = (keys // MOST_WORDS % MOST_RELATIONS).astype(np.int16)
    last = (keys % MOST_WORDS).astype(np.int32)
    return first, relation, last
