def test_senses_lists_glosses_counts_and_typical_objects(cli):
    first, second, *_ = cli("senses", "prepared", "--json").json
    assert (first["sense"], first["count"]) == ("prepare%2:30:00::", 45) and first["examples"]
    assert "meal" in second["objects"]
    assert "Did you mean: prepare" in cli("senses", "preparre", status=1).err
