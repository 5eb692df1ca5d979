import re

from vsd.inventories import corpora, verbnet


def test_a_subclass_inherits_from_the_class_that_it_is_nested_in():
    """The parent of slide-11.2-1-1 is slide-11.2, and there is no slide-11.2-1."""
    classes = {it.name: it for it in verbnet.classes_of("slide%2:38:00::") + verbnet.classes_of("slide%2:38:02::")}
    assert {"Agent", "Theme", "Destination"} <= classes["slide-11.2-1-1"].roles.keys()
    assert {"Theme V", "Agent V Destination Theme"} <= classes["slide-11.2-1-1"].frames.keys()


def test_every_class_has_roles_and_frames():
    with corpora.opened("verbnet") as reader:
        one_member_of = {tuple(reader.classids(wordnetid=key)): key for key in reader.wordnetids()}
    classes = {it.name: it for key in one_member_of.values() for it in verbnet.classes_of(key)}
    assert len(classes) > 300
    assert all(it.roles and it.frames for it in classes.values())
    assert all(re.search(r"\bV\b", frame) for it in classes.values() for frame in it.frames)
