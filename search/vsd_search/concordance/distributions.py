"""`--by`: how often something occurs with each value of a field or of an attribute, per million words."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.records.record import FLAGS
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.support.arrays import grouped, matches
from vsd_indexer.support.errors import UsageError
from vsd_search.concordance.parts import Bin, Parts
from vsd_search.concordance.results import ATTRIBUTES, By, Share
from vsd_search.concordance.spans import Spans, is_attribute
from vsd_search.corpora.scope import Scope
from vsd_search.corpora.spreads import Interval, Spread, by_document
from vsd_search.patterns.words import sort_key

MOST_NAMES = 2


class Cell(NamedTuple):
    """A value with the size of its text, and the numbers of the occurrences that count in it."""

    value: Any
    words: int
    numbers: np.ndarray


class Division:
    """It sorts occurrences into cells, `by` one name or two. A field of the user's wins over an attribute of a match.

    It must be given the occurrences in repeated paragraphs too.
    """

    def __init__(self, scope: Scope, by: By, bin: Bin) -> None:
        self.scope = scope
        self._names = _names(scope, by)
        self._fields = [name for name in self._names if name in scope.fields.names]
        self._attributes = [name for name in self._names if name not in self._fields]
        if bin is not None and not self._fields:
            raise UsageError(f"--bin is for numbers and dates, not for the {self._names[0]}. Leave it out.")
        if FLAGS.keys() & self._attributes:
            scope.require_flags()
        self._parts = Parts(scope, self._fields, bin)
        # A cell is a part's number and the attributes' values. With no attribute, even the empty ones are listed.
        listed = range(0 if self._attributes else len(self._parts.values))
        self._cells: dict[tuple[Any, ...], int] = {(part,): part for part in listed}
        self._totals = Counter[int]()
        self._memo = Memo()

    def place(self, spans: Spans) -> np.ndarray:
        """Four rows, with a column for each cell that a span counts in.

        They are its place, the cell, its document's member, and 1 if it is negated or -1 if it has no verb.
        """
        numbers, members = self._parts.of_paragraphs(spans.corpus, spans.paragraphs)
        cells = self._parts.of_members[members]
        if self._attributes:
            kept, cells = self._by_attributes(spans, numbers, cells)
            numbers, members = numbers[kept], members[kept]
        negated = np.full(len(spans.starts), -1)
        if self.scope.has_flags:
            _, flags = spans.values("negated")
            negated = np.array([("", *FLAGS["negated"]).index(value) - 1 for value in flags.values])[flags.numbers]
        return np.array([spans.places[numbers], cells, members, negated[numbers]], np.int32)

    def shares(self, placed: Iterable[np.ndarray]) -> list[Share]:
        """The distribution of some occurrences, over the cells of all that it has placed."""
        tables = [np.empty((3, 0), int)]
        negated = Counter[int]()
        has_verb = False
        for _, cells, members, flags in placed:
            tables.append(by_document(cells, members))
            negated.update(_tally(cells[flags > 0]))
            has_verb |= bool((flags >= 0).any())
        cells, members, counts = by_document(*np.concatenate(tables, axis=1)).astype(int)
        used, firsts, places = np.unique(cells, return_index=True, return_inverse=True)
        wholes = self._parts.wholes[:, self._parts.of_members[members[firsts]]]
        spread = Spread.of(places, counts, self._parts.member_words[members], len(used), wholes)
        shares = dict(self._memo.get(has_verb, lambda: self._without_any(has_verb)))
        for cell, frequency, interval in zip(
            used.tolist(), spread.sums[1].astype(int).tolist(), _intervals(spread), strict=True
        ):
            if empty := shares.get(cell):
                rate = 1e6 * frequency / empty.words
                shares[cell] = Share(
                    empty.value, frequency, empty.words, rate, negated[cell] if has_verb else None, interval
                )
        return list(shares.values())

    def cells(self, placed: Iterable[np.ndarray]) -> list[Cell]:
        """Those that have any of some occurrences."""
        places, cells, *_ = np.concatenate([np.empty((4, 0), int), *placed], axis=1)
        members = {cell: np.sort(places[own]) for cell, own in grouped(cells)}
        listed = self._without_any(False).items()
        return [Cell(share.value, share.words, members[cell]) for cell, share in listed if cell in members]

    def _by_attributes(self, spans: Spans, numbers: np.ndarray, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From spans' numbers and their parts, for each cell that one counts in: its place there, and the cell."""
        keys: list[tuple[Any, ...]] = [(part,) for part in range(len(self._parts.values))]
        places = np.arange(len(numbers))
        for attribute in self._attributes:
            owners, column = spans.values(attribute)
            kept, rows = matches(owners, numbers[places])
            used, parts = np.unique(parts[kept] * len(column.values) + column.numbers[rows], return_inverse=True)
            places = places[kept]
            earlier, own = np.divmod(used, len(column.values))
            keys = [(*keys[at], value or None) for at, value in zip(earlier, column.values_at(own), strict=True)]
        cells = np.array([self._cells.setdefault(key, len(self._cells)) for key in keys], int)[parts]
        self._totals.update(_tally(cells))
        self._memo = Memo()
        return places, cells

    def _without_any(self, has_verb: bool) -> dict[int, Share]:
        """By cell, in order. Of many cells, most are empty in each row of a sketch, and its rows share those.

        Fields and flags go in the order of their values, and other attributes commonest first.
        """
        totals = Counter[tuple[str, Any]]()
        for (_, *values), cell in self._cells.items():
            totals.update(dict.fromkeys(zip(self._attributes, values, strict=True), self._totals[cell]))
        intervals = _intervals(Spread(np.zeros((4, len(self._parts.values))), self._parts.wholes))
        shares = []
        for (part, *values), cell in self._cells.items():
            named = dict(zip(self._fields, self._parts.values[part], strict=True))
            named |= zip(self._attributes, values, strict=True)
            ranks = [part if name in self._fields else _rank(name, named[name], totals) for name in self._names]
            value: Any = tuple(map(named.get, self._names)) if self._names[1:] else named[self._names[0]]
            shares.append(
                (ranks, cell, Share(value, 0, self._parts.words[part], 0.0, 0 if has_verb else None, intervals[part]))
            )
        return {cell: share for _, cell, share in sorted(shares) if share.words}


