"""What a query reads and a commit writes does not grow with the corpus."""

import pytest

import vsd
from tests.helpers import conllu, objects, write
from tests.indexer.store.disk import found_on_disk, records_on_disk
from vsd_indexer.store import chunkstore, derivation, merging
from vsd_indexer.store.counts import shelves
from vsd_indexer.store.texts.volumes import Volume

NAMES = [first + second for first in "abc" for second in "abcd"]


@pytest.fixture
def large(index, monkeypatch):
    """Twelve files, each in a volume of its own, and three to a shelf and a segment of words."""
    monkeypatch.setattr(merging, "SMALL", 0)
    monkeypatch.setattr(chunkstore, "VOLUME_WORDS", 20)
    monkeypatch.setattr(derivation, "SEGMENT_WORDS", 60)
    monkeypatch.setattr(shelves, "SHELF_WORDS", 60)
    monkeypatch.setattr(shelves, "CONTENTS_A_SHELF", 0)
    index.add([write(f"{name}.conllu", conllu(f"eat Café{name}", *9 * ["eat pie"])) for name in NAMES])
    return index


def stored(index):
    return {*index.path.glob("*.seg"), *index.path.glob("volumes/*")}


@pytest.mark.parametrize("query", ["cafebb", "eat CAFÉBB", "[pos='VERB'] [lemma='Cafébb|unknown']"])
def test_a_rare_word_opens_only_its_own_volume(large, monkeypatch, query):
    opened = []
    monkeypatch.setattr(
        Volume, "__init__", lambda self, path, init=Volume.__init__: opened.append(path) or init(self, path)
    )
    assert vsd.Index(large.path).find(query).total == len(opened) == 1


def test_a_small_file_comes_and_goes_without_a_change_to_the_rest(large):
    before = stored(large)
    large.add(write("small.conllu", conllu("eat pie")))
    assert stored(large) > before and large.neighbors("pie")[0].frequency == 109 and large.corpora()[0].records == 13
    large.remove(file="small.conllu")
    assert stored(large) == before


def test_a_removal_rewrites_only_its_own_shelf(large):
    before = stored(large)
    large.remove(file="bb.conllu")
    assert len(before - stored(large)) == 4  # Its volume, and the segments of records, of grammar and of words.
    assert records_on_disk(large.path) == objects(large) and not found_on_disk(large.path, "cafébb", "cafebb")
    assert large.corpora()[0].records == 12
