import pytest

from vsd.inventories import WORDNET
from vsd_indexer.languages.lemmas import common_noun, corrected_lemma, english_lemma, guessed_verb

LEMMAS = """
    refighting/VBG refight, refought/VBD refight,
    focussed/VBD focus, singing/VBG sing, hoping/VBG hope, hopping/VBG hop, texted/VBD text,
    googling/VBG google, remastered/VBN remaster, rewrote/VBD rewrite, swam/VBP swim, found/VB found, found/VBD find,
    cried/VBD cry, bled/VBD bleed, agreed/VBD agree, dying/VBG die, fulfils/VBZ fulfill, bused/VBN bus, 's/VBZ be,
    Taxes/NNS tax, leaves/NNS leaf, leaves/VBZ leave, counterparties/NNS counterparty, movies/NNS movie,
    inboxes/NNS inbox, viruses/NNS virus, crises/NNS crisis, women/NNS woman, clothes/NNS clothes, chassis/NNS chassis,
    bigger/JJR big, better/JJR good, them/PRP they, wo/MD will, Times/NNP Times, re-elected/VBN re-elect
"""


@pytest.mark.parametrize("case", LEMMAS.split(","), ids=str.strip)
def test_a_words_lemma(case):
    tagged, lemma = case.split()
    assert english_lemma(*tagged.split("/")) == lemma


def test_a_verb_that_is_a_lemma_stays_one():
    changed = {
        verb
        for verb in WORDNET.lemmas("verb")
        if verb.isalpha() and english_lemma(verb, "VBP") not in (verb, f"{verb}l")
    }
    assert changed == set()


def test_a_pipelines_lemma_is_corrected_unless_it_is_the_users_own_or_not_english():
    assert corrected_lemma("refighting", "VBG", "refighte") == "refight"
    assert corrected_lemma("bought", "VBD", "purchase") == "purchase"
    assert corrected_lemma("Häuser", "NN", "Haus") == "Haus"


def test_a_verb_with_no_tag():
    assert list(map(guessed_verb, ["saw", "Raises", "passing", "pass", "need", "bring"])) == [
        *("see", "raise", "pass", "pass", "need", "bring")
    ]


def test_a_capital_may_hide_a_common_noun():
    words = ["Committee", "Members", "Pentagon", "Giants", "Thames"]
    assert list(map(common_noun, words)) == ["committee", "member", None, None, None]
