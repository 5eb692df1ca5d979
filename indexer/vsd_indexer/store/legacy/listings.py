"""The manifest and the catalog of an old format, as JSON, made to read like today's."""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any

from vsd_indexer.store.catalog import absolute_paths, has_file
from vsd_indexer.store.disk.files import Seal, seal_of
from vsd_indexer.store.manifest import FORMAT, is_index
from vsd_indexer.support.errors import DamagedError


def convert_manifest(index: dict[str, Any], version: int, folder: Path) -> None:
    """An old corpus's segments are one shelf. Format 1 has no counts of grammar, and one SHA-256 for each file."""
    for corpus in index["corpora"].values() if version < FORMAT else ():
        counts = corpus["counts"] if version > 1 else {"records": corpus}
        segments = {kind: [segment["id"] for segment in it["segments"]] for kind, it in counts.items()}
        corpus |= {
            "shelves": {"": {"size": 0, "limit": 0, "segments": segments}},
            "totals": {kind: it["totals"] for kind, it in counts.items()},
            "records": sum(segment["live"] for segment in counts["records"]["segments"]) // 2,
            "order": None,
            "extraction": 0 if corpus.get("volumes") else None,
        }
    if version == 1:
        index["files"] = {name: _seal(folder / name, *old) for name, old in index["files"].items()}


def convert_catalog(stored: dict[str, Any], folder: Path) -> None:
    """Format 1 does not say where the index was."""
    if stored["format"] == 1:
        names = [name for corpus in stored["corpora"].values() for name in corpus["files"]]
        stored["home"] = str(_likely_home(absolute_paths(names), folder.resolve()))


@lru_cache(maxsize=1024)
def former_name(field: str) -> str:
    """What format 2 called a field, and so what a choice of `--fields` that it remembers says: `c++` was `c_`."""
    return re.sub(r"[^\w.]+", "_", field)


def _seal(path: Path, size: int, sha256: str) -> Seal:
    """A damaged file gets a seal that nothing matches, so that the error comes when it is read or checked."""
    with suppress(DamagedError, FileNotFoundError), path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
            return seal_of(path)
    return Seal(size, "")


def _likely_home(paths: list[PurePath], folder: Path) -> PurePath:
    """If /old/texts/a.txt is now texts/a.txt beside the index, the index was in /old.

    That holds only if the file is gone from there, or an index of the same name is still there.
    """
    if any(path.is_relative_to(folder.parent) for path in paths):
        return folder
    for path in paths:
        for old in reversed(path.parents):
            inside = path.relative_to(old)
            if has_file(folder.parent, inside) and (
                not has_file(Path(old), inside) or is_index(Path(old) / folder.name)
            ):
                return old / folder.name
    return folder
