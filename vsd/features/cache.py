"""A bounded store of parses and encoder vectors, so that training again redoes only neighbours and SVMs."""

import hashlib
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from itertools import chain

from vsd_indexer.resources.downloads import cache_folder
from vsd_indexer.support.reporting import progress

AT_ONCE = 500


def cached(
    kind: str, keys: Sequence[str], compute: Callable[[list[str]], list[bytes]], megabytes: int, task: str
) -> dict[str, bytes]:
    """The value of each key, computed in batches where it is not stored. The least recently used are dropped."""
    distinct, values = list(dict.fromkeys(keys)), dict[str, bytes]()
    with closing(_connect(megabytes)) as database, progress(task, len(distinct)) as advance:
        for start in range(0, len(distinct), AT_ONCE):
            batch = {_digest(kind, key): key for key in distinct[start : start + AT_ONCE]}
            among = f"key IN ({','.join('?' * len(batch))})"
            stored = {}
            # A full disk, a lock held by another job or a damaged file makes the work slower, and no more.
            with suppress(sqlite3.Error):
                stored = dict(database.execute(f"SELECT key, value FROM items WHERE {among}", list(batch)))
            missing = [digest for digest in batch if digest not in stored]
            fresh = dict(zip(missing, compute([batch[digest] for digest in missing]) if missing else [], strict=True))
            with suppress(sqlite3.Error), database:
                database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?)", fresh.items())
                uses = [(digest, time.time(), len(value)) for digest, value in chain(stored.items(), fresh.items())]
                database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", uses)
            values |= {batch[digest]: value for digest, value in (stored | fresh).items()}
            advance(len(batch))
        with suppress(sqlite3.Error), database:
            _trim(database, megabytes)
    return values


def _connect(megabytes: int) -> sqlite3.Connection:
    """With no room, or nowhere to write, a database with no tables: every statement on it fails, and is passed over."""
    if megabytes:
        with suppress(OSError, sqlite3.Error):
            path = cache_folder() / "training-1.sqlite"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds the user's sentences.
            database = sqlite3.connect(path)
            database.executescript(
                """PRAGMA auto_vacuum = FULL;
                CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, value BLOB);
                CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL, size INTEGER) WITHOUT ROWID"""
            )
            return database
    return sqlite3.connect(":memory:")


def _trim(database: sqlite3.Connection, megabytes: int) -> None:
    # Keys and half-filled pages take about half as much again as the values.
    oldest = """SELECT key FROM (SELECT key, SUM(1.5 * size + 100) OVER (ORDER BY time DESC, key) AS room FROM uses)
        WHERE room > ?"""
    dropped = database.execute(oldest, [megabytes * 2**20]).fetchall()
    for table in ("items", "uses"):
        database.executemany(f"DELETE FROM {table} WHERE key = ?", dropped)


def _digest(kind: str, key: str) -> bytes:
    return hashlib.sha256(f"{kind}\n{key}".encode(errors="replace")).digest()[:16]
