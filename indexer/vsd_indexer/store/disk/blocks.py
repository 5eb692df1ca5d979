"""A column on disk: blocks of rows, each compressed and checksummed by itself, so that a search reads only its own."""

import mmap
import threading
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.store.disk.files import OpenFile
from vsd_indexer.support.compression import zstd

STRINGS = "strings"
BITS = "bits"
SEPARATOR = "\0"
# A block has 2 to the power of this many rows, which come to some tens of kilobytes.
_BLOCK_BITS = {STRINGS: 9, BITS: 16}
_NUMBER_BLOCK_BITS = 14
_ONE_BLOCK = 31
# What Python takes for a string of ordinary length.
_STRING_BYTES = 64


class Place(NamedTuple):
    """Where a column is. `kind` is `STRINGS`, `BITS` or a NumPy type. With `is_rising`, it holds differences.

    A column of several blocks begins with a table of each one's end and CRC-32, and `checksum` is then the table's.
    """

    kind: str
    rows: int
    start: int
    size: int
    checksum: int
    block_bits: int = _ONE_BLOCK
    is_rising: bool = False

    @property
    def blocks(self) -> int:
        return max(-(-self.rows >> self.block_bits), 1)


class StoredColumn:
    """It is indexed as an array is, and keeps the blocks that it has had to read. It tells `spend` their size.

    With `codes`, the file has each number's place in that other column.
    """

    def __init__(
        self, file: OpenFile, start: int, place: Place, spend: Callable[[int], None], codes: "StoredColumn | None"
    ) -> None:
        self.nbytes = 0
        self._codes = codes
        self._file = file
        self._place = place
        self._spend = spend
        self._is_missing = np.ones(place.blocks, bool)
        self._is_whole = False
        self._kind = _kind_of(place if codes is None else codes._place)
        self._array: Any = None
        self._lock = threading.Lock()
        self._start = start
        self._table = np.array([[place.size, place.checksum]])
        if place.blocks > 1:
            table = file.verified(start, 8 * place.blocks, place.checksum)
            self._table = np.frombuffer(table, "<u4").reshape(-1, 2)
            self._start += len(table)

    def __len__(self) -> int:
        return self._place.rows

    def __iter__(self) -> Iterator[Any]:
        return iter(self[:].tolist())

    def __getitem__(self, rows: Any) -> Any:
        if not self._is_whole and ((missing := self._missing_blocks(rows)) or self._array is None):
            with self._lock:
                if self._array is None:
                    self._array = _unfilled(len(self), self._kind, 4 * len(missing) < self._place.blocks)
            for block in missing:
                self._read(block)
            self._is_whole = not self._is_missing.any()
        return self._array.take(rows) if isinstance(rows, np.ndarray) else self._array[rows]

    def verify(self) -> None:
        for block in range(self._place.blocks):
            self._packed(block)

    def _missing_blocks(self, rows: Any) -> Sequence[int]:
        bits = self._place.block_bits
        if isinstance(rows, int):
            return (rows >> bits,) if self._is_missing[rows >> bits] else ()
        if isinstance(rows, np.ndarray) and rows.size > 256 * len(self._is_missing):  # They will hardly miss a block.
            rows = slice(rows.min(), rows.max() + 1)
        if isinstance(rows, slice):
            start, end, _ = rows.indices(len(self))
            return [block for block in range(start >> bits, (end - 1 >> bits) + 1) if self._is_missing[block]]
        blocks = np.asarray(rows, np.int64) >> bits
        blocks = blocks[self._is_missing.take(blocks)]
        return np.flatnonzero(np.bincount(blocks)).tolist() if len(blocks) else ()

    def _read(self, block: int) -> None:
        bits = self._place.block_bits
        content = zstd.ZstdDecompressor().decompress(self._packed(block))
        rows = _decoded(content, self._place, min(1 << bits, len(self) - (block << bits)))
        self._array[block << bits : block + 1 << bits] = rows if self._codes is None else self._codes[:].take(rows)
        self._is_missing[block] = False
        size = len(rows) * (_STRING_BYTES if self._place.kind == STRINGS else self._array.itemsize)
        self.nbytes += size
        self._spend(size)

    def _packed(self, block: int) -> bytes:
        start = self._table.item(block - 1, 0) if block else 0
        end, checksum = self._table[block].tolist()
        return self._file.verified(self._start + start, end - start, checksum)


