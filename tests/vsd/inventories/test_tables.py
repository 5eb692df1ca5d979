"""The shipped tables agree with each other."""

import re

import pytest

import vsd
from vsd.inventories import NAMED, PROPBANK, WORDNET, tables
from vsd.inventories.propbank import verb_class


def test_a_subclass_inherits_from_the_class_that_it_is_nested_in():
    subclass = verb_class("give-13.1-1")
    assert {"Agent", "Theme", "Recipient", "Asset"} <= subclass.roles.keys()
    assert len(subclass.frames) > 3


def test_every_class_has_roles_and_frames():
    classes = {name: verb_class(name) for key in tables.read("links") for name in WORDNET.links(key).verbnet}
    assert len(classes) > 300
    assert all(it.roles and it.frames for it in classes.values())
    assert all(re.search(r"\bV\b", frame) for it in classes.values() for frame in it.frames)


@pytest.mark.parametrize(
    ("roleset", "classes"),
    [
        ("compromise.02", []),  # The frames say `expired`.
        ("give_back.03", ["give-13.1-1"]),  # They have this name five times over.
        ("assume.01", ["adopt-93.1"]),  # Renumbered.
        ("agree.01", ["correspond-36.1-1"]),  # Two classes were merged.
        ("retire.01", ["withdraw-82-2"]),  # Its subclass is gone, and another lists the verb.
        ("scruple.01", ["linger-53.1"]),  # Its subclass is gone, and no other lists the verb.
    ],
)
def test_an_outdated_class_gives_way_to_its_successor(roleset, classes):
    assert PROPBANK.links(roleset).verbnet == classes


def test_every_class_roleset_and_key_that_a_table_names_exists():
    classes, links, propbank = map(tables.read, ("verbnet", "links", "propbank"))
    rolesets = propbank["rolesets"].keys()
    keys = {sense.key for verb in WORDNET.lemmas("verb") for sense in WORDNET.senses(verb)}
    assert {name for key in rolesets for name in PROPBANK.links(key).verbnet} <= classes.keys()
    assert {key for listed in propbank["verbs"].values() for key in listed} == rolesets
    assert links.keys() == keys
    assert {WORDNET.links(key).roleset for key in keys} - {None} <= rolesets
    assert tables.read("objects").keys() <= keys | rolesets
    members = {(name, key) for name, (_, _, listed) in classes.items() for key in listed}
    assert {(name, key) for key in keys for name in WORDNET.links(key).verbnet} == members
    assert ("distinguish-23.5-1", "distinguish%2:31:00::") in members  # VerbNet misspells the key.


@pytest.mark.parametrize("name", NAMED)
def test_the_built_in_model_has_the_inventorys_senses(name):
    model = vsd.load(inventory=name)
    for verb in NAMED[name].lemmas("verb"):
        assert model.senses_of(verb.replace("_", " ")) == [sense.key for sense in NAMED[name].senses(verb)]
