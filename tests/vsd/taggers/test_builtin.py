import pytest

import vsd
from vsd.inventories import WORDNET
from vsd.taggers.builtin import MODEL_FILE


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
    assert set(vsd.load().verbs) == set(WORDNET.verbs()) and MODEL_FILE.stat().st_size <= 30_000_000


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
