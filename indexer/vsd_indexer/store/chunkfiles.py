"""One chunk's counts and example sentences, in an immutable file.

The file has a header, then three parts: a Bloom filter of the records that have examples, which lets a search pass
over the file with two small reads; the table of counts; and the examples.
"""

import json
import os
import struct
import zlib
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.store.manifest import CHUNKS
from vsd_indexer.store.table import Table
from vsd_indexer.support.errors import DamagedError

# The sizes of the three parts, and the CRC-32 of all of them.
_HEADER = struct.Struct("<4I")
RECORDS_A_FILTER_WORD = 4
NUMBERS_A_SAMPLE = 5

Key = tuple[str, str, str]


class Sample(NamedTuple):
    document: str
    text: str
    verb: tuple[int, int]
    noun: tuple[int, int]


def chunk_path(folder: Path, chunk: str) -> Path:
    return folder / CHUNKS / chunk[:1] / chunk


def pack_chunk(
    counts: Mapping[Key, int], sentences: Sequence[tuple[str, str]], samples: Mapping[Key, list[int]]
) -> bytes:
    """A record's samples are five numbers each: a sentence's place in `sentences`, the verb's span and the noun's."""
    bloom = examples = b""
    if samples:
        hashes = np.fromiter(map(_hash, counts), np.uint64)
        words = np.zeros(len(counts) // RECORDS_A_FILTER_WORD + 1, "<u8")
        np.bitwise_or.at(words, hashes % len(words), _bits(hashes))
        bloom = words.tobytes()
        listed = [sentences, [samples.get(record, ()) for record in counts]]
        examples = zlib.compress(json.dumps(listed, separators=(",", ":"), check_circular=False).encode(), 2)
    return pack_table(Table.of(counts), bloom, examples)


def pack_table(table: Table, bloom: bytes = b"", examples: bytes = b"") -> bytes:
    parts = bloom, zlib.compress(table.pack(), 2), examples
    return _HEADER.pack(*map(len, parts), zlib.crc32(b"".join(parts))) + b"".join(parts)


def read_table(path: Path) -> Table:
    return Table.unpack(zlib.decompress(_parts(path)[0]))


def read_samples(path: Path, record: Key) -> list[Sample]:
    hashed = _hash(record)
    with path.open("rb", buffering=0) as file:
        *sizes, _ = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
        if _HEADER.size + sum(sizes) != file.seek(0, os.SEEK_END):
            raise DamagedError(path, "its size is wrong")
        words = sizes[0] // 8
        file.seek(_HEADER.size + 8 * (hashed % max(words, 1)))
        if not words or ~int.from_bytes(file.read(8), "little") & _bits(hashed):
            return []
    table, examples = map(zlib.decompress, _parts(path))
    sentences, samples = json.loads(examples)
    numbers = dict(zip(Table.unpack(table).records(), samples, strict=True)).get(record, [])
    return [
        Sample(sentences[sentence][0], sentences[sentence][1], (verb_start, verb_end), (noun_start, noun_end))
        for sentence, verb_start, verb_end, noun_start, noun_end in zip(
            *[iter(numbers)] * NUMBERS_A_SAMPLE, strict=True
        )
    ]


def _parts(path: Path) -> tuple[bytes, bytes]:
    try:
        packed = path.read_bytes()
    except FileNotFoundError:
        raise DamagedError(path, "it is missing") from None
    *sizes, checksum = _HEADER.unpack(packed[: _HEADER.size].ljust(_HEADER.size))
    body = packed[_HEADER.size :]
    if sum(sizes) != len(body) or zlib.crc32(body) != checksum or not body:
        raise DamagedError(path, "its checksum is wrong")
    return body[sizes[0] : sizes[0] + sizes[1]], body[sizes[0] + sizes[1] :]


def _hash(record: Key) -> int:
    return zlib.crc32("\t".join(record).encode(errors="replace"))


def _bits(hashed: Any) -> Any:
    """Five bits of a 64-bit word, for one hash or for an array of them."""
    mixed = hashed * 0x9E3779B1
    return reduce(or_, (1 << (mixed >> shift & 63) for shift in range(16, 46, 6)))
