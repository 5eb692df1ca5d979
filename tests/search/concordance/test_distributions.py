"""Flags in patterns, `--by` two things, and groups of words, against the events and the lines of the same text."""

from collections import Counter

import pytest

import vsd
from vsd_indexer.records.record import FLAGS


@pytest.fixture(scope="module")
def events(news):
    return news.events(senses=False, corpus="once")


def frequencies(shares):
    return Counter({share.value: share.frequency for share in shares if share.frequency})


def value_of(event, name):
    return FLAGS["negated"][event.negated] if name == "negated" else getattr(event, name)


@pytest.mark.parametrize("flag", FLAGS)
def test_the_index_has_the_flags_of_the_events(news, events, flag):
    expected = Counter(value_of(event, flag) for event in events)
    assert len(expected) > 1
    assert frequencies(news.find("[pattern='.*']", by=flag, corpus="once")) == expected
    for value in FLAGS[flag]:
        assert news.find(f"[{flag}='{value}']", corpus="once").total == expected[value]
    usual, other, *_ = FLAGS[flag]
    assert news.find(f"[{flag}='{usual}|{other}']", corpus="once").total == expected[usual] + expected[other]


def test_an_unknown_value_of_a_flag_gets_the_known_ones(speeches):
    with pytest.raises(vsd.VsdError, match=r"no negated 'true'.*Use: no, yes"):
        speeches.find("[negated='true']")


def test_two_attributes_divide_the_uses(news, events):
    shares = news.find("[pattern='.*']", by=["verb", "modality"], corpus="once")
    assert frequencies(shares) == Counter((event.verb, event.modality) for event in events)
    negated = Counter((event.verb, event.modality) for event in events if event.negated)
    assert {share.value: share.negated for share in shares if share.negated} == negated
    assert shares[0].value == ("say", "asserted")


@pytest.mark.parametrize("by", [["day", "topic"], "day,topic", ["day", "negated"]])
def test_each_of_two_fields_is_a_sub_corpus(news, by):
    shares = news.find("[verb='say']", by=by, corpus="once")
    assert len(shares) > 7
    for share in shares[::3]:
        day, second = share.value
        is_flag = "negated" in by
        query = f"[verb='say' & negated='{second}']" if is_flag else "[verb='say']"
        where = f"day:{day}" + ("" if is_flag else f' AND topic:"{second}"' if second else " AND NOT topic:*")
        assert (share.frequency, share.words) == (
            news.find(query, where=where, corpus="once").total,
            news.counts("once", where).words,
        )


def test_a_hit_counts_for_each_of_its_objects_and_a_field_wins(index):
    index.add_texts([{"text": "We sold onions and carrots. We sold onions. We did not sell.", "subject": "trade"}])
    assert [(it.value, it.frequency, it.negated) for it in index.find("[verb='sell']", by="object")] == [
        ("onion", 2, 0),
        ("carrot", 1, 0),
        (None, 1, 1),
    ]
    assert frequencies(index.find("[verb='sell']", by="subject")) == {"trade": 3}
    assert [it.negated for it in index.find("onions", by="subject")] == [None]
    with pytest.raises(vsd.VsdError, match="one field or two"):
        index.find("onions", by="subject,object,verb")


def test_two_fields_have_a_column_each(speeches, cli):
    printed = cli("find", "taxes", "--by", "party", "--by", "year", "--bin", 10, "--tsv", "--index", speeches.path).out
    rows = [line.split("\t")[:3] for line in printed.splitlines()]
    assert rows[:4] == [
        ["value", "second_value", "frequency"],
        ["Blue", "", "0"],
        ["Green", "1990", "1"],
        ["Green", "2000", "2"],
    ]


@pytest.mark.parametrize("where", [None, "day:<4"])
def test_a_sketch_says_how_many_uses_are_negated(news, where):
    made = news.sketch("have", pos="verb", corpus="once", where=where, by="negated", top=0, pronouns=True)
    assert sum(row.negated for row in made.rows) > 3
    for row in made.rows + made.patterns:
        assert frequencies(row.distribution) == +Counter(no=row.frequency - row.negated, yes=row.negated)


def test_a_group_is_counted_as_one_word(speeches, caplog):
    rows = speeches.arguments("raised, cut,zzz")
    assert [(it.verb, it.noun, it.frequency, it.documents) for it in rows[:1]] == [("raise,cut", "tax", 4, 3)]
    assert "no verb 'zzz'" in caplog.text
    assert {(it.verb, it.noun) for it in speeches.examples("raise,cut", "wages,jobs").sentences} == {
        ("raise", "wage"),
        ("cut", "job"),
    }
    made = speeches.sketch("raise,cut", by="speaker")
    assert speeches.find(made.patterns[0].query).total == made.patterns[0].frequency
    assert all(sum(it.frequency for it in row.distribution) == row.frequency for row in made.rows)
    assert speeches.sketch("raise,cut", senses=True).total == 8
    assert speeches.compare("wage,job", "waste,cattle").shared == ["cut", "raise"]


def test_a_group_needs_no_text():
    both, *each = (vsd.Index().neighbors(word, top=0) for word in ("dinner,lunch", "dinner", "lunch"))
    assert sum(it.frequency for it in both) == sum(it.frequency for own in each for it in own)
    assert not {"dinner", "lunch"} & {it.noun for it in vsd.Index().similar(noun="dinner,lunch")}
