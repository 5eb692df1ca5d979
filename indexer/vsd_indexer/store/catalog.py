"""Which files each corpus holds, and which chunks each file is made of. All else can be rebuilt from this and them.

A project folder may have been moved or copied whole, or the index alone. The files are taken to have come along if
they are found in the same place as before, seen from the index.
"""

import gzip
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any, Literal, NamedTuple

import msgspec

from vsd_indexer.store.manifest import FORMAT
from vsd_indexer.support.errors import NotFoundError

# The options that a file is read with, such as `text_field`, by name. Those left to their defaults are absent.
Options = dict[str, str]
Stored = Literal["text", "records", "counts"]

Move = Callable[[str], str]


class Content(NamedTuple):
    """One distinct text. `parser` is empty for one that came parsed or counted.

    `stored` is "text"; or "records", each paragraph's, with the setting `examples: 0`; or only "counts".
    `reading` and `extraction` are the versions of the code that read it and that found its records, or 0 if unknown.
    A commit gives it the `shelf` that has its counts.
    """

    chunks: list[str]
    words: int
    parser: str
    stored: Stored = "counts"
    reading: int = 0
    extraction: int = 0
    shelf: str = ""

    @property
    def is_import(self) -> bool:
        return self.stored == "counts" and not self.words

    @property
    def is_sampled(self) -> bool:
        """Whether its text was counted with only some sample sentences kept, as vsd 1 did."""
        return self.stored == "counts" and self.words > 0


class Version(NamedTuple):
    """A content under a name. `fingerprint` is of the bytes and the options, and spares reading them again."""

    content: str
    fingerprint: str
    found_at: str
    options: Options | None = None


@dataclass
class Corpus:
    """`parser` is a name and a version. A name has several versions after `--keep-both`.

    `folders` has the options that a folder or an archive was added with, for files that appear in it later.
    `lost` are damaged chunks of counts that the segments still include. Nothing could make those segments again.
    """

    parser: list[str] | None = None
    contents: dict[str, Content] = field(default_factory=dict)
    files: dict[str, list[Version]] = field(default_factory=dict)
    folders: dict[str, Options] = field(default_factory=dict)
    keeps_repeats: bool = False
    dates: str | None = None
    lost: list[str] = field(default_factory=list)

    def live_contents(self) -> dict[str, Content]:
        return {it.content: self.contents[it.content] for versions in self.files.values() for it in versions}

    def versions(self) -> Iterator[tuple[str, Version]]:
        """In reading order, which does not depend on the order of adding."""
        for name in sorted(self.files):
            versions = self.files[name]
            for version in sorted(versions, key=lambda version: version.content) if versions[1:] else versions:
                yield name, version

    def named_contents(self) -> Iterator[tuple[str, Content]]:
        """In reading order, under each of their names."""
        return ((name, self.contents[version.content]) for name, version in self.versions())

    def as_committed(self) -> "Corpus":
        """A copy that later edits do not change."""
        return replace(self, contents=self.live_contents(), files=dict(self.files))

    def counted_chunks(self) -> list[str]:
        """The chunks of counts with no text, each as many times as it counts."""
        return [chunk for it in self.live_contents().values() if it.stored == "counts" for chunk in it.chunks]

    def names_with(self, chunks: Collection[str]) -> list[str]:
        """The files that have any of some chunks."""
        wanted = set(chunks)
        return sorted({name for name, content in self.named_contents() if not wanted.isdisjoint(content.chunks)})

    def live_folders(self) -> dict[str, Options]:
        """Those that still hold a file. The path of any other must not stay on the disk."""
        versions = self.versions() if self.folders else ()
        parents = {Path(path).parent for name, version in versions for path in (name, version.found_at)}
        holders = {str(folder) for parent in parents for folder in (parent, *parent.parents)}
        return {folder: options for folder, options in self.folders.items() if folder in holders}

    def move(self, moved: Move) -> None:
        """Know files and folders by their new paths."""
        files: dict[str, list[Version]] = {}
        for name, version in self.versions():
            files.setdefault(moved(name), []).append(version._replace(found_at=moved(version.found_at)))
        self.files = files
        self.folders = {moved(path): options for path, options in self.folders.items()}


