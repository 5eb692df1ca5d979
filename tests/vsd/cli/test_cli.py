import os
import subprocess
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

import vsd
from tests.helpers import ROOT, VSD, conllu, objects, records_table, write


@pytest.fixture
def pie(cli):
    cli("index", "add", write("a.conllu", conllu("eat pie", "eat pie", "bake pie", "eat soup")))


def test_config_yaml_holds_every_default():
    defaults = asdict(vsd.Settings())
    del defaults["given"]
    assert yaml.safe_load((ROOT / "config.yaml").read_text()) == yaml.safe_load(yaml.safe_dump(defaults))
    assert vsd.load_settings(ROOT / "config.yaml").given == {"cache_megabytes"}  # From the tests' own variable.


def test_flags_beat_variables_which_beat_the_file(cli, pie, monkeypatch):
    write("config.yaml", "search:\n  top: 1\n")
    assert len(cli("neighbors", "pie", "--json").json) == 1
    monkeypatch.setenv("VSD_TOP", "2")
    assert len(cli("neighbors", "pie", "--json").json) == 2
    assert len(cli("neighbors", "pie", "--json", "--top", 1).json) == 1


@pytest.mark.parametrize("content", ["server:\n  port: 1\n", "- a list\n", "{{ not: yaml", "top: !Ref other\n"])
def test_another_programs_config_is_left_alone(cli, pie, content):
    write("config.yaml", content)
    assert len(cli("neighbors", "pie", "--json").json) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("search:\n  tpo: 3", "Did you mean 'top'"),
        ("search:\n  top: many", "whole number"),
        ("search:\n  rank: best", "logdice"),
        ("vsd:\n  top: 3", "Move it under search"),
        ("search: [", "not valid YAML"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_remedy(cli, content, cause):
    write("config.yaml", content)
    message = cli("neighbors", "pie", status=2).err
    assert "config.yaml" in message and cause in message and message.count("\n") == 1


def test_the_index_is_beside_the_config_file(cli):
    write("project/config.yaml", "indexer:\n  workers: 1\n")
    cli("index", "add", write("a.conllu", conllu("eat pie")), "--config", "project/config.yaml")
    assert objects(vsd.Index("project/index_store")) == {"eat pie": 1}


def test_adding_listing_exporting_importing_and_removing(cli, pie):
    again = cli("index", "add", "a.conllu", "--json").json
    assert [again[key] for key in ("added", "skipped", "failed", "words")] == [0, 1, 0, 0]
    (corpus,) = cli("index", "list", "--json").json
    assert (corpus["corpus"], corpus["words"], corpus["records"], corpus["occurrences"]) == ("default", 8, 3, 4)
    exported = cli("index", "export").out
    assert exported == records_table("1 bake pie\n2 eat pie\n1 eat soup")
    cli("index", "import", "-", "--index", "copy", stdin=exported.encode())
    cli("index", "export", "--index", "copy", "--output", "copy.tsv")
    assert Path("copy.tsv").read_text() == exported
    cli("index", "remove", "default")
    assert cli("index", "export").out == records_table("")
    assert "is empty" in cli("neighbors", "pie", status=1).err


def test_export_writes_through_a_link_and_gives_a_csv_commas(cli, pie):
    Path("link.csv").symlink_to(write("real.csv", records_table("1 old row")).resolve())
    cli("index", "export", "--output", "link.csv")
    assert Path("real.csv").read_text().startswith("frequency,verb,relation,noun\n1,bake,")


def test_several_nouns_give_their_lists_in_turn_even_if_one_is_unknown(cli, pie):
    result = cli("neighbors", "soup", "zzz", "PIES", "--json", status=1)
    assert [hit["noun"] for hit in result.json] == ["soup", "pie", "pie"]
    record = {"verb": "eat", "relation": "object", "noun": "soup", "frequency": 1, "score": 1}
    assert result.json[0] == record | {"documents": 1, "distribution": None}
    assert "'zzz' is not a noun" in result.err and "'pie' for 'PIES'" in result.err
    assert cli("neighbors", "PIES", "--quiet").err == ""


def test_exploring_commands(cli, pie):
    assert cli("compare", "pie", "soup", "--json").json["shared"] == ["eat"]
    assert [each["noun"] for each in cli("similar", "pie", "--json").json] == ["soup"]
    assert cli("examples", "eat", "pie", "--json").json[0]["text"] == "eat pie"
    assert cli("examples", "eat", "pie").out.splitlines()[::2] == ["[eat] [pie]", "[eat] [pie]", "2 of 2"]
    assert cli("sketch", "eat", "--tsv").out.splitlines()[1].split("\t")[:4] == ["eat", "object", "pie", "2"]
    use = cli("sketch", "eat", "--uses", "--json").json[0]
    assert use == {"nouns": ["pie", "soup"], "verbs": [], "frequency": 3, "examples": [], "modifiers": []}


def test_text_stays_text_in_a_spreadsheet_and_survives_import(cli):
    words = ["=cmd|x", "@sum", "-x", "'=x", 'a"b']
    cli("index", "add", write("a.conllu", conllu(*(f"eat {word}" for word in words))))
    exported = cli("index", "export").out
    for table in (exported, cli("arguments", "eat", "--tsv").out):
        assert "'=cmd|x" in table and not [cell for cell in table.split() if cell[0] in "=@-+"]
    cli("index", "import", write("out.tsv", exported), "--index", "copy")
    assert objects(vsd.Index("copy")) == objects(vsd.Index())


@pytest.mark.skipif(os.name == "nt", reason="such a file cannot be named there")
def test_text_cannot_drive_the_terminal(cli):
    cli("index", "add", write("a\x1b[2J.conllu", conllu("eat pie").replace("\tpie\tpie", "\tpie\x1b[31m\x9b\tpie")))
    for command in (
        ["examples", "eat"],
        ["examples", "eat", "--json"],
        ["index", "list", "--files"],
        ["index", "add", "."],
    ):
        result = cli(*command)
        assert not {"\x1b", "\x9b"} & set(result.out + result.err)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("index add missing.txt", 1),
        ("index add . --format doc", 2),
        ("index add . --encoding klingon", 2),
        ("index add . --replace --keep-both", 2),
        ("index add . --corpus builtin:news", 2),
        ("index add . --parser nonsense", 2),
        ("index remove", 2),
        ("index remove other", 1),
        ("index export --output missing/out.tsv", 1),
        ("neighbors pie --rank best", 2),
        ("neighbors pie --relation theme", 2),
        ("neighbors pie --corpus other", 1),
        ("neighbors pie --relation subject", 1),
        ("query verb:zzz", 1),
        ("query relation:obj", 2),
        ("query frequency>5", 2),
        ("compare pie", 2),
        ("sketch pie --pos pronoun", 2),
        ("tag Hello --model a.conllu", 1),
        ("tag Hello --method magic", 2),
        ("train a.conllu --output m --features lexicl", 2),
        ("evaluate a.conllu --features lexical", 2),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(cli, pie, arguments, status):
    message = cli(*arguments.split(), status=status).err
    assert message.startswith("Error: ") and message.count("\n") == 1
    assert objects(vsd.Index()).total() == 4


def test_help_needs_no_downloads(tmp_path):
    output = subprocess.check_output([*VSD, "--help"], env=os.environ | {"VSD_CACHE_DIR": "cache"}, encoding="utf-8")
    assert "neighbors" in output and list(tmp_path.iterdir()) == []


def test_a_closed_pipe_is_no_traceback(index):
    index.import_records(write("a.tsv", records_table("\n".join(f"1 eat noun{n}" for n in range(20_000)))))
    process = subprocess.Popen([*VSD, "index", "export"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.readline()
    process.stdout.close()
    assert process.stderr.read() == b""


def test_with_no_network_the_error_says_what_to_do(cli, monkeypatch, tmp_path):
    def unreachable(*arguments):
        raise ConnectionError("no route")

    monkeypatch.setenv("VSD_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("vsd_indexer.resources.downloads.retrieve", unreachable)
    message = cli("download", "--parser", "nl_core_news_md", status=1).err
    assert "nl_core_news_md" in message and "VSD_CACHE_DIR" in message and list((tmp_path / "cache").glob("*/")) == []


def test_every_exported_name_resolves():
    assert [getattr(vsd, name).__name__ for name in vsd.__all__] == vsd.__all__


@pytest.mark.parametrize(
    "precious", [b"PK\x03\x04\x14\0 a workbook\n", b"my private notes\n", b"buy 2 eggs\nand a long last line"]
)
def test_an_output_replaces_only_its_own_kind(cli, index, precious):
    index.add(write("a.conllu", conllu("eat pie")))
    write("rows.csv", "text,sense\nWe [[ate]].,x\nThey [[ate]].,x\n")
    exports = [["index", "export", *more, "--output"] for more in ([], ["--json"])]
    for number, command in enumerate(
        [*exports, ["evaluate", "rows.csv", "--folds", 2, "--features", "object", "--answers"]]
    ):
        assert "left alone" in cli(*command, write("precious", precious), status=1).err
        assert Path("precious").read_bytes() == precious
        cli(*command, f"{number}.csv")
        cli(*command, f"{number}.csv")
    assert "plain text" in cli("index", "export", "--output", "counts.xlsx", status=2).err


def test_examples_with_a_sense_added_are_training_data_even_where_the_verb_comes_twice(cli):
    cli("index", "add", write("a.txt", "They serve and we serve dinner."))
    header, row = cli("examples", "serve", "dinner", "--tsv").out.splitlines()
    ((instance, _),) = vsd.score(write("a.tsv", f"{header}\tsense\n{row}\tfood\n"), write("a.key", "1 food")).answers
    assert (instance.text, instance.start) == ("They serve and we serve dinner.", 18)


def test_on_windows_wildcards_are_expanded_in_paths_and_not_in_queries(cli, monkeypatch):
    windows = SimpleNamespace(**vars(os) | {"name": "nt"})
    monkeypatch.setattr("typer.core.os", windows)
    monkeypatch.setattr("vsd.cli.commands.os", windows)
    write("taxes.txt", "The tax rose. Taxes fell.")
    write("draft [1].md", "The taxpayers left.")
    assert cli("index", "add", "*.txt", "draft [1].md", "--json").json["added"] == 2
    assert cli("find", "tax*", "--json").json["total"] == 3


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("find pie --by file --sort left", "--sort cannot be used with --by"),
        ("find pie --bin 10", "--bin cannot be used without --by"),
        ("sketch eat --sample 5 --seed 1", "--sample and --seed cannot be used without --senses"),
        ("sketch eat --senses --relation subject", "--relation cannot be used with --senses"),
        ("sketch eat --uses --by file", "--by cannot be used with --uses"),
        ("evaluate a.conllu --rank mi", "--rank cannot be used without --folds"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, pie, arguments, said):
    assert said in cli(*arguments.split(), status=2).err
