import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

import vsd
from tests.helpers import PREPARE, conllu, write
from vsd.inventories import wordnet
from vsd.taggers.builtin import MODEL_FILE
from vsd_indexer.resources.downloads import cache_folder, pipeline_folder


def test_a_sentence_with_no_training_and_no_index(cli):
    (tag,) = cli("tag", "She prepared dinner for six.", "--json", "--alternatives", 2, "--explain").json
    assert (tag["text"], tag["start"], tag["end"], tag["lemma"]) == ("prepared", 4, 12, "prepare")
    assert tag["synset"] == "cook.v.02" and "eating" in tag["gloss"] and tag["evidence"]
    assert 1 > tag["confidence"] > tag["alternatives"][0]["confidence"] >= tag["alternatives"][1]["confidence"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The sails were furled at dusk.", ["furled furl%2"]),
        ("We book a table every Friday.", ["book book%2"]),
        ("Have you fixed the gate?", ["fixed fix%2"]),
        ("She turned the offer down.", ["turned turn_down%2"]),
        ("The wedding took place in June.", ["took take_place%2"]),
        ("She zorbled the report and left.", ["zorbled None", "left leave%2"]),
        ("Nothing here.", []),
        ("", []),
    ],
)
def test_which_words_are_tagged(text, expected):
    tags = vsd.tag(text)
    assert [f"{tag.text} {str(tag.sense).partition(':')[0]}" for tag in tags] == expected
    assert all(tag.gloss if tag.sense else "WordNet has no verb" in tag.reason for tag in tags)


def test_it_covers_every_wordnet_verb_in_30_megabytes():
    assert set(vsd.load().verbs) == set(wordnet.verb_lemmas()) and MODEL_FILE.stat().st_size <= 30_000_000


def test_a_sense_with_no_tagged_instance_can_win():
    (tag,) = vsd.tag("The technician booted the computer.")
    assert "operating system" in tag.gloss and tag.method == "gloss"


def test_a_string_and_a_list_are_never_confused():
    tagger = vsd.load()
    with pytest.raises(TypeError, match="use pipe"):
        tagger.tag(["They ran."])
    with pytest.raises(TypeError, match="use tag"):
        tagger.pipe("They ran.")
    assert list(tagger.pipe(["They ran.", ""])) == [tagger.tag("They ran."), []]


TYPED = "😀  Rene\u0301 didn’t  open\r\nthe door.\r\n\r\nTom &amp; Ann  cooked rice.\r\n\r\n"


def test_offsets_index_a_long_file_as_typed_on_any_number_of_workers(cli, monkeypatch):
    monkeypatch.setattr("vsd.api.streaming.TOO_SMALL_FOR_WORKERS", 0)
    text = (TYPED + "\r\n" * 2_000) * 40
    write("long.txt", text)
    outputs = [cli("tag", "--input", "long.txt", "--workers", workers).out for workers in (1, 2)]
    rows = list(map(json.loads, outputs[0].splitlines()))
    assert [text[row["start"] : row["end"]] for row in rows] == ["open", "cooked"] * 40
    assert outputs[0] == outputs[1] and rows[0]["document"] == "long.txt"


def test_input_takes_the_indexers_formats_and_goes_on_past_a_bad_file(cli):
    write("in/a.csv", "id,text\n=x,They ran.\n")
    write("in/b.jsonl", '{"text": "He left."}\n{oops}\n')
    write("in/c.conllu", conllu("Open doors"))
    result = cli("tag", "--input", "in", "--tsv", status=1)
    assert "b.jsonl: line 2" in result.err and result.out.splitlines()[1].split("\t")[1:3] == ["'=x", "ran"]
    assert [
        tag["lemma"] for tag in cli("tag", "-i", "-", "--json", "--word", "run", stdin=b"They ran and left.").json
    ] == ["run"]


UNTOUCHABLE = """
import os, sys
def refuse(event, arguments):
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and arguments[0] != os.devnull
    if is_write or event in ("socket.connect", "socket.getaddrinfo", "os.mkdir"):
        raise PermissionError(event, arguments)
sys.addaudithook(refuse)
import vsd
print(vsd.tag("They cooked rice. " * 1500)[0].lemma, vsd.Index().neighbors("dinner")[0].noun, len(vsd.senses("cook")))
"""


