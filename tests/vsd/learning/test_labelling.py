"""A user's own senses, from the first suggested rows to a model that knows its limits."""

import csv
import io
import zlib

import pandas
import pytest
from scipy.special import logit

import vsd
from tests.helpers import RAISING, write
from tests.vsd.helpers import senses
from vsd.features.contexts import mark_of
from vsd.learning.training import POOL_SOFTENING

ROWS = [
    {"text": "We [[raised]] money for the roof.", "sense": "money"},
    {"text": "The firm [[raised]] capital from investors.", "sense": "money"},
    {"text": "The bank [[raised]] its rates.", "sense": "increase"},
    {"text": "They [[raised]] prices again.", "sense": "increase"},
]


@pytest.fixture(scope="module")
def model():
    return vsd.train(ROWS, features="lexical,encoder")


def test_the_first_suggestions_cover_the_uses_and_are_training_rows_once_labelled(cli, raising):
    rows = list(csv.DictReader(io.StringIO(cli("suggest", "raise", "--top", 2).out)))
    assert sorted("widow" in row["text"] for row in rows) == [False, True]
    pandas.DataFrame(rows).assign(sense=["a", "b"]).to_csv("rows.csv")
    assert vsd.train("rows.csv", features="lexical").verbs == ["raise"]
    later = cli("suggest", "raise", "--labelled", "rows.csv", "--top", 100, "--json").json
    assert len({row["text"] for row in later + rows}) == len(later) + 2 == len(RAISING)
    assert {row["sense"] for row in later} == {None}


def test_a_sense_that_nobody_has_labelled_is_suggested_first(raising):
    assert "widow" in vsd.suggest("raise", labelled=ROWS, top=1, index=raising)[0].text


def test_uses_are_told_apart_in_any_script_however_they_are_tokenised():
    assert mark_of("Он держит мяч.", 3) == mark_of("он  держит мяч .", 4) != mark_of("Он держит слово.", 3)
    assert mark_of("The café didn’t open.", 16) == zlib.crc32(b"thecafdidnt open")


def test_labels_spread_to_untagged_uses(raising):
    rows = [ROWS[0], {"text": "She [[raised]] a boy.", "sense": "child"}]
    plain, spread = (vsd.train(rows, features="lexical,encoder", index=raising, unlabelled=it) for it in (False, True))
    before, after = (each.tag("The widow raised her twins in the city.")[0] for each in (plain, spread))
    assert after.sense == "child" and logit(after.confidence) / POOL_SOFTENING > logit(before.confidence)


def test_a_model_of_four_rows_is_not_certain_even_of_those(model):
    assert all(0.8 < model.tag(row["text"])[0].confidence < 0.99 for row in ROWS)


def test_unlabelled_needs_an_index():
    with pytest.raises(vsd.VsdError, match="vsd index add"):
        vsd.train(ROWS, features="lexical", unlabelled=True)


def test_a_model_abstains_on_a_use_unlike_its_rows(cli, model):
    model.save("model.vsd")
    text = "They raise cattle. We raise funds and eat."
    far, near, _ = cli("tag", text, "--model", "model.vsd", "--json").json
    assert (far["sense"], near["sense"]) == (None, "money") and "unlike" in far["reason"]
    assert cli("tag", text, "--model", "model.vsd", "--no-abstain", "--json").json[0]["method"] == "svm"
    tags = vsd.load("model.vsd", fallback=True).tag(text)
    assert [tag.method for tag in tags] == ["gloss", "svm", "gloss"] and tags[2].roleset == "eat.01"
    assert vsd.evaluate([{"text": "They [[raise]] cattle.", "sense": "money"}], model).unanswered == 0


def test_no_evidence_weighs_nothing(model):
    weights = [each.weight for each in model.tag("We raised money for the old roof.", explain=True)[0].evidence]
    assert weights and min(weights) >= 0.005


def test_details_give_each_senses_figures_and_an_interval(cli):
    truths = zip("1234", ("a", "a", "a", "b"), strict=True)
    write("rows.csv", "id,text,sense\n" + "".join(f"{name},We [[ran]] {name}.,{sense}\n" for name, sense in truths))
    result = vsd.score("rows.csv", write("answers", "1 a\n2 a\n3 b\n4 b\n"))
    assert [(it.sense, it.precision, it.recall, it.f1) for it in result.senses] == [
        ("a", 100, 66.67, 80),
        ("b", 50, 100, 66.67),
    ]
    assert result.interval == (30.06, 95.44)
    assert "30.1 to 95.4" in cli("evaluate", "rows.csv", "--score", "answers", "--details").out


def test_a_data_frame_may_have_missing_cells():
    frame = pandas.DataFrame(
        [*ROWS, {"text": "We [[raised]] it."}, {"lemma": "raise", "text": "We raised cash.", "sense": "money"}]
    )
    model = vsd.train(frame, features="object")
    assert senses(model, "He raised cash.") == ["money"] and vsd.evaluate(frame, model).instances == 5
