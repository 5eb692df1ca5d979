import gzip
import shutil
from pathlib import Path

import pytest

import vsd
from tests.helpers import conllu, objects, records_table, write
from tests.indexer.store.disk import words_on_disk
from vsd_indexer.jobs import chunks, pipeline
from vsd_indexer.parsing import ParserInfo
from vsd_indexer.parsing import parser as parsers


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 200)


def stored_text(index):
    return [example.text for verb in ("eat", "cook") for example in index.examples(verb, top=0).sentences]


def test_the_same_content_under_any_name_counts_once(index):
    index.add(write("a.txt", "The cook peeled the onions.\n"))
    copy = write("elsewhere/b.gz", gzip.compress(b"\xef\xbb\xbfThe cook peeled the onions.\r\n"))
    summary = index.add(["a.txt", copy])
    assert (summary.added, summary.skipped, summary.words_parsed) == (0, 2, 0)
    assert index.remove(file="a.txt") == 1 and objects(index) == {"peel onion": 1}
    assert index.remove(file="elsewhere") == 1 and objects(index) == {}


def test_one_enormous_line(index):
    index.add(write("line.txt", "The cook peeled the onions. " * 60_000))
    assert objects(index) == {"peel onion": 60_000}


def test_a_changed_file_stops_everything_until_the_user_chooses(index):
    index.add(write("b.conllu", conllu("eat pie")))
    paths = [write("a.conllu", conllu("cook soup")), write("b.conllu", conllu("eat cake"))]
    with pytest.raises(vsd.VsdError, match=r"b\.conllu has changed.*--replace.*--keep-both"):
        index.add(paths)
    assert objects(index) == {"eat pie": 1}
    index.add(paths, changed="keep-both")
    assert objects(index) == {"eat pie": 1, "eat cake": 1, "cook soup": 1}
    index.add(paths, changed="replace")
    assert objects(index) == {"eat cake": 1, "cook soup": 1}
    assert sorted(stored_text(index)) == ["cook soup", "eat cake"]
    assert words_on_disk(index) == {"cook", "soup", "eat", "cake"}


def test_a_grown_file_is_parsed_from_about_where_it_grew(index, small_chunks):
    pairs = [f"eat pie{number}" for number in range(100)]
    index.add(write("log.conllu", conllu(*pairs)))
    summary = index.add(write("log.conllu", conllu(*pairs, "eat cake")), changed="replace")
    assert summary.words == 202 and summary.words_parsed <= 10
    assert objects(index) == dict.fromkeys([*pairs, "eat cake"], 1)


def test_sync_mirrors_one_folder_and_keeps_what_it_cannot_read(index):
    for name in ("news/gone", "news/edited", "news/broken", "news/.own", "news2/other"):
        write(f"{name}.conllu", conllu(f"eat {Path(name).name.strip('.')}"))
    index.add(["news", "news2", "news/.own.conllu"])
    Path("news/gone.conllu").unlink()
    Path("news2/other.conllu").unlink()
    write("news/edited.conllu", conllu("eat new"))
    write("news/broken.conllu", gzip.compress(b"x")[:-4])
    summary = index.add("news", changed="sync")
    assert (summary.added, summary.removed, summary.failed) == (1, 2, 1)
    assert set(objects(index)) == {"eat new", "eat broken", "eat own", "eat other"}
    for folder in ("news2", "missing"):
        with pytest.raises(vsd.VsdError, match=folder):
            index.add(folder, changed="sync")


def test_standard_input_never_replaces(cli, index):
    for pair in ("eat pie", "eat cake", "eat pie"):
        cli("index", "add", "-", "--replace", stdin=conllu(pair).encode())
    assert objects(index) == {"eat pie": 1, "eat cake": 1}


def test_a_stopped_run_parses_only_what_is_left(index, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 1)
    for number in range(100):
        write(f"texts/{number:03}.conllu", conllu(f"eat pie{number}"))
    real, calls = pipeline.work, iter(range(1000))

    def count_until_stopped(*job):
        if next(calls) == 60:
            raise KeyboardInterrupt
        return real(*job)

    monkeypatch.setattr(pipeline, "work", count_until_stopped)
    with pytest.raises(KeyboardInterrupt):
        index.add("texts")
    assert len(objects(index)) == 60
    assert index.add("texts").words_parsed == 2 * 40
    assert objects(index) == {f"eat pie{number}": 1 for number in range(100)}


def test_one_small_file_does_not_rewrite_a_large_index(index):
    rows = "".join(f"1\tverb{number % 500}\tobject\tnoun{number // 20}\n" for number in range(40_000))
    index.import_records(write("big.tsv", f"frequency\tverb\trelation\tnoun\n{rows}"))
    (big,) = index.path.glob("*.seg")
    for number in range(12):
        index.add(write(f"{number}.conllu", conllu(f"verb{number} noun0")))
    assert (
        big.exists() and len(list(index.path.glob("*.seg"))) == 4
    )  # And the small files' records, patterns and words.
    assert not [path for path in index.path.rglob("*") if path.suffix in (".tmp", ".partial")]
    assert [(hit.verb, hit.frequency) for hit in index.neighbors("noun0", top=2)] == [("verb0", 2), ("verb1", 2)]
    index.remove(file="big.tsv")
    assert sum(path.stat().st_size for path in index.path.rglob("*") if path.is_file()) < 30_000


