"""Opens Zstandard as `gzip.open` does gzip. The library's own reader neither rewinds nor notices a cut."""

import io
from collections.abc import Iterator
from typing import IO, Any

import zstandard

# The dumps of Reddit are packed with `--long=31`, which needs more than the library allows unasked.
LARGEST_WINDOW = 2**31
# A step can expand 30,000 times, so it is small.
STEP = 4096

Error = zstandard.ZstdError


def open_zstd(packed: IO[bytes]) -> IO[bytes]:
    """The decompressed bytes, as a stream that can seek."""
    return io.BufferedReader(_Decompressed(packed))


def _blocks(packed: IO[bytes]) -> Iterator[bytes]:
    """The content of each frame in turn. Files that were joined or packed in parallel have several."""
    decompressor = zstandard.ZstdDecompressor(max_window_size=LARGEST_WINDOW)
    packed.seek(0)
    data = packed.read(STEP)
    while data:
        frame = decompressor.decompressobj()
        yield frame.decompress(data)
        while not frame.eof:
            data = packed.read(STEP)
            if not data:
                raise EOFError("it ends inside a frame")
            yield frame.decompress(data)
        data = frame.unused_data or packed.read(STEP)


class _Decompressed(io.RawIOBase):
    """To go back, it starts again."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = packed
        self._restart()

    def _restart(self) -> None:
        self._blocks = filter(None, _blocks(self._packed))
        self._unread = memoryview(b"")
        self._position = 0

    def _take(self, size: int) -> memoryview:
        self._unread = self._unread or memoryview(next(self._blocks, b""))
        taken = self._unread[:size]
        self._unread = self._unread[size:]
        self._position += len(taken)
        return taken

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        taken = self._take(len(buffer))
        buffer[: len(taken)] = taken
        return len(taken)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self._take(LARGEST_WINDOW):
            pass
        target = offset if whence == io.SEEK_SET else self._position + offset
        if target < self._position:
            self._restart()
        while self._position < target and self._take(target - self._position):
            pass
        return self._position
