"""Tests and intervals that respect documents, by simulation."""

import numpy as np
import pytest
from scipy import stats

import vsd
from vsd_search.corpora.spreads import Spread, by_document, p_values, whole_of


def spread(counts, sizes):
    """`counts` has a row for each word."""
    items, documents = counts.nonzero()
    return Spread.of(items, counts[items, documents], sizes[documents], len(counts), whole_of(sizes))


def bursty(chance, sizes, rate, words=2_000):
    """Each document has a rate of its own."""
    return chance.poisson(chance.gamma(0.5, 2 * rate, (words, len(sizes))) * sizes)


@pytest.mark.parametrize("focus", [50, 20, 5])
def test_chance_gives_few_small_p_values_and_a_real_difference_many(focus):
    chance = np.random.default_rng(0)
    sizes = chance.integers(1_000, 9_000, 100)
    counts = bursty(chance, sizes, 3e-4)
    rest = spread(counts[:, focus:], sizes[focus:])
    share = (p_values(spread(counts[:, :focus], sizes[:focus]), rest) < 0.05).mean()
    assert (0.02 if focus == 50 else 0) < share < 0.07
    assert (
        p_values(spread(chance.poisson(3e-3 * sizes[:focus], (2_000, focus)), sizes[:focus]), rest) < 0.05
    ).mean() > 0.95


def test_with_equal_documents_it_is_no_bolder_than_welchs_test():
    first, second = np.array([[9, 8, 9, 7]]), np.array([[1, 0, 2, 1, 0, 1, 2, 1]])
    (p,) = p_values(spread(first, np.full(4, 100)), spread(second, np.full(8, 100)))
    assert stats.ttest_ind(first[0], second[0], equal_var=False).pvalue < p < 0.01


def test_an_interval_holds_the_true_rate():
    chance = np.random.default_rng(1)
    sizes = chance.integers(1_000, 9_000, 60)
    intervals = np.array(spread(bursty(chance, sizes, 1e-3), sizes).intervals(is_share=False))
    assert 0.92 < ((intervals[:, 0] < 1e-3) & (intervals[:, 1] > 1e-3)).mean() < 0.98


@pytest.mark.parametrize("far", [0, 10**6])
def test_occurrences_are_summed_by_document(far):
    items, documents = np.array([1, 0, 1, 1]), np.array([5, 5, 5, 6 + far])
    assert by_document(items, documents).tolist() == [[0, 1, 1], [5, 5, 6 + far], [1, 2, 1]]
    assert by_document(items, documents, np.array([0.5, 2, 0.25, 1]))[2].tolist() == [2, 0.75, 1]


@pytest.fixture(scope="module")
def parties(tmp_path_factory):
    """Every Green speech raises wages once, and one raises turnips 30 times."""
    index = vsd.Index(tmp_path_factory.mktemp("parties") / "index")
    rows = [{"party": party, "text": "We raised money."} for party in ("Green", "Blue") * 8]
    for row in rows[::2]:
        row["text"] += " We raised wages."
    rows[0]["text"] += " We raised turnips." * 30
    for row in rows:
        row["text"] += " It was so, as it was." * 40
    index.add_texts(rows, "speeches", keep_repeats=True)
    index.add_texts(["We raised hopes."], "other")
    return index


def test_a_word_from_one_document_does_not_lead(parties):
    asked = {"where": "party:Green", "corpus": "speeches"}
    for rows in (parties.keywords(of="nouns", **asked), parties.compare("raise", **asked).rows):
        wage, turnip = rows[:2]
        assert (wage.documents, wage.against_documents, turnip.documents) == (8, 0, 1)
        assert wage.p < 0.01 and turnip.p > 0.2 and turnip.log_likelihood > wage.log_likelihood


def test_an_interval_is_wider_where_one_document_has_all(parties):
    wages, turnips = (parties.find(word, by="party", corpus="speeches")[1] for word in ("wages", "turnips"))
    assert wages.low < wages.per_million < wages.high < 2.5 * wages.per_million
    assert turnips.high > 5 * turnips.per_million


def test_too_few_documents_are_said_to_be(parties, cli):
    assert [it.interval is None for it in parties.find("raised", by="corpus")] == [True, False]
    printed = cli("keywords", "--where", "corpus:other", "--of", "nouns", "--json", "--index", parties.path)
    assert printed.json[0]["p"] is None and "3 documents or more" in printed.err
    assert (
        "take each use as independent"
        in cli("sketch", "raise", "--senses", "--corpus", "other", "--index", parties.path).err
    )


def test_the_first_side_leaves_out_the_second(parties):
    assert parties.compare("raise", against_corpus="other").first == "speeches"
    assert parties.compare("raise", corpus=["speeches", "other"], against_corpus="other").first == "speeches, other"
    with pytest.raises(vsd.VsdError, match="No other corpus"):
        parties.compare("raise", against_corpus=["speeches", "other"])


def test_senses_are_compared_by_document(parties):
    rows = parties.compare("raise", senses=True, inventory="propbank", where="party:Green", corpus="speeches").senses
    assert [it.p for it in rows] == sorted(it.p for it in rows) and {it.documents for it in rows} <= set(range(9))
    money = next(it for it in rows if it.sense == "raise.02")
    assert money.against_documents == 8
