import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import vsd
from tests.helpers import PREPARE, write
from vsd.features import cache
from vsd.features.cache import cached
from vsd.features.encoder import Encoder
from vsd.features.sealing import Seal
from vsd_indexer.parsing import Parser


def test_the_cache_spares_work_and_is_bounded(monkeypatch, tmp_path):
    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path / "cache"))
    computed = []

    def ask(keys):
        return cached("test", keys, lambda new: [computed.append(key) or key.encode() * 50_000 for key in new], 1, "")

    assert ask(["a", "b", "a"]) == ask(["b", "a"]) == {"a": b"a" * 50_000, "b": b"b" * 50_000}
    assert computed == ["a", "b"]
    ask([str(number) for number in range(100)])
    assert sum(path.stat().st_size for path in (tmp_path / "cache").iterdir()) < 2**20


@pytest.fixture
def folder(monkeypatch, tmp_path):
    """The training cache alone is moved, so that the parser and the encoder need no download."""
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "cache")
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


ROWS = [row | {"text": f"Zebediah Quince said so. {row['text']}"} for row in PREPARE[::5]]
GROUPS = "lexical,entities,encoder"


def stored_values(folder):
    with closing(sqlite3.connect(folder / cache.FILE)) as database:
        return [value for (value,) in database.execute("SELECT value FROM items")]


def test_training_again_parses_and_encodes_nothing(folder, monkeypatch):
    vsd.train(ROWS, features=GROUPS, output="first.vsd")
    rows = [row | {"lemma": "prepare"} for row in ROWS]
    for slow in ("parse", "entity_types"):
        monkeypatch.setattr(Parser, slow, None)
    monkeypatch.setattr(Encoder, "_run", None)
    vsd.train(rows, features=GROUPS, output="again.vsd")
    assert Path("first.vsd").read_bytes() == Path("again.vsd").read_bytes()


def test_nothing_that_was_computed_can_be_read_without_its_text(folder, monkeypatch):
    computed = []
    close = Seal.close
    monkeypatch.setattr(Seal, "close", lambda seal, value: computed.append(value) or close(seal, value))
    vsd.train(ROWS, features=GROUPS)
    file = (folder / cache.FILE).read_bytes()
    assert len(computed) == len(stored_values(folder)) == 3 * len(ROWS)
    assert b"Zebediah" in zlib.decompress(computed[0])
    assert b"zebediah" not in file.lower()
    assert not any(value[2:14] in file for value in computed if len(value) >= 14)


def test_a_seal_opens_only_with_its_own_text_and_whole():
    sealed = Seal("parse", "We ate.").close(b"\0\0We ate")
    assert Seal("parse", "We ate.").open(sealed) == b"\0\0We ate"
    assert Seal("parse", "We ate!").open(sealed) is None
    assert Seal("parse", "We ate.").open(sealed[:-1] + bytes([sealed[-1] ^ 1])) is None


def test_a_damaged_value_is_computed_again(folder):
    def ask():
        return cached("test", ["a"], lambda new: [b"value"], 1, "")

    ask()
    with closing(sqlite3.connect(folder / cache.FILE)) as database, database:
        database.execute("UPDATE items SET value = zeroblob(21)")
    assert ask() == {"a": b"value"}


@pytest.mark.parametrize(
    "work",
    [
        lambda: vsd.train(ROWS, features="lexical"),
        lambda: vsd.train(ROWS, features="lexical", cache_megabytes=0),
        vsd.load,
    ],
    ids=["training", "training with no cache", "tagging"],
)
def test_release_1s_cache_is_deleted(folder, work):
    for name in ("training-1.sqlite", "training-1.sqlite-journal"):
        write(folder / name, "She prepared dinner.")
    work()
    assert not list(folder.glob("training-1*"))


def test_turning_the_cache_off_empties_it_but_scoring_does_not(folder):
    model = vsd.train(ROWS, features="lexical")
    vsd.evaluate(ROWS, model)
    assert stored_values(folder)
    vsd.train(ROWS, features="lexical", cache_megabytes=0)
    assert not list(folder.iterdir())
