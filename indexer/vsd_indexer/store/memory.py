"""Caches of what has been read from disk or worked out from it."""

import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")


class Cache:
    """Drops the least recently used values. A value is bytes, or tells its size in `nbytes`."""

    def __init__(self, megabytes: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(megabytes * 2**20, getsizeof=_size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        with self._lock:
            value = self._values.get(key)
        if value is None:
            value = compute()
            with self._lock, suppress(ValueError):  # It is larger than the whole cache.
                self._values[key] = value
        return value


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


def _size(value: Any) -> int:
    overhead = 300
    return overhead + (len(value) if isinstance(value, bytes) else value.nbytes)


# Shared by all the indexes of a process.
BLOCKS = Cache(32)
COLUMNS = Cache(400)
