import shutil

import pytest
import whoosh.index

import vsd
from tests.helpers import ROOT, conllu, objects, write


@pytest.mark.parametrize("version", [1])
def test_a_stored_index_of_each_format_opens_whole(version):
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "stored"))
    assert not index.check()
    assert objects(index) == {"peel onion": 2, "visit café": 1, "eat pie": 7}
    assert index.examples("visit", "café").sentences[0].text == "They visited the café."
    index.add(write("more.txt", "He peeled an onion."), "kitchen")
    index.remove("imported")
    assert objects(index) == {"peel onion": 3, "visit café": 1}


def test_whoosh_itself_can_open_an_index(index):
    index.add(write("pie.conllu", conllu("eat pie", "cook pie")))
    with whoosh.index.open_dir(str(index.path)).searcher() as searcher:
        assert searcher.document(noun="pie") == {"counts": {"object": (2, "cook\teat", [1, 1], [])}}
