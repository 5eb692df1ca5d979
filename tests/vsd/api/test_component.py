import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import DocBin

import vsd
from tests.helpers import PREPARE, write
from vsd_indexer.resources.downloads import pipeline_folder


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
    tagger = vsd.load(parser="en_core_web_sm")
    expected = [[(tag.start, tag.sense, tag.confidence) for tag in tagger.tag(text)] for text in texts]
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


def test_spacys_matchers_take_patterns_on_the_extensions(nlp):
    nlp.add_pipe("vsd")
    doc = nlp("They called the match off and served dinner. We zorbed a cat.")
    for wanted, words in [
        ({"synset": "cancel.v.01"}, ["called"]),
        ({"synset": {"IN": ["cancel.v.01", "eat.v.01"]}}, ["called"]),
        ({"sense": {"REGEX": "^serve%"}}, ["served"]),
        ({"gloss": {"REGEX": "postpone"}}, ["called"]),
        ({"sense_confidence": {">": 0}}, ["called", "served"]),
        ({"sense_method": "none", "sense": ""}, ["zorbed"]),
    ]:
        matcher = Matcher(nlp.vocab)
        matcher.add("verb", [[{"_": wanted}]])
        assert [doc[start].text for _, start, _ in matcher(doc)] == words
        tree_matcher = DependencyMatcher(nlp.vocab)
        tree_matcher.add("verb", [[{"RIGHT_ID": "verb", "RIGHT_ATTRS": {"_": wanted}}]])
        assert [doc[token].text for _, (token,) in tree_matcher(doc)] == words


NEIGHBOUR = """
import sys, spacy
before = set(sys.modules)
nlp = spacy.blank("en")
assert nlp.has_factory("vsd")
print(*sorted(name for name in set(sys.modules) - before if not name.startswith("spacy")))
import vsd
print(vsd.tag("We cook rice.")[0].lemma)
"""


def test_other_programs_load_little_of_ours_and_may_have_modules_of_any_name():
    for name in ("indexer.py", "search.py"):
        write(name, "raise SystemExit('not this one')")
    loaded, lemma = subprocess.check_output([sys.executable, write("a.py", NEIGHBOUR)], text=True).splitlines()
    ours = {name for name in loaded.split() if name.startswith("vsd")}
    errors = {"vsd_indexer", "vsd_indexer.support", "vsd_indexer.support.errors"}
    assert ours == {"vsd", "vsd.api", "vsd.api.component", *errors}
    assert lemma == "cook"


def test_a_saved_pipeline_carries_a_dictionary_and_falls_back(nlp):
    write("own.csv", "lemma,sense,gloss\nraise,money,collect funds\nraise,child,bring up a child\n")
    nlp.add_pipe("vsd", config={"inventory": "own.csv", "fallback": True})
    nlp.to_disk("pipeline")
    Path("own.csv").unlink()
    _, raised, _, _, ate, *_ = spacy.load("pipeline")("They raised cash and ate rice.")
    assert (raised._.sense, ate._.roleset) == ("money", "eat.01")
    assert [(each["relation"], each["text"]) for each in raised._.arguments] == [
        ("subject", "They"),
        ("object", "cash"),
    ]