def test_after_download_nothing_connects_or_writes():
    vsd.download()
    before = sorted(cache_folder().rglob("*"))
    assert subprocess.check_output([sys.executable, "-B", "-c", UNTOUCHABLE], text=True) == "cook dinner 5\n"
    assert sorted(cache_folder().rglob("*")) == before


def test_senses_lists_glosses_counts_and_typical_objects(cli):
    first, second, *_ = cli("senses", "prepared", "--json").json
    assert (first["sense"], first["count"]) == ("prepare%2:30:00::", 45) and first["examples"]
    assert "meal" in second["objects"]
    assert "Did you mean: prepare" in cli("senses", "preparre", status=1).err


@pytest.fixture
def nlp():
    return spacy.load(pipeline_folder("en_core_web_sm"), exclude=["ner"])


def test_the_component_needs_no_import():
    program = (
        "import spacy, sys; nlp = spacy.load(sys.argv[1]); nlp.add_pipe('vsd'); print(nlp('We cook rice.')[1]._.sense)"
    )
    output = subprocess.check_output([sys.executable, "-c", program, pipeline_folder("en_core_web_sm")], text=True)
    assert output.startswith("cook%2")


def test_the_component_agrees_with_tag_in_batches_processes_and_docbin(nlp):
    nlp.add_pipe("vsd")
    texts = ["She prepared dinner for six.", "", "Have you turned the offer down?"] * 2
    expected = [[(tag.start, tag.sense, tag.confidence) for tag in vsd.tag(text)] for text in texts]
    for processes in (1, 2):
        packed = DocBin(docs=nlp.pipe(texts, n_process=processes, batch_size=2), store_user_data=True).to_bytes()
        docs = DocBin().from_bytes(packed).get_docs(nlp.vocab)
        assert [[(it.idx, it._.sense, it._.sense_confidence) for it in doc if it._.sense] for doc in docs] == expected


def test_a_saved_pipeline_carries_the_users_model(nlp):
    vsd.train(PREPARE, features="object", output="model.vsd")
    nlp.add_pipe("vsd", config={"model": "model.vsd"})
    nlp.to_disk("pipeline")
    Path("model.vsd").unlink()
    assert spacy.load("pipeline")("She prepared the soldier.")[1]._.sense == "ready"


def test_the_component_takes_a_method(nlp):
    nlp.add_pipe("vsd", config={"method": "first-sense", "word": "ash"})
    assert [token._.synset for token in nlp("We get ash") if token._.sense] == ["ash.n.01"]


def test_the_component_says_what_a_pipeline_lacks():
    blank = spacy.blank("en")
    blank.add_pipe("vsd")
    with pytest.raises(vsd.VsdError, match="parser"):
        blank("They ran.")


def test_tagged_rows_with_their_sentences_can_be_trained_on(cli):
    write("a.txt", "It rained. She prepared dinner.")
    rows = cli("tag", "--input", "a.txt", "--word", "prepare", "--sentences", "--tsv").out
    assert rows.endswith("\tShe [[prepared]] dinner.\n")
    ((instance, sense),) = vsd.evaluate(write("tagged.tsv", rows)).answers
    assert (instance.text, instance.start, instance.senses) == ("She prepared dinner.", 4, (sense,))


@pytest.mark.parametrize(
    ("word", "method", "expected"),
    [
        ("Built", None, ["built", "build"]),
        ("building", None, ["built", "build"]),
        ("building", "first-sense", ["building"]),
        ("found", None, ["founded"]),
    ],
)
def test_word_may_be_inflected(word, method, expected):
    text = "They built a building, and we build roads. She founded a club. He finds coins."
    assert [tag.text for tag in vsd.load(method=method).tag(text, word=word)] == expected


def test_a_users_own_senses_are_not_scored_against_wordnets(cli):
    assert "--folds" in cli("evaluate", write("own.csv", "text,sense\nWe [[ate]].,food\n"), status=1).err
