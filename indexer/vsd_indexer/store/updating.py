"""Brings one corpus's segments up to date with a change in its counts."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import itemgetter
from pathlib import Path

from vsd_indexer.records.record import ROLES, Role
from vsd_indexer.store.lists import Entry, merged
from vsd_indexer.store.manifest import Extent
from vsd_indexer.store.segments import Segment, write_segment
from vsd_indexer.store.table import Table

# Each segment is over this many times the size of all newer ones together, so there are few to search.
GROWTH = 2
# Merging this many list entries takes a fraction of a second, so it is always done.
SMALL = 40_000


def updated(folder: Path, segments: dict[Segment, Extent], change: Table) -> dict[Segment, Extent]:
    """Rewrite the entry of each word that changes into a new segment, then merge what is small or mostly dead."""
    segments = dict(segments)

    def changed(role: Role) -> Iterator[tuple[str, Entry]]:
        for word, entry in change.entries(role):
            for segment in reversed(segments):
                if found := segment.find(role, word):
                    segment.delete(found[0])
                    segments[segment] = replace(segments[segment], live=segments[segment].live - _size(found[1]))
                    entry = merged([found[1], entry])
                    break
            if entry:
                yield word, entry

    segments |= _written(folder, *map(changed, ROLES))
    # A removal gives its space back sooner than an addition needs to.
    least_live = 0.8 if (change.frequencies < 0).any() else 0.5

    def is_wasteful(extent: Extent) -> bool:
        return extent.live < least_live * extent.written

    chosen: list[Segment] = []
    size = 0
    for segment, extent in reversed(segments.items()):
        is_small = extent.live <= max(GROWTH * size, SMALL - size)
        if not chosen or is_small or is_wasteful(extent):
            chosen.append(segment)
            size += extent.live
    if len(chosen) > 1 or any(is_wasteful(segments[segment]) for segment in chosen):
        streams = (heapq.merge(*(segment.entries(role) for segment in chosen), key=itemgetter(0)) for role in ROLES)
        segments |= _written(folder, *streams)
        for segment in chosen:
            del segments[segment]
    return segments


def _written(folder: Path, *streams: Iterable[tuple[str, Entry]]) -> dict[Segment, Extent]:
    size = 0

    def measured(entries: Iterable[tuple[str, Entry]]) -> Iterator[tuple[str, Entry]]:
        nonlocal size
        for word, entry in entries:
            size += _size(entry)
            yield word, entry

    segment = write_segment(folder, *map(measured, streams))
    return {segment: Extent(segment.id, size, size)} if segment else {}


def _size(entry: Entry) -> int:
    return sum(len(partners.frequencies) for partners in entry.values())
