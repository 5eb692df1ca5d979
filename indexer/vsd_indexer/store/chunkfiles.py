"""A chunk of counts in an immutable file: imported ones, or those of format 1 with their example sentences.

The file has a header, then three parts: a Bloom filter of the records that have examples, the table of counts, and the
examples. Only format 1 has the first and the last.
"""

import json
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from vsd_indexer.store.manifest import CHUNKS
from vsd_indexer.store.table import Table
from vsd_indexer.support.errors import DamagedError

# The sizes of the three parts, and the CRC-32 of all of them.
_HEADER = struct.Struct("<4I")
NUMBERS_A_SAMPLE = 5

Key = tuple[str, str, str]


class Sample(NamedTuple):
    """An example sentence of format 1, with the spans of the verb and the noun."""

    document: str
    text: str
    verb: tuple[int, int]
    noun: tuple[int, int]


class _Parts(NamedTuple):
    bloom: bytes
    table: bytes
    examples: bytes


def chunk_path(folder: Path, chunk: str) -> Path:
    return folder / CHUNKS / chunk[:1] / chunk


def pack_table(table: Table) -> bytes:
    packed = zlib.compress(table.pack(), 2)
    return _HEADER.pack(0, len(packed), 0, zlib.crc32(packed)) + packed


def read_table(path: Path) -> Table:
    return Table.unpack(zlib.decompress(_parts(path).table))


def has_samples(path: Path) -> bool:
    return bool(_parts(path).examples)


def read_samples(path: Path, records: list[Key]) -> dict[Key, list[Sample]]:
    """The example sentences of those of some records that the chunk has."""
    parts = _parts(path)
    if not parts.examples or not (likely := {record for record in records if _may_hold(parts.bloom, record)}):
        return {}
    sentences, by_row = json.loads(zlib.decompress(parts.examples))
    samples: dict[Key, list[Sample]] = {}
    for record, numbers in zip(Table.unpack(zlib.decompress(parts.table)).records(), by_row, strict=True):
        for start in range(0, len(numbers) if record in likely else 0, NUMBERS_A_SAMPLE):
            sentence, verb_start, verb_end, noun_start, noun_end = numbers[start : start + NUMBERS_A_SAMPLE]
            document, text = sentences[sentence]
            sample = Sample(document, text, (verb_start, verb_end), (noun_start, noun_end))
            samples.setdefault(record, []).append(sample)
    return samples


def _parts(path: Path) -> _Parts:
    try:
        packed = path.read_bytes()
    except FileNotFoundError:
        raise DamagedError(path, "it is missing") from None
    bloom, table, examples, checksum = _HEADER.unpack(packed[: _HEADER.size].ljust(_HEADER.size))
    body = packed[_HEADER.size :]
    if bloom + table + examples != len(body) or zlib.crc32(body) != checksum or not body:
        raise DamagedError(path, "its checksum is wrong")
    return _Parts(body[:bloom], body[bloom : bloom + table], body[bloom + table :])


def _may_hold(bloom: bytes, record: Key) -> bool:
    """A record's hash picks one 64-bit word of the filter, and five of its bits, which are set if it is there."""
    hashed = zlib.crc32("\t".join(record).encode(errors="replace"))
    start = 8 * (hashed % (len(bloom) // 8))
    word = int.from_bytes(bloom[start : start + 8], "little")
    mixed = hashed * 0x9E3779B1
    return all(word >> (mixed >> shift) % 64 & 1 for shift in range(16, 46, 6))
