import shutil
from contextlib import nullcontext
from dataclasses import replace

import pytest
import whoosh.index

import vsd
from tests.helpers import ROOT, conllu, objects, write
from tests.indexer.store.disk import read_only
from vsd_indexer.store import manifest


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def answers(index):
    corpora = ["kitchen", "imported"]
    listed = [replace(it, fingerprint="") for it in index.corpora() if it.corpus in corpora]
    return index.check(), list(index.records(corpora)), index.examples("peel", top=0, corpus=corpora), listed


@pytest.mark.parametrize("version", range(1, manifest.FORMAT + 1))
def test_a_stored_index_of_each_format_opens_whole(version):
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "stored"))
    untouched = files_of(index.path)
    with read_only():
        before = answers(vsd.Index(index.path))
    with pytest.raises(vsd.NotFoundError):
        index.remove(file="unknown.txt")
    assert {path: content for path, content in files_of(index.path).items() if path.name != ".lock"} == untouched
    assert answers(index) == before and not index.check()
    assert objects(index) == {"peel onion": 2, "visit café": 1, "eat pie": 7}
    assert index.examples("visit", "café").sentences[0].text == "They visited the café."

    index.add(write("soup.conllu", conllu("eat soup")), "third")
    assert index.reader.snapshot().catalog.format == manifest.FORMAT and not (index.path / "chunks").exists()
    assert answers(index) == before
    index.add(write("more.txt", "He peeled an onion."), "kitchen")
    index.remove("imported")
    assert objects(index) == {"peel onion": 3, "visit café": 1, "eat soup": 1}


@pytest.mark.parametrize("version", range(2, manifest.FORMAT + 1))
@pytest.mark.parametrize("place", [read_only, nullcontext])
def test_a_stored_index_has_its_text_and_metadata(place, version):
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "stored"))
    with place():
        assert index.reader.snapshot().catalog.format == (version if place is read_only else manifest.FORMAT)
    found = index.find('[lemma="peel"] [] [pos="NOUN"]', where="year:1990", corpus="kitchen")
    assert [(hit.match, hit.document) for hit in found.hits] == [("peeled the onions", "a"), ("peeled an onion", "a")]
    assert [use.pattern for use in index.sketch("peel", corpus="kitchen").patterns] == ["transitive"]


def test_whoosh_itself_can_open_an_index(index):
    index.add(write("pie.conllu", conllu("eat pie", "cook pie")))
    with whoosh.index.open_dir(str(index.path)).searcher() as searcher:
        assert searcher.document(noun="pie") == {"counts": {"object": (2, "cook\teat", [1, 1], [])}}
        assert searcher.document(word="pie") == {"volume": next(index.path.glob("volumes/*")).name}
