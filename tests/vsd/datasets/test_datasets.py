import gzip
import json

import openpyxl
import pytest

import vsd
from tests.helpers import write
from vsd.datasets import load_dataset
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.support.spreadsheets import marked


def targets(data, key=None, **options):
    instances = load_dataset(data, key, DEFAULT_PARSER, **options).instances
    return [(it.lemma, it.text[it.start : it.end], *it.senses) for it in instances]


SENSEVAL2 = """<?xml version="1.0" encoding="iso-8859-1" ?>
<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">
<corpus lang='english'><lexelt item="call.v">
<instance id="call.1" docsrc="x"><answer instance="call.1" senseid="P"/><answer instance="call.1" senseid="coarse"/>
<context>&bquo;Café&equo; [p] &mdash; R&D &shilling; she
<head sats="s:0">called</head><sat id="s:0">for</sat> tea.</context>
</instance></lexelt>
<lexelt item="art.n"><instance id="art.1"><context>Pop <head>art</head>sells.</context></instance></lexelt></corpus>"""
SENSEVAL3 = """<lexelt item="add.v"><instance id="add.v.1">
<context>She <head>adds</head> and <head>adds</head>.</context>
</instance></lexelt>
<lexelt item="eat.v"><instance id="eat.v.1"><context>We <head>ate</head> .</context></instance></lexelt>"""
ALL_WORDS = """<corpus><text id="d0"><sentence id="s0"><wf lemma="he" pos="PRON">He</wf>
<instance id="d0.t0" lemma="give_up" pos="VERB">gave up</instance>
<instance id="d0.t1" lemma="tea" pos="NOUN">tea</instance>
</sentence></text></corpus>"""


def test_senseval_2_with_its_entities_satellites_and_key():
    data = write("train.xml.gz", gzip.compress(SENSEVAL2.encode("latin-1")))
    dataset = load_dataset(data, None, DEFAULT_PARSER)
    (instance,) = dataset.instances
    assert instance.text.split() == ['"Café"', "—", "R&D", "she", "called", "for", "tea."]
    assert (instance.senses, instance.particles, dataset.passed_over) == (("coarse",), ("for",), 1)
    assert targets(data, write("key", "call call.1 P fine%2:00:00:: other\n")) == [
        ("call", "called", "fine%2:00:00::", "other")
    ]


def test_senseval_3_with_many_roots_and_heads():
    key = write("key", "add.v add.v.1 42601 U\r\neat.v eat.v.1 U\r\n")
    assert targets(write("test.xml", SENSEVAL3), key) == [("add", "adds", "42601", "U"), ("eat", "ate", "U")]


def test_all_words():
    data, key = (
        write("all.xml", ALL_WORDS),
        write("key", "d0.t0 give_up%2:42:00:: give_up%2:40:00::\nd0.t1 tea%1:13:00::\n"),
    )
    assert targets(data, key) == [("give_up", "gave", "give_up%2:42:00::", "give_up%2:40:00::")]
    assert targets(data, key, pos="noun") == [("tea", "tea", "tea%1:13:00::")]


def test_xml_fetches_and_expands_nothing():
    secret = write("secret.txt", "SECRET").resolve()
    doctype = f'<!DOCTYPE c [<!ENTITY x SYSTEM "{secret.as_uri()}"><!ENTITY y "SECRET">]>'
    data = write("a.xml", doctype + SENSEVAL3.replace("We", "&x; &y; We"))
    instances = load_dataset(data, write("key", "eat.v eat.v.1 U"), DEFAULT_PARSER).instances
    assert instances[0].text.split() == ["We", "ate", "."]


def test_ontonotes_counts_traces_as_tokens():
    write(
        "onto/nw/a.parse",
        "(TOP (INTJ (UH Yes)))\n\n(TOP (S (NP-SBJ (-NONE- *PRO*))\n (VP (VB Prepare) (NP (NN tea)))))\n",
    )
    write("onto/nw/a.sense", "nw/a@0001@nw@en@on 1 1 prepare-v ?,? 2\nnw/a@0001@nw@en@on 1 2 tea-n 1\n")
    assert targets("onto") == [("prepare", "Prepare", "prepare.2")]
    write("onto/nw/a.sense", "nw/a@0001@nw@en@on 1 0 prepare-v 2\n")
    with pytest.raises(vsd.VsdError, match=r"a\.sense: line 1"):
        targets("onto")


