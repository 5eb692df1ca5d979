import pandas
import pytest

import vsd
from tests.helpers import RAISING
from vsd.taggers.tags import Decision

MONEY = "raise%2:40:00::"


def test_an_entry_has_each_senses_share_arguments_and_sentences(cli, raising):
    entry = cli("sketch", "raised", "--senses", "--json").json
    money, child = entry["senses"]
    assert (entry["total"], entry["sampled"], money["sense"], child["synset"]) == (24, 24, MONEY, "rear.v.02")
    assert (money["share"], child["share"]) == pytest.approx((0.75, 0.25), abs=0.02)
    assert (money["frequency"], money["sure"]) == (18, 18) and 0.8 < money["confidence"] < 1
    assert money["interval"] == pytest.approx([0.551, 0.880], abs=0.02)
    assert child["subjects"] == [{"noun": "widow", "frequency": 6}]
    assert child["patterns"] == [{"pattern": "transitive", "frequency": 6, "share": 1.0}]
    assert {"noun": "money", "frequency": 3} in money["objects"]
    assert len({each["text"] for each in money["examples"]}) == 3 and "[[raised]]" in money["examples"][0]["sentence"]
    assert all(0.8 <= each["confidence"] <= 1 for each in money["examples"])
    assert "sure in 18 of 18 uses" in cli("sketch", "raise", "--senses").out


