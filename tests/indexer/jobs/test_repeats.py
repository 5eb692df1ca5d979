import json

import pytest

import vsd
from tests.helpers import conllu, objects, write
from tests.indexer.store.disk import words_on_disk

LONG, SHORT = "The cook peeled the onions for the soup.", "The boy ate the cake with us."


def rows(name, *texts):
    lines = (json.dumps({"text": text, "year": 1990 + number}) for number, text in enumerate(texts))
    return write(name, "\n".join(lines))


def test_a_paragraph_of_eight_words_counts_once_and_the_choice_is_remembered(cli, index):
    added = cli("index", "add", rows("b.jsonl", f"{LONG}\n\n{SHORT}", f"{SHORT}\n\n{LONG}"), "--json").json
    assert (added["words"], added["repeats"]) == (30, 8) and objects(index) == {"peel onion": 1, "eat cake": 2}
    assert "8 words (100.0%) are in repeated" in cli("index", "add", write("a.txt", LONG.replace(" the", "\nthe"))).out
    assert (index.corpora()[0].words, index.corpora()[0].repeats, index.find("onions").total) == (22, 16, 1)
    assert [share.frequency for share in index.find("onions", by="year")] == [1, 1, 1]
    cli("index", "add", "a.txt", "--keep-repeats")
    cli("index", "add", rows("c.jsonl", LONG))
    assert objects(index)["peel onion"] == index.find("onions").total == 4


def test_gold_parses_are_taken_as_given(index):
    sentence = conllu("eat pie").strip() + "".join(f"\n{n}\tso\tso\tADV\tRB\t_\t1\tadvmod\t_\t_" for n in range(3, 12))
    index.add(write("a.conllu", f"{sentence}\n\n{sentence}\n"))
    assert objects(index) == {"eat pie": 2}


def test_without_text_repeats_still_count_once_and_no_metadata_is_kept(cli):
    index = vsd.Index(settings=vsd.Settings().updated(examples=0))
    assert index.add(rows("a.jsonl", LONG, LONG)).fields == index.fields() == []
    assert objects(index) == {"peel onion": 1} and words_on_disk(index) == set()
    for command in (["find", "soup"], ["neighbors", "onion", "--by", "year"], ["keywords", "--where", "year:1990"]):
        assert "`examples: 0`" in cli(*command, status=1).err


@pytest.mark.parametrize("volume_words", [7, 21, 1_000])
def test_documents_are_counted_across_volumes(index, monkeypatch, volume_words):
    monkeypatch.setattr("vsd_indexer.jobs.chunks.CHUNK_CHARACTERS", 1)
    monkeypatch.setattr("vsd_indexer.store.chunkstore.VOLUME_WORDS", volume_words)
    index.add_texts([SHORT, "\n\n".join([SHORT] * 7), "We left.", f"{SHORT}\n\n{SHORT}"])
    assert [(hit.frequency, hit.documents) for hit in index.neighbors("cake")] == [(10, 3)]
