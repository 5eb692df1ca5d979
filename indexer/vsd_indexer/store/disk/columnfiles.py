"""Named columns, in memory or in one immutable file, and the limit on what a process keeps of such files."""

import json
import struct
import threading
import time
import zlib
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np

from vsd_indexer.store.disk.blocks import Place, StoredColumn, by_frequency, pack_column
from vsd_indexer.store.disk.columns import Coded, Column
from vsd_indexer.store.disk.files import OpenFile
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
            self.last_read = time.monotonic()
            memory.spend(_size(value))
        return value

    def forget(self) -> None:
        self._kept = {}

    def verify(self) -> None:
        for name in self._places:
            self._stored(name).verify()

    def _column(self, name: str) -> Any:
        column = self._kept.get(name)
        return self.cached(name, lambda: self._stored(name)) if column is None else column

    def _stored(self, name: str) -> Any:
        place = self._places[name]
        codes = self._stored(name + _CODES) if name + _CODES in self else None
        return StoredColumn(self._file, self._start + place.start, place, memory.spend, codes)


class _Memory:
    """Once the files of a process keep more than `megabytes`, those that were read longest ago forget theirs."""

    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self._files: WeakSet[ColumnFile] = WeakSet()
        self._spent = 0
        self._lock = threading.Lock()

    def watch(self, file: ColumnFile) -> None:
        with self._lock:
            self._files.add(file)

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self.megabytes * 2**20:
            with self._lock:
                files = sorted(self._files, key=lambda file: file.last_read)
                self._spent = sum(file.nbytes for file in files)
                for file in files[:-1]:
                    if self._spent > 0.75 * self.megabytes * 2**20:
                        self._spent -= file.nbytes
                        file.forget()
                self._spent = min(self._spent, int(0.75 * self.megabytes * 2**20))


memory = _Memory(400)


def _size(value: Any) -> int:
    overhead = 300
    return overhead + (sum(map(_size, value)) if isinstance(value, tuple) else getattr(value, "nbytes", 0))
