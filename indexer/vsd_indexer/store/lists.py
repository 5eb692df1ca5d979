"""What the store keeps for one word: in each relation, its partners and their counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# In pruned counts, the partner that stands for all those dropped. It adds to totals, and is never listed.
UNLISTED = ""


class Partners(NamedTuple):
    """Commonest first, ties in alphabetical order. Names are joined by tabs, which loads much faster than a list."""

    total: int
    names: str
    frequencies: list[int]

    def pairs(self, top: int | None = None) -> Iterable[tuple[str, int]]:
        return zip(self.names.split("\t", top or -1), self.frequencies[:top], strict=False)


Entry = dict[str, Partners]


def merged(entries: Sequence[Entry]) -> Entry:
    """The sum of several entries, whose counts may be negative."""
    result = dict(entries[0]) if entries else {}
    for entry in entries[1:]:
        for relation, partners in entry.items():
            result[relation] = _sum(result[relation], partners) if relation in result else partners
    return {relation: partners for relation, partners in result.items() if partners.total}


def _sum(first: Partners, second: Partners) -> Partners:
    counts = Counter(dict(first.pairs()))
    for name, frequency in second.pairs():
        counts[name] += frequency
    names = sorted(name for name, frequency in counts.items() if frequency)
    names.sort(key=counts.__getitem__, reverse=True)
    return Partners(first.total + second.total, "\t".join(names), [counts[name] for name in names])
