"""Parses, encoder vectors and neighbours, kept beside what they came from so that training or asking again is quick.

If a cache's place is read-only or full, or its file is locked or damaged, the work is simply done again.
"""

import hashlib
import shutil
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from vsd_indexer.resources.cache import cache_folder
from vsd_indexer.store.manifest import CACHE, MANIFEST
from vsd_indexer.store.snapshot import StoredCorpus, read_manifest
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import progress
from vsd_search.corpora.builtin import BUILTIN

PROJECT_FOLDER = ".vsd_cache"
FILE = "features.sqlite"
AT_ONCE = 500

# Every value has a checksum, so speed matters more than a safe write. `uses` is apart, since it changes on each use.
_SCHEMA = """PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB);
    CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL, size INTEGER) WITHOUT ROWID"""
# Keys and half-filled pages take about half as much again as the values.
_OLDEST = """SELECT key FROM (SELECT key, SUM(1.5 * size + 100) OVER (ORDER BY time DESC, key) AS room FROM uses)
    WHERE room > ?"""


@dataclass(frozen=True)
class Cache:
    """A folder with room for some `megabytes`, or with 0 only to be read.

    An index's cache is written only while the index still has the `manifest` that the text was read under.
    """

    folder: Path
    megabytes: int
    manifest: bytes | None = None

    def read(self, keys: list[bytes]) -> dict[bytes, bytes]:
        """Those of some values that are stored and sound."""
        found = {}

        def select(database: sqlite3.Connection) -> None:
            query = f"SELECT key, checksum, CAST(value AS BLOB) FROM items WHERE key IN ({','.join('?' * len(keys))})"
            for key, checksum, value in database.execute(query, keys):
                if value and key in keys and zlib.crc32(key + value) == checksum:
                    found[key] = value

        self._run(select, "ro")
        return found

    def write(self, fresh: dict[bytes, bytes], used: dict[bytes, bytes], is_last: bool) -> None:
        """Store the `fresh` values, and note that the others were `used`. The last batch drops the oldest."""

        def insert(database: sqlite3.Connection) -> None:
            # The file is open by now, so a commit that comes after this check deletes whatever is written.
            if self._is_outdated():
                return
            database.executescript(_SCHEMA)
            items = [(key, zlib.crc32(key + value), value) for key, value in fresh.items()]
            database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?)", items)
            uses = [(key, time.time(), len(value)) for key, value in (used | fresh).items()]
            database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", uses)
            dropped = database.execute(_OLDEST, [self.megabytes * 2**20]).fetchall() if is_last else []
            for table in ("items", "uses"):
                database.executemany(f"DELETE FROM {table} WHERE key = ?", dropped)

        if self.megabytes and not self._is_outdated():
            self._run(insert, "rw")
            if self._is_outdated():  # On Windows, that commit could not delete a file that was open.
                shutil.rmtree(self.folder, ignore_errors=True)

    def _run(self, work: Callable[[sqlite3.Connection], None], mode: str) -> None:
        """An index may be a stranger's, so no link is followed, and no view or trigger in the file is run."""
        path = self.folder / FILE
        with suppress(OSError):
            if self.folder.is_symlink() or path.is_symlink():
                return
            if mode == "rw" and not path.exists():
                self._create()
            if not path.is_file():
                return
            try:
                with closing(sqlite3.connect(f"{path.as_uri()}?mode={mode}", uri=True)) as database, database:
                    database.set_authorizer(lambda *asked: sqlite3.SQLITE_DENY if asked[-1] else sqlite3.SQLITE_OK)
                    work(database)
            except (sqlite3.Error, UnicodeDecodeError) as error:  # A message may quote a damaged name.
                if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                    path.unlink()

    def _create(self) -> None:
        self.folder.mkdir(exist_ok=True)
        shutil.copymode(self.folder.parent, self.folder)  # Whoever may change the index must be able to delete it.
        with suppress(FileExistsError), (self.folder / ".gitignore").open("x") as file:
            file.write("*\n")
        (self.folder / FILE).touch(0o600)

    def _is_outdated(self) -> bool:
        try:
            return self.manifest is not None and self.folder.with_name(MANIFEST).read_bytes() != self.manifest
        except OSError:
            return True


def project_cache(megabytes: int) -> Cache | None:
    """The cache for training rows, in the working folder. Turning it off deletes it."""
    delete_old_caches()
    if not megabytes:
        shutil.rmtree(PROJECT_FOLDER, ignore_errors=True)
    return Cache(Path(PROJECT_FOLDER).absolute(), megabytes) if megabytes else None


def index_cache(corpora: Iterable[StoredCorpus], megabytes: int) -> Cache | None:
    """The cache for what comes from some corpora, in their index. The built-in counts have no index."""
    own = next((corpus.snapshot for corpus in corpora if corpus.name != BUILTIN), None)
    if not own or not megabytes:
        return None
    manifest = b""  # If the corpora are not of the latest commit, nothing is written.
    with suppress(OSError, VsdError):
        latest = (own.folder / MANIFEST).read_bytes()
        manifest = latest if read_manifest(own.folder) == own.manifest else b""
    return Cache(own.folder.absolute() / CACHE, megabytes, manifest)


def cached(
    cache: Cache | None, kind: str, texts: Sequence[str], compute: Callable[[list[str]], list[bytes]], task: str
) -> dict[str, bytes]:
    """The value of each text, computed in batches where it is not stored. `kind` names all else that it depends on."""
    distinct = list(dict.fromkeys(texts))
    values: dict[str, bytes] = {}
    with progress(task, len(distinct)) as advance:
        for start in range(0, len(distinct), AT_ONCE):
            batch = {_key(kind, text): text for text in distinct[start : start + AT_ONCE]}
            found = cache.read(list(batch)) if cache else {}
            missing = [key for key in batch if key not in found]
            fresh = dict(zip(missing, compute([batch[key] for key in missing]) if missing else [], strict=True))
            values |= {batch[key]: value for key, value in (found | fresh).items()}
            if cache:
                cache.write(fresh, found, is_last=len(values) == len(distinct))
            advance(len(batch))
    return values


def stored(cache: Cache | None, kind: str, texts: Sequence[str]) -> list[bytes] | None:
    """What `cached` has kept for some texts, if it has them all."""
    keys = [_key(kind, text) for text in texts]
    found = cache.read(keys) if cache and len(keys) <= AT_ONCE else {}
    return [found[key] for key in keys] if found.keys() >= set(keys) else None


def delete_old_caches() -> None:
    """Releases 1.0 and 2.0 kept what came from users' text in the folder of downloads, which may be shared."""
    for path in cache_folder().glob("training-[12].sqlite*"):
        with suppress(OSError):
            path.unlink()


def _key(kind: str, text: str) -> bytes:
    return hashlib.sha256(f"{kind}\n{text}".encode(errors="surrogatepass")).digest()[:16]
