"""What the store keeps for one word: in each relation, its partners and their counts."""

import heapq
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat
from operator import itemgetter, neg
from typing import NamedTuple

# In pruned counts, the partner that stands for all those dropped. It adds to totals, and is never listed.
UNLISTED = ""


class Partners(NamedTuple):
    """Commonest first, ties in alphabetical order. Names are joined by tabs, which loads much faster than a list.

    A partner's `recurrences` are its occurrences after the first in each document. Most partners have none, so the
    zeros at the end of that list are left out.
    """

    total: int
    names: str
    frequencies: list[int]
    recurrences: Sequence[int] = ()

    def pairs(self, top: int | None = None) -> Iterable[tuple[str, int]]:
        return zip(self.names.split("\t", top or -1), self.frequencies[:top], strict=False)

    def recurring(self) -> Iterable[tuple[str, int]]:
        return zip(self.names.split("\t", len(self.recurrences)), self.recurrences, strict=False)

    def seen_at_least(self, times: int) -> int:
        """How many partners have that frequency or more."""
        return bisect_right(self.frequencies, -times, key=neg)

    def documents(self, place: int) -> int:
        """In how many documents the partner at a place in the list occurs."""
        return self.frequencies[place] - (self.recurrences[place] if place < len(self.recurrences) else 0)


Entry = dict[str, Partners]


def merged(entries: Sequence[Entry]) -> Entry:
    """The sum of several entries, whose counts may be negative."""
    entries = list(filter(None, entries))
    if len(entries) == 1:
        return entries[0]
    by_relation: dict[str, list[Partners]] = {}
    for entry in entries:
        for relation, partners in entry.items():
            by_relation.setdefault(relation, []).append(partners)
    sums = {relation: _sum(lists) if lists[1:] else lists[0] for relation, lists in by_relation.items()}
    return {relation: partners for relation, partners in sums.items() if partners.total}


def merged_by_word(sources: Iterable[Iterable[tuple[str, Entry]]]) -> Iterator[tuple[str, Entry]]:
    """The sum of several series of words' entries, each in alphabetical order."""
    for word, group in groupby(heapq.merge(*sources, key=itemgetter(0)), itemgetter(0)):
        if entry := merged([entry for _, entry in group]):
            yield word, entry


def added_up(each: Sequence[dict[str, int]]) -> dict[str, int]:
    """The sum of some tallies, without zeros. It is made in the largest of them."""
    *others, total = sorted(each, key=len) or [{}]
    for other in others:
        for key, number in other.items():
            total[key] = total.get(key, 0) + number
            if not total[key]:
                del total[key]
    return total


def _sum(lists: list[Partners]) -> Partners:
    frequencies = added_up([dict(partners.pairs()) for partners in lists])
    recurrences = added_up([dict(partners.recurring()) for partners in lists])
    names = sorted(frequencies)
    names.sort(key=frequencies.__getitem__, reverse=True)
    again = list(map(recurrences.get, names, repeat(0)))
    while again and not again[-1]:
        again.pop()
    total = sum(partners.total for partners in lists)
    return Partners(total, "\t".join(names), list(map(frequencies.__getitem__, names)), again)
