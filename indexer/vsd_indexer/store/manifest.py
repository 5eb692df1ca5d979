"""`index.json`: the small file whose replacement is a commit. It names every other file that a search needs."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from vsd_indexer.support.atomic import new_file, sync_folder
from vsd_indexer.support.errors import DamagedError, VsdError

FORMAT = 1
MANIFEST = "index.json"
CHUNKS = "chunks"
# Everything in an index folder that is replaced by later commits. Nothing else there is ever deleted.
GENERATED = re.compile(
    r"MAIN_[0-9a-z]{16}\.[\w.]+|_MAIN_\d+\.toc[\d.]*|catalog-\d+[ab]\.json\.gz|MAIN\.tmp|\..+\.partial"
)


@dataclass(frozen=True)
class Extent:
    """A segment's list entries, as written and as still live."""

    id: str
    written: int
    live: int


@dataclass(frozen=True)
class CorpusState:
    """`totals` is the sum of all frequencies in each relation. `segments` are oldest first."""

    files: int = 0
    words: int = 0
    has_imports: bool = False
    parsers: list[str] = field(default_factory=list)
    fingerprint: str = ""
    totals: dict[str, int] = field(default_factory=dict)
    segments: list[Extent] = field(default_factory=list)

    @property
    def records(self) -> int:
        """Each distinct record is listed twice, under its verb and under its noun."""
        return sum(segment.live for segment in self.segments) // 2


@dataclass(frozen=True)
class Manifest:
    """`files` gives each file's size and SHA-256."""

    generation: int = 0
    language: str | None = None
    corpora: dict[str, CorpusState] = field(default_factory=dict)
    files: dict[str, tuple[int, str]] = field(default_factory=dict)


def is_index(folder: Path) -> bool:
    """Whether a folder holds an index, even a damaged one."""
    if any(folder.glob("catalog-*.json.gz")) and (folder / CHUNKS).is_dir():
        return True
    return (folder / MANIFEST).is_file() and b'"vsd_index_format"' in (folder / MANIFEST).read_bytes()


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        stored = json.loads(path.read_bytes())
        check_format(stored["vsd_index_format"], folder)
        if stored["checksum"] != _checksum(stored["index"]):
            raise ValueError("its checksum is wrong")
        index = stored["index"]
        corpora = {
            name: CorpusState(**corpus | {"segments": [Extent(**extent) for extent in corpus["segments"]]})
            for name, corpus in index["corpora"].items()
        }
        if not all(map(GENERATED.fullmatch, index["files"])):
            raise ValueError("it names a file outside the index")
        return Manifest(int(index["generation"]), index["language"], corpora, index["files"])
    except FileNotFoundError:
        raise DamagedError(path, "it is missing") from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise DamagedError(path, str(error)) from None


def write_manifest(folder: Path, manifest: Manifest) -> None:
    index = asdict(manifest)
    with new_file(folder / MANIFEST) as file:
        file.write(json.dumps({"vsd_index_format": FORMAT, "checksum": _checksum(index), "index": index}).encode())
    sync_folder(folder)


def check_format(version: int, folder: Path) -> None:
    if version > FORMAT:
        raise VsdError(f"{folder} has index format {version}, and this vsd reads up to {FORMAT}. Upgrade vsd.")


def measure(path: Path) -> tuple[int, str]:
    with path.open("rb") as file:
        return path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest()


def _checksum(index: object) -> str:
    return hashlib.sha256(json.dumps(index, sort_keys=True).encode()).hexdigest()[:16]
