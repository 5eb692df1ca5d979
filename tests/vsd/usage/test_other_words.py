"""The entries, lines, clusters and suggestions of nouns, adjectives and adverbs."""

import pytest

import vsd
from tests.vsd.helpers import Certain
from vsd.taggers.tags import only_sense

MONEY, RIVER = "bank%1:14:00::", "bank%1:17:01::"


class ByRiver(Certain):
    """WordNet's senses of a bank are too fine for any model to be sure of."""

    def decide(self, contexts, explain=False):
        return [
            only_sense(RIVER if "river" in it.sentence.text else MONEY) if it.lemma == "bank" else decision
            for it, decision in zip(contexts, super().decide(contexts), strict=True)
        ]


@pytest.fixture
def banks(index):
    loans = [f"The big bank lent money to the {who}." for who in ("farmer", "firm", "student", "builder", "shop")]
    reeds = [f"The {who} climbed the steep bank of the river." for who in ("boy", "otter", "angler")]
    rest = [
        "We bank on you.",
        "The World Bank met.",
        "She opened a bank account.",
        "The cliff is steep.",
        "It rose steeply.",
    ]
    index.add_texts([{"text": text, "side": "a" if text in loans else "b"} for text in loans + reeds + rest])
    return index


def counts(listed):
    return {each.word: each.frequency for each in listed}


def test_a_word_is_taken_in_its_commonest_part_of_speech(cli, banks):
    result = cli("sketch", "banks", "--senses", "--json")
    assert (result.json["verb"], result.json["pos"], result.json["total"]) == ("bank", "noun", 9)
    assert "--pos verb gives the verb 'bank', with about 1 use" in result.err
    assert banks.sketch("bank", senses=True, pos="verb").total == 1
    assert "No senses cover the noun 'bank'" in cli("sketch", "bank", "--senses", "--inventory", "propbank").err


def test_a_nouns_entry_has_each_senses_verbs_modifiers_and_frames(cli, banks):
    money, river, account = banks.sketch("bank", senses=True, model=ByRiver())
    assert (money.sense, counts(money.verbs), counts(money.modifiers)) == (MONEY, {"lend": 5}, {"big": 5})
    assert (river.sense, counts(river.verbs), counts(river.frames)) == (RIVER, {"climb": 3}, {"of river": 3})
    assert (account.lemma, account.frequency, money.objects, money.patterns) == ("bank account", 1, [], [])
    assert "[[bank]]" in river.examples[0].sentence
    assert "bank (noun): 9 uses" in cli("sketch", "bank", "--senses").out
    (compound,) = banks.sketch("bank accounts", senses=True)
    assert compound.examples[0].sentence == "She opened a [[bank account]]."
    listed = vsd.senses("bank", index=banks)
    assert listed[0].sense == RIVER and listed[0].frequency in (2, 3) and sum(it.share for it in listed) < 1


def test_an_adjectives_and_an_adverbs_entries_have_what_they_describe(banks):
    assert counts(banks.sketch("steep", senses=True, model=Certain()).senses[0].describes) == {"bank": 3, "cliff": 1}
    entry = banks.sketch("steeply", senses=True, model=Certain())
    assert (entry.pos, counts(entry.senses[0].describes)) == ("adverb", {"rise": 1})


def test_the_lines_of_a_nouns_sense(banks):
    for query in ("bank", "[lemma='bank']", "steep bank"):
        assert [line.left[:7] for line in banks.find(query, sense="bank.n.01")] == ["The boy", "The ott", "The ang"]
    assert banks.find("bank", sense=MONEY, model=ByRiver()).total == 5


def test_a_nouns_senses_are_compared_clustered_and_suggested(banks):
    by_sense = {row.sense: row for row in banks.compare("bank", senses=True, where="side:a", model=ByRiver())}
    assert (by_sense[RIVER].second, by_sense[RIVER].partners) == (3, ["climb", "steep"])
    assert {(use.verbs[0], *use.modifiers) for use in banks.uses("bank")} >= {("lend", "big"), ("climb", "steep")}
    rows = vsd.suggest("bank", top=20, index=banks)
    assert len(rows) >= 4 and {(row.lemma, row.pos) for row in rows} == {("bank", "noun")}
    labelled = [vars(row) | {"sense": "river" if "river" in row.text else "money"} for row in rows]
    (tag,) = vsd.train(labelled, features="encoder", index=banks, unlabelled=True).tag("The river burst its banks.")
    assert tag.sense == "river"


def test_a_compound_has_its_own_part_of_speech_its_heads_partners_and_all_its_forms(cli, index):
    index.add_texts("We heard two strong points of view. Of course it is a long-term plan. Congress gave up the arms.")
    (view,) = index.sketch("point of view", senses=True, model=Certain())
    assert (counts(view.verbs), counts(view.modifiers), view.frames) == ({"hear": 1}, {"strong": 1}, [])
    assert index.find("point of view", sense=view.sense).total == 1
    assert [vsd.suggest(word, index=index)[0].pos for word in ("long-term", "of course")] == ["adjective", "adverb"]
    assert "--pos" not in cli("sketch", "give up", "--uses").err
    assert "Names get no sense" in cli("sketch", "Congress", "--senses", status=1).err
    own = [{"lemma": "arms", "pos": "noun", "sense": "weapons", "gloss": "guns"}]
    assert index.sketch("arms", senses=True, inventory=own).total == 1
