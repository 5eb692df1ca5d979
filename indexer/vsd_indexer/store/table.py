"""Many records as columns of numbers: packing them, summing them, and grouping them by word."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, groupby, pairwise
from operator import itemgetter

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.lists import UNLISTED, Entry, Partners
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import tracked

WORD_BITS, RELATION_BITS = 25, 13
ROWS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Table:
    """A key holds a verb's, a relation's and a noun's number. `words` and `relations` are in alphabetical order."""

    words: list[str]
    relations: list[str]
    keys: np.ndarray
    frequencies: np.ndarray

    @classmethod
    def of(cls, counts: Mapping[tuple[str, str, str], int]) -> "Table":
        """Rows keep the order of `counts`."""
        verbs, relations, nouns = ([record[field] for record in counts] for field in range(3))
        words, names = sorted({*verbs, *nouns}), sorted(set(relations))
        word_numbers, relation_numbers = dict(zip(words, count())), dict(zip(names, count()))
        keys = _join(
            _numbers(verbs, word_numbers), _numbers(relations, relation_numbers), _numbers(nouns, word_numbers)
        )
        return cls(words, names, keys, np.fromiter(counts.values(), np.int64))

    @classmethod
    def unpack(cls, packed: bytes) -> "Table":
        names, _, numbers = packed.partition(b"\n")
        keys, frequencies = np.frombuffer(numbers, np.uint8).reshape(16, -1).T.copy().view("<i8").T
        words, relations = json.loads(names)
        return cls(words, relations, keys, frequencies)

    def pack(self) -> bytes:
        """Bytes of the same significance lie together, which compresses far better."""
        numbers = np.column_stack([self.keys, self.frequencies]).astype("<i8").view(np.uint8)
        return json.dumps([self.words, self.relations], separators=(",", ":")).encode() + b"\n" + numbers.T.tobytes()

    def columns(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return _split(self.keys)

    def records(self) -> Iterator[tuple[str, str, str]]:
        for verb, relation, noun in zip(*(column.tolist() for column in self.columns()), strict=True):
            yield self.words[verb], self.relations[relation], self.words[noun]

    def relation_totals(self) -> dict[str, int]:
        """A noun's unlisted remainder is left out, since its verbs' remainders hold the same counts."""
        totals = np.zeros(len(self.relations), np.int64)
        verbs, relations, nouns = self.columns()
        counts = ((verbs > 0) | (nouns == 0)) * self.frequencies if UNLISTED in self.words[:1] else self.frequencies
        np.add.at(totals, relations, counts)
        return dict(zip(self.relations, totals.tolist(), strict=True))

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        """Each verb or each noun, in alphabetical order, with its partners."""
        keys = self.keys if role == "verb" else _join(*self.columns()[::-1])
        order = keys.argsort()
        keys = keys[order]
        firsts = keys[::ROWS_AT_ONCE] >> (WORD_BITS + RELATION_BITS) << (WORD_BITS + RELATION_BITS)
        spellings = np.array(self.words, object)
        blocks = list(pairwise(sorted({*keys.searchsorted(firsts).tolist(), len(keys)})))
        for start, end in tracked(blocks, f"Storing {role}s"):
            yield from self._grouped(keys[start:end], self.frequencies[order[start:end]], spellings)

    def _grouped(self, keys: np.ndarray, frequencies: np.ndarray, spellings: np.ndarray) -> Iterator[tuple[str, Entry]]:
        words, relations, partners = _split(keys)
        groups = keys >> WORD_BITS
        starts = np.flatnonzero(np.diff(groups, prepend=-1))
        totals = np.add.reduceat(frequencies, starts).tolist()
        is_listed = spellings[partners] != UNLISTED
        order = np.lexsort((-frequencies, ~is_listed, groups))
        ends = (starts + np.add.reduceat(is_listed, starts, dtype=np.int64)).tolist()
        names, counts = spellings[partners[order]].tolist(), frequencies[order].tolist()
        rows = zip(words[starts].tolist(), relations[starts].tolist(), totals, starts.tolist(), ends, strict=True)
        for word, group in groupby(rows, itemgetter(0)):
            if self.words[word] != UNLISTED:
                yield (
                    self.words[word],
                    {
                        self.relations[relation]: Partners(total, "\t".join(names[start:end]), counts[start:end])
                        for _, relation, total, start, end in group
                    },
                )


def summed(terms: Iterable[tuple[Table, int]]) -> Table:
    """Add up tables, each times a whole number. Memory grows with the distinct records, not with the tables."""
    words: dict[str, int] = defaultdict(count().__next__)
    relations: dict[str, int] = defaultdict(count().__next__)
    keys, frequencies, waiting = [np.empty(0, np.int64)], [np.empty(0, np.int64)], 0
    for table, times in terms:
        keys.append(_renumbered(table.keys, _numbers(table.words, words), _numbers(table.relations, relations)))
        frequencies.append(table.frequencies * times)
        if len(words) >> WORD_BITS or len(relations) >> RELATION_BITS:
            raise VsdError("One commit cannot hold 33 million distinct words or 8,192 relations. Split the input.")
        waiting += len(table.keys)
        if waiting > max(len(keys[0]) // 2, 40 * ROWS_AT_ONCE):
            _compact(keys, frequencies)
            waiting = 0
    _compact(keys, frequencies)
    sorted_words, sorted_relations = sorted(words), sorted(relations)
    ranks = _numbers(sorted_words, words).argsort(), _numbers(sorted_relations, relations).argsort()
    for start in range(0, len(keys[0]), ROWS_AT_ONCE):
        keys[0][start : start + ROWS_AT_ONCE] = _renumbered(keys[0][start : start + ROWS_AT_ONCE], *ranks)
    return Table(sorted_words, sorted_relations, keys[0], frequencies[0])


def _compact(keys: list[np.ndarray], frequencies: list[np.ndarray]) -> None:
    """Leave one array in each list, with no key twice and no zero count. In place, so that old arrays are freed."""
    keys[:], frequencies[:] = [np.concatenate(keys)], [np.concatenate(frequencies)]
    frequencies[0] = frequencies[0][keys[0].argsort()]
    keys[0].sort()
    starts = np.flatnonzero(np.diff(keys[0], prepend=-1))
    frequencies[0] = np.add.reduceat(frequencies[0], starts)
    kept = frequencies[0] != 0
    keys[0], frequencies[0] = keys[0][starts[kept]], frequencies[0][kept]


def _numbers(names: list[str], numbering: Mapping[str, int]) -> np.ndarray:
    return np.fromiter(map(numbering.__getitem__, names), np.int64, len(names))


def _renumbered(keys: np.ndarray, words: np.ndarray, relations: np.ndarray) -> np.ndarray:
    verb, relation, noun = _split(keys)
    return _join(words[verb], relations[relation], words[noun])


def _join(first: np.ndarray, relation: np.ndarray, last: np.ndarray) -> np.ndarray:
    return (first.astype(np.int64) << RELATION_BITS | relation) << WORD_BITS | last


def _split(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return (
        (keys >> (WORD_BITS + RELATION_BITS)).astype(np.int32),
        (keys >> WORD_BITS & (2**RELATION_BITS - 1)).astype(np.int16),
        (keys & (2**WORD_BITS - 1)).astype(np.int32),
    )
