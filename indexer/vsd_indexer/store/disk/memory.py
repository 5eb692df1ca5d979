"""The limit on what a process keeps of the columns that it has read."""

import threading
from typing import Protocol
from weakref import WeakSet

# A long-lived process keeps the whole of an index of 25 million words. A command seldom reads anything twice.
MEGABYTES = 500
MEGABYTES_OF_COMMAND = 80


class Keeper(Protocol):
    last_read: float

    @property
    def nbytes(self) -> int: ...

    def forget(self) -> None: ...


class _Memory:
    """Once the files keep more than `megabytes` together, those that were read longest ago forget theirs."""

    def __init__(self) -> None:
        self.megabytes = MEGABYTES
        self._files: WeakSet[Keeper] = WeakSet()
        self._spent = 0
        self._lock = threading.Lock()

    def watch(self, file: Keeper) -> None:
        with self._lock:
            self._files.add(file)

    def spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self.megabytes * 2**20:
            room = self.megabytes * 2**20 * 7 // 8
            with self._lock:
                files = sorted(self._files, key=lambda file: file.last_read)
                sizes = [file.nbytes for file in files]
                while sum(sizes) > room and files[1:]:
                    files.pop(0).forget()
                    sizes.pop(0)
                self._spent = min(sum(sizes), room)


memory = _Memory()
