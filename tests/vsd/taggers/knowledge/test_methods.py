import os
import subprocess
from functools import cache

import pytest

import vsd
from tests.helpers import VSD, records_table, write
from vsd.taggers.knowledge.methods import METHODS

DINNER = "The airline serves dinner on the evening flight."
SECTOR = "This airline serves the sector between Agra and Delhi."
REGION = "This flight serves the region between Mumbai and Delhi."


@cache
def usual(method):
    """A tagger keeps what it has read of the built-in counts, which takes seconds."""
    return vsd.load(method=method)


def tagged(method, text, word, **options):
    tagger = vsd.load(method=method, **options) if options else usual(method)
    (tag,) = tagger.tag(text, word=word, explain=True)
    return tag


@pytest.mark.parametrize("method", ["lesk", "extended-lesk", "knowledge"])
@pytest.mark.parametrize("text", ["On burning coal we get ash.", "On combustion of coal we get ash."])
def test_ash_is_the_residue_on_evidence(method, text):
    tag = tagged(method, text, "ash")
    assert (tag.synset, tag.method) == ("ash.n.01", method) and "overlap: burn" in [it.feature for it in tag.evidence]


@pytest.mark.parametrize(("text", "word"), [("On burning coal we get ash.", "ash"), ("They saw a crane.", "crane")])
def test_a_verb_that_takes_anything_is_no_evidence(text, word):
    tag = tagged("selectional", text, word)
    assert (tag.method, tag.reason) == ("first-sense fallback", "there is no evidence")


@pytest.mark.parametrize("method", ["selectional", "knowledge"])
def test_serving_a_region_is_serving_a_sector_and_not_serving_dinner(method):
    dinner, sector, region = (tagged(method, text, "serve") for text in (DINNER, SECTOR, REGION))
    assert "food" in dinner.gloss and "utility" in sector.gloss and region.sense == sector.sense
    assert "dinner is like" in dinner.evidence[0].feature


@pytest.mark.parametrize(
    ("method", "text", "word", "synset"),
    [
        ("lesk", "The bat was carved from the strong elastic wood of an ash.", "ash", "ash.n.03"),
        ("extended-lesk", "She deposited her money in the bank.", "bank", "depository_financial_institution.n.01"),
        ("selectional", "They felled the ash.", "ash", "ash.n.02"),
        ("selectional", "She played the violin.", "play", "play.v.07"),
        ("knowledge", "The chef prepared a meal.", "prepare", "cook.v.02"),
        *((method, "Sachin Tendulkar plays cricket.", "cricket", "cricket.n.02") for method in list(METHODS)[1:]),
    ],
)
def test_senses_other_than_the_first(method, text, word, synset):
    assert tagged(method, text, word).synset == synset


def test_a_name_is_evidence_through_the_verbs_that_it_takes_in_the_index(index):
    index.import_records(write("a.tsv", records_table("9 bat Tendulkar subject\n9 leap Kermit subject\n9 eat pie")))
    for name, synset, shared in (("Tendulkar", "cricket.n.02", "bat"), ("Kermit", "cricket.n.01", "leap")):
        tag = tagged("lesk", f"{name} and the cricket", "cricket", index=index)
        assert (tag.synset, tag.method) == (synset, "lesk") and f"overlap: {shared}" in [
            it.feature for it in tag.evidence
        ]


def test_the_lectures_bag_and_the_depth_are_settings():
    text = "On combustion of coal we get ash."
    assert "fallback" in tagged("lesk", text, "ash", lesk_context="words").method
    methods = [tagged("extended-lesk", "He ate the bass.", "bass", lesk_depth=depth).method for depth in (0, 1)]
    assert methods == ["first-sense fallback", "extended-lesk"]


def test_no_evidence_gives_the_first_sense_under_any_hash_seed():
    command = [*VSD, "tag", "They ran.", "--method", "lesk", "--json"]
    runs = [
        subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE) for seed in "12"
    ]
    first, second = (run.communicate()[0] for run in runs)
    assert first == second and b'"run%2:38:00::"' in first and b"first-sense fallback" in first


def test_a_method_scores_nouns_and_no_adjectives():
    rows = [{"text": "They felled the [[ash]].", "lemma": "ash", "pos": "noun", "sense": "ash%1:20:00::"}]
    result = vsd.evaluate(rows, vsd.load(method="selectional"), pos="noun")
    assert (result.accuracy, result.baseline) == (100, 0)
    with pytest.raises(vsd.VsdError, match="has no adjectives"):
        vsd.evaluate(rows, vsd.load(method="selectional"), pos="adjective")


def test_a_plural_noun_is_not_taken_for_the_verb_that_it_looks_like():
    assert [tag.lemma for tag in vsd.load(method="first-sense").tag("The leaves fell.", word="leaves")] == ["leaf"]


def test_the_datas_lemma_may_have_a_hyphen_that_wordnets_lacks():
    rows = [{"text": "They re-elected him.", "lemma": "re-elect", "sense": "reelect%2:41:00::"}]
    result = vsd.evaluate(rows, usual("first-sense"))
    assert result.accuracy == result.baseline == 100
