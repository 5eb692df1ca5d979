"""A corpus's counts are the sum of some shelves, each of which has those of some of its contents.

New contents get a new shelf, and small shelves are joined up to a limit. So adding a file writes only its own counts,
and taking one out rewrites only its shelf, which leaves no trace of it on the disk.
"""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.catalog import Content
from vsd_indexer.store.chunkstore import ChunkStore
from vsd_indexer.store.counts.entries import added_up
from vsd_indexer.store.counts.occurrences import tables_of
from vsd_indexer.store.counts.segments import Segment
from vsd_indexer.store.counts.tables import RecordTable, summed
from vsd_indexer.store.counts.textless import table_of
from vsd_indexer.store.manifest import KINDS, CorpusState, Kind, Shelf
from vsd_indexer.store.merging import Group, merged_groups
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.support.arrays import run_of
from vsd_indexer.support.reporting import tracked

# A shelf has up to this many words, or so many times those of its smallest content.
SHELF_WORDS = 32_000_000
CONTENTS_A_SHELF = 64
# With fewer records than this, their nouns' entries are quicker to read than their verbs', which are fewer but longer.
FEW_RECORDS = 20_000


class Side:
    """What a commit subtracts (-1) or adds (1): some `contents`, and those `paragraphs` of a text that count.

    `homes` has the shelf of every content of that text.
    """

    def __init__(
        self, sign: int, contents: dict[str, Content], text: CorpusText, paragraphs: np.ndarray, homes: dict[str, str]
    ) -> None:
        self.contents = contents
        self.homes = homes
        self._sign = sign
        self._text = text
        self._paragraphs = paragraphs[~text.order.numbers("paragraph.is_copy", paragraphs)]
        files, self._files = np.unique(run_of(text.file_bounds("paragraph"), self._paragraphs), return_inverse=True)
        self._keys = text.order.strings("file.key", files).tolist()

    def tables(self, chunks: ChunkStore, kind: Kind, shelves: set[str]) -> Iterator[tuple[RecordTable, int]]:
        """Its counts that belong in some shelves."""
        is_there = np.array([self.homes[key] in shelves for key in self._keys], bool)
        if is_there.any():
            paragraphs = self._paragraphs[is_there[self._files]]
            yield from ((table, self._sign) for table in tables_of(self._text, kind, paragraphs))
        textless = [it for key, it in self.contents.items() if it.stored == "counts" and self.homes[key] in shelves]
        counted = [chunk for content in textless for chunk in content.chunks if kind == "records"]
        for name, rows in tracked(chunks.by_volume(counted).items(), "Counting"):
            yield table_of(chunks.volume(name), rows), self._sign


@dataclass
class Shelving:
    """Brings the shelves and the totals of a `state` up to date. `segment` opens a segment, and `write` makes one."""

    state: CorpusState
    chunks: ChunkStore
    segment: Callable[[str], Segment]
    write: Callable[[RecordTable], str]

    def change(self, gone: Side, come: Side, extra: RecordTable | None, spared: Kind | None) -> dict[str, str]:
        """Returns each content's shelf. One that has come starts as a shelf of its own, unless it has a home already.

        The counts of the kind that is `spared` stay as they are.
        """
        shelves = dict(self.state.shelves)
        freed = Counter[str]()
        for key, content in gone.contents.items():
            freed[gone.homes[key]] += self.chunks.size(content.chunks)
        pieces = [Group([name], it.size - freed[name], it.limit, False) for name, it in shelves.items()]
        for key in (key for key in come.contents if come.homes[key] not in shelves):
            size = self.chunks.size(come.contents[key].chunks)
            pieces.append(Group([come.homes[key]], size, max(SHELF_WORDS, CONTENTS_A_SHELF * size), True))
        in_use = set(come.homes.values())
        names: dict[str, str] = {}
        for group in merged_groups(pieces):
            members = set(group.members)
            parts = [shelves.pop(name) for name in group.members if name in shelves]
            segments = {kind: [id for part in parts for id in part.segments.get(kind, ())] for kind in KINDS}
            # The grammar takes a worker longest to pack, so it goes first.
            for kind in (kind for kind in reversed(KINDS) if kind != spared):
                tables = chain(*(side.tables(self.chunks, kind, members) for side in (gone, come)))
                change = summed(chain(tables, [(extra, 1)] if extra and kind == "records" else []))
                others = [id for shelf in shelves.values() for id in shelf.segments.get(kind, ())]
                self._add_to_totals(kind, change, segments[kind] + others)
                segments[kind] = self._written(segments[kind], change, group.is_new or not members.isdisjoint(freed))
            name = secrets.token_hex(4) if group.is_new else group.members[0]
            names |= dict.fromkeys(members, name)
            if not members.isdisjoint(in_use):
                shelves[name] = Shelf(group.size, group.limit, segments)
        self.state = replace(self.state, shelves=shelves)
        return {key: names[home] for key, home in come.homes.items()}

    def _add_to_totals(self, kind: Kind, change: RecordTable, segments: list[str]) -> None:
        totals = added_up([{}, dict(self.state.totals.get(kind, {})), change.relation_totals()])
        totals = {relation: total for relation, total in sorted(totals.items()) if total}
        growth = _new_records(change, map(self.segment, segments)) if kind == "records" and len(change.keys) else 0
        self.state = replace(self.state, totals=self.state.totals | {kind: totals}, records=self.state.records + growth)

    def _written(self, segments: list[str], change: RecordTable, is_rewritten: bool) -> list[str]:
        """A shelf's segments after a change. Unless it `is_rewritten`, its first stays, and a second corrects that."""
        if not len(change.keys) and (len(segments) < 2 or not is_rewritten):
            return segments
        staying = [] if is_rewritten else segments[:1]
        if replaced := segments[len(staying) :]:
            tables = (RecordTable.of_verbs(self.segment(id).entries("verb")) for id in replaced)
            change = summed((table, 1) for table in chain(tables, [change]))
        return [*staying, self.write(change)] if len(change.keys) else staying


def _new_records(change: RecordTable, opened: Iterator[Segment]) -> int:
    """By how many a change makes the distinct records of some segments grow."""
    segments = list(opened)
    growth = change.listed()
    role: Role = "noun" if growth < FEW_RECORDS else "verb"
    for word, entry in change.entries(role) if segments else ():
        held = [segment.find(role, word) for segment in segments]
        for relation, partners in entry.items():
            before = added_up([dict(it[relation].pairs()) for it in held if relation in it])
            # A record that was there is not new, and if none of it is left, it has gone.
            growth -= sum(1 + (before[it] + step == 0) for it, step in partners.pairs() if before.get(it))
    return growth
