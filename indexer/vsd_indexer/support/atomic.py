"""Files and folders that appear whole or not at all."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from vsd_indexer.support.errors import VsdError

PARTIAL = ".partial"
# Seconds between tries to replace a file, about five in all.
PAUSES_ON_WINDOWS = tuple(0.01 * 2**tries for tries in range(9))


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only after the content is on disk."""
    partial = _beside(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace_file(partial, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def output_file(path: Path) -> Iterator[BinaryIO]:
    """`new_file` for a path that the user names, which may be a link, a pipe or a device."""
    try:
        with path.open("wb") if path.exists() and not path.is_file() else new_file(path.resolve()) as file:
            yield file
    except OSError as error:
        if str(error.filename).endswith(PARTIAL):
            error.filename = str(path)
        raise


def check_replaceable(path: Path, kind: str, opening: bytes) -> None:
    """An output may replace only an earlier one of its kind, whose first lines match the pattern `opening`."""
    if path.is_file():
        with path.open("rb") as file:
            head = file.read(4096) + file.readline(4096)
        if head and not re.match(opening, head):
            raise VsdError(f"{path} exists and is not {kind}, so it is left alone. Name another file, or delete it.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Fill a folder beside `path`, then rename it. If another process got there first, its folder stays."""
    with scratch_folder(path) as partial:
        yield partial
        try:
            partial.rename(path)
        except OSError:
            if not path.is_dir():
                raise


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """An empty folder beside `path`, for one process at a time. It is removed afterwards, or else by the next."""
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_leftovers(path.parent)
    partial = _beside(path)
    with _lock_of(path):
        partial.mkdir(mode=0o755)
        try:
            yield partial
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def remove_leftovers(folder: Path) -> None:
    """Remove the scratch folders whose processes were killed, as far as permissions allow."""
    for partial in folder.glob(f".*.????????{PARTIAL}/"):
        name = partial.name[1:].rsplit(".", 2)[0]
        with suppress(OSError), _lock_of(folder / name).acquire(timeout=0):
            shutil.rmtree(partial)


def replace_file(fresh: Path, path: Path) -> None:
    """Rename a file over another. Windows refuses while a reader or a virus scanner has either open, so it waits."""
    for pause in PAUSES_ON_WINDOWS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            fresh.replace(path)
            return
        time.sleep(pause)
    fresh.replace(path)


def sync_file(path: Path) -> None:
    """Make a file's content durable."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """Make renames in a folder durable. Windows cannot open a folder, and journals them itself."""
    if os.name != "nt":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.urandom(4).hex()}{PARTIAL}")


def _lock_of(path: Path) -> Any:
    from filelock import FileLock

    # Writable by all, since a cache may be shared and the lock file may stay.
    return FileLock(path.with_name(f".{path.name}.lock"), mode=0o666)
