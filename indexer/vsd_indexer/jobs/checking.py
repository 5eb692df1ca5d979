"""Finding damage in an index, and rebuilding what needs no parsing."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vsd_indexer.store.catalog import Catalog, catalog_files
from vsd_indexer.store.chunkfiles import chunk_path, read_table
from vsd_indexer.store.manifest import MANIFEST, Manifest, measure, read_manifest
from vsd_indexer.store.snapshot import require_index
from vsd_indexer.store.writer import Writer, locked, remove_leftovers
from vsd_indexer.support.errors import DamagedError, VsdError
from vsd_indexer.support.reporting import tracked

REBUILD = "`vsd index check --repair` rebuilds it, with no parsing"


@dataclass(frozen=True)
class Damage:
    file: str
    remedy: str


def check(folder: Path) -> list[Damage]:
    """Verify every file's checksum. It takes no lock, so it works on a read-only copy."""
    require_index(folder)
    while True:
        manifest = _manifest(folder)
        damage = [Damage(str(folder / name), REBUILD) for name in _damaged_files(folder, manifest)]
        catalog = _catalog(folder, manifest)
        for chunk, names in _damaged_chunks(folder, catalog).items():
            remedy = f"run `vsd index check --repair`, then add again or remove: {', '.join(names)}"
            damage.append(Damage(str(chunk_path(folder, chunk)), remedy))
        if not damage or manifest == _manifest(folder):  # Else a commit came in between.
            return damage


def repair(folder: Path) -> list[str]:
    """Rebuild the Whoosh files from the chunks. Returns the files whose chunks are lost, which need adding again."""
    require_index(folder)
    with locked(folder):
        manifest = _manifest(folder)
        catalog = _catalog(folder, manifest)
        lost = _damaged_chunks(folder, catalog)
        for chunk in lost:
            chunk_path(folder, chunk).unlink(missing_ok=True)
        if manifest and not _damaged_files(folder, manifest):
            writer = Writer(folder, manifest, catalog)
        else:
            for corpus in catalog.corpora.values():
                for name, version in list(corpus.versions()):
                    if not lost.keys().isdisjoint(corpus.contents[version.content].chunks):
                        corpus.files[name].remove(version)
            writer = Writer(
                folder, Manifest(max([*_generations(folder), manifest.generation if manifest else 0])), catalog
            )
            writer.commit()
        writer.remove_chunks(writer.all_chunks())
        remove_leftovers(folder)
        return sorted({name for names in lost.values() for name in names})


def _manifest(folder: Path) -> Manifest | None:
    try:
        return read_manifest(folder)
    except DamagedError:
        return None


def _damaged_files(folder: Path, manifest: Manifest | None) -> list[str]:
    if manifest is None:
        return [MANIFEST]
    damaged = []
    for name, expected in manifest.files.items():
        try:
            if measure(folder / name) != tuple(expected):
                damaged.append(name)
        except FileNotFoundError:
            damaged.append(name)
    return damaged


def _generations(folder: Path) -> list[int]:
    matches = (re.fullmatch(r"catalog-(\d+)[ab]\.json\.gz", path.name) for path in folder.iterdir())
    return sorted({int(match[1]) for match in matches if match}, reverse=True)


def _catalog(folder: Path, manifest: Manifest | None) -> Catalog:
    """The first copy that is whole: of the manifest's generation, or failing that of the newest."""
    if manifest and not manifest.generation:
        return Catalog()
    for generation in [*([manifest.generation] if manifest else []), *_generations(folder)]:
        for name in catalog_files(generation):
            with suppress(DamagedError, FileNotFoundError):
                return Catalog.unpack((folder / name).read_bytes(), folder / name)
    raise VsdError(
        f"Both copies of {folder / 'catalog-*.json.gz'} are damaged. Restore a backup, or build the index again."
    )


def _damaged_chunks(folder: Path, catalog: Catalog) -> dict[str, list[str]]:
    """Each damaged chunk, with the names of the files that it is part of."""
    damaged: dict[str, list[str]] = {}
    for chunk in tracked(sorted(catalog.chunks()), "Checking"):
        try:
            read_table(chunk_path(folder, chunk))
        except DamagedError:
            damaged[chunk] = []
    for corpus in catalog.corpora.values():
        for name, version in corpus.versions():
            for chunk in damaged.keys() & corpus.contents[version.content].chunks:
                damaged[chunk].append(name)
    return damaged
