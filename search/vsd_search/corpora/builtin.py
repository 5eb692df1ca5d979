"""The corpus `builtin:news`: pruned counts that ship with the package, made into an index on first use."""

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
    return _opened(cache_folder() / "counts" / f"news-{FORMAT}-{edition}")


@cache
def _opened(folder: Path) -> StoredCorpus:
    if not folder.is_dir():
        log.info("Preparing %s, once, in %s", BUILTIN, folder.parent)
        try:
            _prepare(folder)
        except OSError as error:
            raise VsdError(
                f"Cannot prepare {BUILTIN} in {folder.parent} ({error.strerror}). "
                "Set VSD_CACHE_DIR to a writable folder."
            ) from error
    return Snapshot.open(folder).corpora[BUILTIN]


def _prepare(folder: Path) -> None:
    import hashlib
    import json
    import lzma

    from vsd_indexer.store.catalog import Content, Corpus, Version
    from vsd_indexer.store.chunkfiles import pack_table
    from vsd_indexer.store.table import Table
    from vsd_indexer.store.writer import writing
    from vsd_indexer.support.atomic import new_folder

    header, _, packed = lzma.decompress(COUNTS_FILE.read_bytes()).partition(b"\n")
    about, name = json.loads(header), hashlib.sha256(packed).hexdigest()[:32]
    with new_folder(folder) as partial, writing(partial) as writer:
        writer.save_chunk(name, pack_table(Table.unpack(packed)))
        contents = {name: Content([name], about["words"], about["parser"])}
        writer.catalog.corpora[BUILTIN] = Corpus(None, contents, {BUILTIN: [Version(name, name, BUILTIN)]})
        writer.catalog.language = "en"
        writer.commit()
