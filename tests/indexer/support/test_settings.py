import pickle
from pathlib import Path

import numpy as np
import pytest

import vsd
from tests.helpers import conllu, write


@pytest.mark.parametrize(
    "content",
    [
        "examples: 0",
        "Indexer:\n  examples: 0",
        "indexing:\n  examples: 0",
        "indexer:\nexamples: 0",
        "search:\n  examples: 0",
        "vsd:\n  indexer:\n    examples: 0",
        "title: My study\nauthor: Ann\nexamples: 0",
        "examples: 0\r\n".encode("utf-16"),
        "examples: 0".encode("utf-8-sig"),
        '{"examples": 0}',
    ],
)
def test_a_setting_in_the_wrong_place_is_shown_the_right_one(cli, content):
    write("config.yaml", content)
    message = cli("index", "add", write("a.conllu", conllu("eat pie")), status=2).err
    assert "write `indexer:` and, indented below it, `examples: 0`" in message
    assert not Path("index_store").exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.yaml", "rank: logdice\ntop: 3", "Move it under search"),
        ("config.yaml", "examples:0", "none of the sections"),
        ("config.yaml", "indexer.examples: 0", "not a section"),
        ("config.yaml", "indexer:\n  examples:0", "Indent each setting"),
        ("config.yaml", "indexer:\n  - examples: 0", "Indent each setting"),
        ("config.yaml", "Indexer:\n\texamples: 0", "not valid YAML"),
        ("config.yaml", "indexer:\n  Examples: 0", "Did you mean 'examples'"),
        ("config.yaml", "indexer:\n  source: x", "'source' is unknown"),
        ("config.yaml", "indexer:\n  examples: true", "a whole number from 0"),
        ("config.yaml", "indexer:\n  examples: 0\nindexer:\n  workers: 1", "'indexer' comes a second time on line 3"),
        ("config.yml", "indexer:\n  examples: 0", "Rename it"),
    ],
)
def test_no_setting_goes_unheeded(name, content, cause):
    write(name, content)
    with pytest.raises(vsd.VsdError, match=cause):
        vsd.load_settings()


@pytest.mark.parametrize(
    "content",
    ["", "# examples: 0", "seed: 1\nworkers: 4\nepochs: 3\nmodel:\n  layers: 2", "a: &a\n  b: *a", "a: 1\na: 2"],
)
def test_another_programs_file_changes_nothing(content):
    usual = vsd.load_settings()
    write("config.yaml", content)
    assert vsd.load_settings() == usual


@pytest.mark.parametrize(
    ("name", "given", "converted"),
    [
        ("top", "12", 12),
        ("top", np.int64(12), 12),
        ("min_count", "2", 2),
        ("cost", 2, 2.0),
        ("gpu", "TRUE", True),
        ("gpu", False, False),
        ("index", Path("caf\udce9"), "caf\udce9"),
        ("features", "lexical, ddn,", ("lexical", "ddn")),
        ("lesk_relations", ["parts"], ("parts",)),
    ],
)
def test_a_value_is_converted_to_its_settings_type(name, given, converted):
    settings = vsd.Settings().updated(**{name: given})
    assert repr(settings.named(name)) == repr(converted)
    assert settings.given == {name}
    assert hash(pickle.loads(pickle.dumps(settings))) == hash(settings)


@pytest.mark.parametrize(
    ("name", "given", "wanted"),
    [
        ("top", -1, "a whole number from 0"),
        ("top", 2.5, "a whole number from 0"),
        ("top", 2**40, "a whole number from 0"),
        ("min_count", 0, "a whole number from 1"),
        ("cost", float("nan"), "a number from 1e-06"),
        ("gpu", "perhaps", "true or false"),
        ("index", "", "text"),
        ("features", 3, "a list of names"),
        ("ddn_form", "other", "one of: blended, paper"),
    ],
)
def test_a_bad_value_is_told_what_would_do(name, given, wanted):
    with pytest.raises(vsd.VsdError) as refusal:
        vsd.Settings().updated(**{name: given})
    assert str(refusal.value) == f"The setting {name!r} cannot be {given!r}. It takes {wanted}."
