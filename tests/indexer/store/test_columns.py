from pathlib import Path

import numpy as np
import pytest

import vsd
from tests.helpers import write
from vsd_indexer.store.disk.columnfiles import ColumnFile, Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.disk.memory import memory
from vsd_indexer.store.merging import Group, merged_groups

RANDOM = np.random.default_rng(0)
ROWS = 70_000
COLUMNS = {
    "words": RANDOM.zipf(1.3, ROWS) % 5_000,
    "postings": np.argsort(RANDOM.integers(0, 50, ROWS), kind="stable"),
    "distances": RANDOM.integers(-300, 300, ROWS),
    "keys": RANDOM.integers(0, 2**64, ROWS, np.uint64),
    "marks": RANDOM.random(ROWS) < 0.3,
    "strings": Coded.of([f"Wörd {number}" for number in RANDOM.integers(0, 2_000, ROWS)]),
}


@pytest.fixture
def path():
    return write("columns", Table(COLUMNS).pack())


@pytest.mark.parametrize("name", COLUMNS)
def test_any_rows_read_as_they_were_written(path, name):
    for rows in (
        np.array([ROWS - 1, 0, 16_383, 16_384]),
        slice(16_000, 17_000),
        slice(5, 5),
        np.empty(0, int),
        slice(None),
    ):
        assert ColumnFile(path).read(name, rows).tolist() == COLUMNS[name][rows].tolist()


def test_a_few_rows_cost_a_few_blocks(path):
    file = ColumnFile(path)
    file.numbers("keys", np.array([3, 5]))
    assert 0 < file.nbytes < COLUMNS["keys"].nbytes / 4


def test_no_flipped_bit_is_read_or_passes_a_check(path):
    whole = path.read_bytes()
    for place in RANDOM.choice(len(whole), 30):
        damaged = write(Path(f"damaged-{place}"), whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :])
        for action in (ColumnFile.verify, lambda file: [file.read(name).tolist() for name in COLUMNS]):
            with pytest.raises(vsd.VsdError, match="damaged"):
                action(ColumnFile(damaged))


def test_files_forget_what_they_have_read_once_it_is_too_much(path, monkeypatch):
    monkeypatch.setattr(memory, "megabytes", 2)
    files = [ColumnFile(path) for _ in range(10)]
    assert all((file.numbers("keys") == COLUMNS["keys"]).all() for file in files)
    assert sum(file.nbytes for file in files) <= 2 * 2**20 and files[-1].nbytes and not files[0].nbytes


@pytest.mark.parametrize(
    ("old", "new", "sizes"),
    [([90, 20, 8], [5], [90, 33]), ([90, 20], [], [90, 20]), ([60], [50], [60, 50]), ([], [40, 1, 40, 40], [81, 40])],
)
def test_pieces_are_joined_while_they_are_alike_and_within_their_limit(old, new, sizes):
    pieces = [Group([size], size * 10**6, 10**8, place >= len(old)) for place, size in enumerate(old + new)]
    assert [sum(group.members) for group in merged_groups(pieces)] == sizes
