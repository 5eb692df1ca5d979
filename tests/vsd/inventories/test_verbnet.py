import re

from vsd.inventories import WORDNET, tables, verbnet


def test_a_subclass_inherits_from_the_class_that_it_is_nested_in():
    subclass = verbnet.verb_class("give-13.1-1")
    assert {"Agent", "Theme", "Recipient", "Asset"} <= subclass.roles.keys()
    assert len(subclass.frames) > 3


def test_every_class_has_roles_and_frames():
    classes = {name: verbnet.verb_class(name) for key in tables.read("links") for name in WORDNET.links(key).verbnet}
    assert len(classes) > 300
    assert all(it.roles and it.frames for it in classes.values())
    assert all(re.search(r"\bV\b", frame) for it in classes.values() for frame in it.frames)
