"""An index's files, read from any thread and verified by the block."""

import base64
import io
import os
import threading
import weakref
import zlib
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache, cached

from vsd_indexer.support.errors import DamagedError

T = TypeVar("T")

BLOCK = 2**14
CHECKSUM_BYTES = 4

# A file that is held open can still be read after a commit has deleted it. Any others are opened for each read, so
# that no number of corpora uses up a process's descriptors. Windows could not delete an open file, so it holds none.
_descriptors = threading.Semaphore(48 if hasattr(os, "pread") else 0)


class Memo:
    """Values that live as long as their owner. Each is computed once, however many threads ask at the same time."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._values:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._values:
                    self._values[key] = compute()
        return self._values[key]


# The blocks of sealed files that were last read, by all the indexes of a process.
@cached(LRUCache(32 * 2**20 // BLOCK), key=lambda key, _: key, lock=threading.Lock())
def _cached_block(_key: Hashable, read: Callable[[], bytes]) -> bytes:
    return read()


class Seal(NamedTuple):
    """What a file must be: its size, and the CRC-32 of each of its blocks, in base 64."""

    size: int
    checksums: str


class OpenFile:
    """An immutable file, read by position. It closes when its last user lets go."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None
        try:
            with path.open("rb", buffering=0) as file:
                self.size = file.seek(0, os.SEEK_END)
                if _descriptors.acquire(blocking=False):
                    self._descriptor = os.dup(file.fileno())
                    weakref.finalize(self, _release, self._descriptor)
        except FileNotFoundError:
            raise DamagedError(path, "it is missing") from None

    def read(self, start: int, size: int) -> bytes:
        if self._descriptor is not None:
            return os.pread(self._descriptor, size, start)
        try:
            with self.path.open("rb") as file:
                file.seek(start)
                return file.read(size)
        except FileNotFoundError:
            raise DamagedError(self.path, "it is missing, unless the index was changed just now") from None

    def verified(self, start: int, size: int, checksum: int) -> bytes:
        content = self.read(start, min(size, self.size))
        if not content or zlib.crc32(content) != checksum:
            raise DamagedError(self.path, "its checksum is wrong")
        return content

    def checksums(self) -> bytes:
        """Of each block, as it is on the disk now."""
        at_once = 64 * BLOCK
        return b"".join(_checksums(self.read(start, at_once)) for start in range(0, self.size, at_once))


class SealedFile(OpenFile):
    """A file whose stream gives out no byte that differs from what was written."""

    def __init__(self, path: Path, seal: Seal) -> None:
        super().__init__(path)
        self.seal = seal
        self._expected = base64.b64decode(seal.checksums)
        self._cache_key = object()
        if self.size != seal.size:
            raise DamagedError(path, "its size has changed")

    def verify(self) -> None:
        if self.checksums() != self._expected:
            raise DamagedError(self.path, "its checksum is wrong")

    def stream(self) -> io.BufferedReader:
        return io.BufferedReader(_Stream(self), buffer_size=1024)

    def block(self, number: int) -> bytes:
        return _cached_block((self._cache_key, number), lambda: self._read_block(number))

    def _read_block(self, number: int) -> bytes:
        block = self.read(number * BLOCK, BLOCK)
        start = number * CHECKSUM_BYTES
        if not block or _checksums(block) != self._expected[start : start + CHECKSUM_BYTES]:
            raise DamagedError(self.path, "its checksum is wrong")
        return block


class _Stream(io.RawIOBase):
    def __init__(self, file: SealedFile) -> None:
        self._file = file
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._file.size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._file.size:
            return 0
        number, start = divmod(self._position, BLOCK)
        content = self._file.block(number)[start : start + len(buffer)]
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)


def seal_of(path: Path) -> Seal:
    file = OpenFile(path)
    return Seal(file.size, base64.b64encode(file.checksums()).decode())


def _checksums(content: bytes) -> bytes:
    blocks = (memoryview(content)[start : start + BLOCK] for start in range(0, len(content), BLOCK))
    return b"".join(zlib.crc32(block).to_bytes(CHECKSUM_BYTES, "little") for block in blocks)


def _release(descriptor: int) -> None:
    os.close(descriptor)
    _descriptors.release()
