"""New rules of extraction reach an index by themselves, from its stored parses."""

import logging
from pathlib import Path

import pytest

import vsd
from tests.helpers import objects, records_table, write
from tests.indexer.store.disk import read_only, records_on_disk
from vsd_indexer.jobs import chunks, recounts
from vsd_indexer.records import record, words
from vsd_indexer.store.writer import Writer, locked

OLD = {"eat pig": 2, "cut cake": 1, "sell pig": 1, "bake pig": 3}
NEW = {"eat pie": 2, "cut cake": 1, "sell pig": 1, "bake pig": 3}


@pytest.fixture
def old(index, monkeypatch):
    """Its rules took "pie" for "pig". Imported counts, and those of text that was not stored, have no parse."""
    lemma = words.noun_lemma
    with monkeypatch.context() as patch:
        patch.setattr(record, "EXTRACTION", 0)
        patch.setattr(chunks, "CHUNK_CHARACTERS", 1)
        patch.setattr(words, "noun_lemma", lambda *given: (lemma(*given) or "").replace("pie", "pig"))
        index.add(write("a.csv", "year,text\n1990,The boy ate the pie.\n1991,We cut the cake.\n1991,We ate the pie.\n"))
        index.import_records(write("counts.tsv", records_table("3 bake pig")))
        vsd.Index(index.path, vsd.Settings().updated(examples=0)).add(write("b.txt", "She sold the pie."))
    Path("a.csv").unlink()
    monkeypatch.setattr(chunks, "load_parser", None)
    return index


def test_a_look_up_counts_the_parses_again_once(old, caplog):
    caplog.set_level(logging.INFO, "vsd")
    assert objects(old) == records_on_disk(old.path) == NEW and "This is done once" in caplog.text
    assert old.find("[object='pie']", where="year:1991").total == 1 and not old.check()
    caplog.clear()
    assert objects(vsd.Index(old.path)) == NEW and not caplog.text


def test_an_addition_never_mixes_old_rules_with_new(old):
    old.add(write("c.conllu", "1\teat\teat\tVERB\tVB\t_\t0\troot\t_\t_\n2\tpie\tpie\tNOUN\tNN\t_\t1\tobj\t_\t_\n"))
    with read_only():
        assert objects(old) == NEW | {"eat pie": 3}


@pytest.mark.parametrize("hindrance", [lambda _: read_only(), locked])
def test_an_index_that_cannot_be_written_to_answers_as_it_is(old, caplog, hindrance):
    with hindrance(old.path):
        assert objects(old) == OLD and "earlier release's rules" in caplog.text
    assert objects(vsd.Index(old.path)) == NEW


def test_a_stopped_recount_resumes(old, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "commit", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        old.corpora()
    monkeypatch.setattr(recounts, "_recounted", None)
    assert objects(old) == NEW
