"""Which files each corpus holds, and which chunks each file is made of. All else can be rebuilt from this and them."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from vsd_indexer.store.manifest import FORMAT, check_format
from vsd_indexer.support.errors import DamagedError


class Content(NamedTuple):
    """One distinct text. `parser` is empty for one that came parsed or counted."""

    chunks: list[str]
    words: int
    parser: str


class Version(NamedTuple):
    """A content under a name. `fingerprint` is of the bytes and reading options, and spares reading them again."""

    content: str
    fingerprint: str
    found_at: str


@dataclass
class Corpus:
    """`parser` is a name and a version. A name has several versions after `--keep-both`."""

    parser: list[str] | None = None
    contents: dict[str, Content] = field(default_factory=dict)
    files: dict[str, list[Version]] = field(default_factory=dict)

    def live_contents(self) -> dict[str, Content]:
        return {version.content: self.contents[version.content] for _, version in self.versions()}

    def versions(self) -> Iterator[tuple[str, Version]]:
        return ((name, version) for name in sorted(self.files) for version in self.files[name])


@dataclass
class Catalog:
    """`discarded` chunks were dropped by this commit's writer, which may have been killed before it deleted them."""

    language: str | None = None
    corpora: dict[str, Corpus] = field(default_factory=dict)
    discarded: set[str] = field(default_factory=set)

    def chunks(self) -> set[str]:
        contents = (content for corpus in self.corpora.values() for content in corpus.live_contents().values())
        return {chunk for content in contents for chunk in content.chunks}

    def pack(self) -> bytes:
        corpora = {
            name: {"parser": corpus.parser, "contents": corpus.live_contents(), "files": corpus.files}
            for name, corpus in self.corpora.items()
        }
        stored = {"format": FORMAT, "language": self.language, "corpora": corpora, "discarded": sorted(self.discarded)}
        return gzip.compress(json.dumps(stored).encode(), 1, mtime=0)

    @classmethod
    def unpack(cls, packed: bytes, path: Path) -> "Catalog":
        try:
            stored = json.loads(gzip.decompress(packed))
            check_format(stored["format"], path.parent)
            corpora = {
                name: Corpus(
                    corpus["parser"],
                    {key: Content(*content) for key, content in corpus["contents"].items()},
                    {file: [Version(*version) for version in versions] for file, versions in corpus["files"].items()},
                )
                for name, corpus in stored["corpora"].items()
            }
            catalog = cls(stored["language"], corpora, set(stored["discarded"]))
            if not all(chunk.isalnum() for chunk in catalog.chunks() | catalog.discarded):
                raise ValueError("it names a file outside the index")
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise DamagedError(path, str(error)) from None
        return catalog


def catalog_files(generation: int) -> tuple[str, str]:
    """There are two copies, since nothing could rebuild it."""
    return f"catalog-{generation}a.json.gz", f"catalog-{generation}b.json.gz"
