"""The figures of entries and comparisons, against numbers worked out by hand."""

import pytest

from tests.helpers import RAISING
from tests.vsd.helpers import Certain

# Green has 12 uses, all of money, in 96 words. Blue has 6 of money and 6 of children, in 96 words too.


def figures(sense):
    return [(it.value, it.total, it.sampled, it.share, it.per_million) for it in sense.distribution]


def test_a_senses_rate_is_its_uses_in_a_million_words_of_the_part(raising):
    money, child = raising.sketch("raise", senses=True, by="party", model=Certain())
    assert figures(money) == [("Blue", 12, 12, 0.5, 62_500), ("Green", 12, 12, 1, 125_000)]
    assert figures(child) == [("Blue", 12, 12, 0.5, 62_500), ("Green", 12, 12, 0, 0)]
    # Wilson's, with the t of 12 documents: half of 11 gives 0.5 ± 0.276, and 0 of 12 ends at 2.2² / (12 + 2.2²).
    assert [it.interval for it in child.distribution] == [
        pytest.approx((0.224, 0.776), abs=0.001),
        pytest.approx((0, 0.2876), abs=0.001),
    ]


def test_a_samples_share_is_scaled_to_all_the_uses(raising):
    (money,) = raising.sketch("raise", senses=True, by="party", where="party:Green", sample=4, model=Certain())
    assert (money.frequency, figures(money)) == (4, [("Green", 12, 4, 1, 125_000)])


def test_a_comparison_tests_the_whole_table(raising):
    compared = raising.compare("raise", senses=True, where="party:Blue", model=Certain())
    money, child = sorted(compared.senses, key=lambda row: row.log_ratio)
    assert compared.totals == compared.sampled == (12, 12)
    assert (money.first, money.second, money.first_share, money.second_share) == (6, 12, 0.5, 1)
    # 6 against 12 is half as many. 6 against 0, taken as 0.5, is 12 times as many.
    assert (money.log_ratio, child.log_ratio) == pytest.approx((-1, 3.585), abs=0.001)
    # 2 (6 ln 6/9 + 12 ln 12/9 + 6 ln 6/3)
    assert (money.log_likelihood, child.log_likelihood) == pytest.approx((10.357, 10.357), abs=0.001)


def test_an_expression_counts_only_its_real_uses(index):
    index.add_texts(
        ["The wedding took place on Monday.", "The vote took place at noon.", "We took a bus to the place."]
    )
    entry = index.sketch("take place", senses=True)
    assert (entry.total, entry.sampled) == (2, 2)


def test_a_verb_with_a_prefix_is_found_in_both_spellings(index):
    index.add_texts(["They re-elected the mayor.", "We reelected the governor.", "You elected a judge."])
    assert index.sketch("re-elect", senses=True).total == 2


def test_a_hit_inside_another_does_not_count_under_a_sense(index):
    index.add_texts(RAISING)
    query = "[lemma='raise'] []{0,2}"
    assert [index.find(query, sense="raise.03", nested=nested).total for nested in (False, True)] == [6, 18]