def _names(scope: Scope, by: By) -> list[str]:
    """Two may be parted by a comma, unless that is how one column was called."""
    fields = scope.fields
    given = [by] if isinstance(by, str) else by
    typed = [it for each in given for it in ([each] if fields.name_of(each) in fields.names else each.split(","))]
    names = list(dict.fromkeys(map(fields.name_of, typed)))
    if len(names) > MOST_NAMES:
        raise UsageError(f"--by takes one field or two, not {len(names)}. Choose the others' values with --where.")
    for name in names:
        if name not in fields.names and not is_attribute(name):
            raise UsageError(f"There is no field {name!r}. Use one of: {', '.join(fields.names)}; or {ATTRIBUTES}.")
    return names


def _intervals(spread: Spread) -> list[Interval | None]:
    """Per million words."""
    return [it and (1e6 * it[0], 1e6 * it[1]) for it in spread.intervals(is_share=False)]


def _rank(attribute: str, value: str | None, totals: Counter[tuple[str, Any]]) -> tuple[Any, ...]:
    if value is None:
        return (1,)
    if attribute in FLAGS:
        return 0, FLAGS[attribute].index(value)
    return 0, -totals[attribute, value], sort_key(value), value


def _tally(cells: np.ndarray) -> dict[int, int]:
    frequencies = np.bincount(cells)
    used = frequencies.nonzero()[0]
    return dict(zip(used.tolist(), frequencies[used].tolist(), strict=True))
