"""Files and folders that appear whole or not at all."""

import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from vsd_indexer.support.errors import VsdError

PARTIAL = ".partial"


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, and take its place only after the content is on disk."""
    partial = _beside(path)
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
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
    partial = _beside(path)
    partial.mkdir(parents=True, mode=0o755)
    try:
        yield partial
        try:
            partial.rename(path)
        except OSError:
            if not path.is_dir():
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def sync_file(path: Path) -> None:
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
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")