def by_frequency(column: np.ndarray | Sequence[str]) -> tuple[np.ndarray, np.ndarray] | None:
    """A long column of words' numbers compresses by a quarter more if the commonest have the lowest.

    This gives the column in such codes, and what each code stands for; or None if that is not worth it.
    """
    if not isinstance(column, np.ndarray) or len(column) < 2**15 or column.min() < 0:
        return None
    if not 1_000 < column.max() < len(column) // 8 or _is_rising(column):
        return None
    codes = np.argsort(-np.bincount(column), kind="stable")
    return codes.argsort().astype(column.dtype)[column], codes


def _is_rising(column: np.ndarray) -> bool:
    return 8 * int(np.count_nonzero(column[1:] < column[:-1])) < len(column)


def pack_column(column: np.ndarray | Sequence[str], start: int) -> tuple[Place, bytes]:
    """Numbers take the narrowest type that holds them."""
    is_rising = False
    if not isinstance(column, np.ndarray):
        kind = STRINGS
    elif column.dtype == bool:
        kind = BITS
    else:
        low = int(column.min(initial=0))
        high = int(column.max(initial=0))
        kind = np.min_scalar_type(min(low, -high - 1) if low < 0 else high).newbyteorder("<").str
        column = column.astype(kind)
        is_rising = high > 255 and _is_rising(column)
    place = Place(kind, len(column), start, 0, 0, _BLOCK_BITS.get(kind, _NUMBER_BLOCK_BITS), is_rising)
    compressor = zstd.ZstdCompressor(level=1)
    blocks = []
    for block in range(place.blocks):
        parts = _encoded(column[block << place.block_bits : block + 1 << place.block_bits], place)
        blocks.append(
            b"".join(compressor.compress(part, compressor.FLUSH_BLOCK) for part in parts) + compressor.flush()
        )
    table = np.column_stack([np.cumsum(list(map(len, blocks))), list(map(zlib.crc32, blocks))]).astype("<u4")
    pieces = [table.tobytes(), *blocks] if blocks[1:] else blocks
    return place._replace(size=sum(map(len, pieces)), checksum=zlib.crc32(pieces[0])), b"".join(pieces)


def _encoded(rows: Any, place: Place) -> list[bytes]:
    """All the numbers' lowest bytes come first, then the next, which compresses far better."""
    if place.kind == STRINGS:
        text = SEPARATOR.join([*rows, ""])
        if text.count(SEPARATOR) != len(rows):
            return _encoded([string.replace(SEPARATOR, " ") for string in rows], place)
        return [text.encode(errors="surrogatepass")]
    if place.kind == BITS:
        return [np.packbits(rows).tobytes()]
    if place.is_rising:
        rows = np.diff(rows, prepend=np.zeros(1, rows.dtype))
    return [plane.tobytes() for plane in rows.view(np.uint8).reshape(len(rows), rows.itemsize).T]


def _decoded(content: bytes, place: Place, size: int) -> Any:
    if place.kind == STRINGS:
        return content.decode(errors="surrogatepass").split(SEPARATOR)[:-1]
    octets = np.frombuffer(content, np.uint8)
    if place.kind == BITS:
        return np.unpackbits(octets, count=size)
    rows = np.empty(size, place.kind)
    for byte, plane in enumerate(octets.reshape(rows.itemsize, size)):
        rows.view(np.uint8)[byte :: rows.itemsize] = plane
    return rows.cumsum(dtype=rows.dtype) if place.is_rising else rows


def _kind_of(place: Place) -> np.dtype:
    return np.dtype({STRINGS: object, BITS: bool}.get(place.kind, place.kind))


def _unfilled(rows: int, kind: np.dtype, is_sparse: bool) -> np.ndarray:
    """Mapped pages take no memory until they are filled. NumPy's own are quicker to fill, two megabytes at a time."""
    if is_sparse and rows and not kind.hasobject:
        return np.frombuffer(mmap.mmap(-1, rows * kind.itemsize, access=mmap.ACCESS_COPY), kind)
    return np.empty(rows, kind)
