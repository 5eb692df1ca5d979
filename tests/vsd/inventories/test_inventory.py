"""A second inventory needs only the protocol to be known in look-ups, keys, models and scoring."""

import pytest

import vsd
from tests.helpers import PREPARE, write
from vsd import inventories
from vsd.datasets.formats import read_key
from vsd.inventories import Links, Sense, find_lemma

SENSES = (Sense("prepare.01", "make food"), Sense("prepare.02", "make ready"))


class Tiny:
    name = "Tiny"

    def is_key(self, label):
        return label[-3:] in (".01", ".02")

    def lemma_of(self, key):
        return key[:-3]

    def sense(self, key):
        return next((sense for sense in SENSES if sense.key == key), None)

    def senses(self, lemma, pos="verb"):
        return SENSES if (lemma, pos) == ("prepare", "verb") else ()

    def links(self, key):
        return Links()

    def base_forms(self, word, pos):
        return [word.removesuffix("d")]

    def lemmas(self, pos):
        return ["prepare"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(inventories, "INVENTORIES", (*inventories.INVENTORIES, Tiny()))


def test_words_are_looked_up_in_it():
    assert find_lemma(Tiny(), "Prepared", None) == ("prepare", "verb")
    with pytest.raises(vsd.NotFoundError, match=r"Tiny has no verb 'prepar'\. Did you mean: prepare"):
        find_lemma(Tiny(), "prepar", "verb")


def test_its_keys_are_not_taken_for_ids():
    assert read_key(write("key", "d0.t1 prepare.01 prepare.02/0.5\n")) == {"d0.t1": ("prepare.01", "prepare.02")}


def test_a_model_carries_its_glosses_and_is_not_scored_on_other_labels():
    keys = {"make": "prepare.01", "ready": "prepare.02"}
    model = vsd.train([row | {"sense": keys[row["sense"]]} for row in PREPARE], features="object")
    (tag,) = model.tag("She prepared the soup.")
    assert (tag.sense, tag.synset, tag.gloss) == ("prepare.01", None, "make food")
    with pytest.raises(vsd.VsdError, match="not Tiny's keys"):
        vsd.evaluate(PREPARE, model)
