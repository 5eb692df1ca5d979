import warnings

import pytest
from nltk.corpus.reader import WordNetCorpusReader

from vsd.inventories import WORDNET, inventory_of, wordnet


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("happen by chance; ; ;", "happen by chance"),
        ("happen by chance; ;  (Santayana)", "happen by chance"),
        ("carry out or perform; ,", "carry out or perform"),
        ("proceed in a disorderly way; -R.A.Billington", "proceed in a disorderly way"),
        ("deliver a sharp blow or push :", "deliver a sharp blow or push"),
        ("reach a goal, e.g.,", "reach a goal"),
        ('close in; darkness enclosed him"', "close in"),
        ("continue talking;  he continued,", "continue talking"),
        ("orchids like Cleistes;: of damp areas", "orchids like Cleistes;: of damp areas"),
        ("flee; take to one's heels; cut and run", "flee; take to one's heels; cut and run"),
        ("inflect for number, gender, case, etc.,", "inflect for number, gender, case, etc."),
    ],
)
def test_a_gloss_loses_only_the_remains_of_its_examples(stored, shown):
    assert wordnet.tidy_gloss(stored) == shown


def test_a_sense_is_found_by_its_key():
    sense = WORDNET.sense("manufacture%2:36:00::")
    assert sense.gloss == "put together out of artificial or natural components or parts"
    assert sense in WORDNET.senses("manufacture")
    assert WORDNET.sense("ash%1:20:00::").synset == "ash.n.02"
    assert WORDNET.sense("eat%2:99:99::") is WORDNET.sense("food") is None


@pytest.mark.parametrize("label", ["cook", "50%", "100%25", "%2:30:00::", "raise.02"])
def test_a_label_with_a_percent_sign_is_not_therefore_a_key(label):
    assert inventory_of(label) is None
    assert inventory_of("give_up%2:40:00::") is WORDNET


def test_frames_misspell_no_verb():
    assert "Something is slide-ing PP" in wordnet.sentence_frames(WORDNET.senses("slide")[0])


def test_noun_synsets_are_numbered_both_ways():
    assert wordnet.noun_synset_count() == 82_115
    assert wordnet.noun_number("entity.n.01") == 0
    assert wordnet.numbered_noun(wordnet.noun_number("beer.n.01")) == "beer.n.01"


def test_the_index_of_lemmas_is_nltks_own():
    ours = wordnet.reader()
    with warnings.catch_warnings(action="ignore"):
        nltks = type("Plain", (WordNetCorpusReader,), {"map_wn": lambda *_: None})(ours.root, None)
    assert list(ours.all_lemma_names("v")) == list(nltks.all_lemma_names("v"))
    for word in ("well", "ran", "geese", "take_place", "fond", "zorble"):
        assert [it.offset() for it in ours.synsets(word)] == [it.offset() for it in nltks.synsets(word)]
