from typing import get_args

import pytest

from vsd.inventories import WORDNET, Sense, find_lemma, inventory_of, wordnet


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


@pytest.mark.parametrize(
    ("pos", "lemmas", "meanings", "senses"),
    [
        ("noun", 117_798, 82_115, 146_312),
        ("verb", 11_529, 13_767, 25_047),
        ("adjective", 21_479, 18_156, 30_002),
        ("adverb", 4_481, 3_621, 5_580),
    ],
)
def test_the_table_has_the_totals_that_wordnet_publishes(pos, lemmas, meanings, senses):
    listed = wordnet.column(pos, "lemmas")
    assert listed == sorted(listed) and len(listed) == lemmas
    assert sum(len(line.split()) for line in wordnet.column(pos, "senses")) == senses
    for name in ("words", "names", "keys", "glosses", "frames", *get_args(wordnet.Pointer)):
        assert len(wordnet.column(pos, name)) == meanings


def test_a_sense_of_each_part_of_speech():
    assert WORDNET.senses("Interest rate", "noun") == (
        Sense(
            "interest_rate%1:21:00::",
            "the percentage of a sum of money charged for its use",
            "interest_rate.n.01",
            synonyms=("rate_of_interest",),
            count=1,
        ),
    )
    assert [sense.count for sense in WORDNET.senses("buy")] == [102, 2, 0, 0, 0]
    galore = WORDNET.senses("galore", "adjective")[0]  # WordNet's file has "galore(ip)".
    assert (galore.key, galore.synset) == ("galore%5:00:00:many:00", "galore.s.01")
    assert WORDNET.sense(galore.key) == galore
    quickly = WORDNET.senses("quickly", "adverb")[0]
    assert (quickly.examples, WORDNET.links(quickly.key).supersense) == (("he works quickly",), "adv.all")
    assert WORDNET.senses("zorble") == WORDNET.senses("") == WORDNET.senses("zzz", "adverb") == ()


@pytest.mark.parametrize(
    ("name", "pointer", "targets"),
    [
        ("dog.n.01", "hypernyms", ["canine.n.02", "domestic_animal.n.01"]),
        ("paris.n.01", "instance of", ["national_capital.n.01"]),
        ("snore.v.01", "entailments", ["sleep.v.01"]),
        ("buy.v.01", "antonyms", ["sell.v.01"]),
        ("galore.s.01", "similar", ["many.a.01"]),
        ("lunar.a.01", "pertainyms", ["moon.n.01"]),
    ],
)
def test_pointers_lead_to_their_synsets(name, pointer, targets):
    assert [synset.name for synset in wordnet.named(name).related(pointer)] == targets


@pytest.mark.parametrize(
    ("word", "pos", "lemmas"),
    [
        ("Axes", "noun", ["ax", "axis"]),
        ("saw", "verb", ["saw", "see"]),
        ("hoping", "verb", ["hope", "hop"]),
        ("nicest", "adjective", ["nice"]),
        ("zorbled", "verb", []),
    ],
)
def test_base_forms(word, pos, lemmas):
    assert WORDNET.base_forms(word, pos) == lemmas


@pytest.mark.parametrize(
    ("word", "pos", "meant", "message"),
    [
        ("interest", None, ("interest", "noun"), "Showing the noun 'interest'. It is also a verb: give --pos verb."),
        ("raises", None, ("raise", "verb"), "Showing the verb 'raise'. It is also a noun: give --pos noun."),
        ("free", None, ("free", "adjective"), "It is also a verb: give --pos verb."),
        ("interest", "verb", ("interest", "verb"), ""),
        ("interest%2:37:00::", None, ("interest", "verb"), ""),
        ("gave up", None, ("give up", "verb"), ""),
        ("re-elected", None, ("reelect", "verb"), ""),
        ("deescalate", None, ("de-escalate", "verb"), ""),
    ],
)
def test_a_word_is_taken_in_its_commonest_part_of_speech(word, pos, meant, message, caplog):
    caplog.set_level("INFO", "vsd")
    assert find_lemma(WORDNET, word, pos) == meant
    assert message in caplog.text if message else not caplog.text
