"""The corpus `builtin:news`: pruned counts that ship with the package, made into an index on first use."""

import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

from vsd_indexer.resources.cache import cache_folder
from vsd_indexer.store.manifest import FORMAT
from vsd_indexer.store.snapshot import Snapshot, StoredCorpus
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log

BUILTIN = "builtin:news"
COUNTS_FILE = Path(__file__).with_name("data") / "news.xz"


def builtin_corpus() -> StoredCorpus:
    # An xz file ends with a checksum of its content and an index of sizes, which name this edition cheaply.
    with COUNTS_FILE.open("rb") as file:
        file.seek(-36, 2)
        edition = file.read(16).hex()
    return _opened(cache_folder() / "counts", edition)


@cache
def _opened(parent: Path, edition: str) -> StoredCorpus:
    """A copy that is missing or damaged is made again. Where that cannot be done, one of an earlier format serves."""
    folder, *earlier = (parent / f"news-{version}-{edition}" for version in range(FORMAT, 0, -1))
    with suppress(VsdError):
        return _verified(folder)
    try:
        _prepare(folder)
    except OSError as error:
        for other in earlier:
            with suppress(VsdError):
                return _verified(other)
        raise VsdError(
            f"Cannot prepare {BUILTIN} in {parent} ({error.strerror}). Set VSD_CACHE_DIR to a writable folder."
        ) from error
    return _verified(folder)


def _verified(folder: Path) -> StoredCorpus:
    """All of it is read now, which takes a few milliseconds, so that no damage turns up in the middle of a job."""
    snapshot = Snapshot.open(folder)
    for file in snapshot.files.values():
        file.verify()
    return snapshot.corpora[BUILTIN]


def _prepare(folder: Path) -> None:
    import hashlib
    import json
    import lzma

    from vsd_indexer.store.catalog import Content, Corpus, Version
    from vsd_indexer.store.chunkfiles import pack_table
    from vsd_indexer.store.table import Table
    from vsd_indexer.store.writer import writing
    from vsd_indexer.support.atomic import new_folder

    if folder.exists():
        shutil.rmtree(folder)
    with new_folder(folder) as partial, writing(partial) as writer:
        log.info("Preparing %s, once, in %s", BUILTIN, folder.parent)
        try:
            header, _, packed = lzma.decompress(COUNTS_FILE.read_bytes()).partition(b"\n")
        except lzma.LZMAError:
            raise VsdError(f"{COUNTS_FILE} is damaged. Install vsd again.") from None
        about = json.loads(header)
        name = hashlib.sha256(packed).hexdigest()[:32]
        writer.begin()
        writer.chunks.save_table(name, pack_table(Table.unpack(packed)))
        contents = {name: Content([name], about["words"], about["parser"])}
        writer.catalog.corpora[BUILTIN] = Corpus(None, contents, {BUILTIN: [Version(name, name, BUILTIN)]})
        writer.catalog.language = "en"
        writer.commit()
