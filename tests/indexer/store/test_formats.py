import shutil

import pytest
import whoosh.index

import vsd
from tests.helpers import ROOT, conllu, objects, write
from vsd_indexer.store import manifest


@pytest.mark.parametrize("version", range(1, manifest.FORMAT + 1))
def test_a_stored_index_of_each_format_opens_whole(version):
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "stored"))
    assert not index.check()
    assert objects(index) == {"peel onion": 2, "visit café": 1, "eat pie": 7}
    assert index.examples("visit", "café").sentences[0].text == "They visited the café."
    index.add(write("more.txt", "He peeled an onion."), "kitchen")
    index.remove("imported")
    assert objects(index) == {"peel onion": 3, "visit café": 1}


def test_a_stored_index_of_format_2_has_its_text_and_metadata():
    index = vsd.Index(ROOT / "tests" / "stored" / "index-2")
    found = index.find('[lemma="peel"] [] [pos="NOUN"]', where="year:1990", corpus="kitchen")
    assert [(hit.match, hit.document) for hit in found.hits] == [("peeled the onions", "a"), ("peeled an onion", "a")]
    assert [use.pattern for use in index.sketch("peel", corpus="kitchen").patterns] == ["transitive"]


def test_whoosh_itself_can_open_an_index(index):
    index.add(write("pie.conllu", conllu("eat pie", "cook pie")))
    with whoosh.index.open_dir(str(index.path)).searcher() as searcher:
        assert searcher.document(noun="pie") == {"counts": {"object": (2, "cook\teat", [1, 1], [])}}
