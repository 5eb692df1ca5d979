"""A bounded store of parses, encoder vectors and neighbours, so that training or asking again is quick.

It lies outside the user's project, so it holds no text, and each value is sealed under the text that it comes from.
"""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from vsd.features.sealing import Seal
from vsd_indexer.resources.cache import cache_folder
from vsd_indexer.support.reporting import progress

FILE = "training-2.sqlite"
UNSEALED_FILE = "training-1.sqlite"
AT_ONCE = 500

Compute = Callable[[list[str]], list[bytes]]


def cached(kind: str, texts: Sequence[str], compute: Compute, megabytes: int, task: str) -> dict[str, bytes]:
    """The value of each text, computed in batches where it is not stored. The least recently used are dropped.

    `kind` names all else that a value depends on. With no `megabytes`, nothing is read or stored.
    """
    distinct = list(dict.fromkeys(texts))
    values: dict[str, bytes] = {}
    with closing(_connect(megabytes)) as database, progress(task, len(distinct)) as advance:
        for start in range(0, len(distinct), AT_ONCE):
            batch = distinct[start : start + AT_ONCE]
            seals = {text: Seal(kind, text) for text in batch} if megabytes else {}
            found = _read(database, seals)
            missing = [text for text in batch if text not in found]
            fresh = dict(zip(missing, compute(missing) if missing else [], strict=True))
            values |= found | fresh
            _write(database, seals, values, fresh)
            advance(len(batch))
        _trim(database, megabytes)
    return values


def tidy_cache(megabytes: int) -> None:
    """Delete release 1.0's cache, and the present one too if the setting `cache_megabytes` has turned it off."""
    delete_unsealed_cache()
    if not megabytes:
        _delete(FILE)


def delete_unsealed_cache() -> None:
    """Delete release 1.0's cache, which held users' sentences."""
    _delete(UNSEALED_FILE)


def _delete(database: str) -> None:
    for name in (database, f"{database}-journal"):
        with suppress(OSError):  # It is not there, or the folder is somebody else's.
            (cache_folder() / name).unlink()


def _connect(megabytes: int) -> sqlite3.Connection:
    """With no room, or nowhere to write, a database with no tables: every statement on it fails, and is passed over.

    So too a full disk, a lock held by another job or a damaged file makes the work slower, and no more.
    """
    if megabytes:
        with suppress(OSError, sqlite3.Error):
            path = cache_folder() / FILE
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # Others could otherwise check whether a text that they have was trained on.
            database = sqlite3.connect(path)
            database.executescript(
                """PRAGMA auto_vacuum = FULL;
                CREATE TABLE IF NOT EXISTS items (key BLOB PRIMARY KEY, value BLOB);
                CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL, size INTEGER) WITHOUT ROWID"""
            )
            return database
    return sqlite3.connect(":memory:")


def _read(database: sqlite3.Connection, seals: dict[str, Seal]) -> dict[str, bytes]:
    stored = {}
    with suppress(sqlite3.Error):
        query = f"SELECT key, CAST(value AS BLOB) FROM items WHERE key IN ({','.join('?' * len(seals))})"
        stored = dict(database.execute(query, [seal.address for seal in seals.values()]))
    opened = {text: seal.open(stored[seal.address]) for text, seal in seals.items() if stored.get(seal.address)}
    return {text: value for text, value in opened.items() if value is not None}


def _write(
    database: sqlite3.Connection, seals: dict[str, Seal], values: dict[str, bytes], fresh: dict[str, bytes]
) -> None:
    """Store the `fresh` values of a batch, and note that all its values were used now."""
    items = [(seal.address, seal.close(fresh[text])) for text, seal in seals.items() if text in fresh]
    uses = [(seal.address, time.time(), len(values[text])) for text, seal in seals.items()]
    with suppress(sqlite3.Error), database:
        database.executemany("INSERT OR REPLACE INTO items VALUES (?, ?)", items)
        database.executemany("INSERT OR REPLACE INTO uses VALUES (?, ?, ?)", uses)


def _trim(database: sqlite3.Connection, megabytes: int) -> None:
    # Keys and half-filled pages take about half as much again as the values.
    oldest = """SELECT key FROM (SELECT key, SUM(1.5 * size + 100) OVER (ORDER BY time DESC, key) AS room FROM uses)
        WHERE room > ?"""
    with suppress(sqlite3.Error), database:
        dropped = database.execute(oldest, [megabytes * 2**20]).fetchall()
        for table in ("items", "uses"):
            database.executemany(f"DELETE FROM {table} WHERE key = ?", dropped)
