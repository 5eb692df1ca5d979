import re

from vsd.inventories import WORDNET, tables, verbnet


def test_a_subclass_inherits_from_the_class_that_it_is_nested_in():
    (subclass,) = [it for it in verbnet.classes_of("give%2:40:00::") if it.name == "give-13.1-1"]
    assert {"Agent", "Theme", "Recipient", "Asset"} <= subclass.roles.keys()
    assert len(subclass.frames) > 3


def test_every_class_has_roles_and_frames():
    keys = [key for key in tables.read("links") if WORDNET.links(key).verbnet]
    classes = {it.name: it for key in keys for it in verbnet.classes_of(key)}
    assert len(classes) > 300
    assert all(it.roles and it.frames for it in classes.values())
    assert all(re.search(r"\bV\b", frame) for it in classes.values() for frame in it.frames)
