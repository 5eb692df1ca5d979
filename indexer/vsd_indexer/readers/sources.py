"""Finds the files under some paths, looking inside folders, archives and compression."""

import bz2
import csv
import gzip
import hashlib
import lzma
import os
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from pathlib import Path, PurePosixPath
from typing import IO, Any

from vsd_indexer.readers.document import MB
from vsd_indexer.support.compression import zstd
from vsd_indexer.support.errors import InputError, UsageError, VsdError

STDIN = "-"
DEEPEST_NESTING = 6
# A file may expand to the larger of these. Text compresses about 5 times, and very repetitive markup about 50.
FREE_EXPANSION = 256 * MB
EXPANSION_FACTOR = 200
# The dumps of Reddit are packed with `zstd --long=31`, which needs more memory than the library takes unasked.
_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}

# An Office file is a ZIP file with such a part. Word Online numbers the name of its own.
_OFFICE_PARTS = {re.compile(r"word/document\d*\.xml"): ".docx", re.compile(r"xl/workbook\d*\.(xml|bin)"): ".xlsx"}
# Other kinds of ZIP file that are one thing, and no archive of texts.
_NOT_ARCHIVES = (".docx", ".xlsx", ".odt", ".ods", ".odp", ".pptx", ".npz", ".jar", ".whl", ".vsd")

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zstd")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\0": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": partial(zstd.open, options=_LONG_WINDOW),
}
FILE_ERRORS = (
    InputError,
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
    tarfile.TarError,
    csv.Error,
)


@dataclass(frozen=True)
class Place:
    """Where a file is. `name` has its links resolved, and `found_at` has not: "/data/a.zip/b.txt" is a member's.

    For a member, `archive` is the `found_at` of the file on disk. A file `was_named` if the user gave its own path.
    """

    name: str
    found_at: str
    was_named: bool
    archive: str = ""


@dataclass(frozen=True)
class Unreadable:
    """A file or folder that could not be opened or unpacked."""

    place: Place
    reason: str


@dataclass(frozen=True)
class Source:
    """One file's bytes, decompressed. The stream can be rewound, and stays open until the walk moves on.

    A reader adds to `remarks` what it chose, such as a column or a sheet, in short sentences without the file's name.
    """

    place: Place
    suffix: str
    stream: IO[bytes]
    size: int
    digest: str
    first_non_ascii: int
    remarks: list[str] = field(default_factory=list, compare=False)

    def remark(self, sentence: str) -> None:
        """Tell the user something about how the file was read, once however often it is read."""
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    def rewound(self, to: int = 0) -> IO[bytes]:
        """The stream, at its start or at the byte `to`."""
        self.stream.seek(to)
        return self.stream


Found = Iterator[Source | Unreadable]


@contextmanager
def naming_errors(name: object) -> Iterator[None]:
    """Put the file's name in front of whatever goes wrong with it."""
    try:
        yield
    except FILE_ERRORS as error:
        raise InputError(f"{name}: {describe(error)}") from error


