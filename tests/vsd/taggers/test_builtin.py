import os
import subprocess
import sys

import pytest

import vsd
from tests.helpers import ROOT
from vsd.inventories import PROPBANK, WORDNET
from vsd.taggers.models import FILE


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


@pytest.mark.parametrize("inventory", ["wordnet", "propbank"])
def test_a_verb_with_a_hyphen_is_one_verb_and_a_modifier_is_none(inventory):
    tagger = vsd.load(inventory=inventory)
    text = (
        "The members re-elected him. They reelected her. The unions co-operated. We are going to hire a pick-up truck."
    )
    tags = tagger.tag(text)
    assert [tag.text for tag in tags] == ["re-elected", "reelected", "co-operated", "hire"]
    assert tags[0].sense == tags[1].sense and tags[0].sentence == "The members [[re-elected]] him."
    assert all(tag.sense for tag in tags) and [each.lemma for each in tags[0].arguments] == ["member", "he"]
    assert tagger.tag(text, word="re-elect") == tagger.tag(text, word="reelected") == tags[:2]
    assert not tagger.tag(text, word="elect")


def test_a_hyphen_is_dropped_only_where_the_verb_stays_the_same():
    tags = vsd.tag("They molly-coddled the child. The club re-signed the player.")
    assert [tag.lemma for tag in tags] == ["mollycoddle", "re-sign"]


def test_an_unknown_verb_does_not_get_the_senses_of_its_last_part():
    (tag,) = vsd.tag("The council de-listed the church.", inventory=[{"lemma": "list", "sense": "a", "gloss": "name"}])
    assert (tag.text, tag.sense) == ("de-listed", None)


def test_it_covers_every_wordnet_verb_in_45_megabytes():
    assert set(vsd.load().verbs) == set(WORDNET.lemmas("verb")) and FILE.stat().st_size <= 45_000_000


def test_it_needs_no_network_and_no_cache(tmp_path):
    environment = os.environ | {"VSD_CACHE_DIR": str(tmp_path / "empty"), "VSD_MIRROR": "no-such-scheme://"}
    command = [sys.executable, "-m", "vsd", "tag", "She prepared dinner.", "--pos", "all"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "cook.v.02" in done.stdout and "dinner.n.01" in done.stdout and not done.stderr
    assert not list(tmp_path.rglob("*.*"))


def test_the_large_model_of_release_2_is_gone():
    with pytest.raises(vsd.VsdError, match="leave the name out"):
        vsd.load("builtin:large")


@pytest.mark.parametrize(
    ("text", "wrong"), [("The farmer has two cows.", "give_birth.v.01"), ("They fired the cook.", "fire.v.03")]
)
def test_a_noun_nearby_does_not_bring_a_far_fetched_sense(text, wrong):
    assert vsd.tag(text)[0].synset != wrong


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("The buyer made up her mind.", "make up one's mind"),
        ("The coach lost his temper.", "lose one's temper"),
        ("The jurors made up their minds.", "make up one's mind"),
        ("The coach lost his keys.", "lose"),
    ],
)
def test_an_idiom_may_have_any_possessive(text, lemma):
    assert vsd.tag(text)[0].lemma == lemma


BRITISH = """organise organize, recognise recognize, analyse analyze, honour honor, favour favor, centre center,
    manoeuvre maneuver, fulfil fulfill, practise practice, plough plow, mould mold, programme program,
    catalogue catalog, licence license, criticise criticize, apologise apologize"""


@pytest.mark.parametrize("pair", BRITISH.split(","))
def test_a_british_spelling_has_the_american_ones_rolesets(pair):
    british, american = pair.split()
    assert {it.key for it in PROPBANK.senses(british)} & {it.key for it in PROPBANK.senses(american)}


def test_a_wordnet_tag_has_the_roles_of_its_roleset():
    (tag,) = vsd.tag("The union organised a march.")
    assert tag.roleset == "organize.01" and tag.roles == PROPBANK.links("organize.01").roles != {}


def test_a_sense_with_no_tagged_instance_can_win():
    (tag,) = vsd.tag("The technician booted the computer.")
    assert "operating system" in tag.gloss and tag.method == "gloss"