@dataclass
class Catalog:
    """`discarded` volumes may hold removed text, and the writer may have been killed before it deleted them."""

    language: str | None = None
    corpora: dict[str, Corpus] = field(default_factory=dict)
    discarded: list[str] = field(default_factory=list)
    format: int = FORMAT

    @classmethod
    def of(cls, stored: dict[str, Any], folder: Path) -> "Catalog":
        """Files are known by their new paths if they have moved with the index."""
        catalog = msgspec.convert(stored, cls)
        if not all(name.isalnum() for name in (*catalog.chunks(), *catalog.discarded)):
            raise ValueError("it names a file outside the index")
        for corpus in catalog.corpora.values():
            if moved := relocation(corpus.files, stored["home"], folder):
                corpus.move(moved)
        return catalog

    def require(self, corpus: str) -> None:
        if corpus not in self.corpora:
            raise NotFoundError(f"The index has no corpus {corpus!r}. It has: {', '.join(self.corpora) or 'none'}.")

    def chunks(self) -> set[str]:
        contents = (content for corpus in self.corpora.values() for content in corpus.live_contents().values())
        return {chunk for content in contents for chunk in content.chunks}

    def pack(self, folder: Path) -> bytes:
        corpora = {
            name: vars(corpus) | {"contents": corpus.live_contents(), "folders": corpus.live_folders()}
            for name, corpus in self.corpora.items()
        }
        stored = vars(self) | {"format": FORMAT, "home": str(folder.resolve()), "corpora": corpora}
        return gzip.compress(json.dumps(stored).encode(), 1, mtime=0)


def relocation(names: Iterable[str], home: str, folder: Path) -> Move | None:
    """A function from old paths to new ones, if any file has moved. `home` is where the index was."""
    folder = folder.resolve()
    if home == str(folder):
        return None
    paths = absolute_paths(names)
    moves = []
    for level, (old, new) in enumerate(zip(_parsed(home).parents, folder.parents, strict=False)):
        inside = [path.relative_to(old) for path in paths if path.is_relative_to(old)]
        paths = [path for path in paths if not path.is_relative_to(old)]
        if old != new and inside and _has_moved(inside, Path(old), new, is_beside=level == 0):
            moves.append((old, new))
    return moving(moves) if moves else None


def moving(moves: Sequence[tuple[PurePath, Path]]) -> Move:
    """`moves` are folders' old and new places."""

    def moved(name: str) -> str:
        path = _parsed(name)
        for old, new in moves:
            if path.is_relative_to(old):
                return str(new.joinpath(*path.relative_to(old).parts))
        return name

    return moved


def absolute_paths(names: Iterable[str]) -> list[PurePath]:
    """Those of some names that are paths, as that of standard input is not."""
    return [path for path in map(_parsed, names) if path.is_absolute()]


def has_file(folder: Path, file: PurePath) -> bool:
    """Whether a folder has a file, or the archive that the file is a member of."""
    return any(folder.joinpath(*place.parts).is_file() for place in (file, *file.parents))


def _has_moved(inside: list[PurePath], old: Path, new: Path, is_beside: bool) -> bool:
    """In the index's own parent, a folder of the right name will do: all its files may be new since the move."""
    entries = {path.parts[0] for path in inside}
    if is_beside:
        return not old.exists() or any((new / entry).exists() for entry in entries)
    if any((new / entry).exists() and not (old / entry).exists() for entry in entries):
        return True
    return any(has_file(new, path) for path in inside)


def _parsed(name: str) -> PurePath:
    """The index may come from another system."""
    return PurePosixPath(name) if name.startswith("/") else PureWindowsPath(name)
