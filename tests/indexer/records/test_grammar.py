import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.records.clauses import Clauses

# Model-labelled: the pattern of each sentence's first verb.
PATTERNS = {
    "The prices rose in June.": "intransitive",
    "She bought that.": "transitive",
    "She gave a book to the boy.": "transitive",
    "The chef made the boy wait.": "transitive",
    "She gave the boy a book.": "ditransitive",
    "The boy was told to leave.": "passive",
    "She said that he left.": "that-clause",
    "We believe that prices will rise and that wages will fall.": "that-clause",
    'She said "the plan" was bad.': "that-clause",
    "She wants to leave.": "to-infinitive",
    "She wants the boy to leave.": "to-infinitive",
    "She kept running.": "-ing",
    'She said, "We are tired."': "quotation",
    '"It is late," she said.': "quotation",
}


def grammar(text):
    clauses = Clauses(*load_parser(DEFAULT_PARSER).parse([text]))
    return [occurrence.record for occurrence in clauses.occurrences("grammar")]


@pytest.mark.parametrize(("text", "pattern"), PATTERNS.items())
def test_a_verbs_pattern(text, pattern):
    assert next(name for _, relation, name in grammar(text) if relation == "pattern") == pattern


def test_modifiers_and_possessors_leave_out_pronouns_and_parts_of_names():
    assert grammar("The farmer's bigger tax bills and his long-term plans are Tony Blair's.") == [
        ("farmer", "possessor", "bill"),
        ("big", "modifier", "bill"),
        ("tax", "modifier", "bill"),
        ("long-term", "modifier", "plan"),
        ("bill", "noun_and", "plan"),
        ("plan", "noun_and", "bill"),
    ]


def test_a_sketch_shows_them_and_each_pattern_leads_to_its_lines(index):
    index.add_texts(
        ["She picked up the cook's big box. He picked it up.", "The box was picked up. They picked apples."]
    )
    patterns = index.sketch("pick up").patterns
    assert [(it.pattern, it.share, it.documents) for it in patterns] == [
        ("transitive", 2 / 3, 1),
        ("passive", 1 / 3, 1),
    ]
    assert [hit.left for hit in index.find(patterns[1].query).hits] == ["The box was "]
    box = index.sketch("box")
    assert [it.word for it in box.modifiers + box.possessors] == ["big", "cook"]
    assert {record.relation for record in index.records()} == {"object", "subject"}