def test_a_saved_copy_is_the_same_model():
    vsd.load().save("copy.vsd")
    copy = vsd.load("copy.vsd")
    text = "The technician booted the computer, and the wedding took place. She prepared dinner."
    assert copy.verbs == vsd.load().verbs
    assert copy.tag(text, explain=True, alternatives=3) == vsd.tag(text, explain=True, alternatives=3)


def test_no_call_opens_the_encoder_again(monkeypatch):
    expected = vsd.tag("She prepared dinner.")
    monkeypatch.setattr("onnxruntime.InferenceSession", None)
    assert vsd.tag("She prepared dinner.") == vsd.load().tag("She prepared dinner.") == expected


def test_its_glosses_are_shown_without_the_remains_of_examples():
    assert vsd.load().describe("manufacture%2:36:00::")[1] == (
        "put together out of artificial or natural components or parts"
    )


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("The bill passed by a large majority.", "pass"),
        ("The guests came by car.", "come"),
        ("The children ran into the garden.", "run"),
        ("She ran into an old friend at the station.", "run into"),
        ("She called on Tuesday's winner to resign.", "call on"),
        ("They cut up to 500 jobs.", "cut"),
        ("They called the match off.", "call off"),
    ],
)
def test_the_model_chooses_between_a_verb_and_its_expressions(text, lemma):
    tag = vsd.tag(text, alternatives=50)[0]
    assert tag.lemma == lemma
    assert len({WORDNET.lemma_of(each.sense) for each in (tag, *tag.alternatives)}) > 1


def test_the_preposition_of_a_date_is_no_part_of_the_verb():
    assert [tag.lemma for tag in vsd.tag("The bill came in March. The vet called on Friday.")] == ["come", "call"]


def test_a_tag_is_an_event_with_other_names():
    text = "In  2001, Tony Blair’s party raised the money."
    (tag,) = vsd.tag(text)
    assert (tag.synset, tag.roleset, tag.supersense) == ("raise.v.04", "raise.02", "verb.possession")
    assert tag.ili.startswith("i")
    found = [(each.relation, each.lemma, text[each.start : each.end]) for each in tag.arguments]
    assert found == [("prep_in", "2001", "2001"), ("subject", "party", "party"), ("object", "money", "money")]
    phrases = [(each.role, each.phrase, text[each.phrase_start : each.phrase_end]) for each in tag.arguments[1:]]
    assert phrases == [("ARG0", *["Tony Blair’s party"] * 2), ("ARG1", "the money", "the money")]
    assert "give-13.1-1" in vsd.tag("She gave him a book.")[0].verbnet


def test_rolesets_come_with_their_names_and_roles(cli):
    text = "They raised money for charity. They raised prices and gave up."
    tags = cli("tag", text, "--inventory", "propbank", "--json").json
    assert [tag["sense"] for tag in tags] == ["raise.02", "raise.01", "give_up.07"]
    assert tags[0]["gloss"] and tags[0]["synset"] is None and len(tags[0]["roles"]) >= 2
    assert len(vsd.load(inventory="propbank").verbs) == len(list(PROPBANK.lemmas("verb"))) > 5_000


def test_a_tag_does_not_depend_on_its_batch():
    texts = ["She ran the firm.", "He ran the race.", "It ran the code."]
    assert list(vsd.load().pipe(texts, alternatives=3)) == [vsd.tag(text, alternatives=3) for text in texts]


def test_a_copy_of_release_1s_model_tags_as_it_did():
    model = vsd.load(ROOT / "tests" / "stored" / "builtin-1.vsd")
    tags = model.tag("They called the match off and served dinner. The meeting took place, and she prepared lunch.")
    assert [(tag.lemma, tag.method) for tag in tags] == [
        ("call off", "gloss"),
        ("serve", "none"),
        ("take place", "only-sense"),
        ("prepare", "gloss+svm"),
    ]
    assert (tags[3].sense, tags[3].confidence) == ("prepare%2:30:00::", pytest.approx(0.476, abs=0.03))
