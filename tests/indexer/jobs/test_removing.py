import pytest

from tests.helpers import conllu, objects, write
from tests.indexer.store.disk import words_on_disk


@pytest.fixture
def two(index):
    index.add(write("in/a.conllu", conllu("eat pie")), "first")
    index.add(write("in/b.conllu", conllu("eat soup")), "second")
    return index


def test_removal_does_not_cross_corpora_unless_told_to(cli, two):
    assert "1 file of 'first', 1 file of 'second'" in cli("index", "remove", "--file", ".", status=2).err
    assert objects(two).total() == 2
    said = cli("index", "remove", "--file", ".", "--all-corpora").out
    assert "1 file from the corpus 'first' (" in said and "b.conllu" in said
    assert two.corpora() == [] and words_on_disk(two) == set()


@pytest.mark.parametrize(("options", "typed", "left"), [([], b"n\n", 2), ([], b"y\n", 1), (["--yes"], b"", 1)])
def test_a_terminal_is_asked_first(cli, two, options, typed, left):
    result = cli("index", "remove", "first", *options, stdin=typed, terminal=True, status=left - 1)
    assert ("from the corpus 'first'" in result.err) == bool(typed) and objects(two).total() == left


def test_a_removed_files_metadata_goes_with_its_text(index):
    index.add([write(f"{who}.csv", f"author,text\n{who},They met {who}.\n") for who in ("Ann", "Bob")])
    index.remove(file="Ann.csv")
    assert words_on_disk(index) == {"They", "met", "Bob", "."} and index.fields()[0].commonest == {"Bob": 1}
    (volume,) = index.counts().corpora[0].text.volumes
    assert not [name for name in volume.names if "Ann" in list(getattr(volume.read(name), "values", ()))]
