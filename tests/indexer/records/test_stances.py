"""Whether a use is negated, its modality, and who takes part. The sentences and their labels are model-written."""

import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.participants import participants_of

# Of the verb "raise", or in a coordination of the later verb "cut".
STANCES = {
    "They raised taxes.": "asserted",
    "They did not raise taxes.": "not asserted",
    "They never raised taxes.": "not asserted",
    "They no longer raise taxes.": "not asserted",
    "No one raised taxes.": "not asserted",
    "They raised no taxes.": "not asserted",
    "They balanced the budget without raising taxes.": "not asserted",
    "They failed to raise taxes.": "not asserted",
    "We kept them from raising taxes.": "not asserted",
    "They did not fail to raise taxes.": "asserted",
    "They not only raised taxes but spent them.": "asserted",
    "She did not say that they raised taxes.": "asserted",
    "They won't raise taxes.": "not future",
    "They are going to raise taxes.": "future",
    "They may raise taxes.": "possible",
    "They were unable to raise taxes.": "not possible",
    "They have to raise taxes.": "required",
    "They ought to raise taxes.": "required",
    "They ought not to raise taxes.": "not required",
    "Raising taxes would not help.": "hypothetical",
    "Raising taxes did not help.": "asserted",
    "Closing the mines did not raise taxes.": "not asserted",
    "They plan to raise taxes.": "wanted",
    "In order to raise taxes, we need a majority.": "wanted",
    "We did not meet in order to raise taxes.": "wanted",
    "They gave an order to raise taxes.": "required",
    "We urged them to raise taxes.": "wanted",
    "They do not want to raise taxes.": "not wanted",
    "If they raise taxes, we will leave.": "hypothetical",
    "They would raise taxes.": "hypothetical",
    "Did they raise taxes?": "question",
    "Raise the taxes.": "command",
    "We will not raise taxes or cut jobs.": "not future",
    "We will not raise taxes but cut jobs.": "future",
    "We did not raise taxes, and they cut jobs.": "asserted",
}
PARTICIPANTS = {
    "The club raised $5 million.": "subject: The club; object: $5 million",
    "They deported the illegal immigrants who came.": "subject: They; object: the illegal immigrants who came",
    "She bought that.": "subject: She; object: that",
    "She said that prices rose.": "subject: She; clause: that prices rose",
    "He became president.": "subject: He; predicate: president",
    "Prices rose 5% last year.": "subject: Prices; amount: 5%",
    "Thousands of fans bought beer and warm pies.": "subject: Thousands of fans; object: beer; object: warm pies",
}


def clauses_of(text):
    return Clauses(*load_parser(DEFAULT_PARSER).parse([text]))


@pytest.mark.parametrize(("text", "expected"), STANCES.items())
def test_a_use_has_its_stance(text, expected):
    clauses = clauses_of(text)
    *_, use = (use for use in clauses.uses() if use.lemma in ("raise", "cut"))
    assert "not " * use.negated + use.modality == expected


@pytest.mark.parametrize(("text", "expected"), PARTICIPANTS.items())
def test_a_participant_has_its_whole_phrase(text, expected):
    clauses = clauses_of(text)
    found = participants_of(clauses, clauses.uses()[0])
    phrases = (text[clauses.parse.starts[it.phrase[0]] : clauses.parse.end(it.phrase[-1])] for it in found)
    assert "; ".join(f"{it.relation}: {phrase}" for it, phrase in zip(found, phrases, strict=True)) == expected