def test_a_sample_is_seeded_and_nothing_is_parsed_again(raising, monkeypatch):
    monkeypatch.setattr(vsd.Tagger, "parser", None)
    first, again, other = (raising.sketch("raise", senses=True, sample=8, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert (first.total, first.sampled, sum(sense.share for sense in first)) == (24, 8, pytest.approx(1))


def test_any_inventory_and_any_part_of_the_text(raising):
    entry = raising.sketch("raise", senses=True, inventory="propbank", where="party:Blue")
    assert {sense.sense: sense.frequency for sense in entry if sense.frequency} == {"raise.02": 6, "raise.03": 6}
    rows = [{"text": "We [[raised]] cash.", "sense": "a"}, {"text": "She [[raised]] her son.", "sense": "b"}]
    own = raising.sketch("raise", senses=True, model=vsd.train(rows, features="encoder"))
    assert [(sense.sense, sense.frequency) for sense in own] == [("a", 18), ("b", 6)]


def test_a_meaning_rises_and_sets_two_parts_apart(raising):
    _, child = raising.sketch("raise", senses=True, by="year", bin=10)
    assert [(part.value, part.total, round(part.share, 1)) for part in child.distribution] == [
        (1990, 12, 0),
        (2000, 12, 0.5),
    ]
    surest = raising.compare("raise", senses=True, where="party:Blue").senses[0]
    assert {round(surest.first_share, 1), round(surest.second_share, 1)} in (
        {0.5, 0},
        {0.5, 1},
    ) and surest.log_likelihood > 3.84


def test_the_lines_of_one_sense(cli, raising):
    for sense in ("rear.v.02", "raise.03", "raise%2:41:00::"):
        found = cli("find", "raise", "--sense", sense, "--json").json
        assert found["total"] == 6 and {hit["left"] for hit in found["hits"]} == {"The widow "}
    assert raising.find('[verb="raise" & subject="club"]', sense=MONEY, skip=4).total == 6
    assert "no sense 'money'" in cli("find", "raise", "--sense", "money", status=1).err


def test_uses_are_clustered_with_no_inventory(raising):
    money, child = raising.uses("raise")
    assert (money.frequency, child.frequency) == (18, 6) and "money" in money.nouns and "twin" in child.nouns


def test_counts_with_no_text_say_what_to_do(cli):
    assert "vsd index add" in cli("sketch", "raise", "--senses", status=1).err


def test_results_are_tables_in_pandas_and_in_notebooks(index):
    index.add_texts([*RAISING, {"text": "We raised <b money.", "party": "<script>"}])
    assert pandas.DataFrame(index.sketch("raise", senses=True))["frequency"].sum() == 25
    assert list(pandas.DataFrame(index.arguments("raise", top=1))["noun"]) == ["money"]
    shown = index.find("raised", top=0)._repr_html_()
    assert shown.count("<tr>") == 26 and "&lt;script&gt;" in shown and "<script>" not in shown


def test_each_parts_shares_add_up_though_the_whole_sample_missed_a_sense(raising):
    entries = (raising.sketch("raise", senses=True, sample=4, seed=seed, by="year") for seed in range(20))
    entry = next(entry for entry in entries if [sense.frequency for sense in entry] == [4, 0])
    sums = [sum(part.share for part in parts) for parts in zip(*(it.distribution for it in entry), strict=True)]
    assert sums == pytest.approx([1] * 4)


def test_parts_agree_with_their_own_entries_and_keep_to_the_sample(cli, raising):
    divided = raising.sketch("raise", senses=True, by="party")
    for sense in raising.sketch("raise", senses=True, where="party:Blue"):
        (whole,) = [each for each in divided if each.sense == sense.sense]
        assert [part.share for part in whole.distribution if part.value == "Blue"] == [pytest.approx(sense.share)]
    by_year = raising.sketch("raise", senses=True, by="year", bin=5, sample=9).senses[0].distribution
    assert sorted(part.sampled for part in by_year) == [2, 2, 2, 3]
    result = cli("sketch", "raise", "--senses", "--by", "document", "--sample", 5, "--json")
    assert sum(part["sampled"] for part in result.json["senses"][0]["distribution"]) == 5
    assert "19 of the 24 parts" in result.err


def test_shares_add_up_confidences_and_doubtful_uses_give_no_examples(raising):
    class Doubtful(vsd.Tagger):
        def decide(self, contexts, explain=False):
            sure = Decision([("a", 0.9), ("b", 0.05), ("never first", 0.05)], "test")
            return [
                Decision([("b", 0.6), ("a", 0.4)], "test") if "widow" in it.sentence.text else sure for it in contexts
            ]

    first, second = raising.sketch("raise", senses=True, model=Doubtful(vsd.load().scorer))
    assert first.share == pytest.approx((18 + 6 * 0.4) / 24) == 1 - second.share
    assert (first.frequency, first.sure, first.confidence) == (18, 18, 0.9) and first.examples and first.objects
    assert (second.frequency, second.sure, second.confidence) == (6, 0, 0.6)
    assert second.examples == second.objects == second.subjects == []


def test_lines_have_their_confidence_and_can_be_chosen_by_it(cli, raising):
    confidences = sorted(line.confidence for line in raising.find("raise", sense=MONEY))
    found = cli("find", "raise", "--sense", MONEY, "--min-confidence", confidences[-3], "--json").json
    assert sorted(hit["confidence"] for hit in found["hits"]) == [it for it in confidences if it >= confidences[-3]]
    assert "\tconfidence\t" in cli("find", "raise", "--sense", MONEY, "--tsv").out
    assert "confidence" not in cli("find", "raised", "--tsv").out
    assert "from 0 to 1" in cli("find", "raise", "--sense", MONEY, "--min-confidence", 80, status=2).err
    assert "without --sense" in cli("find", "raise", "--min-confidence", 0.8, status=2).err


def test_a_verbs_uses_are_those_that_are_counted(index):
    index.add_texts(
        "We are going to pay. She went home. A London-based firm left. They based it on facts. He drove a pick-up "
        "truck. She picked up the ball. They re-elected him. We elected her. It is red."
    )
    totals = {verb: index.sketch(verb, senses=True).total for verb in ("go", "base", "pick", "elect", "re-elect", "be")}
    assert set(totals.values()) == {1}, totals
    senses = vsd.senses("go", pos="verb", inventory="propbank")
    found = [line for it in senses for line in index.find("[lemma='go']", sense=it.sense, inventory="propbank")]
    assert [line.match for line in found] == ["went"]


def test_an_auxiliary_has_no_sense(index):
    index.add_texts("We have made progress. We have a house.")
    assert [line.right for line in index.find('[lemma="have"]', sense="have.03")] == [" a house."]
