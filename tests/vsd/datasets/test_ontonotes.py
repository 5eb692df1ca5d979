import pytest

import vsd
from tests.helpers import write
from tests.vsd.helpers import targets

TREES = """(TOP (INTJ (UH Yes)))

(TOP (S (NP-SBJ-1 (PRP She)) (VP (VBD tried)
    (S (NP-SBJ (-NONE- *PRO*-1)) (VP (TO to) (VP (VB make) (NP (NN tea))))))))
"""


def release(*lines):
    write("onto/nw/a.parse", TREES)
    write("onto/nw/a.sense", "".join(f"nw/a@0001@nw@en@on {line}\n" for line in lines))
    return "onto"


def test_words_are_counted_without_traces():
    data = release("1 1 try-v 1", "1 3 make-v ?,? 2", "1 4 tea-n 1")
    assert targets(data) == [("try", "tried", "try.1"), ("make", "make", "make.2")]
    assert targets(data, pos="noun") == [("tea", "tea", "tea.1")]


@pytest.mark.parametrize(
    ("answer", "sense"),
    [("1,1", "1"), ("7.2,7.2", "7.2"), ("1,?", "1"), ("1,2 3", "3"), ("?,? 2", "2"), ("1,2", None), ("?,?", None)],
)
def test_a_double_annotation_counts_if_it_is_agreed_or_adjudicated(answer, sense):
    found = targets(release("1 1 try-v 1", f"1 3 make-v {answer}"))
    assert found[1:] == ([("make", "make", f"make.{sense}")] if sense else [])


@pytest.mark.parametrize("line", ["1 5 tea-n 1", "2 0 make-v 1", "1 -2 make-v 1", "1 3 make-v", "1 3 make 1"])
def test_a_line_that_fits_no_word_is_named(line):
    with pytest.raises(vsd.VsdError, match=r"a\.sense: line 1"):
        targets(release(line))


def test_conll_2012_columns_and_the_papers_selection():
    sentence = "d 0 0 We PRP * - - - - * -\nd 0 1 {} VBD * {} 01 {} - * -\n\n"
    rows = sentence.format("ate", "eat", 1) + sentence.format("ate", "eat", 2) + sentence.format("ran", "run", 1)
    data = write("a.v4_gold_conll", f"#begin document (d); part 000\n{rows}#end document\n")
    assert targets(data, min_instances=2) == [("eat", "ate", "eat.1"), ("eat", "ate", "eat.2")]
