import vsd


def test_senses_lists_glosses_counts_and_typical_objects(cli):
    first, *others = cli("senses", "prepared", "--json").json
    assert (first["sense"], first["count"]) == ("prepare%2:30:00::", 45) and first["examples"]
    assert any("report" in sense["objects"] for sense in others)
    assert "Did you mean: prepare" in cli("senses", "preparre", status=1).err


def test_a_key_gives_one_sense_with_its_other_names(cli):
    (sense,) = cli("senses", "raise%2:40:00::", "--json").json
    assert (sense["synset"], sense["roleset"], sense["supersense"]) == ("raise.v.04", "raise.02", "verb.possession")
    (roleset,) = cli("senses", "raise.02", "--json").json
    assert "raise%2:40:00::" in roleset["wordnet"] and "money" in roleset["objects"]


def test_with_an_index_counts_and_objects_are_its_own(cli, index):
    index.add_texts(["We raised money.", "They raised funds.", "She raised her hand."])
    by_synset = {sense["synset"]: sense for sense in cli("senses", "raise", "--json").json}
    assert (by_synset["raise.v.04"]["frequency"], by_synset["raise.v.04"]["objects"]) == (2, ["fund", "money"])
    assert (by_synset["rear.v.02"]["frequency"], by_synset["rear.v.02"]["objects"]) == (0, [])


def test_a_verb_is_counted_under_either_spelling(index):
    index.add_texts(["They re-elected the mayor.", "The voters reelected her."])
    for word in ("re-elect", "reelect"):
        assert [sense.frequency for sense in vsd.senses(word, inventory="propbank", index=index)] == [2]
