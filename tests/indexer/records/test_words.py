"""One word is counted once, and as what it is."""

import random

import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.record import recorded_spellings

PARSERS = [DEFAULT_PARSER, "en_core_web_sm"]


def clauses_of(text, parser=DEFAULT_PARSER):
    return Clauses(load_parser(parser).parse([text])[0])


def records(clauses):
    return sorted(" ".join(occurrence.record) for occurrence in clauses.occurrences())


def by_hand(rows):
    """Each row is a word, its lemma, word class, tag, head and label. No space stands beside a hyphen."""
    cells = [row.split() for row in rows.split(";")]
    lines = []
    for number, (word, lemma, pos, tag, head, label) in enumerate(cells, 1):
        is_joined = "-" in [row[0] for row in cells[number - 1 : number + 1]]
        misc = "SpaceAfter=No" if is_joined else "_"
        lines.append("\t".join([str(number), word, lemma, pos, tag, "_", head, label, "_", misc]))
    return Clauses(read_sentence("\n".join(lines), 1))


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The members re-elected the treasurer.", ["reelect object treasurer", "reelect subject member"]),
        ("The members reelected the treasurer.", ["reelect object treasurer", "reelect subject member"]),
        ("The mayor was re-elected.", ["reelect object mayor"]),
        ("The two unions co-operated.", ["cooperate subject union"]),
        ("The army will de-escalate the conflict.", ["de-escalate object conflict", "de-escalate subject army"]),
        ("The club re-signed the striker.", ["re-sign object striker", "re-sign subject club"]),
        ("The firm is going to cut jobs.", ["cut object job", "cut subject firm"]),
    ],
)
def test_a_verb_of_several_tokens_is_one_verb(parser, text, expected):
    assert records(clauses_of(text, parser)) == expected


@pytest.mark.parametrize(
    "rows",
    [
        "Voters voter NOUN NNS 2 nsubj; re-elected re-elect VERB VBD 0 root; her she PRON PRP 2 obj",
        "Voters voter NOUN NNS 4 nsubj; re re X AFX 4 dep; - - PUNCT HYPH 4 punct; elected elect VERB VBD 0 root;"
        "her she PRON PRP 4 obj",
        "Voters voter NOUN NNS 2 nsubj; re re VERB VBD 0 root; - - VERB VBD 2 dep; elected elect VERB VBD 2 conj;"
        "her she PRON PRP 4 obj",
    ],
)
def test_a_prefixed_verb_in_a_parsed_file(rows):
    clauses = by_hand(rows)
    (verb,) = clauses.verbs
    assert records(clauses) == ["reelect object she", "reelect subject voter"]
    assert clauses.verb_tokens(1) == range(1, verb + 1)


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("text", "verbs"),
    [
        ("We hired a pick-up truck.", ["hire"]),
        ("The stand-up comedian thanked a well-known, state-owned bank.", ["thank"]),
        ("They issued a stay-at-home order.", ["issue"]),
        ("You may opt-out at any time.", ["opt out"]),
        ("They will cherry-pick the facts.", ["cherry-pick"]),
        ("She e-mailed the bank.", ["email"]),
        ("He left - she stayed.", ["leave", "stay"]),
        ("We're gonna win.", ["win"]),
        ("Is it going to rain?", ["rain"]),
        ("We are going to Boston.", ["go"]),
        ("She learnt a lot by going to see them.", ["learn", "go", "see"]),
        ("They have to leave, and we have got to stay.", ["leave", "stay"]),
        ("I haven't a clue.", ["have"]),
        ("We got to know her.", ["get", "know"]),
        ("He used to smoke.", ["smoke"]),
        ("The knife is used to cut bread.", ["use", "cut"]),
    ],
)
def test_modifiers_and_semi_modals_are_not_verbs(parser, text, verbs):
    assert [use.lemma for use in clauses_of(text, parser).uses()] == verbs


def test_a_verb_with_a_pronoun_joined_to_it_is_a_verb():
    assert by_hand("Mangez manger VERB _ 0 root; - - PUNCT _ 1 punct; le le PRON _ 1 obj").verbs == [0]


def test_a_modifier_that_a_file_keeps_whole_is_no_verb():
    assert by_hand("pick-up pick-up VERB VB 2 compound; trucks truck NOUN NNS 0 root").verbs == []


@pytest.mark.parametrize("parser", PARSERS)
@pytest.mark.parametrize(
    ("subject", "noun"),
    [
        ("Americans", "American"),
        ("An American", "American"),
        ("The Republicans", "Republican"),
        ("The Tories", "Tory"),
        ("The Soviets", "Soviet"),
        ("Two Englishmen", "Englishman"),
        ("The Native Americans", "Native American"),
        ("The Texas Democrats", "Texas Democrat"),
        ("The African-Americans", "African-American"),
        ("Some MPs", "MP"),
        *((name, name.removeprefix("The ")) for name in ("The United States", "The Philippines", "The Balkans")),
        *((name, name.removeprefix("The ")) for name in ("Reuters", "Adams", "Evans", "The Cleveland Indians")),
    ],
)
def test_a_people_or_a_party_is_counted_in_the_singular(parser, subject, noun):
    assert f"reject subject {noun}" in records(clauses_of(f"{subject} rejected the offer.", parser))


def test_an_hour_is_no_noun():
    assert records(clauses_of("They left at 5 PM.")) == ["leave subject they"]


def test_a_number_at_the_end_does_not_make_an_hour_of_the_first_word():
    headline = by_hand("PM PM NOUN NN 2 nsubj; turns turn VERB VBZ 0 root; 60 60 NUM CD 2 obj")
    assert records(headline) == ["turn subject PM"]


@pytest.mark.parametrize(
    ("typed", "role", "others"),
    [
        ("I", "noun", {"i"}),
        ("them", "noun", {"they"}),
        ("US", "noun", set()),
        ("House Republicans", "noun", {"House Republican"}),
        ("Adams", "noun", set()),
        ("Rangers", "noun", set()),
        ("re-elect", "verb", {"reelect"}),
        ("coopt", "verb", {"co-opt"}),
        ("resign", "verb", set()),
    ],
)
def test_the_spellings_that_a_typed_word_may_have_in_records(typed, role, others):
    assert recorded_spellings(typed, role) == {typed, *others}


def test_joining_a_verb_leaves_a_tree():
    chance = random.Random(0)
    words = [
        "was be AUX VBD",
        "re re VERB VBN",
        "- - VERB VBN",
        "elected elect VERB VBN",
        "mayors mayor NOUN NNS",
    ]
    for _ in range(500):
        order = chance.sample(range(1, 6), 5)
        heads = {token: chance.choice(order[:place] or [0]) for place, token in enumerate(order)}
        labels = chance.choices(["amod", "aux", "ccomp", "conj", "nsubj"], k=5)
        parse = by_hand(";".join(f"{word} {heads[at + 1]} {labels[at]}" for at, word in enumerate(words))).parse
        tops = list(range(5))
        for _ in words:
            tops = [parse.heads[token] for token in tops]
        assert len(set(tops)) == 1
        assert parse.heads[1:3] == [3, 3]