def describe(error: Exception) -> str:
    """One of `FILE_ERRORS` in words that can follow a file's name."""
    if isinstance(error, VsdError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"it cannot be read ({error.strerror})"
    return f"it is damaged or cut short ({error}); get a whole copy"


def walk(paths: Iterable[str | Path], exclude: Callable[[Path], bool] = lambda _: False) -> Found:
    """Every file under the paths, in order. Hidden files and the folders that `exclude` picks are passed over."""
    for given in checked(paths):
        path = Path(given)
        if given == STDIN:
            yield from _read_file(path, was_named=True)
        elif path.is_dir():
            yield from _read_folder(path.resolve(), exclude, set())
        else:
            yield from _read_file(path.parent.resolve() / path.name, was_named=True)


def checked(paths: Iterable[str | Path]) -> list[str]:
    """The paths as strings, once it is known that they all exist."""
    given = [str(path) for path in paths]
    for path in given:
        if not path:
            raise UsageError("A path is empty. Give a file, a folder, or - for standard input.")
        if path != STDIN and not Path(path).exists():
            raise InputError(f"{path} does not exist. Check the path.")
    return given


def is_single_use(path: str) -> bool:
    """Whether a path is standard input or a pipe, which can be read only once and has no lasting name."""
    return path == STDIN or not (Path(path).is_file() or Path(path).is_dir())


def is_hidden(name: str) -> bool:
    """Whether a name is a dot file's, or that of something that Office, macOS or Windows leaves in folders."""
    return (name.startswith((".", "~$")) and name != "..") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _read_folder(folder: Path, exclude: Callable[[Path], bool], seen: set[Path]) -> Found:
    if folder.resolve() in seen or exclude(folder):
        return
    seen.add(folder.resolve())
    try:
        entries = [(entry, entry.is_dir(), entry.is_file()) for entry in sorted(folder.iterdir())]
    except OSError as error:
        yield Unreadable(Place(str(folder), str(folder), False), describe(error))
        return
    for entry, is_folder, is_file in entries:
        if is_hidden(entry.name):
            continue
        if is_folder:
            yield from _read_folder(entry, exclude, seen)
        elif is_file:
            yield from _read_file(entry, was_named=False)
        else:
            yield Unreadable(Place(str(entry), str(entry), False), "it is a broken link or a device")


def _read_file(path: Path, was_named: bool) -> Found:
    is_stdin = str(path) == STDIN
    place = Place(STDIN, STDIN, True) if is_stdin else Place(os.path.realpath(path), str(path), was_named)
    try:
        with ExitStack() as stack:
            stream: IO[bytes] = sys.stdin.buffer if is_stdin else stack.enter_context(path.open("rb"))
            if is_single_use(place.found_at):
                place = Place(STDIN, STDIN, True)
                stream = stack.enter_context(_spooled(stream))
            yield from _Unpacker(stream.seek(0, os.SEEK_END)).unpack(place, path.name, stream, 0)
    except OSError as error:
        yield Unreadable(place, describe(error))


class _Unpacker:
    """Looks inside one file on disk, and limits how many bytes it may expand to."""

    def __init__(self, size: int) -> None:
        self._limit = max(FREE_EXPANSION, EXPANSION_FACTOR * size)
        self._spent = 0

    def unpack(self, place: Place, filename: str, stream: IO[bytes], depth: int) -> Found:
        try:
            if depth > DEEPEST_NESTING:
                raise InputError(f"it is packed more than {DEEPEST_NESTING} levels deep; unpack it first")
            stream.seek(0)
            head = stream.read(512)
            suffix = PurePosixPath(filename).suffix.lower()
            stream.seek(0)
            if not head and suffix in (".zip", ".tar", ".tgz", *_COMPRESSED):
                raise EOFError("it has no bytes")
            if magic := next((magic for magic in _DECOMPRESSORS if re.match(magic, head)), None):
                inner = filename[: -len(suffix)] if suffix in _COMPRESSED else filename
                with _DECOMPRESSORS[magic](stream) as decompressed:
                    yield from self.unpack(place, inner, decompressed, depth + 1)
            elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                yield from self._zip(place, suffix, stream, depth)
            elif head[257:263] in (b"ustar\0", b"ustar "):
                yield from self._tar(place, stream, depth)
            else:
                yield self._source(place, suffix, stream)
        except FILE_ERRORS as error:
            yield Unreadable(place, describe(error))

    def _zip(self, place: Place, suffix: str, stream: IO[bytes], depth: int) -> Found:
        with zipfile.ZipFile(stream) as archive:
            self._spend(sum(member.file_size for member in archive.infolist()))
            office = (kind for part, kind in _OFFICE_PARTS.items() if any(map(part.fullmatch, archive.namelist())))
            suffix = next(office, suffix)
            if suffix in _NOT_ARCHIVES:
                yield self._source(place, suffix, stream)
                return
            for member in filterfalse(zipfile.ZipInfo.is_dir, archive.infolist()):
                try:
                    content = archive.open(member)
                except RuntimeError:
                    raise InputError("it is encrypted, or packed by an unusual method; unpack it first") from None
                yield from self._member(place, member.filename, content, depth)

    def _tar(self, place: Place, stream: IO[bytes], depth: int) -> Found:
        with tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                self._spend(member.size + tarfile.BLOCKSIZE)
                if member.isfile() and (content := archive.extractfile(member)):
                    yield from self._member(place, member.name, content, depth)
            # `tarfile` takes a cut or a bad header for the archive's end, which is really a block of zeros.
            stream.seek(archive.offset)
            if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
                raise tarfile.ReadError("the archive has no proper end")

    def _member(self, archive: Place, name: str, stream: IO[bytes], depth: int) -> Found:
        parts = PurePosixPath(name.lstrip("/")).parts
        if not any(map(is_hidden, parts)):
            inside = "".join(os.sep + part for part in parts) if archive.name != STDIN else ""
            place = Place(archive.name + inside, archive.found_at + inside, False, archive.archive or archive.found_at)
            with stream, _spooled(stream) as copy:
                yield from self.unpack(place, name, copy, depth + 1)

    def _source(self, place: Place, suffix: str, stream: IO[bytes]) -> Source:
        digest = hashlib.sha256()
        size = 0
        first_non_ascii = None
        stream.seek(0)
        while block := stream.read(MB):
            self._spend(len(block))
            digest.update(block)
            if first_non_ascii is None and not block.isascii():
                first_non_ascii = size + len(block) - len(block.lstrip(bytes(range(128))))
            size += len(block)
        return Source(place, suffix, stream, size, digest.hexdigest(), first_non_ascii or 0)

    def _spend(self, size: int) -> None:
        self._spent += size
        if self._spent > self._limit:
            raise InputError(f"it expands to over {self._limit // MB:,} MB; if that is right, unpack it first")


@contextmanager
def _spooled(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A copy that can be rewound: in memory if small, else in a temporary file with no name."""
    with tempfile.SpooledTemporaryFile(32 * MB) as copy:
        shutil.copyfileobj(stream, copy)
        yield copy
