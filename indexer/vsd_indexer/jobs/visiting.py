"""What a walk over some paths met, and so which of a corpus's files are no longer there."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from vsd_indexer.readers import STDIN
from vsd_indexer.readers.sources import Place, is_hidden
from vsd_indexer.store.catalog import Corpus


@dataclass
class Visit:
    names: set[str] = field(default_factory=set)
    archives: set[str] = field(default_factory=set)
    unread: set[str] = field(default_factory=set)

    def met(self, place: Place) -> None:
        self.names.add(place.name)
        if place.archive not in ("", STDIN):
            self.archives.add(place.archive)

    def failed(self, place: Place) -> None:
        self.unread.add(place.found_at)

    def gone(self, corpus: Corpus, folders: list[str]) -> list[str]:
        """The files that came from these folders or from the archives met. What could not be read is not gone."""
        roots = tuple(map(_inside, [*map(os.path.realpath, folders), *self.archives]))
        unread = tuple(map(_inside, self.unread))
        names = (
            name
            for name, version in (corpus.versions() if roots else ())
            if name not in self.names
            and version.found_at.startswith(roots)
            and not _inside(version.found_at).startswith(unread)
            and not _is_passed_over(version.found_at, roots)
        )
        return list(dict.fromkeys(names))


def _inside(path: str) -> str:
    return path.rstrip(os.sep) + os.sep


def _is_passed_over(path: str, roots: tuple[str, ...]) -> bool:
    """Whether a file is there but hidden: it was added by its own name, so the folder's walk says nothing about it."""
    root = next(root for root in roots if path.startswith(root))
    return any(map(is_hidden, Path(path).relative_to(root).parts)) and Path(path).exists()
