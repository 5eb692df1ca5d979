import pytest

import vsd


def test_the_frames_of_give(cli):
    frames = vsd.frames("give")
    (verbnet,) = frames.senses[0].verbnet
    assert "animate" in verbnet.roles["Agent"] and {"Theme", "Recipient"} < set(verbnet.roles)
    assert {"Agent V Theme to Recipient", "Agent V Recipient Theme"} < set(verbnet.frames)
    assert frames.propbank[0].roles["Arg0"] == "giver" and frames.slots[0].relation == "object"
    assert "PropBank give.01" in cli("frames", "gave").out


def test_slots_differ_in_how_choosy_they_are():
    drink, see = (
        next(slot for slot in vsd.frames(verb).slots if slot.relation == "object") for verb in ("drink", "see")
    )
    assert drink.strength > 3 * see.strength and "beer" in drink.classes[0].nouns


def test_a_noun_fits_though_the_pair_was_never_seen(cli):
    good, bad = (cli("frames", "drink", "--object", noun, "--json").json for noun in ("absinthe", "lawsuit"))
    assert good["frequency"] == bad["frequency"] == 0 and good["percentile"] > 80 and good["score"] > 3 * bad["score"]
    assert "area" in cli("frames", "serve", "--object", "region").out


@pytest.mark.parametrize("verb", ["slide", "bounce", "float", "roll"])
def test_a_verbnet_subclass_has_its_parents_roles(cli, verb):
    assert "VerbNet slide-11.2-1: Agent" in cli("frames", verb).out


def test_an_adjective_and_a_noun_have_slots_with_classes(cli):
    fond = vsd.frames("fond")
    assert (fond.pos, fond.slots[0].relation) == ("adjective", "prep_of") and fond.slots[0].classes
    increase = vsd.frames("increase", pos="noun").slots[0]
    assert increase.relation == "prep_in" and "price" in increase.nouns
    assert "demand for:" in cli("frames", "demand", "--pos", "noun").out and vsd.frames("demand").pos == "verb"
