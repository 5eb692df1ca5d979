"""Volumes of counts that have no text: imported ones, and those of which vsd 1 kept only some sample sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vsd_indexer.store.counts.tables import RecordTable, keyed
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.volumes import Columns, Volume
from vsd_indexer.support.arrays import grouped, sizes_of

Key = tuple[str, str, str]
_KEY_COLUMNS = ("count.verb", "count.relation", "count.noun")
_SPAN_COLUMNS = ("sample.verb_start", "sample.verb_end", "sample.noun_start", "sample.noun_end")


class Sample(NamedTuple):
    """A sentence that has a record, with the spans of its verb and its noun."""

    document: str
    text: str
    verb: tuple[int, int]
    noun: tuple[int, int]


class CountedChunk(NamedTuple):
    name: str
    counts: Mapping[Key, int]
    samples: dict[Key, list[Sample]]


def pack_counts(chunks: Sequence[CountedChunk]) -> bytes:
    records = [record for chunk in chunks for record in chunk.counts]
    by_record = [chunk.samples.get(record, ()) for chunk in chunks for record in chunk.counts]
    samples = [sample for own in by_record for sample in own]
    spans = np.array([(*sample.verb, *sample.noun) for sample in samples], int).reshape(-1, len(_SPAN_COLUMNS))
    columns: Columns = {
        "chunk.name": Coded.of([chunk.name for chunk in chunks]),
        "chunk.count": sizes_of([chunk.counts for chunk in chunks]),
        **{name: Coded.of([record[at] for record in records]) for at, name in enumerate(_KEY_COLUMNS)},
        "count.frequency": np.array([frequency for chunk in chunks for frequency in chunk.counts.values()], np.int64),
        "count.sample": sizes_of(by_record),
        "sample.document": Coded.of([sample.document for sample in samples]),
        "sample.text": Coded.of([sample.text for sample in samples]),
        **dict(zip(_SPAN_COLUMNS, spans.T, strict=True)),
    }
    return Table(columns).pack()


def table_of(volume: Volume, chunks: np.ndarray) -> RecordTable:
    """The counts of some chunks, one after another, so a record may have several rows."""
    rows, _ = volume.owned("count", chunks)
    words, relations, keys = keyed(*(volume.strings(name, rows) for name in _KEY_COLUMNS))
    frequencies = volume.numbers("count.frequency", rows).astype(np.int64)
    return RecordTable(words, relations, keys, frequencies, np.zeros(len(keys), np.int32))


def find_samples(volumes: list[Volume], records: list[Key]) -> Iterator[tuple[str, dict[Key, list[Sample]]]]:
    """Chunks in alphabetical order, each with its samples of some records, and maybe of others."""
    found: dict[str, tuple[Volume, np.ndarray]] = {}
    for volume in volumes:
        rows = np.flatnonzero(volume.numbers("count.sample"))
        for at, name in enumerate(_KEY_COLUMNS):
            column = volume.strings(name)
            wanted = [number for word in {record[at] for record in records} for number in column.spelt(word)]
            rows = rows[np.isin(column.numbers[rows], wanted)]
        names = volume.strings("chunk.name").tolist()
        found |= {names[chunk]: (volume, rows[among]) for chunk, among in grouped(volume.owners("count", rows))}
    for name in sorted(found):
        yield name, _samples(*found[name])


def _samples(volume: Volume, counts: np.ndarray) -> dict[Key, list[Sample]]:
    rows, sizes = volume.owned("sample", counts)
    records = zip(*(volume.strings(name, counts.repeat(sizes)).tolist() for name in _KEY_COLUMNS), strict=True)
    documents, texts = (volume.strings(name, rows).tolist() for name in ("sample.document", "sample.text"))
    spans = np.column_stack([volume.numbers(name, rows) for name in _SPAN_COLUMNS]).tolist()
    samples: dict[Key, list[Sample]] = {}
    for record, document, text, span in zip(records, documents, texts, spans, strict=True):
        samples.setdefault(record, []).append(Sample(document, text, (span[0], span[1]), (span[2], span[3])))
    return samples
