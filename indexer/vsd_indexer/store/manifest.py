"""`index.json`: the small file whose replacement is a commit. It names every other file that a search needs."""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from vsd_indexer.records import record
from vsd_indexer.store.disk.files import Seal
from vsd_indexer.support.atomic import new_file, sync_folder
from vsd_indexer.support.errors import VsdError

FORMAT = 3
MANIFEST = "index.json"
VOLUMES = "volumes"
# A sub-folder for whatever others work out from the text. A commit that removes text deletes it.
CACHE = "cache"
INDEX_NAME = "MAIN"
# Everything in an index folder that is replaced by later commits. Nothing else there is ever deleted.
GENERATED = re.compile(
    r"MAIN_[0-9a-z]{16}\.[\w.]+|_MAIN_\d+\.toc[\d.]*|catalog-\d+[ab]\.json\.gz|order-[0-9a-f]{16}|MAIN\.tmp"
    r"|\..+\.partial"
)

# A corpus has two kinds of counts: its records, and the patterns, modifiers and frames of `records.grammar`.
Kind = Literal["records", "grammar"]
KINDS: tuple[Kind, Kind] = ("records", "grammar")


@dataclass(frozen=True)
class Shelf:
    """The counts of some of a corpus's contents, which have that `size` in words and may be joined up to `limit`.

    Each kind's counts are the sum of its `segments`. A second one corrects the first for copies that have changed.
    """

    size: int
    limit: int
    segments: dict[Kind, list[str]]


@dataclass(frozen=True)
class CorpusState:
    """`words` are those that count, and `repeats` the rest. `has_text` says that every file has its text stored.

    `order` names the file that puts the text of `volumes` in order, and `count_volumes` hold counts with no text.
    `terms` are the segments of words, each with its volumes. `totals` has each relation's sum of frequencies, and
    `records` says how many are distinct. `extraction` is the oldest version of the rules that counted any stored text.
    """

    shelves: dict[str, Shelf]
    totals: dict[Kind, dict[str, int]] = field(default_factory=dict)
    records: int = 0
    files: int = 0
    words: int = 0
    parsers: list[str] = field(default_factory=list)
    fingerprint: str = ""
    has_imports: bool = False
    has_text: bool = False
    dates: str | None = None
    repeats: int = 0
    volumes: list[str] = field(default_factory=list)
    count_volumes: list[str] = field(default_factory=list)
    order: str | None = None
    terms: dict[str, list[str]] = field(default_factory=dict)
    extraction: int | None = None

    def segments(self, kind: Kind) -> list[str]:
        return [segment for shelf in self.shelves.values() for segment in shelf.segments.get(kind, ())]

    @property
    def all_segments(self) -> list[str]:
        return [*self.segments("records"), *self.segments("grammar"), *self.terms]


@dataclass(frozen=True)
class Manifest:
    generation: int = 0
    language: str | None = None
    corpora: dict[str, CorpusState] = field(default_factory=dict)
    files: dict[str, Seal] = field(default_factory=dict)

    @property
    def volumes(self) -> set[str]:
        return {volume for corpus in self.corpora.values() for volume in corpus.volumes + corpus.count_volumes}

    @property
    def contents_file(self) -> str:
        """Whoosh's table of contents."""
        return f"_{INDEX_NAME}_{self.generation}.toc"

    @property
    def catalog_files(self) -> tuple[str, str]:
        """There are two copies, since nothing could rebuild it."""
        return f"catalog-{self.generation}a.json.gz", f"catalog-{self.generation}b.json.gz"

    @classmethod
    def of(cls, index: dict[str, Any]) -> "Manifest":
        manifest = msgspec.convert(index, cls)
        if not all(map(GENERATED.fullmatch, manifest.files)) or not all(map(str.isalnum, manifest.volumes)):
            raise ValueError("it names a file outside the index")
        return manifest

    def write(self, folder: Path) -> None:
        index = asdict(self)
        with new_file(folder / MANIFEST) as file:
            file.write(json.dumps({"vsd_index_format": FORMAT, "checksum": checksum(index), "index": index}).encode())
        sync_folder(folder)

    @property
    def is_outdated(self) -> bool:
        """Whether any stored text was counted by older rules than today's."""
        return any(it.extraction is not None and it.extraction < record.EXTRACTION for it in self.corpora.values())

    def files_of_records(self, corpus: str) -> list[str]:
        """Those that a corpus's counts of records are read from."""
        segments = self.corpora.get(corpus, CorpusState({})).segments("records")
        return [self.contents_file, *map(segment_file, segments)]


def segment_file(segment: str) -> str:
    return f"{INDEX_NAME}_{segment}.seg"


def is_index(folder: Path) -> bool:
    """Whether a folder holds an index, even a damaged one."""
    if any(folder.glob("catalog-*.json.gz")) and ((folder / VOLUMES).is_dir() or any(folder.glob("MAIN_*.seg"))):
        return True
    return (folder / MANIFEST).is_file() and b'"vsd_index_format"' in (folder / MANIFEST).read_bytes()


def require_index(folder: Path) -> None:
    if not is_index(folder):
        raise VsdError(f"There is no index in {folder}. Make one with `vsd index add`, or name one with --index.")


def checksum(index: object) -> str:
    return hashlib.sha256(json.dumps(index, sort_keys=True).encode()).hexdigest()[:16]