def test_conll_2012_columns_and_the_papers_selection():
    sentence = "d 0 0 We PRP * - - - - * -\nd 0 1 {} VBD * {} 01 {} - * -\n\n"
    rows = sentence.format("ate", "eat", 1) + sentence.format("ate", "eat", 2) + sentence.format("ran", "run", 1)
    data = write("a.v4_gold_conll", f"#begin document (d); part 000\n{rows}#end document\n")
    assert targets(data, min_instances=2) == [("eat", "ate", "eat.1"), ("eat", "ate", "eat.2")]


def workbook():
    book = openpyxl.Workbook()
    for row in (["My data"], [], ["Sentence", "Sense"], ["René [[prepared]] tea.", 1.0], [], ["We [[ate]].", "a|b"]):
        book.active.append(row)
    book.create_sheet("Notes").append(["Ask about row 4"])
    book.save("rows.xlsx")
    return "rows.xlsx"


@pytest.mark.parametrize(
    "data",
    [
        lambda: [
            {"text": "René prepared tea.", "start": 5, "end": 13, "sense": 1},
            {"text": "We ate.", "lemma": "eat", "sense": ["a", "b"]},
        ],
        lambda: write(
            "rows.jsonl",
            json.dumps({"text": "Rene\u0301 prepared tea.", "start": 5, "end": 13, "sense": "1"})
            + '\n\n{"text": "We [[ate]].", "sense": ["a", "b"]}',
        ),
        lambda: write(
            "rows.csv",
            (
                'Data;;\r\nVerb;Sentence;Sense\r\nPrepare;René prepared tea.;1 \r\n;;\r\neat;We ate.;"[""a"", ""b""]"'
            ).encode("cp1252"),
        ),
        workbook,
    ],
    ids=["dicts", "json lines", "csv", "xlsx"],
)
def test_a_users_own_rows(data):
    assert targets(data()) == [("prepare", "prepared", "1"), ("eat", "ate", "a", "b")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "We ate.", "lemma": "drink"}, "no form of 'drink'"),
        ({"text": "We ate and ate.", "lemma": "eat"}, "2 times"),
        ({"text": "We ate.", "start": 4, "end": 6}, "do not cover a word"),
        ({"text": "We ate.", "start": 3, "end": 60}, "do not cover a word"),
        ({"text": "We [[ate]] and [[ran]]."}, "marks 2 targets"),
        ({"text": "We ate."}, "has no target"),
        ({"words": "We ate."}, "needs a `text`"),
        ({"text": ""}, "has no sentence"),
        ({"text": "We ate tea.", "lemma": "eat", "start": 7, "end": 10}, "'tea' is no form of 'eat'"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    write("rows.jsonl", '{"text": "We [[ate]].", "sense": "a"}\n' + json.dumps(row | {"sense": "a"}))
    with pytest.raises(vsd.VsdError, match=f"rows.jsonl: line 2.*{cause}"):
        targets("rows.jsonl")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"text": "We [[ate]].", "lemma": "eat.v"}, ("eat", "ate")),
        ({"text": "She[[’s]] here.", "lemma": "Be-v"}, ("be", "’s")),
        ({"text": "We [[were picked up]].", "lemma": "pick up"}, ("pick up", "were picked up")),
        ({"text": "A\r\nB\r\nC\r\nto prepare", "lemma": "prepare", "start": 9, "end": 16}, ("prepare", "prepare")),
    ],
)
def test_targets_and_lemmas_as_people_write_them(row, expected):
    assert targets([row | {"sense": "a"}]) == [(*expected, "a")]


def test_a_key_that_matches_nothing():
    with pytest.raises(vsd.VsdError, match="matches no instance"):
        targets(write("test.xml", SENSEVAL3), write("key", "x.v x.v.1 U"))


def test_scoring_another_systems_answers():
    data, key = write("test.xml", SENSEVAL3), write("key", "add.v add.v.1 a b\neat.v eat.v.1 c\n")
    assert vsd.score(data, write("theirs", "add.v add.v.1 b\n"), key=key).accuracy == 50
    assert vsd.score(data, write("theirs", "add.v add.v.1 b\neat.v eat.v.1 c d\n"), key=key).accuracy == 75


def test_senses_that_differ_only_in_capitals_are_refused():
    rows = [{"text": "We [[ate]].", "sense": sense} for sense in ("food", "wear", "Food")]
    with pytest.raises(vsd.VsdError, match="row 3 has the sense 'Food' and row 1 has 'food'"):
        targets(rows)


@pytest.mark.parametrize("text", ["In [[Paris]] we ate [[soup]].", "We [ate] it.", "We [[ate]] it."])
def test_a_marked_sentence_is_read_back_whatever_brackets_it_had(text):
    start = text.index("ate")
    assert targets([{"text": marked(text, (start, start + 3)), "sense": "x"}]) == [("eat", "ate", "x")]
