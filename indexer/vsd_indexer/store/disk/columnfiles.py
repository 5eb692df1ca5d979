"""Named columns, in memory or in one immutable file."""

import json
import struct
import time
import zlib
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from vsd_indexer.store.disk.blocks import Place, StoredColumn, by_frequency, pack_column
from vsd_indexer.store.disk.columns import Coded, Column
from vsd_indexer.store.disk.files import OpenFile
from vsd_indexer.store.disk.memory import memory
from vsd_indexer.support.errors import DamagedError

# The size of the directory that follows, and its CRC-32.
_HEADER = struct.Struct("<2I")
_VALUES = ".values"
_CODES = ".codes"
ALL = slice(None)
T = TypeVar("T")


class Table:
    """Columns in memory. One of strings is two: numbers, and the sorted `NAME.values` that they stand for."""

    def __init__(self, columns: Mapping[str, Column]) -> None:
        self._kept: dict[Hashable, Any] = {}
        for name, column in columns.items():
            self._keep_column(name, column)

    def numbers(self, name: str, rows: np.ndarray | slice = ALL) -> np.ndarray:
        return self._column(name)[rows]

    def strings(self, name: str, rows: np.ndarray | slice = ALL) -> Coded:
        return Coded(self._column(name + _VALUES), self._column(name)[rows])

    def lexicon(self, name: str) -> Coded:
        """The distinct strings of a column, without reading its rows."""
        return Coded(self._column(name + _VALUES), np.empty(0, int))

    def rows(self, name: str) -> int:
        return len(self._column(name))

    def pack(self) -> bytes:
        places = {}
        body = bytearray()
        for name, column in self._kept.items():
            for own_name, own in zip((name, f"{name}{_CODES}"), by_frequency(column) or [column], strict=False):
                places[own_name], packed = pack_column(own, len(body))
                body += packed
        directory = json.dumps(places, separators=(",", ":")).encode()
        return _HEADER.pack(len(directory), zlib.crc32(directory)) + directory + body

    def _column(self, name: str) -> Any:
        return self._kept[name]

    def _keep_column(self, name: str, column: Column) -> None:
        if isinstance(column, Coded):
            self._kept[name + _VALUES] = list(column.values)
        self._kept[name] = column.numbers if isinstance(column, Coded) else column


class ColumnFile(Table):
    def __init__(self, path: Path) -> None:
        super().__init__({})
        self.path = path
        self.last_read = 0.0
        self._file = OpenFile(path)
        size, checksum = _HEADER.unpack(self._file.read(0, _HEADER.size).ljust(_HEADER.size))
        directory = self._file.verified(_HEADER.size, size, checksum)
        self._places = {name: Place(*place) for name, place in json.loads(directory).items()}
        self._start = _HEADER.size + size
        if self._start + sum(place.size for place in self._places.values()) != self._file.size:
            raise DamagedError(path, "its size has changed")
        memory.watch(self)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    @property
    def names(self) -> list[str]:
        return [name for name in self._places if not name.endswith((_VALUES, _CODES))]

    @property
    def nbytes(self) -> int:
        return sum(map(_size, list(self._kept.values())))

    def read(self, name: str, rows: np.ndarray | slice = ALL) -> Any:
        """Some rows of a column of either kind."""
        return self.strings(name, rows) if name + _VALUES in self else self.numbers(name, rows)

    def rows(self, name: str) -> int:
        return self._places[name].rows

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """An array or two worked out from the file, which are remembered for as long as there is room."""
        if (value := self._kept.get(key)) is None:
            value = self._kept[key] = compute()
            memory.spend(_size(value))
        return value

    def forget(self) -> None:
        self._kept = {}

    def verify(self) -> None:
        for name in self._places:
            self._stored(name).verify()

    def _column(self, name: str) -> Any:
        self.last_read = time.monotonic()
        column = self._kept.get(name)
        return self.cached(name, lambda: self._stored(name)) if column is None else column

    def _stored(self, name: str) -> Any:
        place = self._places[name]
        codes = self._stored(name + _CODES) if name + _CODES in self else None
        return StoredColumn(self._file, self._start + place.start, place, memory.spend, codes)


def _size(value: Any) -> int:
    overhead = 300
    return overhead + (sum(map(_size, value)) if isinstance(value, tuple) else getattr(value, "nbytes", 0))