def test_an_index_can_be_moved_and_is_not_written_by_searching(index):
    index.add(write("a.conllu", conllu("eat pie")))
    moved = vsd.Index(shutil.move(index.path, "moved"))
    before = {path: path.stat().st_mtime_ns for path in Path("moved").rglob("*")}
    assert moved.examples("eat", "pie").total == 1 and not moved.check()
    assert before == {path: path.stat().st_mtime_ns for path in Path("moved").rglob("*")}


def test_a_folder_that_is_not_an_index_is_left_alone():
    write("papers/index.json", "{}")
    with pytest.raises(vsd.VsdError, match="is not an index"):
        vsd.Index("papers").add(write("a.conllu", conllu("eat pie")))
    assert [path.name for path in Path("papers").iterdir()] == ["index.json"]


def test_an_index_keeps_to_one_language_and_a_corpus_to_its_parser(index):
    index.add(write("parsed.conllu", conllu("essen brot")))
    assert index.corpora()[0].language is None
    index.add(write("a.txt", "Der Bäcker macht die Tür auf."), parser="de_core_news_sm")
    index.add(write("b.txt", "Die Frau hat das Buch gelesen."))
    assert set(objects(index)) == {"essen brot", "aufmachen tür", "lesen buch"}
    assert [it.parser for it in index.files()] == ["de_core_news_sm 3.8.0", "de_core_news_sm 3.8.0", ""]
    for options in ({"parser": "en_core_web_sm"}, {"language": "en"}):
        with pytest.raises(vsd.VsdError, match="language 'de'"):
            index.add(write("c.txt", "He left."), "english", **options)


def test_a_new_parser_version_is_an_explicit_choice():
    corpus = ["en_core_web_sm", "3.7.1"]
    for asked in (None, "en_core_web_sm"):
        with pytest.raises(vsd.VsdError, match=r"--parser en_core_web_sm==3\.8\.0"):
            parsers.choose_parser("news", corpus, asked, "en_core_web_sm", None)
    chosen = parsers.choose_parser("news", corpus, "en_core_web_sm==3.8.0", "en_core_web_sm", None)
    assert chosen == ParserInfo("en_core_web_sm", "3.8.0", "en")


def test_a_strangers_parser_is_not_loaded_unasked():
    with pytest.raises(vsd.VsdError, match="name it with --parser"):
        parsers.choose_parser("news", ["antigravity", "1"], None, "en_core_web_sm", None)


def test_texts_from_python(index):
    assert index.add_texts(iter(["The cook peeled the onions.", "They peeled an onion."])).words == 9
    assert objects(index) == {"peel onion": 2}
    with pytest.raises(TypeError, match="must be a string"):
        index.add_texts([3])


def test_a_file_with_no_records_is_named(cli):
    assert "a.conllu. Check" in cli("index", "add", write("a.conllu", conllu("eat pie").replace("obj", "OBJ-x"))).err


def test_replaced_text_that_lives_on_under_a_lost_name_is_pointed_out(cli):
    cli("index", "add", write("old/a.conllu", conllu("eat pie")))
    Path("new").mkdir()
    Path("old/a.conllu").rename("new/a.conllu")
    cli("index", "add", "new")
    write("new/a.conllu", conllu("eat pie", "eat cake"))
    assert f"remove --file {Path('old/a.conllu').resolve()}" in cli("index", "add", "new", "--sync").err


def test_imported_records_leave_the_size_of_the_text_unknown(index):
    index.add(write("a.conllu", conllu("eat pie")))
    assert index.sketch("eat").rows[0].per_million == 500_000
    index.import_records(write("a.tsv", records_table("7 eat soup")))
    assert index.sketch("eat").rows[0].per_million is None


def test_examples_of_a_verb_include_its_pronouns_last(index):
    index.add_texts(["She laughed. She laughed again. The boy laughed."])
    found = index.examples("laugh")
    assert (found.total, [each.noun for each in found.sentences]) == (3, ["boy", "she", "she"])


def test_a_sync_that_forgets_its_corpus_doubles_nothing(cli, index):
    index.add(write("in/a.conllu", conllu("eat pie")).parent, "news")
    assert "the corpus 'news'" in cli("index", "add", "in", "--sync", status=1).err
    assert objects(index) == {"eat pie": 1}
    assert "counts them twice" in cli("index", "add", "in", "--sync", "--corpus", "default").err
    cli("index", "add", "in", "--sync")
